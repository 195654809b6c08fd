"""Choosing a ruleset from the candidates: a greedy start, then hill climbing on description length.

Each candidate's effect on the errors is kept up to date in single precision, case by case, and never recomputed.
R's choices depend on the rounding, so the order of those updates is part of the algorithm.
"""

import cython
import numpy as np
from cython.cimports.libc.math import rint
from cython.cimports.libcpp.algorithm import reverse, sort
from cython.cimports.libcpp.utility import pair
from cython.cimports.pyc50._engine.core.arithmetic import cheapest, greatest, lg, single
from cython.cimports.pyc50._engine.core.cases import Cases
from cython.cimports.pyc50._engine.core.constants import EPSILON, THEORY_WEIGHT
from cython.cimports.pyc50._engine.core.pointers import ints
from cython.cimports.pyc50._engine.core.ruleset import AMONG, Condition, Rule, Ruleset
from cython.cimports.pyc50._engine.core.tree import Tree
from cython.cimports.pyc50._engine.core.vector import vector
from cython.cimports.pyc50._engine.rules.candidates import Candidates, losses_of
from cython.cimports.pyc50._engine.rules.selection import CandidateState, Ranking


def select_rules(candidates: Candidates, tree: Tree, min_cases: cython.double, by_utility: cython.bint) -> Ruleset:
    """The ruleset for the tree that gave these candidates."""
    selection: _Selection = _Selection(candidates, tree.nodes[0].errors)
    with cython.nogil:
        for label in range(tree.n_classes):
            selection.cover_class(label, min_cases)
        selection.count_votes()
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
    states: vector[CandidateState]
    starts: vector[cython.Py_ssize_t]  # The candidates that cover row i are covering[starts[i]:starts[i + 1]].
    covering: vector[cython.int]
    vote_store: object
    votes: cython.p_int  # For each row and class.
    rankings: vector[Ranking]
    errors: cython.double
    error_bits: cython.double
    correct_bits: cython.double
    order: vector[cython.int]

    def __init__(self, candidates: Candidates, tree_errors: cython.double) -> None:
        self.candidates, self.cases = candidates, candidates.cases
        size, classes = self.cases.size, self.cases.n_classes
        rate = single(single(single(tree_errors + classes) - 1) / (size + classes))
        rate = single(0.45) if rate > 0.5 else rate
        self.error_bits, self.correct_bits = single(-lg(rate)), single(-lg(1 - rate))

        count: cython.int = candidates.ruleset.rules.size()
        candidates.coding.extend(count + 1)
        self.starts.resize(size + 2)
        for r in range(count):
            self.states.push_back(
                CandidateState(candidates.ruleset.rules[r].label, candidates.ruleset.rules[r].vote, False, 0)
            )
            self.cases.pool.check(candidates.covered[r].size())
            for row in candidates.covered[r]:
                self.starts[row + 2] += 1
        for i in range(size):
            self.starts[i + 2] += self.starts[i + 1]
        self.covering.resize(self.starts.back())
        for r in range(count):
            self.cases.pool.check(candidates.covered[r].size())
            for row in candidates.covered[r]:
                self.covering[self.starts[row + 1]] = r
                self.starts[row + 1] += 1
        self.vote_store = np.zeros(size * classes, np.int32)
        self.votes = ints(self.vote_store)
        self.rankings.resize(size)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def cover_class(self, label: cython.int, min_cases: cython.double) -> cython.int:
        """Select the class's most confident candidates, as long as each adds enough new cases."""
        ranked = cython.declare(vector[pair[cython.int, cython.int]])
        for r in range(self.states.size()):
            if self.states[r].label == label and self.candidates.ruleset.rules[r].ok >= min_cases:
                ranked.push_back(pair[cython.int, cython.int](-self.states[r].vote, r))
        sort(ranked.begin(), ranked.end())
        marked = cython.declare(vector[cython.char])
        marked.resize(self.cases.size)
        left, wrong = self.candidates.class_weights[label], 0.0
        for i in range(ranked.size()):
            if not left > wrong:
                break
            candidate = ranked[i].second
            self.cases.pool.check(self.candidates.covered[candidate].size())
            hits = misses = 0.0
            for row in self.candidates.covered[candidate]:
                if not marked[row] and self.cases.case[row].label == label:
                    hits += self.cases.case[row].weight
                elif not marked[row]:
                    misses += self.cases.case[row].weight
            if not hits - misses <= min_cases + EPSILON:
                self.states[candidate].selected = True
                left, wrong = left - hits, wrong + misses
                for row in self.candidates.covered[candidate]:
                    marked[row] = True
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def count_votes(self) -> cython.int:
        for r in range(self.states.size()):
            if self.states[r].selected:
                self.cases.pool.check(self.candidates.covered[r].size())
                for row in self.candidates.covered[r]:
                    self.votes_of(row)[self.states[r].label] += self.states[r].vote
        errors = 0.0
        for i in range(self.cases.size):
            self.cases.pool.check(self.cases.n_classes + self.starts[i + 1] - self.starts[i])
            case = self.cases.case + i
            self.rank_classes(i)
            errors += single(case.weight * losses_of(self.candidates, self.rankings[i].top)[case.label])
            self.credit(i, case.weight)
        self.errors = single(errors)
        return 0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def votes_of(self, row: cython.Py_ssize_t) -> cython.p_int:
        return self.votes + row * self.cases.n_classes

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def rank_classes(self, row: cython.int) -> cython.void:
        votes = self.votes_of(row)
        ranking = cython.declare(Ranking, Ranking(-1, 0, -1, 0))
        for c in range(self.cases.n_classes):
            if votes[c] > ranking.top_votes:
                ranking = Ranking(c, votes[c], ranking.top, ranking.top_votes)
            elif votes[c] > ranking.second_votes:
                ranking.second, ranking.second_votes = c, votes[c]
        self.rankings[row] = ranking

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def credit(self, row: cython.int, weight: cython.double) -> cython.void:
        """Add to the `effect` of each rule whose flip would change this case's class. A negative weight undoes it."""
        ranking: Ranking = self.rankings[row]
        votes, states = self.votes_of(row), self.states.data()
        truth = self.cases.case[row].label
        present = losses_of(self.candidates, ranking.top)[truth]
        for i in range(self.starts[row], self.starts[row + 1]):
            state = states + self.covering[i]
            if state.selected != (state.label == ranking.top):
                continue
            rival = ranking.second if state.selected else state.label
            margin = (ranking.second_votes if state.selected else votes[rival]) + state.vote - ranking.top_votes
            if margin > 0 or (margin == 0 and rival < ranking.top):
                state.effect += single(losses_of(self.candidates, rival)[truth] - present) * weight

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def flip(self, candidate: cython.int) -> cython.int:
        self.cases.pool.check(self.states.size())
        state = self.states.data() + candidate
        effect = state.effect
        rows = self.candidates.covered.data() + candidate
        for i in range(rows.size(), 0, -1):
            row = rows.data()[i - 1]
            if i % 64 == 0:
                self.cases.pool.check(64 * (self.cases.n_classes + self.starts[row + 1] - self.starts[row]))
            self.credit(row, -self.cases.case[row].weight)
            self.votes_of(row)[state.label] += -state.vote if state.selected else state.vote
            self.rank_classes(row)
            self.credit(row, self.cases.case[row].weight)
        state.selected, state.effect = not state.selected, -effect
        self.errors = single(self.errors + effect)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def length(self, rules: cython.int, bits: cython.double, errors: cython.double) -> cython.double:
        """In hundredths of a bit: the rules, in any order, and then their exceptions."""
        theory = THEORY_WEIGHT * max(0.0, bits - self.candidates.coding.log_factorials[rules])
        wrong, right = single(errors * self.error_bits), single(single(self.cases.size - errors) * self.correct_bits)
        return rint(100 * (theory + wrong + right + errors * lg(self.cases.n_classes - 1)))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def climb(self) -> cython.int:
        count: cython.int = self.states.size()
        rules: cython.int = 0
        bits = 0.0
        for r in range(count):
            if self.states[r].selected:
                rules, bits = rules + 1, bits + self.candidates.bits[r]
        last: cython.int = -1
        while True:
            best = self.length(rules, bits, self.errors)
            chosen: cython.int = -1
            for r in range(count):
                step: cython.int = -1 if self.states[r].selected else 1
                if r == last or (step > 0 and self.errors < 0.001):
                    continue
                errors = single(self.errors + self.states[r].effect)
                length = self.length(rules + step, bits + step * self.candidates.bits[r], errors)
                if length < best or (length == best and step < 0):
                    chosen, best = r, length
            if chosen < 0:
                return 0
            step = -1 if self.states[chosen].selected else 1
            rules, bits, last = rules + step, bits + step * self.candidates.bits[chosen], chosen
            self.flip(chosen)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def default_class(self) -> cython.int:
        classes = self.cases.n_classes
        scores = cython.declare(vector[cython.double])
        scores.resize(classes)
        uncovered = 0.001
        for row in range(self.cases.size):
            if self.rankings[row].top < 0:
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
        count: cython.int = self.states.size()
        for r in range(count):
            self.order.push_back(r)
        placed: cython.int = 0
        for label in range(self.cases.n_classes):
            while True:
                self.cases.pool.check(count)
                best: cython.int = -1
                for i in range(placed, count):
                    state = self.states.data() + self.order[i]
                    if (
                        state.selected
                        and state.label == label
                        and (best < 0 or state.vote > self.states[self.order[best]].vote)
                    ):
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
        states, bits = self.states.data(), self.candidates.bits.data()
        while True:
            weakest: cython.int = -1
            least = 0.0
            for r in range(self.states.size()):
                effect: cython.double = states[r].effect
                if states[r].selected and (
                    weakest < 0 or effect < least - 0.001 or (effect < least + 0.001 and bits[r] > bits[weakest])
                ):
                    weakest, least = r, effect
            if weakest < 0:
                reverse(self.order.begin(), self.order.end())
                return 0
            self.order.push_back(weakest)
            self.flip(weakest)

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
