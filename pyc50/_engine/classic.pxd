cimport cython
from pyc50._engine.vector cimport vector

from pyc50._engine.cases cimport Cases
from pyc50._engine.sorting cimport Entry
from pyc50._engine.tree cimport Node, Tree

cdef struct Share:         # a case, or the part of it that has come this far
    int row
    int label
    double weight

cdef struct Gain:          # the best test on one predictor
    bint possible
    double gain            # in bits per case, scaled by the known share, before any penalty
    double penalty         # for choosing among thresholds
    double information
    double cut

cdef cppclass Load:        # the cases that reach a node
    int node
    int depth
    vector[Share] shares


@cython.final
cdef class Gauge:
    cdef Cases cases
    cdef double min_cases
    cdef vector[double] table, sizes
    cdef vector[Entry] entries, spare

    cdef int measure(self, const vector[Share]* shares, int predictor, Gain* result) except -1 nogil
    cdef int by_level(self, const vector[Share]* shares, int predictor, double total, Gain* result) except -1 nogil
    cdef int by_threshold(self, const vector[Share]* shares, int predictor, double total, Gain* result) except -1 nogil

cdef int deal(Cases cases, Tree tree, Load* load, vector[Load]* stack) except -1 nogil
cdef void tally_shares(const vector[Share]* shares, double* counts, int n_classes) noexcept nogil
cdef int load_all(Cases cases, Load* load) except -1
