"""Turning a path from the root into a rule, by dropping the conditions it does better without."""

import cython
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.pyc50._engine.core.arithmetic import single, xlg
from cython.cimports.pyc50._engine.core.cases import Cases
from cython.cimports.pyc50._engine.core.constants import EPSILON, THEORY_WEIGHT
from cython.cimports.pyc50._engine.core.ruleset import Ruleset, lowest_bit
from cython.cimports.pyc50._engine.core.vector import vector
from cython.cimports.pyc50._engine.rules.coding import Coding
from cython.cimports.pyc50._engine.rules.simplify import Coverage


@cython.final
@cython.cclass
class Path:
    """The conditions on the way to a node, each with the set of cases that fail it."""

    def __init__(self, cases: Cases, coding: Coding, steps: Ruleset) -> None:
        self.cases, self.coding, self.steps = cases, coding, steps
        self.words = (cases.size + 63) // 64
        self.nodes = self.wanted = self.remaining = vector[cython.int]()
        self.failing = self.counters = vector[uint64_t]()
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
        self.nodes.resize(shared)
        for i in range(self.wanted.size(), 0, -1):
            self.push(self.wanted[i - 1])
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def push(self, node: cython.int) -> cython.int:
        self.cases.pool.check(self.cases.size)
        depth: cython.Py_ssize_t = self.nodes.size()
        condition = self.steps.conditions.data() + node
        self.nodes.push_back(node)
        self.bits.resize(depth + 1)
        self.bits[depth] = self.coding.bits(condition, self.steps.members.data())
        self.failing.resize((depth + 1) * self.words)
        values = self.cases.columns[condition.predictor].values
        for word in range(self.words):
            size: cython.int = min(64, self.cases.size - 64 * word)
            satisfying = self.steps.satisfying(condition, values + 64 * word, size)
            self.failing[depth * self.words + word] = ~satisfying & (~cython.cast(uint64_t, 0) >> (64 - size))
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def simplify(self, losses: cython.p_const_double, class_weight: cython.double) -> cython.int:
        """Choose the `remaining` conditions, and say whether they make a rule worth its bits.

        `losses` are those of giving the rule's class to a case of each class.
        """
        self.start(losses)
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
            self.cases.pool.check(self.words + left)
            self.drop(weakest, losses)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def start(self, losses: cython.p_const_double) -> cython.int:
        depth: cython.int = self.nodes.size()
        self.digits = 1
        while depth >> self.digits:
            self.digits += 1
        self.counters.assign(self.digits * self.words, 0)
        self.remaining.resize(depth)
        for d in range(depth):
            self.cases.pool.check(self.words)
            self.remaining[d] = d
            for word in range(self.words):
                carry = self.failing[d * self.words + word]
                counter = self.counters.data() + word * self.digits
                for digit in range(self.digits):
                    counter[digit] ^= carry
                    carry &= ~counter[digit]

        self.whole = Coverage(0.0, 0.0)
        self.without.assign(depth, self.whole)
        for word in range(self.words):
            self.add_cases(cython.address(self.whole), word, self.failing_exactly(0, word), losses)
            once = self.failing_exactly(1, word)
            if once:
                for d in range(depth):
                    self.add_cases(self.without.data() + d, word, once & self.failing[d * self.words + word], losses)
        for d in range(depth):
            self.without[d].weight += self.whole.weight
            self.without[d].loss += self.whole.loss
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def drop(self, place: cython.size_t, losses: cython.p_const_double) -> cython.void:
        dropped = self.remaining[place]
        self.remaining.erase(place)
        for d in self.remaining:
            self.without[d].weight += self.without[dropped].weight - self.whole.weight
            self.without[d].loss += self.without[dropped].loss - self.whole.loss
        self.whole = self.without[dropped]
        for word in range(self.words):
            failed = borrow = self.failing[dropped * self.words + word]
            counter = self.counters.data() + word * self.digits
            for digit in range(self.digits):
                counter[digit] ^= borrow
                borrow &= counter[digit]
            once = failed & self.failing_exactly(1, word)
            if once:
                for d in self.remaining:
                    self.add_cases(self.without.data() + d, word, once & self.failing[d * self.words + word], losses)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def failing_exactly(self, times: cython.int, word: cython.Py_ssize_t) -> uint64_t:
        """The cases of one word that fail none of the remaining conditions, or just one."""
        counter = self.counters.data() + word * self.digits
        bits: uint64_t = counter[0] if times else ~counter[0]
        for digit in range(1, self.digits):
            bits &= ~counter[digit]
        return bits & (~cython.cast(uint64_t, 0) >> max(0, 64 * (word + 1) - self.cases.size))

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def add_cases(
        self, coverage: cython.pointer[Coverage], word: cython.Py_ssize_t, bits: uint64_t, losses: cython.p_const_double
    ) -> cython.void:
        weight, loss = coverage.weight, coverage.loss
        while bits:
            case = self.cases.case + 64 * word + lowest_bit(bits)
            weight += case.weight
            loss += single(case.weight * losses[case.label])
            bits &= bits - 1
        coverage[0] = Coverage(weight, loss)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def list_covered(self, rows: cython.pointer[vector[cython.int]]) -> cython.int:
        """List the cases that satisfy the remaining conditions."""
        rows.clear()
        for word in range(self.words):
            bits = self.failing_exactly(0, word)
            while bits:
                rows.push_back(64 * word + lowest_bit(bits))
                bits &= bits - 1
        return 0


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
