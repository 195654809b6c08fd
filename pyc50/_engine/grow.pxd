cimport cython
from pyc50._engine.vector cimport vector

from pyc50._engine.cases cimport Cases
from pyc50._engine.choice cimport Chooser
from pyc50._engine.descent cimport Descent, Division, Span
from pyc50._engine.shelves cimport Move, Shelves
from pyc50._engine.tree cimport Tree

cdef struct Fork:          # a test whose branches are being grown
    int node
    int branch             # the one in hand
    bint counting          # whether unknown cases are counted rather than weighed
    bint regrown           # a raised test, which was not chosen here and is not collapsed
    bint entered           # whether the unknown cases now weigh their part in the branch in hand
    Division division
    Span shelved           # its cases' stretch of the sorted lists,
    bint divided           # and whether those have been divided by it
    double unknown         # the weight of the cases with no value,
    double known           # and of the others
    double fraction        # the part of each unknown case that the branch in hand has

cdef struct Offshoot:      # a subtree left to be grown by whichever thread is free
    int node
    Span span              # its cases in the trunk's descent,
    Py_ssize_t shelved     # and where they begin in the sorted lists
    int thread             # that thread, and the subtree's root in its tree
    int root


@cython.final
cdef class Grower:
    cdef readonly Cases cases
    cdef Chooser chooser
    cdef Descent descent
    cdef Shelves shelves
    cdef Tree tree
    cdef double leaf_ratio, progress_per_case
    cdef vector[Fork] forks
    cdef Move move         # to the node in hand
    cdef bint searching    # whether the sorted lists are to be searched there, or only brought
    cdef int thread        # a helper's own; -1 for the grower that shares out work
    cdef Py_ssize_t own_start  # where in the sorted lists it regrows
    cdef Py_ssize_t grain  # nodes of at most this many cases are left as offshoots
    cdef vector[Offshoot] offshoots

    cdef int regrow(self, int node, const int* rows, Py_ssize_t size, bint counting) except -1 nogil
    cdef int start(self, int node, const int* rows, Span shelved) except -1 nogil
    cdef int search(self, Py_ssize_t size) except -1 nogil
    cdef int finish(self) except -1 nogil
    cdef int visit(self, int node, Span span, bint counting) except -1 nogil
    cdef int evaluate(self, int item, int thread) except -1 nogil
    cdef int open(self, int node, Span span, Py_ssize_t shelved, bint counting, bint regrown) except -1 nogil
    cdef int next_branch(self) except -1 nogil
    cdef int close(self) except -1 nogil
    cdef bint collapses(self, int node) noexcept nogil
