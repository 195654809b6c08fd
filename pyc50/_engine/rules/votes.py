"""The votes of the selected rules on each case, and the *effect* on the errors of flipping each candidate in or out.

An effect is kept up to date in single precision, case by case, and never recomputed. R's choices depend on the
rounding, so the order of the cases is part of the algorithm. But most cases are won by more than any one vote, and add
to no effect. For a *close* one, only the candidates strong enough to change its class need be looked at.
"""

import cython
import numpy as np
from cython.cimports.libc.stdint import uint8_t, uint64_t
from cython.cimports.libcpp.algorithm import lower_bound, sort
from cython.cimports.libcpp.pair import pair
from cython.cimports.pyc50._engine.core.arithmetic import single
from cython.cimports.pyc50._engine.core.cases import prefetch
from cython.cimports.pyc50._engine.core.pointers import ints
from cython.cimports.pyc50._engine.core.ruleset import lowest_bit
from cython.cimports.pyc50._engine.core.vector import vector
from cython.cimports.pyc50._engine.rules.bitsets import CaseSet
from cython.cimports.pyc50._engine.rules.candidates import Candidates, losses_of
from cython.cimports.pyc50._engine.rules.votes import Listed, Ranking, Voter, effect_of


@cython.final
@cython.cclass
class Votes:
    """Call `index`, set `selected`, call `begin`, and then `flip`."""

    def __init__(self, candidates: Candidates) -> None:
        self.candidates, self.cases, self.bitsets = candidates, candidates.cases, candidates.bitsets
        count, words = candidates.ruleset.rules.size(), self.bitsets.words
        self.selected, self.ranks = vector[uint8_t](count), vector[cython.int](count)
        self.joining = self.leaving = vector[cython.float](count)
        self.spare = vector[cython.int]((count + 1) * self.cases.pool.size)
        self.by_strength = self.class_starts = vector[cython.int]()
        self.strongest, self.voters = 0, vector[Voter]()
        self.pending = vector[uint64_t](words * self.cases.pool.size)
        self.in_word = vector[CaseSet](words)
        self.listed, self.lists = vector[Listed](64 * words, Listed(0, -1)), vector[vector[cython.int]](words)
        self.vote_store = np.zeros(64 * words * self.cases.n_classes, np.int32)
        self.votes = ints(self.vote_store)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def index(self) -> cython.int:
        """Rank the candidates, and list those that cover each word of slots."""
        rules, count = self.candidates.ruleset.rules.data(), self.ranks.size()
        keys = cython.declare(vector[pair[pair[cython.int, cython.int], cython.int]])
        keys.resize(count)
        self.class_starts.resize(self.cases.n_classes + 1)
        for r in range(count):
            keys[r].first.first, keys[r].first.second, keys[r].second = rules[r].label, -rules[r].vote, r
            self.class_starts[rules[r].label + 1] += 1
            self.strongest = max(self.strongest, rules[r].vote)
        for label in range(self.cases.n_classes):
            self.class_starts[label + 1] += self.class_starts[label]
        sort(keys.begin(), keys.end())
        for rank in range(count):
            candidate = keys[rank].second
            self.by_strength.push_back(candidate)
            self.voters.push_back(Voter(rules[candidate].label, rules[candidate].vote))
            self.ranks[candidate] = rank
        work = 0.1 * count * self.bitsets.words
        return self.cases.pool.run(_index_words, cython.cast(cython.p_void, self), self.cases.pool.size, work)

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
        for slot in range(64 * self.bitsets.words):
            if self.bitsets.occupied[slot >> 6] >> (slot & 63) & 1 and self.is_close(slot):
                self.list_candidates(slot, 0)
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
        self.flipping, self.change = candidate, self.voters[rank].vote * (-1 if self.selected[candidate] else 1)
        self.cases.pool.check(self.selected.size() + self.pending.size())
        self.cases.pool.run(_sift, cython.cast(cython.p_void, self), covered.size // 32 + 1, 32.0 * covered.size)
        slots = cython.declare(vector[cython.int])
        pending, words, last = self.pending.data(), self.bitsets.words, self.cases.size - 1
        for i in range(words):
            word: uint64_t = 0
            for thread in range(self.cases.pool.size):
                word, pending[thread * words + i] = word | pending[thread * words + i], 0
            while word:
                slots.push_back(self.bitsets.slots[last - 64 * i - lowest_bit(word)])
                word &= word - 1
        for i in range(slots.size()):
            slot: cython.int = slots[i]
            if i + 8 < slots.size():
                prefetch(self.listed.data() + slots[i + 8])
                prefetch(self.bitsets.weights.data() + slots[i + 8])
                prefetch(self.votes + cython.cast(cython.Py_ssize_t, slots[i + 8]) * self.cases.n_classes)
                prefetch(self.lists[slots[i + 4] >> 6].data() + self.listed[slots[i + 4]].start)
            self.credit(slot, -self.bitsets.weights[slot])
            self.votes[cython.cast(cython.Py_ssize_t, slot) * self.cases.n_classes + label] += self.change
            self.credit(slot, self.bitsets.weights[slot])
        self.selected[candidate] = not self.selected[candidate]
        self.joining[rank] = self.leaving[rank] = -effect
        self.errors = single(self.errors + effect)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def sift(self, start: cython.Py_ssize_t, thread: cython.int) -> cython.int:
        """In 32 of a flip's words, note the cases that are close before or after it, and change the others' votes."""
        covered, voter = self.candidates.covered.data() + self.flipping, self.voters[self.ranks[self.flipping]]
        change: cython.int = self.change
        pending = self.pending.data() + thread * self.bitsets.words
        self.cases.pool.check(32 * 64 * self.cases.n_classes)
        for i in range(start, min(start + 32, covered.size)):
            word: uint64_t = covered.bits[i]
            while word:
                slot: cython.Py_ssize_t = 64 * covered.places[i] + lowest_bit(word)
                votes, was_close = self.votes + slot * self.cases.n_classes + voter.label, self.is_close(slot)
                votes[0] += change
                if was_close | self.is_close(slot):
                    votes[0] -= change
                    place = self.cases.size - 1 - self.bitsets.rows[slot]
                    pending[place >> 6] |= cython.cast(uint64_t, 1) << (place & 63)
                    if self.listed[slot].size < 0:
                        self.list_candidates(slot, thread)
                word &= word - 1
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def is_close(self, slot: cython.Py_ssize_t) -> cython.bint:
        top: cython.int = 0
        second: cython.int = 0
        for votes in self.votes[slot * self.cases.n_classes : (slot + 1) * self.cases.n_classes]:
            top, second = max(top, votes), max(second, min(top, votes))
        return top - second <= self.strongest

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
        if ranking.top_votes - ranking.second_votes > self.strongest:
            return 0
        self.cases.pool.check(self.cases.n_classes + self.listed[slot].size)
        truth, voters = self.bitsets.labels[slot >> 6], self.voters.data()
        votes = self.votes + cython.cast(cython.Py_ssize_t, slot) * self.cases.n_classes
        present = losses_of(self.candidates, ranking.top)[truth]
        listed: cython.p_int = self.lists[slot >> 6].data() + self.listed[slot].start
        end: cython.p_int = listed + self.listed[slot].size
        # Without costs, one error is like another. So only the top class and the true one can matter to a wrong case.
        only_two: cython.bint = ranking.top != truth and not self.cases.costs
        while listed < end:
            label = voters[listed[0]].label
            if only_two and label != truth and label != ranking.top:
                later = max(truth, ranking.top) if label > min(truth, ranking.top) else min(truth, ranking.top)
                listed = _first_from(listed, end, self.class_starts[later]) if later > label else end
                continue
            following = _first_from(listed, end, self.class_starts[label + 1])
            effects, rival, rival_votes = self.joining.data(), label, votes[label]
            if label == ranking.top:
                effects, rival, rival_votes = self.leaving.data(), ranking.second, ranking.second_votes
            amount = single(losses_of(self.candidates, rival)[truth] - present) * weight
            # The earlier class wins ties.
            needed: cython.int = ranking.top_votes - rival_votes + (rival >= ranking.top)
            while amount != 0 and listed < following and voters[listed[0]].vote >= needed:
                effects[listed[0]] += amount
                listed += 1
            listed = following
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def list_candidates(self, slot: cython.int, thread: cython.int) -> cython.int:
        """List the ranks of the candidates that cover a case."""
        there = self.in_word.data() + (slot >> 6)
        self.cases.pool.check(there.size)
        ranks, bits = there.places.data(), there.bits.data()
        listed = self.spare.data() + thread * (self.ranks.size() + 1)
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
def _first_from(listed: cython.p_int, end: cython.p_int, rank: cython.int) -> cython.p_int:
    """As `lower_bound` on a list that starts below `rank`, but with no branch to mispredict."""
    # No rank is listed twice, which leaves few places to search when there are many classes.
    size: cython.Py_ssize_t = min(end - listed, rank - listed[0])
    if listed[size - 1] < rank:
        return listed + size
    while size > 1:
        half = size >> 1
        listed, size = listed + half * (listed[half - 1] < rank), size - half
    return listed


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _index_words(votes: cython.p_void, share: cython.int, thread: cython.int) -> cython.int:
    return cython.cast(Votes, votes).index_words(share)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _sift(votes: cython.p_void, item: cython.int, thread: cython.int) -> cython.int:
    return cython.cast(Votes, votes).sift(32 * item, thread)
