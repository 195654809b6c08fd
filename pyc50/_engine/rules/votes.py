"""The votes of the selected rules on each case, and the *effect* on the errors of flipping each candidate in or out.

An effect is kept up to date in single precision, case by case, and never recomputed. R's choices depend on the
rounding, so the order of the cases is part of the algorithm. But most cases are won by more than any one vote, and add
to no effect. For a *close* one, only the candidates strong enough to change its class need be looked at.
"""

import cython
import numpy as np
from cython.cimports.libc.stdint import uint8_t, uint64_t
from cython.cimports.libcpp.algorithm import lower_bound
from cython.cimports.pyc50._engine.core.arithmetic import single
from cython.cimports.pyc50._engine.core.pointers import ints
from cython.cimports.pyc50._engine.core.ruleset import lowest_bit
from cython.cimports.pyc50._engine.core.vector import vector
from cython.cimports.pyc50._engine.rules.bitsets import CaseSet
from cython.cimports.pyc50._engine.rules.candidates import Candidates, losses_of
from cython.cimports.pyc50._engine.rules.votes import Listed, Ranking, Voter, effect_of


@cython.final
@cython.cclass
class Votes:
    """Set `selected`, call `begin`, and then `flip`."""

    def __init__(self, candidates: Candidates) -> None:
        self.candidates, self.cases, self.bitsets = candidates, candidates.cases, candidates.bitsets
        rules, words = candidates.flat().rules, self.bitsets.words
        self.selected, self.strongest = vector[uint8_t](len(rules)), rules["vote"].max(initial=0)
        self.joining = self.leaving = vector[cython.float](len(rules))
        self.by_strength, self.spare = vector[cython.int](), vector[cython.int](len(rules) + 1)
        self.ranks, self.class_ends = vector[cython.int](len(rules)), vector[cython.int](self.cases.n_classes)
        self.voters, self.pending = vector[Voter](), vector[uint64_t](self.cases.size // 64 + 1)
        self.in_word = vector[CaseSet](words)
        self.listed, self.lists = vector[Listed](64 * words, Listed(0, -1)), vector[vector[cython.int]](words)
        self.vote_store = np.zeros(64 * words * self.cases.n_classes, np.int32)
        self.votes = ints(self.vote_store)
        rank: cython.int
        candidate: cython.int
        for rank, candidate in enumerate(np.lexsort((-rules["vote"], rules["label"])).tolist()):
            rule = candidates.ruleset.rules.data() + candidate
            self.by_strength.push_back(candidate)
            self.voters.push_back(Voter(rule.label, rule.vote))
            self.ranks[candidate], self.class_ends[rule.label] = rank, rank + 1
        shares: cython.int = self.cases.pool.size
        with cython.nogil:
            self.cases.pool.run(_index_words, cython.cast(cython.p_void, self), shares, 0.1 * self.ranks.size() * words)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def index_words(self, share: cython.Py_ssize_t) -> cython.int:
        """Fill in one thread's share of `in_word`. A first pass finds how much room each word needs."""
        low: cython.int = self.bitsets.words * share // self.cases.pool.size
        high: cython.int = self.bitsets.words * (share + 1) // self.cases.pool.size
        for filling in range(2):
            for rank in range(self.by_strength.size()):
                covered = self.candidates.covered.data() + self.by_strength[rank]
                self.cases.pool.check(covered.size)
                first, last = covered.places.begin(), covered.places.end()
                for i in range(lower_bound(first, last, low) - first, lower_bound(first, last, high) - first):
                    there = self.in_word.data() + first[i]
                    if filling:
                        there.places[there.size], there.bits[there.size] = rank, covered.bits[i]
                    there.size += 1
            for word in range(low, low if filling else high):
                there = self.in_word.data() + word
                there.places.resize(there.size)
                there.bits.resize(there.size)
                there.size = 0
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def begin(self) -> cython.int:
        for candidate in range(self.selected.size()):
            if not self.selected[candidate]:
                continue
            covered, voter = self.candidates.covered.data() + candidate, self.voters[self.ranks[candidate]]
            self.cases.pool.check(64 * covered.size)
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
    @cython.exceptval(-1, check=False)
    def flip(self, candidate: cython.int) -> cython.int:
        """From its last row down, take back what each of its cases gave to the effects, and give it anew."""
        covered, rank = self.candidates.covered.data() + candidate, self.ranks[candidate]
        effect = effect_of(self, candidate)
        label: cython.int = self.voters[rank].label
        change: cython.int = -self.voters[rank].vote if self.selected[candidate] else self.voters[rank].vote
        self.cases.pool.check(self.selected.size() + self.pending.size() + 64 * covered.size)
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
        self.selected[candidate] = not self.selected[candidate]
        self.joining[rank] = self.leaving[rank] = -effect
        self.errors = single(self.errors + effect)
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
        truth, voters = self.bitsets.labels[slot >> 6], self.voters.data()
        votes = self.votes + cython.cast(cython.Py_ssize_t, slot) * self.cases.n_classes
        present = losses_of(self.candidates, ranking.top)[truth]
        listed: cython.p_int = self.lists[slot >> 6].data() + self.listed[slot].start
        end: cython.p_int = listed + self.listed[slot].size
        while listed < end:
            label = voters[listed[0]].label
            following: cython.p_int = lower_bound(listed, end, self.class_ends[label])
            effects, rival, rival_votes = self.joining.data(), label, votes[label]
            if label == ranking.top:
                effects, rival, rival_votes = self.leaving.data(), ranking.second, ranking.second_votes
            amount = single(losses_of(self.candidates, rival)[truth] - present) * weight
            needed: cython.int = (
                ranking.top_votes - rival_votes + (rival >= ranking.top)
            )  # The earlier class wins ties.
            while amount != 0 and listed < following and voters[listed[0]].vote >= needed:
                effects[listed[0]] += amount
                listed += 1
            listed = following
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def list_candidates(self, slot: cython.int) -> cython.int:
        """List the ranks of the candidates that cover a case."""
        there = self.in_word.data() + (slot >> 6)
        listed, ranks, bits = self.spare.data(), there.places.data(), there.bits.data()
        size: cython.Py_ssize_t = 0
        for i in range(there.size):
            listed[size] = ranks[i]
            size += (bits[i] >> (slot & 63)) & 1
        self.listed[slot] = Listed(self.lists[slot >> 6].size(), size)
        return self.lists[slot >> 6].extend(listed, size)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _is_close(ranking: Ranking, strongest: cython.int) -> cython.bint:
    return ranking.top_votes - ranking.second_votes <= strongest


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _index_words(votes: cython.p_void, share: cython.int, thread: cython.int) -> cython.int:
    return cython.cast(Votes, votes).index_words(share)
