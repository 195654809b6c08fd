from libc.stdint cimport uint8_t, uint16_t, uint64_t

cdef float* floats(object array)
cdef double* doubles(object array)
cdef int* ints(object array)
cdef uint8_t* octets(object array)
cdef uint16_t* shorts(object array)
cdef uint64_t* words(object array)
cdef object copied(const void* start, Py_ssize_t count, object dtype)
