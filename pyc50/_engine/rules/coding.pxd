cimport cython
from libc.stdint cimport uint8_t
from pyc50._engine.core.vector cimport vector

from pyc50._engine.core.cases cimport Cases
from pyc50._engine.core.ruleset cimport Condition


@cython.final
cdef class Coding:
    cdef Cases cases
    cdef double predictor_bits           # to name a predictor
    cdef vector[double] value_bits       # for each predictor, to name a value or a cut,
    cdef vector[int] values_seen         # and how many of its levels occur
    cdef vector[double] log_factorials   # in bits

    cdef double bits(self, const Condition* condition, const uint8_t* members) noexcept nogil
    cdef int extend(self, size_t n) except -1 nogil
