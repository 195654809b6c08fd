from pyc50._engine.core.cases cimport Column
from pyc50._engine.split.node cimport NodeCases, Split
from pyc50._engine.split.sorted_thresholds cimport SortedScan

cdef int best_resorted_threshold(SortedScan* scan, const NodeCases* node, const Column* column, Split* split) except -1 nogil
