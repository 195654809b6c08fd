cimport cython
from libcpp.vector cimport vector

from pyc50._engine.cases cimport Cases
from pyc50._engine.choice cimport Chooser
from pyc50._engine.shelves cimport Move, Shelves, Span
from pyc50._engine.tree cimport Tree

cdef struct Fork:          # a test whose branches are being grown
    int node
    int branch             # the one in hand
    bint counting          # whether unknown cases are counted rather than weighed
    bint regrown           # a raised test, which was not chosen here and is not collapsed
    bint scaled            # whether the unknown cases now weigh their part in the branch in hand
    Py_ssize_t slots       # where its slots begin in `starts`, `weights` and `plain`
    double unknown         # the weight of the cases with no value,
    double known           # and of the others
    double fraction        # the part of each unknown case that the branch in hand has

cdef struct Offshoot:      # a subtree left to be grown by whichever thread is free
    int node
    Span span
    int thread             # that thread, and the subtree's root in its tree
    int root


@cython.final
cdef class Grower:
    cdef readonly Cases cases
    cdef Chooser chooser
    cdef Shelves shelves
    cdef Tree tree
    cdef double leaf_ratio, progress_per_case
    cdef vector[Fork] forks
    cdef vector[Py_ssize_t] starts
    cdef vector[double] weights, plain
    cdef vector[double] tally
    cdef vector[char] present
    cdef Span undivided    # the newest test's cases, while the sorted lists have yet to be divided by it
    cdef Move move
    cdef Span span
    cdef int thread        # a helper's own; -1 for the grower that shares out work
    cdef Py_ssize_t grain  # nodes of at most this many cases are left as offshoots
    cdef vector[Offshoot] offshoots
    cdef vector[void*] helpers
    cdef list keep_alive

    cdef int regrow(self, int node, const int* rows, Py_ssize_t size, bint counting) except -1 nogil
    cdef int start(self, int node, Span span) except -1 nogil
    cdef int grow_offshoot(self, Offshoot* offshoot) except -1 nogil
    cdef int graft_offshoots(self) except -1 nogil
    cdef int search(self, Span span) except -1 nogil
    cdef int finish(self) except -1 nogil
    cdef int visit(self, int node, Span span, bint counting) except -1 nogil
    cdef int bring_and_evaluate(self, int predictor, int thread) except -1 nogil
    cdef int open(self, int node, Span span, bint counting, bint regrown) except -1 nogil
    cdef int next_branch(self) except -1 nogil
    cdef int close(self) except -1 nogil
    cdef bint collapses(self, int node) noexcept nogil
    cdef void scale_unknown(self, const Fork* fork, bint undo) noexcept nogil
