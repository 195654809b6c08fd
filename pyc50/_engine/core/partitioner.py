"""Sending the training cases down a tree, for growing, pruning and soft thresholds.

A case with no value for a test goes down every branch, its weight multiplied by the branch's share on the way down and
divided by it on the way back. That does not always restore the weight, and R's later results depend on what is left.
"""

import cython
import numpy as np
from cython.cimports.libc.string import memcpy
from cython.cimports.libcpp.algorithm import fill
from cython.cimports.pyc50._engine.core.arithmetic import exact_sum, single
from cython.cimports.pyc50._engine.core.buckets import Buckets, sort_by_branch, sort_by_side
from cython.cimports.pyc50._engine.core.cases import LEAD, Cases, prefetch, weight_without_costs
from cython.cimports.pyc50._engine.core.partitioner import (
    UNKNOWN,
    Partition,
    Span,
    known_part,
    largest_part,
    part,
    tally_of,
)
from cython.cimports.pyc50._engine.core.pointers import copied
from cython.cimports.pyc50._engine.core.r_order import gather, gather_unknown_last
from cython.cimports.pyc50._engine.core.tree import EVERYWHERE, NOWHERE, THRESHOLD, Node
from cython.cimports.pyc50._engine.core.vector import vector

from pyc50._engine.core.structures import Ints


@cython.final
@cython.cclass
class Partitioner:
    """A stack of rows, and of the partitions made of them.

    A node's cases are one span of `rows`. `divide` reorders that span by branch, and `count_parts` totals their
    classes. Each branch is then taken up with `reach`; `enter` and `leave` go into it and come back; and `release`
    forgets the partition. With x <= 5 as the test, and x = 7, ?, 2, 9 in rows 0 to 3:

        divided       [1][][2][0 3]                 unknown, no branch, and the two sides
        in x <= 5     [1][][2][0 3]  [1 2]          row 1 at a third of its weight

    `in_r_order`, nothing is copied, and totals are added case by case. A branch's rows are gathered only when it is
    reached, just after the unknown ones, which move past them when it is left:

        in x <= 5     [1][2] 0 3
        in x > 5       2 [1][0 3]
    """

    def __init__(self, cases: Cases) -> None:
        self.cases, self.in_r_order = cases, False
        self.rows = self.scratch = vector[cython.int]()
        buckets = cython.declare(Buckets)
        self.buckets = buckets
        self.starts = vector[cython.Py_ssize_t]()
        self.tallies = vector[cython.double]()
        self.tally, self.lanes = vector[cython.double](cases.n_classes), vector[cython.double](4 * cases.n_classes)

    def listed(self) -> Ints:
        return copied(self.rows.data(), self.rows.size(), np.int32)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def load(self, rows: cython.p_const_int, size: cython.Py_ssize_t) -> cython.int:
        """Start again with these rows, and count them."""
        self.rows.clear()
        self.rows.extend(rows, size)
        self.scratch.resize(2 * size)
        self.count(Span(0, size))
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def count(self, span: Span) -> cython.void:
        """Set `tally` to the class weights of these rows."""
        fill(self.tally.begin(), self.tally.end(), 0.0)
        self.add_up(span, self.tally.data())

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def add_up(self, span: Span, tally: cython.p_double) -> cython.void:
        """Many rows are summed in four lanes, so that a run of one class need not wait for each addition."""
        cases, rows, lanes = self.cases.case, self.rows.data() + span.start, self.lanes.data()
        end = rows + span.size
        if span.size >= 8 * self.cases.n_classes and not self.in_r_order:
            while rows + 4 <= end:
                if self.cases.large and rows + LEAD + 4 <= end:
                    for i in range(4):
                        prefetch(cases + rows[LEAD + i])
                a, b, c, d = cases[rows[0]], cases[rows[1]], cases[rows[2]], cases[rows[3]]
                lanes[4 * cython.cast(cython.size_t, a.label)] += a.weight
                lanes[4 * cython.cast(cython.size_t, b.label) + 1] += b.weight
                lanes[4 * cython.cast(cython.size_t, c.label) + 2] += c.weight
                lanes[4 * cython.cast(cython.size_t, d.label) + 3] += d.weight
                rows += 4
            for label in range(self.cases.n_classes):
                tally[label] += exact_sum(lanes + 4 * label, 4)
            fill(self.lanes.begin(), self.lanes.end(), 0.0)
        for row in rows[: end - rows]:
            tally[cases[row].label] += cases[row].weight

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def divide(
        self,
        test: cython.pointer[cython.const[Node]],
        routes: cython.p_const_int,
        span: Span,
        partition: cython.pointer[Partition],
    ) -> cython.int:
        """Reorder the rows by branch, stably."""
        self.cases.pool.check(span.size + test.forks * self.cases.n_classes)
        partition[0] = Partition(
            self.starts.size(), self.rows.size(), span.start + span.size, test.forks, test.predictor
        )
        self.starts.resize(partition.base + test.forks + 3)
        self.tallies.resize(self.starts.size() * self.cases.n_classes)
        starts = self.starts.data() + partition.base
        if self.in_r_order:
            column, rows = self.cases.columns.data() + test.predictor, self.rows.data() + span.start
            if column.has_missing:
                starts[1] = gather(rows, rows + span.size, column.values, test, routes, EVERYWHERE) - rows
            starts[0], starts[1], starts[test.forks + 2] = span.start, span.start + starts[1], partition.end
            starts[2] = starts[1]
            return 0
        if test.kind == THRESHOLD:
            self.divide_numbers(test, span, starts)
        else:
            self.divide_levels(test, routes, span, starts)
        for slot in range(test.forks + 3):
            starts[slot] += span.start
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def count_parts(
        self, partition: cython.pointer[cython.const[Partition]], whole: cython.p_const_double
    ) -> cython.void:
        """Total each part's classes. If those of the `whole` are given, the largest part has what the rest leave."""
        if self.in_r_order:
            return
        classes: cython.Py_ssize_t = self.cases.n_classes
        largest = largest_part(self, partition)
        rest = tally_of(self, partition, largest)
        subtracting: cython.bint = whole and self.cases.subtracts and part(self, partition, largest).size > classes
        if subtracting:
            memcpy(rest, whole, classes * cython.sizeof(cython.double))
        for branch in range(UNKNOWN, partition.forks):
            if part(self, partition, branch).size == 0 or (subtracting and branch == largest):
                continue
            tally = tally_of(self, partition, branch)
            self.add_up(part(self, partition, branch), tally)
            for c in range(classes if subtracting else 0):
                rest[c] -= tally[c]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def divide_numbers(
        self, test: cython.pointer[cython.const[Node]], span: Span, starts: cython.p_Py_ssize_t
    ) -> cython.void:
        values, rows = self.cases.columns[test.predictor].values, self.rows.data() + span.start
        sort_by_side(rows, span.size, values, self.cases.large, test.cut, test.cut, self.scratch.data(), starts + 3)
        starts[1] = starts[2] = starts[3]
        starts[5] = span.size

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def divide_levels(
        self,
        test: cython.pointer[cython.const[Node]],
        routes: cython.p_const_int,
        span: Span,
        starts: cython.p_Py_ssize_t,
    ) -> cython.int:
        values, rows = self.cases.columns[test.predictor].values, self.rows.data() + span.start
        route, spare = routes + test.route, self.scratch.data()
        sort_by_branch(cython.address(self.buckets), rows, span.size, values, route, test.forks, spare, starts + 2)
        for i in range(starts[2]):
            if values[rows[i]] == 0:
                rows[starts[1]], rows[i] = rows[i], rows[starts[1]]
                starts[1] += 1
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def reach(
        self,
        test: cython.pointer[cython.const[Node]],
        routes: cython.p_const_int,
        partition: cython.pointer[cython.const[Partition]],
        branch: cython.int,
    ) -> cython.int:
        """Take up the next branch, whether or not it will be entered."""
        if self.in_r_order:
            starts, rows = self.starts.data() + partition.base, self.rows.data()
            starts[2 + branch] = starts[3 + branch] = starts[1]
            if branch or test.kind != THRESHOLD:
                self.cases.pool.check(partition.end - starts[1])
                values = self.cases.columns[test.predictor].values
                starts[3 + branch] = gather(rows + starts[1], rows + partition.end, values, test, routes, branch) - rows
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def leave_out_light(
        self, partition: cython.pointer[cython.const[Partition]], unknown: cython.double
    ) -> cython.double:
        """Send the light ones of the unknown cases nowhere. They weighed `unknown` in all; return what is left."""
        span = part(self, partition, UNKNOWN)
        rows, cases = self.rows.data() + span.start, self.cases.case
        moved: cython.Py_ssize_t = 0
        for i in range(span.size):
            is_light: cython.bint = cases[rows[i]].weight < 0.1
            if is_light:
                unknown = single(unknown - cases[rows[i]].weight)
            if is_light == self.in_r_order:  # R puts the light ones first. Otherwise they join those of no branch.
                rows[moved], rows[i] = rows[i], rows[moved]
                moved += 1
        self.starts[partition.base + (0 if self.in_r_order else 1)] = span.start + moved
        return unknown

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def release(self, partition: cython.pointer[cython.const[Partition]]) -> cython.int:
        self.starts.resize(partition.base)
        self.tallies.resize(partition.base * self.cases.n_classes)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def total(
        self, partition: cython.pointer[cython.const[Partition]], branch: cython.int, counting: cython.bint
    ) -> cython.double:
        """The weight of a branch's own cases when they were divided, or with `counting` their number."""
        if counting or part(self, partition, branch).size == 0:
            return single(part(self, partition, branch).size)
        if self.in_r_order:
            return self.total_in_order(part(self, partition, branch))
        return single(exact_sum(tally_of(self, partition, branch), self.cases.n_classes))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def total_known(self, partition: cython.pointer[cython.const[Partition]], counting: cython.bint) -> cython.double:
        if counting:
            return single(known_part(self, partition).size)
        if self.in_r_order:
            return self.total_in_order(known_part(self, partition))
        return single(exact_sum(tally_of(self, partition, NOWHERE), (partition.forks + 1) * self.cases.n_classes))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def total_in_order(self, span: Span) -> cython.double:
        total = 0.0
        for i in range(span.start, span.start + span.size):
            total += self.cases.case[self.rows[i]].weight
        return single(total)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def total_without_costs(self, span: Span) -> cython.double:
        """The weight of these rows without the multipliers of two-class costs."""
        total = 0.0
        for i in range(span.start, span.start + span.size):
            total += weight_without_costs(self.cases, self.rows[i])
        return single(total)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def enter(
        self,
        partition: cython.pointer[cython.const[Partition]],
        branch: cython.int,
        fraction: cython.double,
        span: cython.pointer[Span],
    ) -> cython.int:
        """Give `span` and `tally` the branch's cases, among them the unknown ones at `fraction` of their weight."""
        unknown = part(self, partition, UNKNOWN)
        span[0] = part(self, partition, branch)
        cases, tally = self.cases.case, self.tally.data()
        memcpy(tally, tally_of(self, partition, branch), self.cases.n_classes * cython.sizeof(cython.double))
        if unknown.size:
            self.cases.pool.check(unknown.size)
            for row in self.rows.data()[unknown.start : unknown.start + unknown.size]:
                cases[row].weight = cases[row].weight * fraction
            self.add_up(unknown, tally)
        if self.in_r_order:
            span[0] = Span(unknown.start, unknown.size + span.size)
            self.add_up(part(self, partition, branch), tally)
        elif unknown.size:
            self.push(unknown)
            self.push(span[0])
            span[0] = Span(partition.top, unknown.size + span.size)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def leave(
        self, partition: cython.pointer[cython.const[Partition]], branch: cython.int, fraction: cython.double
    ) -> cython.int:
        if self.in_r_order:
            starts, rows = self.starts.data() + partition.base, self.rows.data()
            column, end = self.cases.columns.data() + partition.predictor, rows + starts[3 + branch]
            if starts[1] > starts[0]:
                end = gather_unknown_last(rows + starts[0], end, column.values, column.arity == 0)
            starts[0], starts[1] = end - rows, starts[3 + branch]
        cases, unknown = self.cases.case, part(self, partition, UNKNOWN)
        for row in self.rows.data()[unknown.start : unknown.start + unknown.size]:
            cases[row].weight = cases[row].weight / fraction
        self.rows.resize(partition.top)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def push(self, span: Span) -> cython.int:
        """Copy these rows to the top of the stack."""
        top: cython.Py_ssize_t = self.rows.size()
        self.rows.resize(top + span.size)
        memcpy(self.rows.data() + top, self.rows.data() + span.start, span.size * cython.sizeof(cython.int))
        return 0
