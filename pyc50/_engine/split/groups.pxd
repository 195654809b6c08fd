cimport cython
from pyc50._engine.core.vector cimport vector

from pyc50._engine.core.cases cimport Column
from pyc50._engine.split.categories cimport Crosstab
from pyc50._engine.split.node cimport NodeCases, Split



@cython.final
cdef class Groupings:
    cdef vector[vector[double]] stirling

    cdef double bits(self, int values, int groups, int spare_choices) noexcept nogil


cdef struct Block:      # a set of values
    int value           # the first of them, whose row of the table holds the block's totals
    int slot            # its row and column in `losses`
    double bits         # to name the classes of its cases
    double least_loss   # at most its least loss with a later block


@cython.final
cdef class GroupSearch:
    cdef Groupings groupings
    cdef Crosstab* table
    cdef const NodeCases* node
    cdef vector[Block] blocks
    cdef vector[int] values        # the values that began with a block
    cdef vector[int] merges        # pairs of values: one whose block absorbs, one whose block is absorbed
    cdef vector[double] losses     # for each pair of blocks, at most the bits that merging them would add
    cdef Py_ssize_t slots
    cdef int fixed                 # 1 if the first block is that of N/A, which is never merged
    cdef int big                   # how many blocks have the minimum weight
    cdef double gain, information  # of the present blocks
    cdef double best               # the best score so far,
    cdef size_t accepted           # and how much of `merges` gave it

    cdef int search(self, Crosstab* table, const NodeCases* node, const Column* column, Split* split,
                    int* route) except -1 nogil
    cdef int merge_alike(self) except -1 nogil
    cdef int merge_cheapest(self, Split* split) except -1 nogil
    cdef int find_pair(self, int* first, int* second) except -1 nogil
    cdef int merge(self, const Block* x, const Block* y) except -1 nogil
    cdef void consider(self, Split* split, int spare_choices) noexcept nogil
    cdef void bound_pair(self, Block* x, const Block* y) noexcept nogil
    cdef double loss_of(self, const Block* x, const Block* y) noexcept nogil
    cdef void fill_route(self, Split* split, int* route) noexcept nogil
    cdef bint is_big(self, const Block* block) noexcept nogil
    cdef double* losses_of(self, const Block* block) noexcept nogil
