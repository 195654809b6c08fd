"""The votes of the selected rules on each case, and the *effect* on the errors of flipping each candidate in or out.

An effect is kept up to date in single precision, case by case, and never recomputed. R's choices depend on the
rounding, so the order of the cases is part of the algorithm. But most cases are won by more than any one vote, and add
to no effect. For a *close* one, only the candidates strong enough to change its class need be looked at.
"""

import cython
import numpy as np
from cython.cimports.libc.stdint import uint8_t, uint64_t
from cython.cimports.libcpp.algorithm import find, lower_bound
from cython.cimports.pyc50._engine.core.arithmetic import single
from cython.cimports.pyc50._engine.core.pointers import ints
from cython.cimports.pyc50._engine.core.ruleset import lowest_bit
from cython.cimports.pyc50._engine.core.vector import vector
from cython.cimports.pyc50._engine.rules.bitsets import CaseSet
from cython.cimports.pyc50._engine.rules.candidates import Candidates, losses_of
from cython.cimports.pyc50._engine.rules.votes import Listed, Ranking, Voter


@cython.final
@cython.cclass
class Votes:
    """Set `selected`, call `begin`, and then `flip`."""

    def __init__(self, candidates: Candidates) -> None:
        self.candidates, self.cases, self.bitsets = candidates, candidates.cases, candidates.bitsets
        rules, words = candidates.flat().rules, self.bitsets.words
        self.selected, self.strongest = vector[uint8_t](len(rules)), rules["vote"].max(initial=0)
        self.joining = self.leaving = vector[cython.float](len(rules))
        self.by_strength = self.lists = vector[cython.int]()
        self.ranks, self.class_ends = vector[cython.int](len(rules)), vector[cython.int](self.cases.n_classes)
        self.voters, self.pending = vector[Voter](), vector[uint64_t](self.cases.size // 64 + 1)
        self.in_word = self.selected_in_word = vector[CaseSet](words)
        self.listed = vector[Listed](64 * words, Listed(0, -1))
        self.vote_store = np.zeros(64 * words * self.cases.n_classes, np.int32)
        self.votes = ints(self.vote_store)
        rank: cython.int
        candidate: cython.int
        for rank, candidate in enumerate(np.lexsort((-rules["vote"], rules["label"])).tolist()):
            rule, covered = candidates.ruleset.rules.data() + candidate, candidates.covered.data() + candidate
            self.cases.pool.check(covered.size)
            self.by_strength.push_back(candidate)
            self.voters.push_back(Voter(rule.label, rule.vote))
            self.ranks[candidate], self.class_ends[rule.label] = rank, rank + 1
            for i in range(covered.size):
                _append(self.in_word.data() + covered.places[i], rank, covered.bits[i])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def begin(self) -> cython.int:
        for candidate in range(self.selected.size()):
            if not self.selected[candidate]:
                continue
            self.enrol(candidate, True)
            covered, voter = self.candidates.covered.data() + candidate, self.voters[self.ranks[candidate]]
            for i in range(covered.size):
                word: uint64_t = covered.bits[i]
                while word:
                    slot: cython.Py_ssize_t = 64 * covered.places[i] + lowest_bit(word)
                    self.votes[slot * self.cases.n_classes + voter.label] += voter.vote
                    word &= word - 1
        errors = 0.0
        for row in range(self.cases.size):
            case, top = self.cases.case + row, self.ranking(self.bitsets.slots[row]).top
            errors += single(case.weight * losses_of(self.candidates, top)[case.label])
            self.credit(self.bitsets.slots[row], case.weight)
        self.errors = single(errors)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def effect(self, candidate: cython.int) -> cython.double:
        return self.leaving[self.ranks[candidate]] if self.selected[candidate] else self.joining[self.ranks[candidate]]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def flip(self, candidate: cython.int) -> cython.int:
        """From its last row down, take back what each of its cases gave to the effects, and give it anew."""
        covered, rank, effect = (
            self.candidates.covered.data() + candidate,
            self.ranks[candidate],
            self.effect(candidate),
        )
        label: cython.int = self.voters[rank].label
        change: cython.int = -self.voters[rank].vote if self.selected[candidate] else self.voters[rank].vote
        self.cases.pool.check(self.selected.size() + self.pending.size())
        last: cython.int = self.cases.size - 1
        word: uint64_t
        slot: cython.int
        for i in range(covered.size):
            word = covered.bits[i]
            while word:
                slot = 64 * covered.places[i] + lowest_bit(word)
                word &= word - 1
                votes = self.votes + cython.cast(cython.Py_ssize_t, slot) * self.cases.n_classes
                was_close = _is_close(self.ranking(slot), self.strongest)
                votes[label] += change
                if was_close or _is_close(self.ranking(slot), self.strongest):
                    votes[label] -= change
                    place = last - self.bitsets.rows[slot]
                    self.pending[place >> 6] |= cython.cast(uint64_t, 1) << (place & 63)

        slots = cython.declare(vector[cython.int])
        for i in range(self.pending.size()):
            while self.pending[i]:
                slots.push_back(self.bitsets.slots[last - 64 * i - lowest_bit(self.pending[i])])
                self.pending[i] &= self.pending[i] - 1
        for i in range(slots.size()):
            slot = slots[i]
            self.credit(slot, -self.bitsets.weights[slot])
            self.votes[cython.cast(cython.Py_ssize_t, slot) * self.cases.n_classes + label] += change
            self.credit(slot, self.bitsets.weights[slot])
        self.enrol(candidate, not self.selected[candidate])
        self.joining[rank] = self.leaving[rank] = -effect
        self.errors = single(self.errors + effect)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def enrol(self, candidate: cython.int, selected: cython.bint) -> cython.int:
        """Put a candidate among the selected ones of each word that it covers, or take it out."""
        covered, rank = self.candidates.covered.data() + candidate, self.ranks[candidate]
        self.cases.pool.check(64 * covered.size)
        self.selected[candidate] = selected
        for i in range(covered.size):
            there = self.selected_in_word.data() + covered.places[i]
            if selected:
                _append(there, rank, covered.bits[i])
            else:
                place: cython.Py_ssize_t = find(there.places.begin(), there.places.end(), rank) - there.places.begin()
                there.places.erase(place)
                there.bits.erase(place)
                there.size -= 1
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def ranking(self, slot: cython.Py_ssize_t) -> Ranking:
        votes = self.votes + slot * self.cases.n_classes
        ranking = cython.declare(Ranking, Ranking(-1, 0, -1, 0))
        for c in range(self.cases.n_classes):
            if votes[c] > ranking.top_votes:
                ranking = Ranking(c, votes[c], ranking.top, ranking.top_votes)
            elif votes[c] > ranking.second_votes:
                ranking.second, ranking.second_votes = c, votes[c]
        return ranking

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def credit(self, slot: cython.int, weight: cython.double) -> cython.int:
        """Add to the effect of each rule whose flip would change this case's class. A negative weight undoes it."""
        ranking: Ranking = self.ranking(slot)
        if not _is_close(ranking, self.strongest):
            return 0
        if self.listed[slot].size < 0:
            self.list_candidates(slot)
        self.cases.pool.check(self.cases.n_classes + self.listed[slot].size)
        truth, voters, joining = self.bitsets.labels[slot >> 6], self.voters.data(), self.joining.data()
        votes = self.votes + cython.cast(cython.Py_ssize_t, slot) * self.cases.n_classes
        present = losses_of(self.candidates, ranking.top)[truth]

        # A tie goes to the earlier class.
        needed: cython.int = ranking.top_votes - ranking.second_votes + (ranking.second >= ranking.top)
        amount = single(losses_of(self.candidates, ranking.second)[truth] - present) * weight
        there = self.selected_in_word.data() + (slot >> 6)
        for i in range(there.size):
            if (there.bits[i] >> (slot & 63)) & 1:
                rank = there.places[i]
                if voters[rank].label == ranking.top and voters[rank].vote >= needed:
                    self.leaving[rank] += amount

        listed: cython.p_int = self.lists.data() + self.listed[slot].start
        end: cython.p_int = listed + self.listed[slot].size
        while listed < end:
            rival = voters[listed[0]].label
            following: cython.p_int = lower_bound(listed, end, self.class_ends[rival])
            amount = single(losses_of(self.candidates, rival)[truth] - present) * weight
            needed = ranking.top_votes - votes[rival] + (rival >= ranking.top)
            while amount != 0 and listed < following and voters[listed[0]].vote >= needed:
                joining[listed[0]] += amount
                listed += 1
            listed = following
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def list_candidates(self, slot: cython.int) -> cython.int:
        """List the ranks of the candidates that cover a case."""
        there = self.in_word.data() + (slot >> 6)
        start: cython.Py_ssize_t = self.lists.size()
        self.lists.resize(start + there.size + 1)
        listed, ranks, bits = self.lists.data() + start, there.places.data(), there.bits.data()
        size: cython.Py_ssize_t = 0
        for i in range(there.size):
            listed[size] = ranks[i]
            size += (bits[i] >> (slot & 63)) & 1
        self.lists.resize(start + size)
        self.listed[slot] = Listed(start, size)
        return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _is_close(ranking: Ranking, strongest: cython.int) -> cython.bint:
    return ranking.top_votes - ranking.second_votes <= strongest


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def _append(words: cython.pointer[CaseSet], place: cython.int, bits: uint64_t) -> cython.int:
    words.places.push_back(place)
    words.bits.push_back(bits)
    words.size += 1
    return 0
