"""Sets of training cases as bits.

Each case has a *slot*: by class, and within a class by its leaf. So a word of 64 slots has one class, and the cases
near a rule fill few words. The cases that satisfy a condition are ranges of a predictor's sorted order. A bitset is
kept for some prefixes of that order, so a range costs two of those and a few single bits, not a look at every case.
"""

import cython
from cython.cimports.libc.stdint import uint8_t, uint64_t
from cython.cimports.libc.string import memcpy
from cython.cimports.libcpp.algorithm import lower_bound, reverse
from cython.cimports.pyc50._engine.core.arithmetic import single
from cython.cimports.pyc50._engine.core.cases import Cases, order_of, rank_above
from cython.cimports.pyc50._engine.core.partitioner import Partition, Partitioner, Span, part
from cython.cimports.pyc50._engine.core.ruleset import ABOVE, AT_MOST, EQUALS, Condition, lowest_bit
from cython.cimports.pyc50._engine.core.sorting import Listed, listed_row
from cython.cimports.pyc50._engine.core.tree import LEAF, THRESHOLD, Tree
from cython.cimports.pyc50._engine.core.vector import vector
from cython.cimports.pyc50._engine.rules.bitsets import CaseSet, Coverage, Ranks, count_among, weigh_among

_PREFIXES = cython.declare(cython.int, 32)


@cython.final
@cython.cclass
class Bitsets:
    """For the rules from one compacted tree, at the cases' present weights. Call `fill` before any other method."""

    def __init__(self, cases: Cases, tree: Tree, *, by_row: bool) -> None:
        self.cases, self.stride, self.by_row = cases, cases.size // _PREFIXES + 1, by_row
        self.slots = self.rows = self.labels = self.class_starts = self.cut_ranks = vector[cython.int]()
        self.weights, self.occupied, self.ranks = vector[cython.float](), vector[uint64_t](), vector[Ranks]()
        self.plain_losses = self.counting = not by_row and (cases.cost_matrix is None or cases.cost_weighted)
        sizes = cython.declare(vector[cython.int], vector[cython.int](cases.n_classes))
        for row in range(cases.size):
            sizes[cases.case[row].label] += 1
            self.counting &= cases.case[row].weight == 1
        for label in range(cases.n_classes):
            self.class_starts.push_back(self.labels.size())
            for _ in range((sizes[label] + 63) // 64):
                self.labels.push_back(label)
        self.class_starts.push_back(self.labels.size())
        self.tree, self.words = tree, (self.labels.size() + 3) // 4 * 4

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def fill(self, partitioner: Partitioner) -> cython.int:
        """Give each case its slot, and rank the cases by each predictor that the tree tests."""
        size = self.cases.size
        self.slots.resize(size)
        self.rows.resize(64 * self.words)
        self.weights.resize(64 * self.words)
        self.occupied.resize(self.words)
        for row in range(size):
            self.rows[row] = row
        partitioner.load(self.rows.data(), size)
        _sort_by_leaf(partitioner, self.tree)
        filled = cython.declare(vector[cython.int])
        filled.resize(self.cases.n_classes)
        for i in range(size):
            row = partitioner.rows[i]
            case = self.cases.case + row
            slot: cython.int = 64 * self.class_starts[case.label] + filled[case.label]
            filled[case.label] += 1
            self.slots[row], self.rows[slot], self.weights[slot] = slot, row, case.weight
            _toggle_bit(self.occupied.data(), slot)

        self.ranks.resize(self.cases.n_predictors)
        self.cut_ranks.resize(self.tree.nodes.size())
        for node in range(self.tree.nodes.size()):
            if self.tree.nodes[node].kind != LEAF:
                self.ranks[self.tree.nodes[node].predictor].slots.resize(size)
        return self.cases.pool.run(_rank, cython.cast(cython.p_void, self), self.cases.n_predictors, 2.0 * size)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def rank(self, predictor: cython.int) -> cython.int:
        column, ranks, size = self.cases.columns.data() + predictor, self.ranks.data() + predictor, self.cases.size
        room = cython.declare(vector[Listed])
        if ranks.slots.empty():
            return 0
        self.cases.pool.check(size)
        if column.arity:
            ranks.starts.resize(column.arity + 3)
            for row in range(size):
                ranks.starts[cython.cast(cython.int, column.values[row]) + 2] += 1
            for value in range(column.arity + 1):
                ranks.starts[value + 2] += ranks.starts[value + 1]
            for row in range(size):
                cursor = ranks.starts.data() + cython.cast(cython.int, column.values[row]) + 1
                ranks.slots[cursor[0]] = self.slots[row]
                cursor[0] += 1
        else:
            order = order_of(self.cases, column, cython.address(room))
            for i in range(size):
                ranks.slots[i] = self.slots[listed_row(order[i])]
            for node in range(self.tree.nodes.size()):
                test = self.tree.nodes.data() + node
                if test.kind == THRESHOLD and test.predictor == predictor:
                    self.cut_ranks[test.first + 1] = self.cut_ranks[test.first + 2] = rank_above(
                        column, order, test.cut
                    )
        ranks.prefixes.resize((_PREFIXES + 1) * self.words)
        for number in range(_PREFIXES):
            prefix = ranks.prefixes.data() + (number + 1) * self.words
            memcpy(prefix, prefix - self.words, self.words * cython.sizeof(uint64_t))
            _toggle_ranks(prefix, ranks, self.prefix_length(number), self.prefix_length(number + 1))
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def failing(
        self,
        node: cython.int,
        condition: cython.pointer[cython.const[Condition]],
        members: cython.pointer[cython.const[uint8_t]],
        bits: cython.pointer[uint64_t],
    ) -> cython.void:
        """Set `bits` to the cases that do not satisfy the condition that leads to a node."""
        column, ranks = self.cases.columns.data() + condition.predictor, self.ranks.data() + condition.predictor
        memcpy(bits, self.occupied.data(), self.words * cython.sizeof(uint64_t))
        if condition.relation == AT_MOST:
            self.toggle(ranks, 0, self.cut_ranks[node], bits)
        elif condition.relation == ABOVE:
            self.toggle(ranks, self.cut_ranks[node], column.known, bits)
        elif condition.relation == EQUALS:
            self.toggle(ranks, ranks.starts[condition.value], ranks.starts[condition.value + 1], bits)
        else:
            for value in range(1, column.arity + 1):
                if members[condition.value + value]:
                    self.toggle(ranks, ranks.starts[value], ranks.starts[value + 1], bits)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def toggle(
        self,
        ranks: cython.pointer[Ranks],
        start: cython.Py_ssize_t,
        end: cython.Py_ssize_t,
        bits: cython.pointer[uint64_t],
    ) -> cython.void:
        """Flip the bit of each case in a range of ranks."""
        if end - start <= self.stride:
            _toggle_ranks(bits, ranks, start, end)
            return
        words = self.words
        low, high = (start + self.stride // 2) // self.stride, (end + self.stride // 2) // self.stride
        shorter, longer = ranks.prefixes.data() + low * words, ranks.prefixes.data() + high * words
        for word in range(words):
            bits[word] ^= shorter[word] ^ longer[word]
        _toggle_ranks(bits, ranks, start, self.prefix_length(low))
        _toggle_ranks(bits, ranks, end, self.prefix_length(high))

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def prefix_length(self, number: cython.Py_ssize_t) -> cython.Py_ssize_t:
        return min(number * self.stride, self.cases.size)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def add(
        self,
        total: cython.pointer[Coverage],
        cases: cython.pointer[CaseSet],
        among: cython.pointer[cython.const[uint64_t]],
        label: cython.int,
        losses: cython.p_const_double,
        descending: cython.bint,
    ) -> cython.Py_ssize_t:
        """Add to `total` those of the cases that are in `among`, and count them.

        The total is for a rule of this class, which loses so much on a case of each class.
        """
        places, bits = cases.places.data(), cases.bits.data()
        if self.counting:
            start: cython.Py_ssize_t = lower_bound(places, places + cases.size, self.class_starts[label]) - places
            end: cython.Py_ssize_t = lower_bound(places, places + cases.size, self.class_starts[label + 1]) - places
            wrong: cython.Py_ssize_t = count_among(places, bits, start, among)
            wrong += count_among(places + end, bits + end, cases.size - end, among)
            count: cython.Py_ssize_t = wrong + count_among(places + start, bits + start, end - start, among)
            total[0] = Coverage(total.weight + count, total.loss + wrong)
            return count
        if self.plain_losses:
            return weigh_among(total, places, bits, cases.size, among, self.weights.data(), self.labels.data(), label)
        slots = cython.declare(vector[cython.int])
        self.list_slots(cython.address(slots), cases, among, descending)
        weight, loss = total.weight, total.loss
        for slot in slots:
            own: cython.double = self.weights[slot]
            weight, loss = weight + own, loss + single(own * losses[self.labels[slot >> 6]])
        total[0] = Coverage(weight, loss)
        return slots.size()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def list_slots(
        self,
        slots: cython.pointer[vector[cython.int]],
        cases: cython.pointer[CaseSet],
        among: cython.pointer[cython.const[uint64_t]],
        descending: cython.bint,
    ) -> cython.int:
        """List those of the cases that are in `among`. With `by_row`, they ascend or descend by row."""
        slots.resize(count_among(cases.places.data(), cases.bits.data(), cases.size, among))
        listed = slots.data()
        for i in range(cases.size):
            word, first = cases.bits[i] & among[cases.places[i]], 64 * cases.places[i]
            while word:
                listed[0] = first + lowest_bit(word)
                word, listed = word & (word - 1), listed + 1
        if not self.by_row or slots.size() < 2:
            return 0
        self.cases.pool.check(self.words + slots.size())
        rows = cython.declare(vector[uint64_t])
        rows.resize(self.words)
        for slot in slots[0]:
            _toggle_bit(rows.data(), self.rows[slot])
        listed = slots.data()
        for i in range(self.words):
            word = rows[i]
            while word:
                listed[0] = self.slots[64 * i + lowest_bit(word)]
                word, listed = word & (word - 1), listed + 1
        if descending:
            reverse(slots.begin(), slots.end())
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def weight_in_class(self, slots: cython.pointer[vector[cython.int]], label: cython.int) -> cython.double:
        total = 0.0
        for slot in slots[0]:
            if self.labels[slot >> 6] == label:
                total += self.weights[slot]
        return total


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _sort_by_leaf(partitioner: Partitioner, tree: Tree) -> cython.int:
    """A case with no value for a test stays at that test."""
    partition = cython.declare(Partition)
    spans = cython.declare(vector[Span])
    spans.resize(tree.nodes.size())
    spans[0] = Span(0, partitioner.rows.size())
    for node in range(tree.nodes.size()):
        test = tree.nodes.data() + node
        if test.kind != LEAF and spans[node].size > 64:
            partitioner.divide(test, tree.routes.data(), spans[node], cython.address(partition))
            for branch in range(test.forks):
                spans[test.first + branch] = part(partitioner, cython.address(partition), branch)
            partitioner.release(cython.address(partition))
    return 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _toggle_bit(bits: cython.pointer[uint64_t], place: cython.int) -> cython.void:
    bits[place >> 6] ^= cython.cast(uint64_t, 1) << (place & 63)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _toggle_ranks(
    bits: cython.pointer[uint64_t], ranks: cython.pointer[Ranks], one: cython.Py_ssize_t, other: cython.Py_ssize_t
) -> cython.void:
    """Flip the bits between two ranks, one by one."""
    for slot in ranks.slots.data()[min(one, other) : max(one, other)]:
        _toggle_bit(bits, slot)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _rank(bitsets: cython.p_void, predictor: cython.int, thread: cython.int) -> cython.int:
    return cython.cast(Bitsets, bitsets).rank(predictor)
