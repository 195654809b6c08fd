from pyc50._engine.core.cases cimport Cases
from pyc50._engine.core.tree cimport Tree
from pyc50._engine.core.vector cimport vector

cdef struct Share:         # a case, or the part of it that has come this far
    int row
    int label
    double weight

cdef cppclass Reaching:        # the cases that reach a node
    int node
    int depth
    vector[Share] shares

cdef int distribute(Cases cases, Tree tree, Reaching* reaching, vector[Reaching]* stack) except -1 nogil
cdef void tally_shares(const vector[Share]* shares, double* counts, int n_classes) noexcept nogil
cdef int all_at_root(Cases cases, Reaching* reaching) except -1
cdef void pop_into(vector[Reaching]* stack, Reaching* reaching) noexcept nogil
cdef void recount(Tree tree, Reaching* reaching) noexcept nogil
