cimport cython
from libc.stdint cimport uint64_t
from pyc50._engine.core.vector cimport vector

from pyc50._engine.core.cases cimport Cases
from pyc50._engine.core.ruleset cimport Ruleset
from pyc50._engine.rules.bitsets cimport Bitsets, CaseSet, Coverage
from pyc50._engine.rules.coding cimport Coding


@cython.final
cdef class Path:
    cdef Cases cases
    cdef Bitsets bitsets
    cdef Coding coding
    cdef Ruleset steps                 # for each node, the condition that leads to it
    cdef Py_ssize_t words              # in a bitset
    cdef vector[int] nodes             # from below the root down
    cdef vector[int] wanted            # the next path, from the bottom up
    cdef vector[uint64_t] failing      # a bitset for each condition
    cdef vector[double] bits           # the length of each condition
    cdef vector[uint64_t] on_path      # how many conditions each case fails, as in `counters.hpp`,
    cdef uint64_t* counters            # and how many of the remaining ones: the same until one is dropped,
    cdef vector[uint64_t] lessened     # and then these
    cdef CaseSet found                 # the cases last listed
    cdef int label                     # the rule's class,
    cdef const double* losses          # and what giving it to a case of each class loses
    cdef vector[int] remaining         # after `simplify`: the conditions kept,
    cdef Coverage whole                # and what they cover
    cdef vector[int] dropped           # the others, in the order that they went
    cdef vector[Coverage] without      # for each condition, what the others cover

    cdef int lead_to(self, int node, const int* parents) except -1 nogil
    cdef int push(self, int node) except -1 nogil
    cdef int simplify(self, int label, const double* losses, double class_weight) except -1 nogil
    cdef int start(self) except -1 nogil
    cdef int drop(self, size_t place) except -1 nogil
    cdef int add_near_misses(self, bint descending) except -1 nogil
    cdef int list_covered(self, vector[int]* slots) except -1 nogil
    cdef void find(self, int failures) noexcept nogil
    cdef uint64_t* failing_at(self, Py_ssize_t depth) noexcept nogil
