ctypedef double (*Function)(double) noexcept nogil
