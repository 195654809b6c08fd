cimport cython
from pyc50._engine.core.vector cimport vector

from pyc50._engine.core.cases cimport Cases
from pyc50._engine.core.partitioner cimport Partitioner, Span
from pyc50._engine.core.tree cimport Tree
from pyc50._engine.grow.grower cimport Grower
from pyc50._engine.prune.branch_errors cimport BranchErrors
from pyc50._engine.prune.descent cimport Descent, Visit
from pyc50._engine.prune.error_estimate cimport ErrorEstimator


@cython.final
cdef class Pruner:
    cdef Cases cases
    cdef Grower grower
    cdef Tree tree
    cdef readonly Partitioner partitioner
    cdef ErrorEstimator estimator
    cdef Descent descent
    cdef BranchErrors branch_errors
    cdef double size               # of the training set
    cdef int depth                 # how many tests are above the subtree in hand
    cdef readonly bint last_counting  # as `prune` explains
    cdef vector[const int*] pruned_rows  # for a node that a helper thread has pruned already, its rows as that left them

    cdef int prune(self, int root, const int* rows, Py_ssize_t size, bint regrowing, bint counting) except -1 nogil
    cdef int enter(self, int node, Span span, bint regrowing, bint counting) except -1 nogil
    cdef int decide(self) except -1 nogil
    cdef int largest_branch(self, int node) noexcept nogil
    cdef int raise_branch(self, const Visit* visit, int branch) except -1 nogil
