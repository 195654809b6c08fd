cimport cython
from pyc50._engine.core.vector cimport vector

from pyc50._engine.core.cases cimport Cases
from pyc50._engine.core.buckets cimport Buckets
from pyc50._engine.core.tree cimport NOWHERE, Node

cdef enum:
    UNKNOWN = -2           # as a branch: the cases with no value for the test. NOWHERE is those of no branch.

cdef struct Span:          # a range of places in a list
    Py_ssize_t start
    Py_ssize_t size

cdef struct Partition:      # a node's rows, laid out as [unknown][nowhere][branch 0][branch 1]...
    Py_ssize_t base        # where its entries begin in `starts`, and (times K) in `tallies`
    Py_ssize_t top         # the length of `rows` when it was made
    Py_ssize_t end         # where its rows end
    int forks
    int predictor


@cython.final
cdef class Partitioner:
    cdef Cases cases
    cdef bint in_r_order
    cdef vector[int] rows          # a stack: a branch with unknown cases gets a copy of its rows on top
    cdef vector[int] scratch
    cdef Buckets buckets
    cdef vector[Py_ssize_t] starts # where in `rows` each part of each open partition begins
    cdef vector[double] tallies    # K class weights for each part of each open partition
    cdef vector[double] tally      # the class weights of the span last entered or counted
    cdef vector[double] lanes      # room for four partial sums per class

    cdef int load(self, const int* rows, Py_ssize_t size) except -1 nogil
    cdef void count(self, Span span) noexcept nogil
    cdef void add_up(self, Span span, double* tally) noexcept nogil
    cdef int divide(self, const Node* test, const int* routes, Span span, Partition* partition) except -1 nogil
    cdef void count_parts(self, const Partition* partition, const double* whole) noexcept nogil
    cdef void divide_numbers(self, const Node* test, Span span, Py_ssize_t* starts) noexcept nogil
    cdef int divide_levels(self, const Node* test, const int* routes, Span span, Py_ssize_t* starts) except -1 nogil
    cdef int reach(self, const Node* test, const int* routes, const Partition* partition, int branch) except -1 nogil
    cdef double leave_out_light(self, const Partition* partition, double unknown) noexcept nogil
    cdef int release(self, const Partition* partition) except -1 nogil
    cdef double total(self, const Partition* partition, int branch, bint counting) noexcept nogil
    cdef double total_known(self, const Partition* partition, bint counting) noexcept nogil
    cdef double total_in_order(self, Span span) noexcept nogil
    cdef double total_without_costs(self, Span span) noexcept nogil
    cdef int enter(self, const Partition* partition, int branch, double fraction, Span* span) except -1 nogil
    cdef int leave(self, const Partition* partition, int branch, double fraction) except -1 nogil
    cdef int push(self, Span span) except -1 nogil


cdef inline Span part(Partitioner partitioner, const Partition* partition, int branch) noexcept nogil:
    cdef const Py_ssize_t* start = partitioner.starts.data() + partition.base + 2 + branch
    return Span(start[0], start[1] - start[0])


cdef inline Span parts(Partitioner partitioner, const Partition* partition, int first, int end) noexcept nogil:
    cdef const Py_ssize_t* starts = partitioner.starts.data() + partition.base + 2
    return Span(starts[first], starts[end] - starts[first])


cdef inline int largest_part(Partitioner partitioner, const Partition* partition) noexcept nogil:
    # The branch with most rows of its own.
    cdef int branch, largest = 0
    for branch in range(1, partition.forks):
        if part(partitioner, partition, branch).size > part(partitioner, partition, largest).size:
            largest = branch
    return largest


cdef inline Span known_part(Partitioner partitioner, const Partition* partition) noexcept nogil:
    return parts(partitioner, partition, NOWHERE, partition.forks)


cdef inline double* tally_of(Partitioner partitioner, const Partition* partition, int branch) noexcept nogil:
    return partitioner.tallies.data() + (partition.base + 2 + branch) * partitioner.cases.n_classes
