from libcpp.vector cimport vector

from pyc50._engine.cases cimport Column, Entry
from pyc50._engine.splits cimport Site, Split

cdef enum:
    BATCH = 64               # cuts screened together
    STRIDE = 8               # cases taken together

cdef cppclass CutSearch:       # one thread's working space
    const Site* site
    const Entry* entries
    vector[double] known       # the cases with a value: their class weights,
    double known_weight        # their total,
    double known_bits          # and the bits to name their classes
    double side                # the least weight on each side of a cut
    Py_ssize_t first, end      # the first cut with that much, and the position past the last
    Py_ssize_t next            # the position reached,
    vector[double] low         # and the class weights before it, each in two parts
    double low_weight
    vector[float] sides        # BATCH cuts per row; a row per class below the cuts, then a row per class above
    double weight[BATCH]       # the weight below each cut
    int position[BATCH]        # the last case below each cut
    double least               # the best cut so far: its bits, weight below and position
    double best_weight
    int best_position
    bint ended
    char padding[64]           # keeps threads off each other's cache lines

cdef int best_threshold(CutSearch* search, const Site* site, const Column* column, const Entry* entries,
                        Split* split) except -1 nogil
