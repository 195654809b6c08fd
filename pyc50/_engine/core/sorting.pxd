from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy

from pyc50._engine.core.thread_pool cimport ThreadPool
from pyc50._engine.core.vector cimport vector

# A case's sort key in the high half and its row in the low half, so that entries order by value, then by row.
ctypedef uint64_t Entry

# A case in a sorted list: its row, and two flags. The value itself is seldom needed, and would double the list's size.
ctypedef uint32_t Listed

cdef enum:
    MISSING_BIT = 30         # set if it has no value; the row is in the bits below
    FIRST_BIT = 31           # set if its value is not that of the case before it
    DIGIT_BITS = 11
    DIGITS = 2048            # how many different digits there are

cdef cppclass SortingRoom:   # one thread's working space
    vector[Entry] entries, spare

cdef int sort_entries(Entry* entries, Py_ssize_t size, vector[Entry]* spare, ThreadPool pool) except -1 nogil
cdef int list_by_value(const float* values, const int* rows, Py_ssize_t size, Listed* listed, SortingRoom* room,
                       ThreadPool pool) except -1 nogil
cdef void list_entries(const Entry* entries, Py_ssize_t size, Listed* listed) noexcept nogil


cdef inline Entry entry_of(float value, Py_ssize_t row) noexcept nogil:
    cdef uint32_t bits = 0
    memcpy(&bits, &value, 4)
    bits ^= (0 - (bits >> 31)) | 0x80000000U
    return <uint64_t>(bits if value == value else 0xFFFFFFFFU) << 32 | <uint64_t>row


cdef inline uint32_t row_of(Entry entry) noexcept nogil:
    return <uint32_t>entry


cdef inline uint32_t key_of(Entry entry) noexcept nogil:
    return entry >> 32


cdef inline uint32_t listed_row(Listed case) noexcept nogil:
    return case & ((1U << MISSING_BIT) - 1)


cdef inline bint is_missing(Listed case) noexcept nogil:
    return case >> MISSING_BIT & 1


cdef inline bint is_first(Listed case) noexcept nogil:
    # Whether there can be a cut just before it.
    return case >> FIRST_BIT
