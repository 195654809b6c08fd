cimport cython
from libcpp.vector cimport vector

from pyc50._engine.cases cimport Cases, Entry
from pyc50._engine.categories cimport Crosstab
from pyc50._engine.splits cimport Site, Split
from pyc50._engine.thresholds cimport CutSearch


@cython.final
cdef class Chooser:
    cdef Cases cases
    cdef bint subset
    cdef double min_cases
    cdef double mean_share, bits_share   # the least gain: these shares of the mean gain and of the choice's bits
    cdef vector[char] barred
    cdef vector[int] uses                # for each predictor, how many ancestors of the node test it
    cdef Site site
    cdef vector[int] place
    cdef vector[double] tally, is_second
    cdef vector[Split] splits            # for each predictor, its best test,
    cdef vector[vector[int]] routes      # and that test's branch for each value
    cdef vector[CutSearch] cut_searches  # these three: one per thread
    cdef vector[Crosstab] tables
    cdef vector[void*] group_searches
    cdef list keep_alive
    cdef readonly object twin            # makes another chooser with the same settings

    cdef void begin(self, const double* tally, const char* present, Py_ssize_t size, double leaf_budget) noexcept nogil
    cdef int evaluate(self, int predictor, const Entry* entries, int thread) except -1 nogil
    cdef void note_ancestor(self, int predictor, int step) noexcept nogil
    cdef int choose(self) noexcept nogil
