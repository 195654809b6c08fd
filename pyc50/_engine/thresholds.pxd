from pyc50._engine.vector cimport vector

from pyc50._engine.sorting cimport Entry
from pyc50._engine.contest cimport BATCH, Contest
from pyc50._engine.splits cimport Site, Split
from pyc50._engine.stretches cimport Survey

cdef cppclass Scan:            # one thread's working space
    Contest contest            # a cut's position is that of the last case below it
    const Entry* entries
    Py_ssize_t first, end      # the first cut with enough weight on each side, and the position past the last
    int positions[BATCH]       # of the cuts noted
    vector[double] low         # class weights below the position reached, each in two parts
    Survey survey
    char padding[64]           # keeps threads off each other's cache lines

cdef int best_threshold(Scan* scan, const Site* site, const Entry* entries, Split* split) except -1 nogil
