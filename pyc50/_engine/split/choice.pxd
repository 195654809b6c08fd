cimport cython
from pyc50._engine.core.vector cimport vector

from pyc50._engine.split.node cimport NodeCases, Split

cdef struct Floor:                       # the least gain that a test needs
    double gain
    double error                         # how far that may be from the exact one


@cython.final
cdef class Chooser:
    cdef int n_predictors
    cdef double mean_share, bits_share   # the least gain: these shares of the mean gain and of the choice's bits
    cdef vector[int] contenders          # the predictors whose gain may be enough

    cdef int choose(self, Split* splits, const NodeCases* node) noexcept nogil
    cdef Floor least_gain(self, Split* splits, const NodeCases* node) noexcept nogil
