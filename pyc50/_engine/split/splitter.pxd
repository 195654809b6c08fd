cimport cython
from pyc50._engine.core.vector cimport vector

from pyc50._engine.split.binned_thresholds cimport BinScan
from pyc50._engine.core.cases cimport Cases
from pyc50._engine.core.sorting cimport Listed
from pyc50._engine.split.categories cimport Crosstab
from pyc50._engine.split.choice cimport Chooser
from pyc50._engine.split.histograms cimport Histogram, Histograms
from pyc50._engine.split.node cimport NodeCases, Split
from pyc50._engine.split.sorted_thresholds cimport SortedScan
from pyc50._engine.split.subtraction cimport HistogramStack


@cython.final
cdef class Splitter:
    cdef Cases cases
    cdef bint subset
    cdef double min_cases
    cdef Chooser chooser
    cdef Histograms histograms           # of the predictors that are counted by value
    cdef HistogramStack stack            # their counts at the node in hand, and at some of its ancestors
    cdef readonly object many_valued     # the others, which are searched in sorted order
    cdef vector[int] numeric             # the many-valued predictors, and then the other numeric ones
    cdef vector[int] uses                # for each predictor, how many ancestors of the node test it
    cdef NodeCases node
    cdef vector[int] present, place
    cdef vector[double] tally, terms, is_second
    cdef vector[Split] splits            # for each predictor, its best test,
    cdef vector[vector[int]] routes      # and that test's branch for each value
    cdef vector[double] sides            # where each predictor's `Threshold` keeps its class weights
    cdef vector[SortedScan] scans              # these four: one per thread
    cdef vector[BinScan] bin_scans
    cdef vector[Crosstab] tables
    cdef vector[void*] group_searches
    cdef list keep_alive
    cdef readonly object another            # makes another splitter with the same settings

    cdef void begin(self, const double* tally, const int* rows, Py_ssize_t size, double leaf_budget,
                    bint in_r_order) noexcept nogil
    cdef int evaluate_sorted(self, int predictor, const Listed* listed, int thread) except -1 nogil
    cdef int evaluate_resorted(self, int predictor, int thread) except -1 nogil
    cdef int evaluate_bundle(self, int number, int thread) except -1 nogil
    cdef int evaluate_counted(self, int predictor, const Histogram* histogram, int thread) except -1 nogil
    cdef void note_ancestor(self, int predictor, int step) noexcept nogil
