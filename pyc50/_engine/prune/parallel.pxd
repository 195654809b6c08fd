from pyc50._engine.core.partitioner cimport Span

cdef struct Subtree:       # one to be pruned by whichever thread is free
    int node
    int depth
    Span span              # its cases
    int thread             # that thread, and the root of the copy in its tree
    int root
