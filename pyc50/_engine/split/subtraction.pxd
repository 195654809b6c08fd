cimport cython
from pyc50._engine.core.vector cimport vector

from pyc50._engine.core.partitioner cimport Partitioner, Partition
from pyc50._engine.split.histograms cimport Bundle, Departure, Histograms
from pyc50._engine.split.node cimport NodeCases

cdef cppclass Kept:                     # every bundle's table at one node, and what its largest branch needs to know
    vector[double] tables
    Py_ssize_t height                   # the rows that each table has room for
    vector[int] place                   # of each class
    vector[Departure] departed          # the cases that are not that branch's own,
    Py_ssize_t unknown                  # and how many of them come back, at a part of their weight


@cython.final
cdef class HistogramStack:
    cdef Histograms histograms
    cdef vector[Kept] kept
    cdef size_t waiting                 # how many of those are for a branch still to come
    cdef Kept* current                  # the node in hand's, or null if it keeps none
    cdef bint inherited                 # whether they are still as its parent left them
    cdef vector[vector[double]] spare   # for each thread, room for one table that is not kept

    cdef int begin(self, const NodeCases* node, bint inherited, bint in_r_order) except -1 nogil
    cdef int count(self, const Bundle* bundle, const NodeCases* node, int thread, double** table) except -1 nogil
    cdef int keep(self, const NodeCases* node, Partitioner partitioner, const Partition* partition) except -2 nogil
