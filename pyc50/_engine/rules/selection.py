"""Choosing a ruleset from the candidates: a greedy start, then hill climbing on description length."""

import cython
from cython.cimports.libc.math import fabs, rint
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.libcpp.algorithm import reverse
from cython.cimports.pyc50._engine.core.arithmetic import cheapest, greatest, lg, single
from cython.cimports.pyc50._engine.core.cases import Cases
from cython.cimports.pyc50._engine.core.constants import EPSILON, THEORY_WEIGHT
from cython.cimports.pyc50._engine.core.ruleset import AMONG, Condition, Rule, Ruleset
from cython.cimports.pyc50._engine.core.tree import Tree
from cython.cimports.pyc50._engine.core.vector import vector
from cython.cimports.pyc50._engine.rules.bitsets import Bitsets, Coverage
from cython.cimports.pyc50._engine.rules.candidates import Candidates
from cython.cimports.pyc50._engine.rules.votes import Votes, effect_of


def select_rules(candidates: Candidates, tree: Tree, min_cases: cython.double, by_utility: cython.bint) -> Ruleset:
    """The ruleset for the tree that gave these candidates."""
    selection: _Selection = _Selection(candidates, tree.nodes[0].errors, min_cases)
    with cython.nogil:
        selection.votes.index()
        work = 0.1 * selection.count * candidates.bitsets.words
        candidates.cases.pool.run(_cover_class, cython.cast(cython.p_void, selection), tree.n_classes, work)
        selection.votes.begin()
        selection.climb()
        default = selection.default_class()
        if by_utility:
            selection.order_by_utility()
        else:
            selection.order_by_class()
    return selection.ruleset(default)


@cython.final
@cython.cclass
class _Selection:
    candidates: Candidates
    cases: Cases
    bitsets: Bitsets
    votes: Votes
    count: cython.int
    min_cases: cython.double
    error_bits: cython.double
    correct_bits: cython.double
    class_bits: cython.double  # To name the class of an exception.
    prices: vector[cython.double]  # What flipping each candidate adds to the length of the rules.
    order: vector[cython.int]

    def __init__(self, candidates: Candidates, tree_errors: cython.double, min_cases: cython.double) -> None:
        self.candidates, self.cases, self.bitsets = candidates, candidates.cases, candidates.bitsets
        self.min_cases = min_cases
        size, classes = self.cases.size, self.cases.n_classes
        rate = single(single(single(tree_errors + classes) - 1) / (size + classes))
        rate = single(0.45) if rate > 0.5 else rate
        self.error_bits, self.correct_bits = single(-lg(rate)), single(-lg(1 - rate))

        self.class_bits, self.count, self.votes = lg(classes - 1), candidates.ruleset.rules.size(), Votes(candidates)
        candidates.coding.extend(self.count + 1)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def cover_class(self, label: cython.int) -> cython.int:
        """Select the class's most confident candidates, as long as each adds enough new cases."""
        slots = cython.declare(vector[cython.int])
        unmarked = cython.declare(vector[uint64_t])
        unmarked.extend(self.bitsets.occupied.data(), self.bitsets.words)
        misses = cython.declare(vector[cython.double])
        misses.assign(self.cases.n_classes, 1.0)
        misses[label] = 0.0
        left, wrong = self.candidates.class_weights[label], 0.0
        for rank in range(self.votes.class_starts[label], self.votes.class_starts[label + 1]):
            r = self.votes.by_strength[rank]
            rule, covered = self.candidates.ruleset.rules.data() + r, self.candidates.covered.data() + r
            if not rule.ok >= self.min_cases:
                continue
            if not left > wrong:
                break
            self.cases.pool.check(64 * covered.size)
            new = cython.declare(Coverage, Coverage(0, 0))
            self.bitsets.add(cython.address(new), covered, unmarked.data(), label, misses.data(), True)
            hits = new.weight - new.loss
            if self.bitsets.by_row:  # Then the difference has rounding that R's sum does not.
                self.bitsets.list_slots(cython.address(slots), covered, unmarked.data(), True)
                hits = self.bitsets.weight_in_class(cython.address(slots), label)
            if not hits - new.loss <= self.min_cases + EPSILON:
                self.votes.selected[r] = True
                left, wrong = left - hits, wrong + new.loss
                for i in range(covered.size):
                    unmarked[covered.places[i]] &= ~covered.bits[i]
        return self.cases.pool.check(self.bitsets.words)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def length(self, rules: cython.int, bits: cython.double, errors: cython.double) -> cython.double:
        """In hundredths of a bit: the rules, in any order, and then their exceptions."""
        theory = THEORY_WEIGHT * max(0.0, bits - self.candidates.coding.log_factorials[rules])
        wrong, right = single(errors * self.error_bits), single(single(self.cases.size - errors) * self.correct_bits)
        return rint(100 * (theory + wrong + right + errors * self.class_bits))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def climb(self) -> cython.int:
        selected, lengths = self.votes.selected.data(), self.candidates.bits.data()
        rules: cython.int = 0
        bits = 0.0
        for r in range(self.count):
            self.prices.push_back(THEORY_WEIGHT * (-lengths[r] if selected[r] else lengths[r]))
            if selected[r]:
                rules, bits = rules + 1, bits + lengths[r]
        last: cython.int = -1
        while True:
            chosen = self.best_flip(rules, bits, last)
            if chosen < 0:
                return 0
            step: cython.int = -1 if selected[chosen] else 1
            rules, bits, last = rules + step, bits + step * lengths[chosen], chosen
            self.prices[chosen] *= -1
            self.votes.flip(chosen)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def best_flip(self, rules: cython.int, bits: cython.double, last: cython.int) -> cython.int:
        """The candidate whose flip shortens the description most, other than the last one flipped; or -1."""
        errors = self.votes.errors
        best = self.length(rules, bits, errors)
        chosen: cython.int = -1
        # But for rounding, a length is linear in the rule's bits and in its effect. That rules out nearly every flip.
        per_error = self.error_bits - self.correct_bits + self.class_bits
        rounding = 1e-6 * (self.error_bits + self.correct_bits + self.class_bits)
        start = errors * per_error + self.cases.size * self.correct_bits
        start -= 0.01 + rounding * (self.cases.size + fabs(errors))
        room = cython.declare(cython.double[2])  # type: ignore[misc, valid-type]
        for leaving in range(2):
            order_bits = self.candidates.coding.log_factorials[max(rules + 1 - 2 * leaving, 0)]
            room[leaving] = best / 100 - start - THEORY_WEIGHT * (bits - order_bits)
        selected, prices = self.votes.selected.data(), self.prices.data()
        for r in range(self.count):
            effect = effect_of(self.votes, r)
            if prices[r] + effect * per_error - rounding * fabs(effect) > room[selected[r]]:
                continue
            step: cython.int = -1 if selected[r] else 1
            if r == last or (step > 0 and errors < 0.001):
                continue
            length = self.length(rules + step, bits + step * self.candidates.bits[r], single(errors + effect))
            if length < best or (length == best and step < 0):
                room[0], room[1] = room[0] - (best - length) / 100, room[1] - (best - length) / 100
                chosen, best = r, length
        return chosen

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def default_class(self) -> cython.int:
        classes = self.cases.n_classes
        scores = cython.declare(vector[cython.double])
        scores.resize(classes)
        uncovered = 0.001
        for row in range(self.cases.size):
            if self.votes.ranking(self.bitsets.slots[row]).top < 0:
                scores[self.cases.case[row].label] += self.cases.case[row].weight
                uncovered += self.cases.case[row].weight
        for c in range(classes):
            scores[c] = (scores[c] + 1) / (uncovered + 2) + self.candidates.class_weights[c] / self.cases.size
        if self.cases.costs and not self.cases.cost_weighted:
            return cheapest(scores.data(), self.cases.costs, classes)
        return greatest(scores.data(), classes, 0)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def order_by_class(self) -> cython.int:
        """By class, then by vote. R sorts by exchanges among all the candidates, which decides ties."""
        count, rules = self.count, self.candidates.ruleset.rules.data()
        for r in range(count):
            self.order.push_back(r)
        placed: cython.int = 0
        for label in range(self.cases.n_classes):
            while True:
                self.cases.pool.check(count)
                best: cython.int = -1
                for i in range(placed, count):
                    r = self.order[i]
                    eligible: cython.bint = self.votes.selected[r] and rules[r].label == label
                    if eligible and (best < 0 or rules[r].vote > rules[self.order[best]].vote):
                        best = i
                if best < 0:
                    break
                self.order[placed], self.order[best] = self.order[best], self.order[placed]
                placed += 1
        self.order.resize(placed)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def order_by_utility(self) -> cython.int:
        """Take out the rule that would be missed least, again and again; the last to go comes first."""
        selected, bits = self.votes.selected.data(), self.candidates.bits.data()
        while True:
            weakest: cython.int = -1
            least = 0.0
            for r in range(self.count):
                effect = effect_of(self.votes, r)
                if selected[r] and (
                    weakest < 0 or effect < least - 0.001 or (effect < least + 0.001 and bits[r] > bits[weakest])
                ):
                    weakest, least = r, effect
            if weakest < 0:
                reverse(self.order.begin(), self.order.end())
                return 0
            self.order.push_back(weakest)
            self.votes.flip(weakest)

    @cython.cfunc
    def ruleset(self, default: cython.int) -> Ruleset:
        offered: Ruleset = self.candidates.ruleset
        chosen: Ruleset = Ruleset(self.cases.n_classes)
        chosen.default = default
        for r in self.order:
            rule: Rule = offered.rules[r]
            first, rule.first = rule.first, chosen.conditions.size()
            chosen.rules.push_back(rule)
            for i in range(first, first + rule.size):
                condition: Condition = offered.conditions[i]
                if condition.relation == AMONG:
                    start, condition.value = condition.value, chosen.members.size()
                    for value in range(self.cases.columns[condition.predictor].arity + 1):
                        chosen.members.push_back(offered.members[start + value])
                chosen.conditions.push_back(condition)
        return chosen


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _cover_class(selection: cython.p_void, label: cython.int, thread: cython.int) -> cython.int:
    return cython.cast(_Selection, selection).cover_class(label)
