from pyc50._engine.core.vector cimport vector

from pyc50._engine.split.histograms cimport Histogram
from pyc50._engine.split.node cimport NodeCases, Split

cdef cppclass Crosstab:        # one thread's table of a categorical predictor against the class, at one node
    vector[double] counts      # a row of class weights per value; row 0 is the missing values
    vector[double] weights     # the total of each row
    vector[double] spare       # two more rows
    int arity
    int classes
    double known               # the weight of the cases with a value,
    double unknown_share       # the share of those without,
    double base                # and the former's bits per case
    char padding[64]           # keeps threads off each other's cache lines

cdef int tabulate(Crosstab* table, const NodeCases* node, const Histogram* histogram) except -1 nogil
cdef double gain_by_value(Crosstab* table) noexcept nogil
cdef int common_values(Crosstab* table, double least) noexcept nogil
cdef void best_multiway(Crosstab* table, const NodeCases* node, Split* split, int* route) noexcept nogil
cdef void best_ordered(Crosstab* table, const NodeCases* node, Split* split, int* route) noexcept nogil


cdef inline double* counts_of(Crosstab* table, Py_ssize_t value) noexcept nogil:
    return table.counts.data() + value * table.classes
