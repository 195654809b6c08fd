cimport cython
from libc.stdint cimport uint8_t
from pyc50._engine.core.vector cimport vector

from pyc50._engine.core.cases cimport Cases
from pyc50._engine.core.partitioner cimport Partitioner, Span
from pyc50._engine.core.tree cimport Tree
from pyc50._engine.prune.descent cimport Descent, Visit

cdef struct Kept:          # of a node, from when it was last pruned
    bint reached           # false if it was passed over, for want of cases
    double estimate        # of its errors


@cython.final
cdef class BranchErrors:
    cdef Cases cases
    cdef Tree tree
    cdef Partitioner partitioner
    cdef Descent descent
    cdef object flags              # the memory behind `must_go`
    cdef uint8_t* must_go          # for each case, whether it is sent down every time
    cdef vector[Kept] kept         # for each node,
    cdef vector[double] totals     # and likewise the class weights of the other cases there, and their sum

    cdef int estimate(self, const Visit* test, int branch) except -1 nogil
    cdef int enter(self, int node, Span span, bint adding) except -1 nogil
    cdef int cases_to_send(self, const Visit* test, int branch, Span* span) except -1 nogil
    cdef int make_room(self) except -1 nogil
    cdef void note_arrival(self, int node, Span span, double estimate) noexcept nogil
    cdef void note_branches(self, const Visit* test) noexcept nogil
    cdef void always_send(self, Span span) noexcept nogil


cdef inline double* totals_of(BranchErrors errors, Py_ssize_t node) noexcept nogil:
    return errors.totals.data() + node * (errors.cases.n_classes + 1)
