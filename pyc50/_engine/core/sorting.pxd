from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy

from pyc50._engine.core.thread_pool cimport ThreadPool
from pyc50._engine.core.vector cimport vector

# A case's sort key in the high half and its row in the low half, so that entries order by value, then by row.
ctypedef uint64_t Entry

cdef enum:
    DIGIT_BITS = 11
    DIGITS = 2048            # how many different digits there are

cdef int sort_entries(Entry* entries, Py_ssize_t size, vector[Entry]* spare, ThreadPool pool) except -1 nogil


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
