from pyc50._engine.core.vector cimport vector

from pyc50._engine.core.sorting cimport Entry, Listed
from pyc50._engine.split.cut_search cimport BATCH, CutSearch
from pyc50._engine.split.node cimport NodeCases, Split
from pyc50._engine.split.segments cimport SegmentBounds

cdef cppclass SortedScan:            # one thread's working space
    CutSearch search            # a cut's position is that of the last case below it
    const Listed* listed
    Py_ssize_t first, end      # the first cut with enough weight on each side, and the position past the last
    int positions[BATCH]       # of the cuts noted
    vector[double] low         # class weights below the position reached, each in two parts
    SegmentBounds bounds
    vector[Entry] entries      # these three are for `resorted_thresholds`
    vector[Listed] resorted
    vector[double] above
    char padding[64]           # keeps threads off each other's cache lines

cdef int best_threshold(SortedScan* scan, const NodeCases* node, const float* values, const Listed* listed,
                        Split* split) except -1 nogil
cdef void find_end(SortedScan* scan, const Listed* listed, Py_ssize_t size) noexcept nogil
cdef int examine(SortedScan* scan, Py_ssize_t noted) except -1 nogil
cdef void conclude(SortedScan* scan, const float* values, Py_ssize_t size, Py_ssize_t tries) noexcept nogil
