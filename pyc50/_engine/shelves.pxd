cimport cython
from libcpp.vector cimport vector

from pyc50._engine.cases cimport Cases, Entry

cdef struct Span:
    Py_ssize_t start
    Py_ssize_t size

cdef struct Move:              # what takes a list from a parent's cases to one child's
    Span parent                # to be divided first; empty if that has been done
    int n_slots
    const Py_ssize_t* starts   # where each slot begins, and then where the last ends
    Span unknown               # the cases with no value for the parent's test,
    Span child                 # to be merged into the child's own


@cython.final
cdef class Shelves:
    cdef Cases cases
    cdef object store                  # a list for each numeric predictor, and a last one in row order
    cdef Entry* entries
    cdef Py_ssize_t room               # the length of each
    cdef Py_ssize_t loaded
    cdef vector[int] place             # each predictor's list; the categorical ones share the last
    cdef vector[unsigned short] slot   # for each row of the node being divided, where it goes
    cdef vector[vector[Py_ssize_t]] cursors
    cdef Entry* scratch                # a full list's room for each thread
    cdef object scratch_array

    cdef int load(self, const int* rows, Py_ssize_t size) except -1 nogil
    cdef int reserve(self, Py_ssize_t length) except -1 nogil
    cdef int fill(self, int predictor) except -1 nogil
    cdef int apply(self, int predictor, const Move* move, int thread) except -1 nogil
    cdef int divide(self, Entry* entries, const Move* move, int thread) except -1 nogil


cdef inline Entry* list_of(Shelves shelves, int predictor) noexcept nogil:
    # The list in row order goes by the number after the last predictor's.
    return shelves.entries + shelves.place[predictor] * shelves.room
