"""The ruleset that kernels build and classify with. Cases are matched 64 at a time, as the bits of a word."""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.stdint import uint8_t, uint64_t
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.pyc50._engine.answers import Question
from cython.cimports.pyc50._engine.arithmetic import greatest
from cython.cimports.pyc50._engine.pointers import copied, doubles, octets
from cython.cimports.pyc50._engine.ruleset import ABOVE, AT_MOST, EQUALS, Backing, Condition, Matcher, Rule, lowest_bit
from cython.cimports.pyc50._engine.vector import vector

from pyc50._engine.structures import CONDITION, RULE, FlatRules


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
        """A bit for each of up to 64 values. A missing one satisfies nothing, nor does N/A a threshold."""
        flags = cython.declare(uint8_t[64])
        memset(flags, 0, 64)
        bound: cython.float = condition.value if condition.relation == EQUALS else condition.cut
        lowest: cython.float = -INFINITY
        if condition.relation == EQUALS:
            for i in range(size):
                flags[i] = values[i] == bound
        elif condition.relation == AT_MOST:
            for i in range(size):
                flags[i] = (values[i] <= bound) & (values[i] > lowest)
        elif condition.relation == ABOVE:
            for i in range(size):
                flags[i] = values[i] > bound
        else:
            members = self.members.data() + condition.value
            for i in range(size):
                flags[i] = members[cython.cast(cython.int, values[i])]
        # One multiplication gathers eight bytes of 0 or 1 into eight bits (on a little-endian machine).
        gather: uint64_t = 0x0102040810204080
        eight: uint64_t = 0
        word: uint64_t = 0
        for i in range(8):
            memcpy(cython.address(eight), flags + 8 * i, 8)
            word |= (eight * gather) >> 56 << (8 * i)
        return word

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def covering(
        self,
        rule: cython.pointer[cython.const[Rule]],
        question: cython.pointer[cython.const[Question]],
        start: cython.Py_ssize_t,
        size: cython.int,
    ) -> uint64_t:
        word: uint64_t = ~cython.cast(uint64_t, 0) >> (64 - size)
        for i in range(rule.first, rule.first + rule.size):
            condition = self.conditions.data() + i
            word &= self.satisfying(condition, question.cells + condition.predictor * question.size + start, size)
            if word == 0:
                break
        return word

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def match(
        self,
        matcher: cython.pointer[Matcher],
        question: cython.pointer[cython.const[Question]],
        start: cython.int,
        size: cython.int,
    ) -> cython.int:
        """Answer the question for up to 64 rows from `start`."""
        question.workers.check(size * (self.rules.size() + self.n_classes))
        matcher.backing.assign(size * self.n_classes, Backing(0, -1))
        matcher.scores.resize(self.n_classes)
        matches = cython.declare(cython.int[64])  # type: ignore[misc, valid-type]
        memset(matches, 0, 64 * cython.sizeof(cython.int))
        rules = self.rules.data()
        for r in range(self.rules.size()):
            rule = rules + r
            word = self.covering(rule, question, start, size)
            while word:
                i = lowest_bit(word)
                word &= word - 1
                matches[i] += 1
                backing = matcher.backing.data() + i * self.n_classes + rule.label
                backing.votes += rule.vote
                rival = rules + max(backing.specific, 0)
                if (
                    backing.specific < 0
                    or rule.cover < rival.cover
                    or (rule.cover == rival.cover and rule.vote > rival.vote)
                ):
                    backing.specific = r
                for j in range(rule.first, rule.first + rule.size if question.touched else 0):
                    question.touched[self.conditions[j].predictor * question.size + start + i] = True
        for i in range(size):
            self.conclude(matcher, question, start + i, matcher.backing.data() + i * self.n_classes, matches[i])
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def conclude(
        self,
        matcher: cython.pointer[Matcher],
        question: cython.pointer[cython.const[Question]],
        row: cython.int,
        backing: cython.pointer[cython.const[Backing]],
        matches: cython.int,
    ) -> cython.void:
        scores = matcher.scores.data()
        for c in range(self.n_classes):
            scores[c] = backing[c].votes
        label = greatest(scores, self.n_classes, self.default)
        for c in range(self.n_classes):
            if backing[c].votes > 0 and (c == label or question.scores):
                specific, share = self.rules[backing[c].specific].vote / 1000.0, scores[c] / (1000.0 * matches)
                if question.fitting:
                    scores[c] = specific
                else:
                    scores[c] = max(specific, share) if c == label else min(specific, share)
        question.labels[row], question.confidence[row] = label, scores[label] if matches else 0.5
        if question.scores:
            for c in range(self.n_classes):
                question.scores[cython.cast(cython.Py_ssize_t, row) * self.n_classes + c] = scores[c]

    def flat(self) -> FlatRules:
        return FlatRules(
            copied(self.rules.data(), self.rules.size(), RULE),
            copied(self.conditions.data(), self.conditions.size(), CONDITION),
            copied(self.members.data(), self.members.size(), np.bool_),
            self.default,
        )


def thaw_rules(flat: FlatRules, n_classes: int) -> Ruleset:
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
