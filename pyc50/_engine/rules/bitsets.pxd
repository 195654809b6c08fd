cimport cython
from libc.stdint cimport uint8_t, uint64_t
from pyc50._engine.core.vector cimport vector

from pyc50._engine.core.cases cimport Cases
from pyc50._engine.core.partitioner cimport Partitioner
from pyc50._engine.core.ruleset cimport Condition
from pyc50._engine.core.tree cimport Tree

cdef extern from "counters.hpp" nogil:
    void count_cases(uint64_t* counters, int digits, const uint64_t* changed, Py_ssize_t words, bint adding) noexcept
    Py_ssize_t list_counted(const uint64_t* counters, int digits, int count, const uint64_t* among, Py_ssize_t words,
                            int* places, uint64_t* bits) noexcept
    Py_ssize_t count_down(const uint64_t* before, uint64_t* after, int digits, const uint64_t* changed, Py_ssize_t words,
                          int* places, uint64_t* bits) noexcept
    Py_ssize_t count_among(const int* places, const uint64_t* bits, Py_ssize_t size, const uint64_t* among) noexcept

cdef extern from "weighing.hpp" nogil:
    struct Coverage:                 # of some cases
        double weight
        double loss                  # what giving them a rule's class would lose

    Py_ssize_t weigh_among(Coverage* total, const int* places, const uint64_t* bits, Py_ssize_t size,
                           const uint64_t* among, const float* weights, const int* labels, int label) noexcept

cdef cppclass CaseSet:               # the words of a bitset that hold any case
    vector[int] places
    vector[uint64_t] bits
    Py_ssize_t size                  # how many of those are in use

cdef cppclass Ranks:                 # the cases in order of one predictor
    vector[int] slots
    vector[Py_ssize_t] starts        # categorical: the rank at which each value begins, and then the last ends
    vector[uint64_t] prefixes        # bitsets of the first 0, `stride`, 2 * `stride`... of them


@cython.final
cdef class Bitsets:
    cdef Cases cases
    cdef Py_ssize_t words            # in a bitset, which has a bit for each slot
    cdef vector[int] slots           # of each row
    cdef vector[int] rows            # in each slot,
    cdef vector[float] weights       # and their weights
    cdef vector[uint64_t] occupied   # the slots that have a case
    cdef vector[int] labels          # the class of each word,
    cdef vector[int] class_starts    # and the word at which each class begins
    cdef bint by_row                 # whether a total can depend on the order of its cases, and so must go by row
    cdef bint plain_losses           # whether it cannot, and every error loses 1,
    cdef bint counting               # and whether every weight is 1 as well
    cdef Py_ssize_t stride
    cdef vector[Ranks] ranks         # for each predictor that the tree tests
    cdef Tree tree
    cdef vector[int] cut_ranks       # for each branch of a threshold, how many values are at most the cut

    cdef int fill(self, Partitioner partitioner) except -1 nogil
    cdef int rank(self, int predictor) except -1 nogil
    cdef void failing(self, int node, const Condition* condition, const uint8_t* members, uint64_t* bits) noexcept nogil
    cdef void toggle(self, Ranks* ranks, Py_ssize_t start, Py_ssize_t end, uint64_t* bits) noexcept nogil
    cdef Py_ssize_t prefix_length(self, Py_ssize_t number) noexcept nogil
    cdef Py_ssize_t add(self, Coverage* total, CaseSet* cases, const uint64_t* among, int label, const double* losses,
                        bint descending) except -1 nogil
    cdef int list_slots(self, vector[int]* slots, CaseSet* cases, const uint64_t* among, bint descending) except -1 nogil
    cdef double weight_in_class(self, vector[int]* slots, int label) noexcept nogil
