cimport cython
from pyc50._engine.vector cimport vector

from pyc50._engine.binned cimport BinScan
from pyc50._engine.cases cimport Cases
from pyc50._engine.sorting cimport Entry
from pyc50._engine.categories cimport Crosstab
from pyc50._engine.histograms cimport Histogram, Histograms
from pyc50._engine.splits cimport Site, Split
from pyc50._engine.thresholds cimport Scan


@cython.final
cdef class Chooser:
    cdef Cases cases
    cdef bint subset
    cdef double min_cases
    cdef double mean_share, bits_share   # the least gain: these shares of the mean gain and of the choice's bits
    cdef Histograms histograms           # of the predictors that are counted by value
    cdef readonly object many_valued     # the others, which are searched in sorted order
    cdef vector[int] uses                # for each predictor, how many ancestors of the node test it
    cdef Site site
    cdef vector[int] place
    cdef vector[double] tally, is_second
    cdef vector[Split] splits            # for each predictor, its best test,
    cdef vector[vector[int]] routes      # and that test's branch for each value
    cdef vector[Scan] scans              # these four: one per thread
    cdef vector[BinScan] bin_scans
    cdef vector[Crosstab] tables
    cdef vector[void*] group_searches
    cdef list keep_alive
    cdef readonly object twin            # makes another chooser with the same settings

    cdef void begin(self, const double* tally, const int* rows, Py_ssize_t size, double leaf_budget) noexcept nogil
    cdef int evaluate_sorted(self, int predictor, const Entry* entries, int thread) except -1 nogil
    cdef int evaluate_panel(self, int number, int thread) except -1 nogil
    cdef int evaluate_counted(self, int predictor, const Histogram* histogram, int thread) except -1 nogil
    cdef void note_ancestor(self, int predictor, int step) noexcept nogil
    cdef int choose(self) noexcept nogil
