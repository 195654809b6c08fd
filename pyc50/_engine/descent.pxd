cimport cython
from pyc50._engine.vector cimport vector

from pyc50._engine.cases cimport Cases
from pyc50._engine.deal cimport Dealer
from pyc50._engine.tree cimport Node

cdef enum:
    UNKNOWN = -2           # as a branch: the cases with no value for the test. NOWHERE is those of no branch.

cdef struct Span:          # a stretch of a list
    Py_ssize_t start
    Py_ssize_t size

cdef struct Division:      # a node's rows, laid out as [unknown][nowhere][branch 0][branch 1]...
    Py_ssize_t base        # where its entries begin in `starts`, and (times K) in `tallies`
    Py_ssize_t top         # the length of `rows` when it was made
    int forks


@cython.final
cdef class Descent:
    cdef Cases cases
    cdef vector[int] rows
    cdef vector[int] scratch
    cdef Dealer dealer
    cdef vector[Py_ssize_t] starts
    cdef vector[double] tallies    # K class weights for each part of each open division
    cdef vector[double] tally      # the class weights of the span last entered or counted
    cdef vector[double] lanes      # room for four partial sums per class

    cdef int load(self, const int* rows, Py_ssize_t size) except -1 nogil
    cdef void count(self, Span span) noexcept nogil
    cdef void add_up(self, Span span, double* tally) noexcept nogil
    cdef int divide(self, const Node* test, const int* routes, Span span, Division* division) except -1 nogil
    cdef void divide_numbers(self, const Node* test, Span span, Py_ssize_t* starts) noexcept nogil
    cdef int divide_levels(self, const Node* test, const int* routes, Span span, Py_ssize_t* starts) except -1 nogil
    cdef double leave_out_light(self, const Division* division, double unknown) noexcept nogil
    cdef int release(self, const Division* division) except -1 nogil
    cdef double total(self, const Division* division, int branch, bint counting) noexcept nogil
    cdef double total_known(self, const Division* division, bint counting) noexcept nogil
    cdef double plain(self, Span span) noexcept nogil
    cdef int enter(self, const Division* division, int branch, double fraction, Span* span) except -1 nogil
    cdef int leave(self, const Division* division, double fraction) except -1 nogil
    cdef int push(self, Span span) except -1 nogil


cdef inline Span part(Descent descent, const Division* division, int branch) noexcept nogil:
    cdef const Py_ssize_t* start = descent.starts.data() + division.base + 2 + branch
    return Span(start[0], start[1] - start[0])


cdef inline Span known_part(Descent descent, const Division* division) noexcept nogil:
    cdef const Py_ssize_t* starts = descent.starts.data() + division.base
    return Span(starts[1], starts[division.forks + 2] - starts[1])


cdef inline double* tally_of(Descent descent, const Division* division, int branch) noexcept nogil:
    return descent.tallies.data() + (division.base + 2 + branch) * descent.cases.n_classes
