cimport cython
from libc.stdint cimport uint16_t, uint64_t
from libc.string cimport memcpy
from pyc50._engine.core.vector cimport vector

from pyc50._engine.core.cases cimport Cases
from pyc50._engine.split.node cimport NodeCases

cdef extern from "bins.hpp" nogil:
    void sum_rows(const double* rows, Py_ssize_t count, Py_ssize_t length, double* totals) noexcept
    Py_ssize_t list_held(const double* totals, int count, int* held) noexcept

cdef struct Member:            # a predictor in a bundle
    int predictor
    int bin                    # the bin of its missing values; those of its values follow, in order
    int n_values
    Py_ssize_t values          # numeric: where they begin in `Histograms.values`

cdef struct Bundle:             # predictors that are counted in one pass
    Py_ssize_t first           # its first member,
    Py_ssize_t width           # and how many there are
    Py_ssize_t n_bins
    Py_ssize_t bins_before     # in all the earlier bundles

cdef struct Departure:         # a case as it was counted
    int row
    int place                  # of its class
    float weight

cdef struct Histogram:         # of one predictor at one node; index 0 is for its missing values
    const double* counts       # the weight of each value in the first present class,
    Py_ssize_t stride          # and how far on the next class is
    const double* totals       # the same in all classes together
    int n_values
    const float* values        # numeric: the values themselves


@cython.final
cdef class Histograms:
    cdef Cases cases
    cdef vector[Bundle] bundles
    cdef vector[Member] members
    cdef vector[float] values
    cdef object store                   # for each bundle, a row per case and a column per member: the case's bin
    cdef uint16_t* bins                 # enough, given MAX_LEVELS
    cdef Py_ssize_t n_bins              # in all the bundles

    cdef int fill(self, const Bundle* bundle) except -1 nogil
    cdef void count(self, const Bundle* bundle, const NodeCases* node, double* table) noexcept nogil
    cdef void add(self, const Bundle* bundle, const NodeCases* node, Py_ssize_t size, double* table) noexcept nogil
    cdef void take_out(self, const Bundle* bundle, const Departure* departed, Py_ssize_t size, double* table) noexcept nogil


cdef inline Histogram histogram_of(Histograms histograms, const Bundle* bundle, const Member* member,
                                   const double* table) noexcept nogil:
    cdef const double* totals = table + member.bin
    return Histogram(totals + bundle.n_bins, bundle.n_bins, totals, member.n_values,
                     histograms.values.data() + member.values)


cdef inline bint is_held(const double* count) noexcept nogil:
    # Whether any case is in a bin. Comparing bits is quicker than comparing doubles.
    cdef uint64_t bits = 0
    memcpy(&bits, count, 8)
    return bits != 0
