cimport cython
from libcpp.string cimport string
from libcpp.unordered_map cimport unordered_map
from pyc50._engine.core.vector cimport vector

from pyc50._engine.core.cases cimport Cases
from pyc50._engine.rules.bitsets cimport Bitsets, CaseSet
from pyc50._engine.rules.coding cimport Coding
from pyc50._engine.core.ruleset cimport Condition, Rule, Ruleset
from pyc50._engine.rules.simplify cimport Path
from pyc50._engine.core.tree cimport Tree

cdef cppclass Draft:                    # the rule from one node's path
    int node
    Rule rule                           # of size 0 if the path yields none
    vector[Condition] conditions
    CaseSet covered


@cython.final
cdef class Candidates:
    cdef Cases cases
    cdef Bitsets bitsets
    cdef Coding coding
    cdef Tree tree
    cdef Ruleset ruleset                # all the candidates
    cdef vector[CaseSet] covered        # for each candidate, the cases it covers,
    cdef vector[double] bits            # and its length
    cdef vector[double] class_weights
    cdef vector[double] losses          # a row per predicted class, after a first row for no prediction at all
    cdef Ruleset steps                  # for each node, the condition that leads to it from its parent
    cdef vector[int] parents
    cdef vector[Draft] drafts
    cdef vector[void*] paths            # one per thread
    cdef unordered_map[string, int] seen  # the place of each candidate, by its class and conditions as bytes

    cdef double set_losses(self) noexcept
    cdef int list_paths(self) except -1 nogil
    cdef int set_step(self, int parent, int branch) except -1 nogil
    cdef int write_draft(self, Draft* draft, Path path) except -1 nogil
    cdef double without_costs(self, vector[int]* slots) noexcept nogil
    cdef int add(self, Draft* draft) except -1 nogil
    cdef void tidy(self, Condition* condition, CaseSet* covered) noexcept nogil
    cdef void equate_singleton(self, Condition* condition, Ruleset sets) noexcept nogil


cdef inline const double* losses_of(Candidates candidates, int label) noexcept nogil:
    # What predicting `label` (-1 for nothing) loses for each true class.
    return candidates.losses.data() + (label + 1) * candidates.cases.n_classes
