from pyc50._engine.core.vector cimport vector

from pyc50._engine.core.cases cimport Column
from pyc50._engine.split.cut_search cimport CutSearch
from pyc50._engine.split.histograms cimport Histogram
from pyc50._engine.split.node cimport NodeCases, Split

cdef cppclass BinScan:         # one thread's working space
    CutSearch search            # a cut's position is that of the value below it, in `held`
    const Column* column
    const Histogram* histogram
    vector[int] held           # the values that any case has here
    Py_ssize_t first, end      # the first cut with enough weight on each side, and the position past the last
    double high                # the weight above the last
    vector[double] low         # the class weights below the cut reached
    char padding[64]           # keeps threads off each other's cache lines

cdef int best_binned_threshold(BinScan* scan, const NodeCases* node, const Column* column, const Histogram* histogram,
                               Split* split) except -1 nogil
