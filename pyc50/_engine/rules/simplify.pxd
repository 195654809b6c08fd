cimport cython
from libc.stdint cimport uint64_t
from pyc50._engine.core.vector cimport vector

from pyc50._engine.core.cases cimport Cases
from pyc50._engine.rules.coding cimport Coding
from pyc50._engine.core.ruleset cimport Ruleset

cdef struct Coverage:         # the cases that a rule covers
    double weight
    double loss            # what giving them the rule's class would lose


@cython.final
cdef class Path:
    cdef Cases cases
    cdef Coding coding
    cdef Ruleset steps                 # for each node, the condition that leads to it
    cdef Py_ssize_t words              # per bitset: a bit for each case
    cdef vector[int] nodes             # from below the root down
    cdef vector[int] wanted            # the next path, from the bottom up
    cdef vector[uint64_t] failing      # a bitset for each condition
    cdef vector[uint64_t] counters     # how many remaining conditions each case fails: a bitset per binary digit
    cdef int digits                    # how many binary digits that count needs
    cdef vector[int] remaining         # after `simplify`: the conditions kept,
    cdef Coverage whole                   # and what they cover
    cdef vector[Coverage] without         # for each condition, what the others cover
    cdef vector[double] bits           # the length of each condition

    cdef int lead_to(self, int node, const int* parents) except -1 nogil
    cdef int push(self, int node) except -1 nogil
    cdef int simplify(self, const double* losses, double class_weight) except -1 nogil
    cdef int start(self, const double* losses) except -1 nogil
    cdef void drop(self, size_t place, const double* losses) noexcept nogil
    cdef uint64_t failing_exactly(self, int times, Py_ssize_t word) noexcept nogil
    cdef void add_cases(self, Coverage* coverage, Py_ssize_t word, uint64_t bits, const double* losses) noexcept nogil
    cdef int list_covered(self, vector[int]* rows) except -1 nogil
