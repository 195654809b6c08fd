"""The candidate rules of a tree: one from the path to each node, if it survives simplifying."""

import cython
import numpy as np
from cython.cimports.libcpp.string import string
from cython.cimports.libcpp.unordered_map import unordered_map
from cython.cimports.pyc50._engine.core.arithmetic import lg, single
from cython.cimports.pyc50._engine.core.cases import Cases, weight_without_costs
from cython.cimports.pyc50._engine.core.constants import LEAST_BRANCH_WEIGHT
from cython.cimports.pyc50._engine.core.partitioner import Partitioner
from cython.cimports.pyc50._engine.core.ruleset import (
    ABOVE,
    AMONG,
    AT_MOST,
    EQUALS,
    Condition,
    Rule,
    Ruleset,
    lowest_bit,
)
from cython.cimports.pyc50._engine.core.scoring import rule_vote
from cython.cimports.pyc50._engine.core.tree import THRESHOLD, Tree
from cython.cimports.pyc50._engine.core.vector import vector
from cython.cimports.pyc50._engine.rules.bitsets import Bitsets, CaseSet
from cython.cimports.pyc50._engine.rules.candidates import Draft, losses_of
from cython.cimports.pyc50._engine.rules.coding import Coding
from cython.cimports.pyc50._engine.rules.simplify import Path

from pyc50._engine.core.structures import FlatRules


@cython.final
@cython.cclass
class Candidates:
    """With `tidy`, each set keeps only the values of the cases that its rule covers."""

    def __init__(self, tree: Tree, cases: Cases, coding: Coding, tidy: cython.bint) -> None:
        self.cases, self.coding, self.tree = cases, coding, tree
        self.ruleset, self.steps = Ruleset(cases.n_classes), Ruleset(cases.n_classes)
        self.parents = vector[cython.int](tree.nodes.size())
        self.drafts, self.covered = vector[Draft](), vector[CaseSet]()
        self.paths = vector[cython.p_void]()
        self.seen = unordered_map[string, cython.int]()
        self.bits = self.losses = vector[cython.double]()
        self.class_weights = vector[cython.double](cases.n_classes)
        for row in range(cases.size):
            self.class_weights[cases.case[row].label] += cases.case[row].weight
        spread = self.set_losses()
        by_row = cases.order_matters(np.empty(0, np.int32), spread)
        self.bitsets = Bitsets(cases, tree, by_row=by_row)
        deepest = self.list_paths()
        paths = [Path(self.bitsets, coding, self.steps, deepest) for _ in range(cases.pool.size)]
        for path in paths:
            self.paths.push_back(cython.cast(cython.p_void, path))
        partitioner: Partitioner = Partitioner(cases)
        with cython.nogil:
            self.bitsets.fill(partitioner)
            work = 1.0 * self.drafts.size() * cases.size
            cases.pool.run(_write_draft, cython.cast(cython.p_void, self), self.drafts.size(), work)
            for d in range(self.drafts.size()):
                cases.pool.check(self.drafts[d].conditions.size())
                self.add(self.drafts.data() + d)
            self.drafts.clear()
            for r in range(self.ruleset.rules.size()):
                rule = self.ruleset.rules.data() + r
                bits = 0.0
                for i in range(rule.first, rule.first + rule.size):
                    condition = self.ruleset.conditions.data() + i
                    if tidy and condition.relation == AMONG:
                        cases.pool.check(64 * self.covered[r].size + cases.columns[condition.predictor].arity)
                        self.tidy(condition, self.covered.data() + r)
                    bits = single(bits + coding.bits(condition, self.ruleset.members.data()))
                self.bits.push_back(single((bits + lg(rule.size)) - coding.log_factorials[rule.size]))

    def flat(self) -> FlatRules:
        return self.ruleset.flat()

    @cython.cfunc
    @cython.exceptval(check=False)
    def set_losses(self) -> cython.double:
        """An error loses 1, unless there are costs that the weights do not carry; those are scaled to about 1.

        Return the ratio of the greatest loss to the least that is not 0.
        """
        classes, costs = self.cases.n_classes, self.cases.costs
        self.losses.assign((classes + 1) * classes, 1.0)
        for c in range(classes):
            self.losses[(c + 1) * classes + c] = 0.0
        if not costs or self.cases.cost_weighted:
            return 1
        mean = 0.0
        for predicted in range(classes):
            share = self.class_weights[predicted] / self.cases.size
            for truth in range(classes):
                if truth != predicted:
                    rest = self.class_weights[truth] / self.cases.size / (1 - share)
                    mean += share * rest * costs[predicted * classes + truth]
        least = most = 1.0
        for i in range(classes * classes):
            if i % (classes + 1):
                self.losses[classes + i] = loss = single(costs[i] / ((mean + 1) / 2))
                if loss > 0:
                    least, most = min(least, loss), max(most, loss)
        return most / least

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def list_paths(self) -> cython.int:
        """Start a draft for each node with a case or more, after those of its descendants. Return the depth."""
        self.steps.conditions.resize(self.tree.nodes.size())
        nodes = cython.declare(vector[cython.int])
        branches = cython.declare(vector[cython.int])
        nodes.push_back(0)
        branches.push_back(0)
        deepest: cython.int = 0
        while True:
            here = self.tree.nodes.data() + nodes.back()
            branch = branches.back()
            if branch < here.forks:
                branches[branches.size() - 1] += 1
                if self.tree.nodes[here.first + branch].cases >= LEAST_BRANCH_WEIGHT and not (
                    here.kind == THRESHOLD and branch == 0
                ):
                    self.set_step(nodes.back(), branch)
                    self.coding.extend(nodes.size())
                    deepest = max(deepest, cython.cast(cython.int, nodes.size()))
                    nodes.push_back(here.first + branch)
                    branches.push_back(0)
                continue
            if nodes.size() == 1:
                return deepest
            if here.cases >= 1:
                self.drafts.resize(self.drafts.size() + 1)
                self.drafts.back().node = nodes.back()
            nodes.pop_back()
            branches.pop_back()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def set_step(self, parent: cython.int, branch: cython.int) -> cython.int:
        test = self.tree.nodes.data() + parent
        self.cases.pool.check(self.cases.columns[test.predictor].arity)
        self.parents[test.first + branch] = parent
        condition = self.steps.conditions.data() + test.first + branch
        if test.kind == THRESHOLD:
            condition[0] = Condition(AT_MOST if branch == 1 else ABOVE, test.predictor, 0, test.cut)
            return 0
        condition[0] = Condition(AMONG, test.predictor, self.steps.members.size(), 0.0)
        for value in range(self.cases.columns[test.predictor].arity + 1):
            self.steps.members.push_back(self.tree.routes[test.route + value] == branch)
        self.equate_singleton(condition, self.steps)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def write_draft(self, draft: cython.pointer[Draft], path: Path) -> cython.int:
        label = self.tree.nodes[draft.node].label
        draft.rule.size = 0
        path.lead_to(draft.node, self.parents.data())
        if not path.simplify(label, losses_of(self, label), self.class_weights[label]):
            return 0
        path.find(0)
        covered = cython.address(path.found)
        prior = single(self.class_weights[label] / self.cases.size)
        total, right = path.whole.weight, path.whole.weight - path.whole.loss
        slots = cython.declare(vector[cython.int])
        if self.cases.costs:
            path.list_covered(cython.address(slots))
        if self.cases.cost_weighted:
            multiplier = self.cases.multiplier[label]
            total = self.without_costs(cython.address(slots))
            right, prior = right / multiplier, single(prior / multiplier)
        elif self.cases.costs:
            right = self.bitsets.weight_in_class(cython.address(slots), label)
        if not (right + 1) / ((total + 2) * prior) >= 0.95:  # Its lift is too low.
            return 0
        cover, ok = single(total), single(right)
        vote = rule_vote(cover, ok)
        draft.rule = Rule(label, vote, 0, path.remaining.size(), cover, ok, prior)
        draft.conditions.reserve(path.remaining.size())
        for place in path.remaining:
            draft.conditions.push_back(self.steps.conditions[path.nodes[place]])
        draft.covered.places.extend(covered.places.data(), covered.size)
        draft.covered.bits.extend(covered.bits.data(), covered.size)
        draft.covered.size = covered.size
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def without_costs(self, slots: cython.pointer[vector[cython.int]]) -> cython.double:
        """The weight of some cases, without their multipliers for costs."""
        total = 0.0
        for slot in slots[0]:
            total += weight_without_costs(self.cases, self.bitsets.rows[slot])
        return total

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def add(self, draft: cython.pointer[Draft]) -> cython.int:
        """Add the drafted rule, its conditions in order of predictor and cut, unless it is there already."""
        rule: Rule = draft.rule
        if rule.size == 0:
            return 0
        rule.first = self.ruleset.conditions.size()
        self.ruleset.conditions.resize(rule.first + rule.size)
        conditions = self.ruleset.conditions.data() + rule.first
        for i in range(rule.size):
            new: Condition = draft.conditions[i]
            j = i
            while j > 0 and (
                conditions[j - 1].predictor > new.predictor
                or (conditions[j - 1].predictor == new.predictor and conditions[j - 1].cut > new.cut)
            ):
                conditions[j] = conditions[j - 1]
                j -= 1
            conditions[j] = new

        key = cython.declare(string)
        key.reserve(24 * rule.size)
        key.append(cython.cast(cython.p_char, cython.address(rule.label)), cython.sizeof(cython.int))
        members_before = self.ruleset.members.size()
        for i in range(rule.size):
            condition = conditions + i
            key.append(cython.cast(cython.p_char, cython.address(condition.relation)), cython.sizeof(cython.int))
            key.append(cython.cast(cython.p_char, cython.address(condition.predictor)), cython.sizeof(cython.int))
            key.append(cython.cast(cython.p_char, cython.address(condition.cut)), cython.sizeof(cython.double))
            if condition.relation != AMONG:
                key.append(cython.cast(cython.p_char, cython.address(condition.value)), cython.sizeof(cython.int))
                continue
            members = self.steps.members.data() + condition.value
            condition.value = self.ruleset.members.size()
            for value in range(self.cases.columns[condition.predictor].arity + 1):
                key.push_back(members[value])
                self.ruleset.members.push_back(members[value])

        if self.seen.count(key):
            earlier = self.ruleset.rules.data() + self.seen[key]
            earlier.vote = max(earlier.vote, rule.vote)
            self.ruleset.conditions.resize(rule.first)
            self.ruleset.members.resize(members_before)
        else:
            self.seen[key] = self.ruleset.rules.size()
            self.ruleset.rules.push_back(rule)
            self.covered.resize(self.ruleset.rules.size())
            self.covered.back().places.swap(draft.covered.places)
            self.covered.back().bits.swap(draft.covered.bits)
            self.covered.back().size = draft.covered.size
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def tidy(self, condition: cython.pointer[Condition], covered: cython.pointer[CaseSet]) -> cython.void:
        column = self.cases.columns.data() + condition.predictor
        members = self.ruleset.members.data() + condition.value
        for value in range(column.arity + 1):
            members[value] = False
        for i in range(covered.size):
            word, rows = covered.bits[i], self.bitsets.rows.data() + 64 * covered.places[i]
            while word:
                members[cython.cast(cython.int, column.values[rows[lowest_bit(word)]])] = True
                word &= word - 1
        self.equate_singleton(condition, self.ruleset)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def equate_singleton(self, condition: cython.pointer[Condition], sets: Ruleset) -> cython.void:
        """A set of one value becomes an equality."""
        count: cython.int = 0
        member: cython.int = 0
        for value in range(self.cases.columns[condition.predictor].arity + 1):
            if sets.members[condition.value + value]:
                count, member = count + 1, value
        if count == 1:
            condition.relation, condition.value = EQUALS, member


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _write_draft(candidates: cython.p_void, item: cython.int, thread: cython.int) -> cython.int:
    draft = cython.cast(Candidates, candidates).drafts.data() + item
    path = cython.cast(Candidates, candidates).paths[thread]
    return cython.cast(Candidates, candidates).write_draft(draft, cython.cast(Path, path))
