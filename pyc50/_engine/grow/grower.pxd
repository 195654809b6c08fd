cimport cython
from pyc50._engine.core.vector cimport vector

from pyc50._engine.core.cases cimport Cases
from pyc50._engine.split.splitter cimport Splitter
from pyc50._engine.core.partitioner cimport Partitioner, Partition, Span
from pyc50._engine.split.sorted_lists cimport Move, SortedLists
from pyc50._engine.core.tree cimport Tree

cdef struct OpenTest:          # a test whose branches are being grown
    int node
    int branch             # the one in hand
    bint counting          # whether unknown cases are counted rather than weighed
    bint regrown           # a raised test, which was not chosen here and is not collapsed
    bint entered           # whether the unknown cases now weigh their part in the branch in hand
    int heir               # the branch that inherits its histograms, or -1
    Partition partition
    size_t runs            # how many of the sorted lists' runs are below its own
    double unknown         # the weight of the cases with no value,
    double known           # and of the others
    double fraction        # the part of each unknown case that the branch in hand has

cdef struct SubtreeTask:      # a subtree left to be grown by whichever thread is free
    int node
    Span span              # its cases in the lead grower's partitioner,
    Py_ssize_t listed     # and where they begin in the sorted lists
    int depth              # how many tests are above it
    int thread             # that thread, and the subtree's root in its tree
    int root


@cython.final
cdef class Grower:
    cdef readonly Cases cases
    cdef Splitter splitter
    cdef Partitioner partitioner
    cdef SortedLists sorted_lists
    cdef Tree tree
    cdef Tree spare_tree   # a helper prunes in one tree what it copies from another
    cdef double leaf_ratio # the most leaves for each unit of weight, or 0 for no limit
    cdef int max_depth     # the most tests on a path
    cdef int depth         # how many tests are above the subtree in hand
    cdef double progress_per_case
    cdef vector[OpenTest] open_tests
    cdef Move move         # to the node in hand
    cdef bint searching    # whether the sorted lists are to be searched there, or only brought
    cdef int n_sorted      # how many predictors are searched in sorted order there
    cdef int thread        # a helper's own; -1 for the grower that shares out work
    cdef Py_ssize_t own_start  # where in the sorted lists it regrows
    cdef Py_ssize_t task_size  # nodes of at most this many cases are left as tasks
    cdef vector[SubtreeTask] tasks

    cdef int regrow(self, int node, int depth, const int* rows, Py_ssize_t size, bint counting) except -1 nogil
    cdef int start(self, int node, int depth, const int* rows, Span listed) except -1 nogil
    cdef int search(self, Py_ssize_t size) except -1 nogil
    cdef int share_out(self, Py_ssize_t size) except -1 nogil
    cdef int finish(self) except -1 nogil
    cdef int visit(self, int node, Span span, bint counting, bint inherits) except -1 nogil
    cdef int evaluate(self, int item, int thread) except -1 nogil
    cdef int open(self, int node, Span span, Py_ssize_t listed, bint counting, bint regrown) except -1 nogil
    cdef int next_branch(self) except -1 nogil
    cdef int close(self) except -1 nogil
    cdef bint collapses(self, int node) noexcept nogil
