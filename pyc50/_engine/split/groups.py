"""Grouping the values of an unordered predictor, by greedy merges of blocks of values."""

import cython
from cython.cimports.libc.math import INFINITY, fabs
from cython.cimports.pyc50._engine.core.arithmetic import information, lg, single, xlg
from cython.cimports.pyc50._engine.core.cases import Column
from cython.cimports.pyc50._engine.core.constants import EPSILON
from cython.cimports.pyc50._engine.core.tree import NOWHERE, SUBSET
from cython.cimports.pyc50._engine.core.vector import vector
from cython.cimports.pyc50._engine.split.categories import Crosstab, common_values, counts_of, gain_by_value
from cython.cimports.pyc50._engine.split.groups import Block
from cython.cimports.pyc50._engine.split.node import NodeCases, Split


@cython.final
@cython.cclass
class Groupings:
    """How many ways there are to group values: the Stirling numbers of the second kind, in double."""

    def __init__(self, most_values: cython.int) -> None:
        # stirling[n][d] is for n - d groups. Past 1,025 values, all overflow but those with a small d.
        self.stirling = vector[vector[cython.double]](most_values + 1)
        for n in range(1, most_values + 1):
            width: cython.int = n if n <= 1025 else 128
            self.stirling[n].assign(width, 1.0)
            for d in range(1, min(width, n - 1)):
                self.stirling[n][d] = self.stirling[n - 1][d] + (n - d) * self.stirling[n - 1][d - 1]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def bits(self, values: cython.int, groups: cython.int, spare_choices: cython.int) -> cython.double:
        """The bits to name one grouping. `spare_choices` is part of C5.0's estimate for counts that overflow."""
        merged: cython.size_t = values - groups
        if merged < self.stirling[values].size() and self.stirling[values][merged] < INFINITY:
            return lg(self.stirling[values][merged])
        return (merged + spare_choices) * lg(groups)


@cython.final
@cython.cclass
class GroupSearch:
    """One thread's search. It merges rows of the table in place."""

    def __init__(self, groupings: Groupings) -> None:
        self.groupings = groupings
        self.blocks = vector[Block]()
        self.values = self.merges = vector[cython.int]()
        self.losses = vector[cython.double]()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def search(
        self,
        table: cython.pointer[Crosstab],
        node: cython.pointer[cython.const[NodeCases]],
        column: cython.pointer[cython.const[Column]],
        split: cython.pointer[Split],
        route: cython.p_int,
    ) -> cython.int:
        self.table, self.node = table, node
        self.big = common_values(table, node.min_cases)
        if self.big == 0:
            return 0
        self.fixed = table.weights[1] > EPSILON or column.has_not_applicable
        self.values.clear()
        self.blocks.clear()
        self.merges.clear()
        for value in range(2 - self.fixed, table.arity + 1):
            if value == 1 or table.weights[value] > EPSILON:
                self.values.push_back(value)
                self.blocks.push_back(Block(value=value, slot=0, bits=0, least_loss=INFINITY))

        # As in R, a block per value stands as an answer even if only one has the minimum weight.
        self.gain = gain_by_value(table)
        self.information = information(table.weights.data(), table.arity + 1) / node.cases
        self.best, self.accepted = self.gain / self.information, 0
        split.gain, split.information = single(self.gain), single(self.information)

        self.merge_alike()
        if self.merges.size() > 0 and self.blocks.size() >= 2 and self.big >= 2:
            self.consider(split, 1)
        if self.blocks.size() > 2:
            self.merge_cheapest(split)
        self.fill_route(split, route)
        if split.forks > node.leaf_budget + 1:
            split.gain = 0.0
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def merge_alike(self) -> cython.int:
        """Merge blocks whose classes are in the same proportions."""
        table = self.table
        i: cython.size_t = self.fixed
        while i < self.blocks.size():
            self.node.workers.check(self.blocks.size() * table.classes)
            x = self.blocks.data() + i
            kept: cython.size_t = i + 1
            for j in range(i + 1, self.blocks.size()):
                y = self.blocks.data() + j
                size_x, size_y = single(table.weights[x.value]), single(table.weights[y.value])
                for c in range(table.classes):
                    if fabs(counts_of(table, x.value)[c] / size_x - counts_of(table, y.value)[c] / size_y) > 0.001:
                        self.blocks[kept] = y[0]
                        kept += 1
                        break
                else:
                    self.merge(x, y)
            self.blocks.resize(kept)
            i += 1
        if self.merges.size() > 0:
            table.spare.assign(1, table.weights[0])
            for i in range(self.blocks.size()):
                table.spare.push_back(table.weights[self.blocks[i].value])
            self.information = information(table.spare.data(), table.spare.size()) / self.node.cases
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def merge_cheapest(self, split: cython.pointer[Split]) -> cython.int:
        """Merge the pair that loses least gain, again and again, and keep the best stage."""
        table = self.table
        cases = self.node.cases
        blocks = self.blocks.data()
        self.slots = self.blocks.size()
        if self.losses.size() < cython.cast(cython.size_t, self.slots * (self.slots + 1) // 2):
            self.losses.resize(self.slots * (self.slots + 1) // 2)
        for i in range(self.slots):
            blocks[i].slot, blocks[i].bits = i, information(counts_of(table, blocks[i].value), table.classes)
        for i in range(self.fixed, self.slots):
            self.node.workers.check(self.slots * table.classes)
            for j in range(i + 1, self.slots):
                self.bound_pair(blocks + i, blocks + j)

        first: cython.int = 0
        second: cython.int = 0
        while self.blocks.size() > 2 and self.find_pair(cython.address(first), cython.address(second)):
            self.node.workers.check(self.blocks.size() * table.classes)
            x, y = blocks + first, blocks + second
            size_x, size_y = table.weights[x.value], table.weights[y.value]
            joint = single(size_x + size_y)
            apart = -size_x * lg(size_x / cases) + -size_y * lg(size_y / cases)
            self.information += (-joint * lg(joint / cases) - apart) / cases
            self.gain -= (1 - table.unknown_share) / table.known * self.losses_of(x)[y.slot]
            self.merge(x, y)
            self.blocks.erase(second)
            self.consider(split, 0)

            # R leaves the counts of a merged block unrounded, unlike those of any other.
            total = parts = 0.0
            for c in range(table.classes):
                total = single(total + counts_of(table, x.value)[c])
                parts += xlg(counts_of(table, x.value)[c])
            x.bits, x.least_loss = xlg(total) - parts, INFINITY
            for i in range(self.fixed, first):
                self.bound_pair(blocks + i, x)
            for i in range(first + 1, self.blocks.size()):
                self.bound_pair(x, blocks + i)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def find_pair(self, first: cython.p_int, second: cython.p_int) -> cython.int:
        """Visit the pairs in order; one takes the lead only by a margin. Only those that might are weighed."""
        scale = (1 - self.table.unknown_share) / self.table.known
        blocks = self.blocks.data()
        count: cython.int = self.blocks.size()
        bar = 0.0
        for i in range(self.fixed, count - 1):
            x = blocks + i
            if not self.gain - scale * x.least_loss > bar:
                continue
            self.node.workers.check(count - i)
            losses = self.losses_of(x)
            guarded: cython.bint = self.big == 2 and self.is_big(x)
            least: cython.double = INFINITY
            for j in range(i + 1, count):
                loss = losses[blocks[j].slot]
                if self.gain - scale * loss > bar and not (guarded and self.is_big(blocks + j)):
                    loss = losses[blocks[j].slot] = self.loss_of(x, blocks + j)
                    if self.gain - scale * loss > bar:
                        first[0], second[0], bar = i, j, self.gain - scale * loss + EPSILON
                least = min(least, loss)
            x.least_loss = least
        return bar > 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def merge(self, x: cython.pointer[cython.const[Block]], y: cython.pointer[cython.const[Block]]) -> cython.int:
        table = self.table
        self.big -= self.is_big(x) + self.is_big(y)
        table.weights[x.value] += table.weights[y.value]
        for c in range(table.classes):
            counts_of(table, x.value)[c] += counts_of(table, y.value)[c]
        self.big += self.is_big(x)
        self.merges.push_back(x.value)
        self.merges.push_back(y.value)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def consider(self, split: cython.pointer[Split], spare_choices: cython.int) -> cython.void:
        penalty = self.groupings.bits(self.values.size(), self.blocks.size(), spare_choices)
        score = (self.gain - penalty / self.node.cases) / self.information
        if score >= self.best:
            self.best, self.accepted = score, self.merges.size()
            # R spreads the penalty over all the cases for the score, but over the known ones for the gain.
            split.gain, split.information = single(self.gain - penalty / self.table.known), single(self.information)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def bound_pair(self, x: cython.pointer[Block], y: cython.pointer[cython.const[Block]]) -> cython.void:
        """Note a floor to a pair's loss, by Pinsker's inequality, less what rounding might take off."""
        counts_x, counts_y = counts_of(self.table, x.value), counts_of(self.table, y.value)
        size_x, size_y = self.table.weights[x.value], self.table.weights[y.value]
        if self.node.odd_weights or not self.node.rough_scores:
            loss = self.loss_of(x, y)
        else:
            apart = 0.0
            for c in range(self.table.classes):
                apart += fabs(counts_x[c] * size_y - counts_y[c] * size_x)
            loss = 0.72 * apart * apart / (size_x * size_y * (size_x + size_y))
            loss -= 6e-6 * (self.table.classes + 2) * (size_x + size_y)
        self.losses_of(x)[y.slot] = loss
        x.least_loss = min(x.least_loss, loss)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def loss_of(self, x: cython.pointer[cython.const[Block]], y: cython.pointer[cython.const[Block]]) -> cython.double:
        counts_x, counts_y = counts_of(self.table, x.value), counts_of(self.table, y.value)
        total = parts = 0.0
        for c in range(self.table.classes):
            count = single(counts_x[c] + counts_y[c])
            total = single(total + count)
            parts += xlg(count)
        return (xlg(total) - parts) - (x.bits + y.bits)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def fill_route(self, split: cython.pointer[Split], route: cython.p_int) -> cython.void:
        """Replay the accepted merges. Levels with no cases here form a last group."""
        for value in range(self.table.arity + 1):
            route[value] = NOWHERE
        for value in self.values:
            route[value] = value
        for i in range(self.accepted // 2):
            route[self.merges[2 * i + 1]] = self.merges[2 * i]
        groups: cython.int = 0
        for value in self.values:
            if route[value] == value:
                route[value] = groups
                groups += 1
            else:
                route[value] = route[route[value]]
        split.kind, split.forks = SUBSET, groups
        for value in range(2, self.table.arity + 1):
            if route[value] == NOWHERE:
                route[value], split.forks = groups, groups + 1

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def is_big(self, block: cython.pointer[cython.const[Block]]) -> cython.bint:
        return self.table.weights[block.value] >= self.node.min_cases - EPSILON

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def losses_of(self, block: cython.pointer[cython.const[Block]]) -> cython.p_double:
        """The block's row of a triangular table, to be indexed by the slot of a later block."""
        return self.losses.data() + block.slot * (2 * self.slots - block.slot - 1) // 2
