cimport cython
from libc.stdint cimport uint64_t
from pyc50._engine.core.vector cimport vector

from pyc50._engine.core.cases cimport Cases
from pyc50._engine.core.sorting cimport Entry, row_of
from pyc50._engine.core.partitioner cimport Partitioner, Partition, Span

cdef cppclass Move:            # what takes a list from a parent's cases to one child's
    Span parent                # to be divided first; empty if that has been done
    vector[Py_ssize_t] starts  # where each of its slots begins, and then where the last ends
    int largest, occupied      # the slot with most cases, and how many have any
    vector[uint64_t] staying   # a bit for each of its rows, set if that is in the largest slot
    Span unknown               # the cases with no value for the parent's test,
    Span child                 # to be merged into the child's own


@cython.final
cdef class SortedLists:
    cdef Cases cases
    cdef vector[int] predictors        # that of each list
    cdef object store
    cdef Entry* entries
    cdef Py_ssize_t room               # the length of each list
    cdef vector[unsigned short] slot   # for rows outside the largest slot, theirs; MAX_LEVELS lets it fit
    cdef const int* loading            # the rows that `load` was given,
    cdef Py_ssize_t loading_size       # and how many
    cdef bint picking                  # whether it picks them out of sorted columns, or sorts them
    cdef vector[vector[Py_ssize_t]] cursors
    cdef Entry* scratch                # a full list's room for each thread
    cdef object scratch_array
    cdef vector[vector[Entry]] sorting_room

    cdef int load(self, const int* rows, Py_ssize_t size) except -1 nogil
    cdef int reserve(self, Py_ssize_t length) except -1 nogil
    cdef int sort_in(self, const int* rows, Py_ssize_t size, Py_ssize_t start, int thread) except -1 nogil
    cdef int sort_list(self, int number, const int* rows, Py_ssize_t size, Py_ssize_t start, int thread) except -1 nogil
    cdef int load_list(self, int number, int thread) except -1 nogil
    cdef int plan(self, Move* move, Partitioner partitioner, const Partition* partition, int branch, Span parent,
                  bint divided) except -1 nogil
    cdef int mark(self, Move* move, Partitioner partitioner, const Partition* partition) except -1 nogil
    cdef int apply(self, int number, Move* move, int thread) except -1 nogil
    cdef int divide(self, Entry* entries, Move* move, int thread) except -1 nogil


cdef inline Entry* list_of(SortedLists sorted_lists, int number) noexcept nogil:
    return sorted_lists.entries + number * sorted_lists.room


cdef inline Py_ssize_t bit_of(const uint64_t* bits, Entry entry) noexcept nogil:
    return (bits[row_of(entry) >> 6] >> (entry & 63)) & 1
