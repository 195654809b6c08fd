cimport cython
from libc.stdint cimport uint32_t
from pyc50._engine.core.vector cimport vector

from pyc50._engine.core.cases cimport Cases
from pyc50._engine.core.sorting cimport Listed, SortingRoom
from pyc50._engine.core.partitioner cimport Partitioner, Partition, Span

cdef extern from "sieve.hpp" nogil:
    void sieve "sieve<true>"(Listed* listed, Py_ssize_t size, const uint32_t* marks, Listed* other) noexcept
    void pick "sieve<false>"(Listed* listed, Py_ssize_t size, const uint32_t* marks, Listed* other) noexcept

cdef enum:                     # the marks of a row, as `sieve.hpp` reads them
    LEAVES = 1
    TAKEN = 2

cdef struct Run:               # the cases of some branches of an open test, with those that have no value for it
    Span span
    int first, end             # those branches

cdef cppclass Move:            # what is next to be done to every list
    const int* rows            # unless null, these are to be listed in `child`
    bint picking               # whether they are marked, to be picked from the whole column; if not, they are sorted
    Span parent                # unless empty, this is to be divided:
    Span lower, upper          # into these two
    Span child                 # where the node in hand is then
    vector[uint32_t] marks     # two bits for each row
    vector[int] marked         # the rows that have any
    vector[Run] runs           # a stack of those not yet grown


@cython.final
cdef class SortedLists:
    cdef Cases cases
    cdef vector[int] predictors        # that of each list
    cdef object store, scratch_store
    cdef Listed* lists
    cdef Py_ssize_t room               # the length of each list
    cdef Listed* scratch               # a full list's room for each thread
    cdef vector[SortingRoom] rooms

    cdef int reserve(self, Py_ssize_t length) except -1 nogil
    cdef int plan_start(self, Move* move, const int* rows, Span span) except -1 nogil
    cdef int plan_branch(self, Move* move, Partitioner partitioner, const Partition* partition,
                         int branch) except -1 nogil
    cdef int plan_division(self, Move* move, Partitioner partitioner, const Partition* partition,
                           int middle) except -1 nogil
    cdef int clear(self, Move* move) except -1 nogil
    cdef int apply(self, int number, Move* move, int thread) except -1 nogil


cdef inline Listed* list_of(SortedLists sorted_lists, int number) noexcept nogil:
    return sorted_lists.lists + number * sorted_lists.room
