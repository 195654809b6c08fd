"""The candidate rules of a tree: one from the path to each node, if it survives simplifying."""

import cython
from cython.cimports.libcpp.string import string
from cython.cimports.libcpp.unordered_map import unordered_map
from cython.cimports.libcpp.vector import vector
from cython.cimports.pyc50._engine.arithmetic import lg, single
from cython.cimports.pyc50._engine.candidates import losses_of
from cython.cimports.pyc50._engine.cases import Cases, plain_weight
from cython.cimports.pyc50._engine.coding import Coding
from cython.cimports.pyc50._engine.ruleset import ABOVE, AMONG, AT_MOST, EQUALS, Condition, Rule, Ruleset
from cython.cimports.pyc50._engine.simplify import Path
from cython.cimports.pyc50._engine.tree import THRESHOLD, Node, Tree


@cython.final
@cython.cclass
class Candidates:
    """With `tidy`, each set keeps only the values of the cases that its rule covers."""

    def __init__(self, tree: Tree, cases: Cases, coding: Coding, tidy: cython.bint) -> None:
        self.cases, self.coding, self.pool, self.path = cases, coding, Ruleset(cases.n_classes), Path(cases, coding)
        self.covered, self.rows = vector[vector[cython.int]](), vector[cython.int]()
        self.seen = unordered_map[string, cython.int]()
        self.bits = self.losses = vector[cython.double]()
        self.class_weights = vector[cython.double](cases.n_classes)
        for row in range(cases.size):
            self.class_weights[cases.case[row].label] += cases.case[row].weight
        self.set_losses()
        with cython.nogil:
            self.collect(tree)
            for r in range(self.pool.rules.size()):
                rule = self.pool.rules.data() + r
                bits = 0.0
                for i in range(rule.first, rule.first + rule.size):
                    condition = self.pool.conditions.data() + i
                    if tidy and condition.relation == AMONG:
                        self.tidy(condition, r)
                    bits = single(bits + coding.bits(condition, self.pool.members.data()))
                self.bits.push_back(single((bits + lg(rule.size)) - coding.log_factorials[rule.size]))

    @cython.cfunc
    @cython.exceptval(check=False)
    def set_losses(self) -> cython.void:
        """An error loses 1, unless there are costs that the weights do not carry; those are scaled to about 1."""
        classes, costs = self.cases.n_classes, self.cases.costs
        self.losses.assign((classes + 1) * classes, 1.0)
        for c in range(classes):
            self.losses[(c + 1) * classes + c] = 0.0
        if not costs or self.cases.reweighted:
            return
        mean = 0.0
        for predicted in range(classes):
            share = self.class_weights[predicted] / self.cases.size
            for truth in range(classes):
                if truth != predicted:
                    rest = self.class_weights[truth] / self.cases.size / (1 - share)
                    mean += share * rest * costs[predicted * classes + truth]
        for i in range(classes * classes):
            if i % (classes + 1):
                self.losses[classes + i] = single(costs[i] / ((mean + 1) / 2))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def collect(self, tree: Tree) -> cython.int:
        """Try each node's path after those of its descendants."""
        nodes = cython.declare(vector[cython.int])
        branches = cython.declare(vector[cython.int])
        nodes.push_back(0)
        branches.push_back(0)
        while True:
            here = tree.nodes.data() + nodes.back()
            branch = branches.back()
            if branch < here.forks:
                branches[branches.size() - 1] += 1
                if tree.nodes[here.first + branch].cases >= 0.05 and not (here.kind == THRESHOLD and branch == 0):
                    self.extend_path(tree, here, branch)
                    nodes.push_back(here.first + branch)
                    branches.push_back(0)
                continue
            if nodes.size() == 1:
                return 0
            self.cases.crew.check()
            if here.cases >= 1:
                self.try_path(here.label)
            self.path.conditions.pop_back()
            nodes.pop_back()
            branches.pop_back()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def extend_path(self, tree: Tree, test: cython.pointer[cython.const[Node]], branch: cython.int) -> cython.int:
        if test.kind == THRESHOLD:
            return self.path.push(Condition(AT_MOST if branch == 1 else ABOVE, test.predictor, 0, test.cut))
        condition = cython.declare(Condition, Condition(AMONG, test.predictor, self.path.sets.members.size(), 0.0))
        for value in range(self.cases.columns[test.predictor].arity + 1):
            self.path.sets.members.push_back(tree.routes[test.route + value] == branch)
        self.equate_singleton(cython.address(condition), self.path.sets)
        return self.path.push(condition)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def try_path(self, label: cython.int) -> cython.int:
        if not self.path.simplify(losses_of(self, label), self.class_weights[label]):
            return 0
        self.path.list_covered(cython.address(self.rows))
        prior = single(self.class_weights[label] / self.cases.size)
        total, right = self.path.whole.weight, self.path.whole.weight - self.path.whole.loss
        if self.cases.reweighted:
            multiplier = self.cases.multiplier[label]
            total, right, prior = 0.0, right / multiplier, single(prior / multiplier)
            for row in self.rows:
                total += plain_weight(self.cases, row)
        elif self.cases.costs:
            right = 0.0
            for row in self.rows:
                if self.cases.case[row].label == label:
                    right += self.cases.case[row].weight
        if not (right + 1) / ((total + 2) * prior) >= 0.95:
            return 0
        cover, ok = single(total), single(right)
        vote = cython.cast(cython.int, min(1000 * (ok + 1) / (cover + 2) + 0.5, 1e6))
        return self.add(Rule(label, vote, self.pool.conditions.size(), self.path.remaining.size(), cover, ok, prior))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def add(self, rule: Rule) -> cython.int:
        """Add the simplified path, its conditions in order of predictor and cut, unless it is there already."""
        self.pool.conditions.resize(rule.first + rule.size)
        conditions = self.pool.conditions.data() + rule.first
        for i in range(rule.size):
            new: Condition = self.path.conditions[self.path.remaining[i]]
            j = i
            while j > 0 and (
                conditions[j - 1].predictor > new.predictor
                or (conditions[j - 1].predictor == new.predictor and conditions[j - 1].cut > new.cut)
            ):
                conditions[j] = conditions[j - 1]
                j -= 1
            conditions[j] = new

        key = cython.declare(string)
        key.append(cython.cast(cython.p_char, cython.address(rule.label)), cython.sizeof(cython.int))
        members_before = self.pool.members.size()
        for i in range(rule.size):
            condition = conditions + i
            key.append(cython.cast(cython.p_char, cython.address(condition.relation)), cython.sizeof(cython.int))
            key.append(cython.cast(cython.p_char, cython.address(condition.predictor)), cython.sizeof(cython.int))
            key.append(cython.cast(cython.p_char, cython.address(condition.cut)), cython.sizeof(cython.double))
            if condition.relation != AMONG:
                key.append(cython.cast(cython.p_char, cython.address(condition.value)), cython.sizeof(cython.int))
                continue
            members = self.path.sets.members.data() + condition.value
            condition.value = self.pool.members.size()
            for value in range(self.cases.columns[condition.predictor].arity + 1):
                key.push_back(members[value])
                self.pool.members.push_back(members[value])

        if self.seen.count(key):
            earlier = self.pool.rules.data() + self.seen[key]
            earlier.vote = max(earlier.vote, rule.vote)
            self.pool.conditions.resize(rule.first)
            self.pool.members.resize(members_before)
        else:
            self.seen[key] = self.pool.rules.size()
            self.pool.rules.push_back(rule)
            self.covered.push_back(self.rows)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def tidy(self, condition: cython.pointer[Condition], candidate: cython.int) -> cython.void:
        column = self.cases.columns.data() + condition.predictor
        members = self.pool.members.data() + condition.value
        for value in range(column.arity + 1):
            members[value] = False
        for row in self.covered[candidate]:
            members[cython.cast(cython.int, column.values[row])] = True
        self.equate_singleton(condition, self.pool)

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
