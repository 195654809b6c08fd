from pyc50._engine.core.query cimport Query
from pyc50._engine.core.ruleset cimport Ruleset
from pyc50._engine.core.vector cimport vector

cdef struct ClassVotes:       # what the matching rules of one class say for one case
    int total
    int specific           # the most specific of them

cdef cppclass Matcher:     # one thread's working space
    vector[ClassVotes] votes
    vector[double] scores
    char padding[64]       # keeps threads off each other's cache lines

cdef int match_rules(Ruleset ruleset, Matcher* matcher, const Query* query, int start, int size) except -1 nogil
