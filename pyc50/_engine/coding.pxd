cimport cython
from libc.stdint cimport uint8_t
from pyc50._engine.vector cimport vector

from pyc50._engine.cases cimport Cases
from pyc50._engine.ruleset cimport Condition


@cython.final
cdef class Coding:
    cdef Cases cases
    cdef double predictor_bits
    cdef vector[double] value_bits
    cdef vector[int] values_seen
    cdef vector[double] log_factorials

    cdef double bits(self, const Condition* condition, const uint8_t* members) noexcept nogil
    cdef int extend(self, size_t n) except -1 nogil
