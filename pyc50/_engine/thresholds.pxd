from libcpp.vector cimport vector

from pyc50._engine.cases cimport Column, Entry
from pyc50._engine.splits cimport Site, Split

cdef enum:
    BATCH = 64               # cuts screened together

cdef cppclass CutSearch:     # one thread's working space
    vector[double] known     # class weights: of the cases with a value,
    vector[double] low       # and of those passed so far
    vector[float] sides      # BATCH cuts per row; a row per class below the cuts, then a row per class above
    double weight[BATCH]     # the weight below each cut
    int position[BATCH]      # the last case below each cut
    double least             # the best cut so far: its bits, weight below and position
    double best_weight
    int best_position
    bint ended

cdef int best_threshold(CutSearch* search, const Site* site, const Column* column, const Entry* entries,
                        Split* split) except -1 nogil
