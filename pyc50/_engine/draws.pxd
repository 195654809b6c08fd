from libc.stdint cimport uint32_t

cdef struct BitGenerator:    # the start of NumPy's `bitgen_t`
    void* state
    void* next_uint64
    uint32_t (*next_uint32)(void* state) noexcept nogil
