cimport cython
from pyc50._engine.core.vector cimport vector

from pyc50._engine.core.cases cimport Cases
from pyc50._engine.core.sorting cimport Entry
from pyc50._engine.classic.fractional_cases cimport FractionalCase

cdef struct Gain:          # the best test on one predictor
    bint possible
    double gain            # in bits per case, scaled by the known share, before any penalty
    double penalty         # for choosing among thresholds
    double information
    double cut


@cython.final
cdef class GainCalculator:
    cdef Cases cases
    cdef double min_cases
    cdef vector[double] table, sizes
    cdef vector[Entry] entries, spare

    cdef int measure(self, const vector[FractionalCase]* shares, int predictor, Gain* result) except -1 nogil
    cdef int by_level(self, const vector[FractionalCase]* shares, int predictor, double total, Gain* result) except -1 nogil
    cdef int by_threshold(self, const vector[FractionalCase]* shares, int predictor, double total, Gain* result) except -1 nogil
