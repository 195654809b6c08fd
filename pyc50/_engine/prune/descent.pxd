cimport cython
from pyc50._engine.core.vector cimport vector

from pyc50._engine.core.cases cimport Cases
from pyc50._engine.core.partitioner cimport Partitioner, Partition, Span
from pyc50._engine.core.tree cimport Tree
from pyc50._engine.prune.error_estimate cimport ErrorEstimator

cdef struct Visit:         # to a test
    int node, first        # it, and its first branch
    Span span
    Partition partition
    bint counting          # whether its cases are counted rather than weighed,
    bint branch_counting   # and whether its branches' are
    double unknown, known  # the weight of the cases without a value for the test, and with one
    const double* unsent   # null, or for each node the class weights and the sum of its cases that are not sent down
    int branch             # the branch in hand
    Span branch_span
    double branch_cases    # the weight of that branch, with its part of the unknown cases
    double fraction        # the part of each unknown case that it has
    double pool            # the weight of the branches too small to count alone
    double as_tree         # the estimated errors of the branches so far
    double as_leaf         # these two are the pruner's: the estimated errors if it became a leaf,
    bint regrowing         # and whether a branch that is raised may be grown again


@cython.final
cdef class Descent:
    cdef Cases cases
    cdef Tree tree
    cdef Partitioner partitioner
    cdef ErrorEstimator estimator
    cdef double min_cases
    cdef vector[Visit] visits
    cdef vector[double] pools      # K class weights for each visit
    cdef double result             # the estimated errors of the node last finished

    cdef int open(self, int node, Span span, bint counting, const double* unsent) except -1 nogil
    cdef int next_branch(self) except -1 nogil
    cdef int start_branch(self, Visit* visit) except -1 nogil
    cdef int finish_branch(self, Visit* visit) except -1 nogil
    cdef int close(self) except -1 nogil
