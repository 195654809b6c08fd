"""The ruleset that kernels build. Its conditions are tested on cases 64 at a time, as the bits of a word."""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.stdint import uint8_t, uint64_t
from cython.cimports.pyc50._engine.core.pointers import copied, doubles, octets
from cython.cimports.pyc50._engine.core.query import Query
from cython.cimports.pyc50._engine.core.ruleset import ABOVE, AT_MOST, EQUALS, MISSING, Condition, Rule, within
from cython.cimports.pyc50._engine.core.vector import vector

from pyc50._engine.core.structures import CONDITION, RULE, FlatRules


@cython.final
@cython.cclass
class Ruleset:
    def __init__(self, n_classes: cython.int) -> None:
        self.n_classes, self.default = n_classes, 0
        self.rules, self.conditions, self.members = vector[Rule](), vector[Condition](), vector[uint8_t]()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def satisfying(
        self, condition: cython.pointer[cython.const[Condition]], values: cython.p_const_float, size: cython.int
    ) -> uint64_t:
        """A bit for each of up to 64 values. A missing one satisfies only MISSING, and N/A no threshold."""
        if condition.relation == EQUALS:
            return within(values, size, condition.value - 1, condition.value)
        if condition.relation == AT_MOST:
            return within(values, size, -INFINITY, condition.cut)
        if condition.relation == ABOVE:
            return within(values, size, condition.cut, INFINITY)
        word: uint64_t = 0
        if condition.relation == MISSING:
            for i in range(size):
                word |= cython.cast(uint64_t, values[i] == 0 if condition.value else values[i] != values[i]) << i
            return word
        members = self.members.data() + condition.value
        for i in range(size):
            word |= cython.cast(uint64_t, members[cython.cast(cython.int, values[i])]) << i
        return word

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def covering(
        self,
        rule: cython.pointer[cython.const[Rule]],
        query: cython.pointer[cython.const[Query]],
        start: cython.Py_ssize_t,
        size: cython.int,
    ) -> uint64_t:
        word: uint64_t = ~cython.cast(uint64_t, 0) >> (64 - size)
        for i in range(rule.first, rule.first + rule.size):
            condition = self.conditions.data() + i
            word &= self.satisfying(condition, query.cells + condition.predictor * query.size + start, size)
            if word == 0:
                break
        return word

    def flat(self) -> FlatRules:
        return FlatRules(
            copied(self.rules.data(), self.rules.size(), RULE),
            copied(self.conditions.data(), self.conditions.size(), CONDITION),
            copied(self.members.data(), self.members.size(), np.bool_),
            self.default,
        )


def ruleset_from_flat(flat: FlatRules, n_classes: int) -> Ruleset:
    """The kernels' own copy of a finished ruleset, whose indexes must be valid."""
    ruleset: Ruleset = Ruleset(n_classes)
    ruleset.default = flat.default
    rules = cython.cast(cython.pointer[Rule], doubles(flat.rules.view(np.float64)))
    conditions = cython.cast(cython.pointer[Condition], doubles(flat.conditions.view(np.float64)))
    members = octets(flat.members)
    ruleset.rules.extend(rules, len(flat.rules))
    ruleset.conditions.extend(conditions, len(flat.conditions))
    ruleset.members.extend(members, len(flat.members))
    return ruleset
