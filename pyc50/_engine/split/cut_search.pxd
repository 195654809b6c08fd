from pyc50._engine.core.vector cimport vector

from pyc50._engine.split.cut_score cimport Gap
from pyc50._engine.split.node cimport NodeCases, Split

cdef extern from "rough_bits.hpp":
    float rough_bits(const double* below, Py_ssize_t stride, const double* known, Py_ssize_t classes,
                     Py_ssize_t cuts, float* bits) noexcept nogil

cdef enum:
    BATCH = 64                 # cuts scored together

cdef cppclass CutSearch:         # among the cuts on one predictor, at one node
    const NodeCases* node
    Split* split               # to be filled in; its `threshold` is the best cut so far
    const double* known        # the class weights of the cases with a value
    vector[double] spare       # room for `known`
    double side                # the least weight on each side of a cut
    double margin              # how far a rough score may be from the exact one
    double most                # the bits of a cut with the least gain that can be chosen
    vector[double] below       # the batch of cuts: a row for each class, of its weight below each
    const double* above        # null, or the same above each, found by R's subtractions; then a row of the totals below
    float rough[BATCH]         # their rough scores, if they have any
    bint has_rough
    int shortlist[BATCH]       # those of them that might be best
    double least               # the best cut so far: its bits, whether those are only rough, and where it is
    bint is_rough
    Py_ssize_t best_position
    bint ended                 # whether the low side alone needs more bits than the best, so no later cut can win

cdef int begin_search(CutSearch* search, const NodeCases* node, const double* missing, Py_ssize_t stride,
                      Split* split) except -1 nogil
cdef int begin_with(CutSearch* search, const NodeCases* node, const double* known, double total, double unknown,
                    Split* split) except -1 nogil
cdef int shortlist_cuts(CutSearch* search, Py_ssize_t noted) except -1 nogil
cdef void score_cut(CutSearch* search, Py_ssize_t cut, Py_ssize_t position) noexcept nogil
cdef void finish_search(CutSearch* search, const Gap* gap, Py_ssize_t tries) noexcept nogil
cdef void make_exact(Split* split, const NodeCases* node) noexcept nogil
