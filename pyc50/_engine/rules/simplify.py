"""Turning a path from the root into a rule, by dropping the conditions it does better without."""

import cython
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.libcpp.algorithm import sort
from cython.cimports.libcpp.pair import pair
from cython.cimports.pyc50._engine.core.arithmetic import single, xlg
from cython.cimports.pyc50._engine.core.constants import EPSILON, THEORY_WEIGHT
from cython.cimports.pyc50._engine.core.ruleset import Ruleset
from cython.cimports.pyc50._engine.core.vector import vector
from cython.cimports.pyc50._engine.rules.bitsets import (
    Bitsets,
    CaseSet,
    Coverage,
    count_among,
    count_cases,
    count_down,
    list_counted,
)
from cython.cimports.pyc50._engine.rules.coding import Coding


@cython.final
@cython.cclass
class Path:
    """The conditions on the way to a node, each with the set of cases that fail it."""

    def __init__(self, bitsets: Bitsets, coding: Coding, steps: Ruleset, deepest: int) -> None:
        self.cases, self.bitsets, self.coding, self.steps = bitsets.cases, bitsets, coding, steps
        self.words = bitsets.words
        self.nodes = self.wanted = self.remaining = self.dropped = vector[cython.int]()
        self.failing = vector[uint64_t]()
        self.on_path = self.lessened = vector[uint64_t](_digits(deepest) * self.words)
        self.counters = self.on_path.data()
        found = cython.declare(CaseSet)
        found.places.resize(self.words + 1)
        found.bits.resize(self.words + 1)
        found.size = 0
        self.found = found
        self.without, self.bits = vector[Coverage](), vector[cython.double]()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def lead_to(self, node: cython.int, parents: cython.p_const_int) -> cython.int:
        """Become the path to another node, keeping the part that the two share."""
        self.wanted.clear()
        while node:
            self.wanted.push_back(node)
            node = parents[node]
        shared: cython.size_t = 0
        while shared < self.nodes.size() and not self.wanted.empty() and self.nodes[shared] == self.wanted.back():
            self.wanted.pop_back()
            shared += 1
        while self.nodes.size() > shared:
            self.cases.pool.check(self.words)
            depth: cython.Py_ssize_t = self.nodes.size() - 1
            count_cases(self.on_path.data(), _digits(depth + 1), self.failing_at(depth), self.words, False)
            self.nodes.pop_back()
        for i in range(self.wanted.size(), 0, -1):
            self.push(self.wanted[i - 1])
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def push(self, node: cython.int) -> cython.int:
        self.cases.pool.check(4 * self.words)
        depth: cython.Py_ssize_t = self.nodes.size()
        condition = self.steps.conditions.data() + node
        self.nodes.push_back(node)
        self.bits.resize(depth + 1)
        self.bits[depth] = self.coding.bits(condition, self.steps.members.data())
        self.failing.resize((depth + 1) * self.words)
        self.bitsets.failing(node, condition, self.steps.members.data(), self.failing_at(depth))
        count_cases(self.on_path.data(), _digits(depth + 1), self.failing_at(depth), self.words, True)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def simplify(self, label: cython.int, losses: cython.p_const_double, class_weight: cython.double) -> cython.int:
        """Choose the `remaining` conditions, and say whether they make a rule of this class worth its bits."""
        self.label, self.losses = label, losses
        self.start()
        log_factorials = self.coding.log_factorials.data()
        whole = cython.address(self.whole)
        others = self.cases.size - class_weight
        cost = 0.0
        for d in self.remaining:
            cost += self.bits[d]
        cost -= log_factorials[self.remaining.size()]
        while True:
            inside = _entropy(whole.weight - whole.loss, whole.loss)
            outside = _entropy(class_weight - whole.weight + whole.loss, others - whole.loss)
            worthwhile: cython.bint = THEORY_WEIGHT * cost <= _entropy(class_weight, others) - inside - outside
            present = _error_rate(whole)
            weakest: cython.size_t = 0
            least = _error_rate(self.without.data() + self.remaining[0])
            for place in range(1, self.remaining.size()):
                rate = _error_rate(self.without.data() + self.remaining[place])
                if rate <= least:
                    weakest, least = place, rate
            left: cython.Py_ssize_t = self.remaining.size() - 1
            if left == 0 or (worthwhile and least > present):
                return worthwhile and whole.weight > 0.99
            cost -= (self.bits[self.remaining[weakest]] - log_factorials[left + 1]) + log_factorials[left]
            self.drop(weakest)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def start(self) -> cython.int:
        everyone = self.bitsets.occupied.data()
        self.counters = self.on_path.data()
        self.dropped.clear()
        self.remaining.resize(self.nodes.size())
        for d in range(self.nodes.size()):
            self.remaining[d] = d
        self.find(0)
        self.whole = Coverage(0, 0)
        self.without.assign(self.nodes.size(), self.whole)
        whole = cython.address(self.whole)
        self.bitsets.add(whole, cython.address(self.found), everyone, self.label, self.losses, False)
        self.find(1)
        self.add_near_misses(False)
        for d in self.remaining:
            self.without[d].weight += whole.weight
            self.without[d].loss += whole.loss
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def drop(self, place: cython.size_t) -> cython.int:
        dropped, digits = self.remaining[place], _digits(self.remaining.size())
        self.remaining.erase(place)
        self.dropped.push_back(dropped)
        for d in self.remaining:
            self.without[d].weight += self.without[dropped].weight - self.whole.weight
            self.without[d].loss += self.without[dropped].loss - self.whole.loss
        self.whole = self.without[dropped]
        before, self.counters = self.counters, self.lessened.data()
        places, bits = self.found.places.data(), self.found.bits.data()
        self.found.size = count_down(before, self.counters, digits, self.failing_at(dropped), self.words, places, bits)
        return self.add_near_misses(True)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def add_near_misses(self, descending: cython.bint) -> cython.int:
        """Add each of the `found` cases, which fail just one condition, to what the others cover."""
        self.cases.pool.check(self.words + self.remaining.size() * (self.found.size + 1))
        found, everyone = cython.address(self.found), self.bitsets.occupied.data()
        left: cython.Py_ssize_t = count_among(found.places.data(), found.bits.data(), found.size, everyone)
        place: cython.Py_ssize_t = self.remaining.size()
        while left:  # Most fail one of the last conditions.
            place -= 1
            d = self.remaining[place]
            total = self.without.data() + d
            left -= self.bitsets.add(total, found, self.failing_at(d), self.label, self.losses, descending)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def list_covered(self, slots: cython.pointer[vector[cython.int]]) -> cython.int:
        """List the `found` cases, which the rule covers. If their order can change a total, it is R's.

        That is by the drop that let a case in, latest first, and then by the drop that made it a near miss, earliest
        first. Then the rows descend, except for the cases that began as near misses.
        """
        self.bitsets.list_slots(slots, cython.address(self.found), self.bitsets.occupied.data(), False)
        if not self.bitsets.by_row:
            return 0
        self.cases.pool.check(slots.size() * (self.dropped.size() + 16))
        keys = cython.declare(vector[pair[pair[cython.int, cython.int], cython.int]])
        keys.resize(slots.size())
        for i in range(slots.size()):
            slot: cython.int = slots[0][i]
            let_in: cython.int = 0
            near: cython.int = 0
            for step in range(self.dropped.size()):
                if self.failing_at(self.dropped[step])[slot >> 6] >> (slot & 63) & 1:
                    near, let_in = let_in, step + 1
            keys[i].first.first, keys[i].first.second = -let_in, near
            keys[i].second = self.bitsets.rows[slot] * (1 if let_in and not near else -1)
        sort(keys.begin(), keys.end())
        for i in range(slots.size()):
            slots[0][i] = self.bitsets.slots[abs(keys[i].second)]
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def find(self, failures: cython.int) -> cython.void:
        """List in `found` the cases that fail none of the remaining conditions, or just one."""
        places, bits, everyone = self.found.places.data(), self.found.bits.data(), self.bitsets.occupied.data()
        digits = _digits(self.remaining.size())
        self.found.size = list_counted(self.counters, digits, failures, everyone, self.words, places, bits)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def failing_at(self, depth: cython.Py_ssize_t) -> cython.pointer[uint64_t]:
        return self.failing.data() + depth * self.words


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _digits(most: cython.size_t) -> cython.int:
    """How many binary digits it takes to count so far."""
    digits: cython.int = 1
    while most >> digits:
        digits += 1
    return digits


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _entropy(a: cython.double, b: cython.double) -> cython.double:
    return xlg(a + b) - xlg(a) - xlg(b)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _error_rate(coverage: cython.pointer[Coverage]) -> cython.double:
    """A pessimistic rate. Costs can make the loss exceed the weight; as in R, the cap on it is kept."""
    coverage.loss = min(coverage.loss, coverage.weight)
    return 0.5 if coverage.weight < EPSILON else single((coverage.loss + 1) / (coverage.weight + 2))
