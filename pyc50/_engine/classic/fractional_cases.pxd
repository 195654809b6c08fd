from pyc50._engine.core.cases cimport Cases
from pyc50._engine.core.tree cimport Tree
from pyc50._engine.core.vector cimport vector

cdef struct FractionalCase:         # a case, or the part of it that has come this far
    int row
    int label
    double weight

cdef cppclass CasesAtNode:        # the cases that reach a node
    int node
    int depth
    vector[FractionalCase] shares

cdef int distribute(Cases cases, Tree tree, CasesAtNode* reaching, vector[CasesAtNode]* stack) except -1 nogil
cdef void tally_shares(const vector[FractionalCase]* shares, double* counts, int n_classes) noexcept nogil
cdef int all_at_root(Cases cases, CasesAtNode* reaching) except -1
cdef void pop_into(vector[CasesAtNode]* stack, CasesAtNode* reaching) noexcept nogil
cdef void recount(Tree tree, CasesAtNode* reaching) noexcept nogil
