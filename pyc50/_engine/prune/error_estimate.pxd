cimport cython

from pyc50._engine.core.cases cimport Cases


@cython.final
cdef class ErrorEstimator:
    cdef Cases cases
    cdef double log_confidence, z_squared

    cdef double allowance(self, double cases, double errors) noexcept nogil
    cdef double estimate(self, double cases, double errors, int label) noexcept nogil
    cdef double as_leaf(self, const double* tally) noexcept nogil
