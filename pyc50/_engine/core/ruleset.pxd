cimport cython
from libc.stdint cimport uint8_t, uint64_t
from pyc50._engine.core.vector cimport vector

from pyc50._engine.core.query cimport Query

cdef extern from *:
    """
    #ifdef _MSC_VER
    #include <intrin.h>
    static inline int lowest_bit(unsigned __int64 word) { unsigned long i; _BitScanForward64(&i, word); return i; }
    #else
    #define lowest_bit __builtin_ctzll
    #endif
    """
    int lowest_bit(uint64_t word) noexcept nogil

cdef extern from "interval.hpp" nogil:
    uint64_t within(const float* values, int size, float low, float high) noexcept

cdef enum:
    EQUALS = 0
    AT_MOST = 1
    ABOVE = 2
    AMONG = 3
    MISSING = 4

cdef struct Condition:
    int relation
    int predictor
    int value              # EQUALS: the value; AMONG: members[value + v] says whether v is in the set;
                           # MISSING: the predictor's arity
    double cut

cdef struct Rule:
    int label
    int vote               # its confidence in thousandths
    int first              # its first condition; the others follow
    int size               # how many conditions it has
    double cover           # the weight of the cases it covers,
    double ok              # and of those that have its class
    double prior           # its class's share of the training cases


@cython.final
cdef class Ruleset:
    cdef vector[Rule] rules
    cdef vector[Condition] conditions
    cdef vector[uint8_t] members
    cdef readonly int n_classes
    cdef int default       # the class of a case that satisfies no rule

    cdef uint64_t satisfying(self, const Condition* condition, const float* values, int size) noexcept nogil
    cdef uint64_t covering(self, const Rule* rule, const Query* query, Py_ssize_t start, int size) noexcept nogil
