from pyc50._engine.core.partitioner cimport Partition

cdef struct Visit:          # a test that a pass has entered
    int node
    int branch             # the branch in hand, or -1 before the first
    bint counting          # for its branches: whether cases are counted rather than weighed
    Partition partition
    double unknown, known  # the weight of the cases without a value for the test, and with one
    double fraction        # the part of each unknown case that the branch in hand has
