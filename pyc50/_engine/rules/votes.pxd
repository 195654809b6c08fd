cimport cython
from libc.stdint cimport uint8_t, uint64_t
from pyc50._engine.core.vector cimport vector

from pyc50._engine.core.cases cimport Cases
from pyc50._engine.rules.bitsets cimport Bitsets, CaseSet
from pyc50._engine.rules.candidates cimport Candidates

cdef struct Ranking:                   # the classes with most votes for a case, and their votes; -1 and 0 for none
    int top
    int top_votes
    int second
    int second_votes

cdef struct Voter:                     # a candidate
    int label
    int vote

cdef struct Listed:                    # where a case's candidates are in its word's list
    int start
    int size                           # -1 until they are needed


@cython.final
cdef class Votes:
    cdef Candidates candidates
    cdef Cases cases
    cdef Bitsets bitsets
    cdef vector[uint8_t] selected      # for each candidate
    cdef double errors
    cdef vector[int] by_strength       # the candidates by class, then by decreasing vote,
    cdef vector[int] ranks             # and the place of each in that order, by which the following go
    cdef vector[Voter] voters
    cdef vector[float] joining         # the change in errors from selecting it, good while it is not selected,
    cdef vector[float] leaving         # and from removing it, good while it is
    cdef int strongest                 # the greatest vote
    cdef vector[int] class_starts      # the rank at which each class begins, and then the last ends
    cdef vector[CaseSet] in_word       # for each word of slots, the candidates that cover any of it, and their bits
    cdef vector[Listed] listed         # for each slot
    cdef vector[vector[int]] lists     # for each word
    cdef vector[int] spare             # for each thread, room for one case's candidates
    cdef object vote_store
    cdef int* votes                    # for each slot and class
    cdef int flipping                  # the candidate being flipped,
    cdef int change                    # what that does to its class's votes,
    cdef vector[uint64_t] pending      # and for each thread, a bit for each close row, from the last down

    cdef int index(self) except -1 nogil
    cdef int index_words(self, Py_ssize_t share) except -1 nogil
    cdef int begin(self) except -1 nogil
    cdef int flip(self, int candidate) except -1 nogil
    cdef int sift(self, Py_ssize_t start, int thread) except -1 nogil
    cdef bint is_close(self, Py_ssize_t slot) noexcept nogil
    cdef Ranking ranking(self, Py_ssize_t slot) noexcept nogil
    cdef int credit(self, int slot, double weight) except -1 nogil
    cdef int list_candidates(self, int slot, int thread) except -1 nogil


cdef inline double effect_of(Votes votes, int candidate) noexcept nogil:
    cdef float* effects[2]  # Choosing by index leaves no branch to mispredict.
    effects[0], effects[1] = votes.joining.data(), votes.leaving.data()
    return effects[votes.selected[candidate]][votes.ranks[candidate]]
