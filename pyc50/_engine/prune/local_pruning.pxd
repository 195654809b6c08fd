cimport cython
from libc.stdint cimport uint8_t
from pyc50._engine.core.vector cimport vector

from pyc50._engine.core.cases cimport Cases
from pyc50._engine.core.partitioner cimport Partitioner, Partition, Span
from pyc50._engine.grow.grower cimport Grower
from pyc50._engine.prune.error_estimate cimport ErrorEstimator
from pyc50._engine.core.tree cimport Tree

cdef enum:                 # what a pass does at a node
    UPDATING = 0           # recount it, prune below it and decide about its test
    ADDING = 1             # estimate its errors on these cases and on the settled ones of its last update
    PROBING = 2            # estimate its errors on these cases alone

cdef struct Memo:          # what its last update left at a node
    bint reached           # false if it was passed over, for want of cases
    double estimate
    double floor           # the least that its estimate can become with more cases
    const int* pruned_rows # if a helper has pruned it and the pass has yet to come: its rows, as that left them

cdef struct Visit:         # a test that a pass has entered
    int node
    int mode
    bint regrowing         # whether a raised test may have its branches grown afresh
    bint counting          # on entry: whether cases are counted rather than weighed
    Span span
    Partition partition
    int branch             # the branch in hand; the number of branches once the largest is being probed
    Span branch_span
    double branch_cases    # the weight of that branch, with its part of the unknown cases
    double fraction        # the part of each unknown case that the branch in hand has
    double unknown, known  # the weight of the cases without a value for the test, and with one
    double as_leaf, as_tree  # the estimated errors if it became a leaf, and if it stayed
    double pool            # the weight of the branches too small to count alone
    int largest            # the branch that might replace the test, or -1


@cython.final
cdef class Pruner:
    cdef Cases cases
    cdef Grower grower
    cdef Tree tree
    cdef readonly Partitioner partitioner
    cdef ErrorEstimator estimator
    cdef double size               # of the training set
    cdef readonly bint last_counting  # as `prune` explains
    cdef vector[Visit] visits
    cdef vector[double] pools      # K class weights for each visit
    cdef double result             # the estimate of the node last finished
    cdef object flags              # the memory behind `unsettled`
    cdef uint8_t* unsettled        # for each case
    cdef vector[Memo] memos        # for each node,
    cdef vector[double] totals     # and likewise its settled cases' class totals, and their sum
    cdef bint may_give_up          # a probe that cannot win
    cdef int depth                 # how many tests are above the subtree in hand
    cdef double floor              # the least estimate that the probe under way can end with,
    cdef double hopeless           # and one at which it has lost

    cdef int prune(self, int root, const int* rows, Py_ssize_t size, bint regrowing, bint counting) except -1 nogil
    cdef int make_room(self) except -1 nogil
    cdef double* totals_of(self, Py_ssize_t node) noexcept nogil
    cdef void total_settled(self, int node, Span span) noexcept nogil
    cdef void add_settled(self, int node, double* tally) noexcept nogil
    cdef void pass_over(self, int node, Span span) noexcept nogil
    cdef void unsettle(self, Span span) noexcept nogil
    cdef int enter(self, int node, int mode, Span span, bint regrowing, bint counting) except -1 nogil
    cdef int resume(self) except -1 nogil
    cdef int start_branch(self, Visit* visit) except -1 nogil
    cdef int collect(self, Visit* visit) except -1 nogil
    cdef bint is_hopeless(self, Visit* visit) noexcept nogil
    cdef int give_up(self) except -1 nogil
    cdef int probe_largest(self, Visit* visit) except -1 nogil
    cdef int decide(self, double as_branch) except -1 nogil
    cdef int raise_branch(self, const Visit* visit) except -1 nogil
    cdef int leave(self) except -1 nogil
