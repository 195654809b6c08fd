cimport cython
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy
from libcpp.vector cimport vector

from pyc50._engine.arithmetic cimport single
from pyc50._engine.crew cimport Crew

cdef extern from *:
    """
    #ifdef __GNUC__
    #define prefetch __builtin_prefetch
    #else
    #define prefetch(address)
    #endif
    """
    void prefetch(const void* address) noexcept nogil

cdef enum:
    AHEAD = 48               # how far on in a sorted list to prefetch; such lists have twice this room to spare
    LEAD = 32                # the same in a node's rows, which have none

# A case's sort key in the high half and its row in the low half, so that entries order by value, then by row.
ctypedef uint64_t Entry

cdef struct Case:
    float weight
    int label

cdef struct Column:
    const float* values
    int* order               # numeric: the rows by increasing value, the missing ones last
    Py_ssize_t known         # numeric: how many rows have a value
    Py_ssize_t distinct      # numeric: how many different values
    int arity                # 0 if numeric
    bint ordered
    bint has_missing
    bint has_not_applicable
    bint in_play             # false once winnowed


@cython.final
cdef class Cases:
    cdef readonly object sample, domain, cost_matrix
    cdef readonly Crew crew
    cdef object orders, records
    cdef readonly Py_ssize_t size
    cdef readonly int n_classes, n_predictors
    cdef Case* case
    cdef vector[Column] columns
    cdef readonly object incomplete   # for each case, whether any of its values is missing
    cdef readonly bint any_missing
    cdef bint large                   # whether `case` is too large to stay in the cache
    cdef const double* costs          # K by K, rows predicted; null without costs
    cdef readonly bint reweighted     # two classes with costs: each weight carries its class's multiplier
    cdef vector[double] multiplier


cdef inline void prefetch_first(const void* table, Py_ssize_t stride, const int* rows, Py_ssize_t size) noexcept nogil:
    # Before a loop over rows that prefetches LEAD rows ahead.
    cdef Py_ssize_t i
    for i in range(min(size, LEAD)):
        prefetch(<const char*>table + rows[i] * stride)


cdef inline Entry entry_of(float value, Py_ssize_t row) noexcept nogil:
    cdef uint32_t bits = 0
    memcpy(&bits, &value, 4)
    bits ^= (0 - (bits >> 31)) | 0x80000000U
    return <uint64_t>(bits if value == value else 0xFFFFFFFFU) << 32 | <uint64_t>row


cdef inline uint32_t row_of(Entry entry) noexcept nogil:
    return <uint32_t>entry


cdef inline uint32_t key_of(Entry entry) noexcept nogil:
    return entry >> 32


cdef inline float value_of(Entry entry) noexcept nogil:
    cdef uint32_t bits = key_of(entry)
    cdef float value = 0
    bits ^= ((bits >> 31) - 1) | 0x80000000U
    memcpy(&value, &bits, 4)
    return value


cdef inline bint is_unknown(Entry entry) noexcept nogil:
    return key_of(entry) == 0xFFFFFFFFU


cdef inline double plain_weight(Cases cases, Py_ssize_t row) noexcept nogil:
    # The weight without its class's multiplier. Only for reweighted cases.
    return single(cases.case[row].weight / cases.multiplier[cases.case[row].label])
