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

    cdef int regrow(self, int node, const int* rows, Py_ssize_t size, bint counting) except -1 nogil
    cdef int finish(self) except -1 nogil
    cdef int visit(self, int node, Span span, bint counting) except -1 nogil
    cdef int bring_and_evaluate(self, int predictor, int thread) except -1 nogil
    cdef int open(self, int node, Span span, bint counting, bint regrown) except -1 nogil
    cdef int next_branch(self) except -1 nogil
    cdef int close(self) except -1 nogil
    cdef void scale_unknown(self, const Fork* fork, bint undo) noexcept nogil
