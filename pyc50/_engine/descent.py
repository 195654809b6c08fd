"""Sending the training cases down an existing tree, for pruning and for soft thresholds.

Unknown cases go down every branch with part of their weight, as in growing, and with the same residue.
"""

import cython
from cython.cimports.libc.string import memcpy
from cython.cimports.libcpp.algorithm import fill
from cython.cimports.libcpp.vector import vector
from cython.cimports.pyc50._engine.arithmetic import double_sum, single
from cython.cimports.pyc50._engine.cases import Cases, plain_weight, prefetch
from cython.cimports.pyc50._engine.descent import UNKNOWN, Division, known_part, part, tally_of
from cython.cimports.pyc50._engine.pointers import ints
from cython.cimports.pyc50._engine.shelves import Span
from cython.cimports.pyc50._engine.tree import NOWHERE, THRESHOLD, Node

from pyc50._engine.structures import Ints


@cython.final
@cython.cclass
class Descent:
    """A stack of rows, which starts with `rows`, and of the divisions made of them."""

    def __init__(self, cases: Cases, rows: Ints) -> None:
        self.cases = cases
        self.rows = self.scratch = self.slots = vector[cython.int](len(rows))
        if len(rows):
            memcpy(self.rows.data(), ints(rows), rows.nbytes)
        self.starts = vector[cython.Py_ssize_t]()
        self.tallies = vector[cython.double]()
        self.tally = vector[cython.double](cases.n_classes)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def count(self, span: Span) -> cython.void:
        """Set `tally` to the class weights of these rows."""
        fill(self.tally.begin(), self.tally.end(), 0.0)
        cases, tally, rows = self.cases.case, self.tally.data(), self.rows.data() + span.start
        for i in range(span.size):
            tally[cases[rows[i]].label] += cases[rows[i]].weight

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def divide(
        self,
        test: cython.pointer[cython.const[Node]],
        routes: cython.p_const_int,
        span: Span,
        division: cython.pointer[Division],
    ) -> cython.int:
        """Reorder the rows by branch, stably, and total each branch's classes."""
        self.cases.crew.check()
        classes: cython.Py_ssize_t = self.cases.n_classes
        division[0] = Division(self.starts.size(), self.rows.size(), test.forks)
        self.starts.resize(division.base + test.forks + 4)
        self.tallies.resize(self.starts.size() * classes)
        starts, tallies = self.starts.data() + division.base, tally_of(self, division, UNKNOWN)
        cases, rows, scratch = self.cases.case, self.rows.data() + span.start, self.scratch.data()
        values = self.cases.columns[test.predictor].values
        if test.kind == THRESHOLD:
            # A known row is written to both sides, and only its own side's cursor moves: no branch to mispredict.
            cut: cython.float = test.cut
            above = self.slots.data()
            n_unknown: cython.Py_ssize_t = 0
            n_above: cython.Py_ssize_t = 0
            low, sides = scratch, tally_of(self, division, 1)
            for i in range(span.size):
                row, coming = rows[i], rows[min(i + 16, span.size - 1)]
                prefetch(values + coming)
                prefetch(cases + coming)
                if values[row] != values[row]:
                    rows[n_unknown] = row
                    n_unknown += 1
                    tallies[cases[row].label] += cases[row].weight
                    continue
                is_above: cython.Py_ssize_t = values[row] > cut
                sides[(classes & -is_above) + cases[row].label] += cases[row].weight
                above[n_above] = low[0] = row
                n_above, low = n_above + is_above, low + (1 - is_above)
            n_low = span.size - n_above
            memcpy(rows + n_unknown, scratch, (n_low - n_unknown) * cython.sizeof(cython.int))
            memcpy(rows + n_low, above, n_above * cython.sizeof(cython.int))
            starts[1], starts[2], starts[3], starts[4], starts[5] = n_unknown, n_unknown, n_low, span.size, span.size
        else:
            slots = self.slots.data()
            for i in range(span.size):
                row = rows[i]
                value = cython.cast(cython.int, values[row])
                branch = routes[test.route + value]
                slots[i] = 0 if value == 0 else 1 + (test.forks if branch == NOWHERE else branch)
                starts[slots[i] + 2] += 1
                tallies[slots[i] * classes + cases[row].label] += cases[row].weight
            for slot in range(2, test.forks + 3):
                starts[slot] += starts[slot - 1]
            for i in range(span.size):
                scratch[starts[slots[i] + 1]] = rows[i]
                starts[slots[i] + 1] += 1
            memcpy(rows, scratch, span.size * cython.sizeof(cython.int))
        for slot in range(test.forks + 3):
            starts[slot] += span.start
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def release(self, division: cython.pointer[cython.const[Division]]) -> cython.int:
        self.starts.resize(division.base)
        self.tallies.resize(division.base * self.cases.n_classes)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def total(
        self, division: cython.pointer[cython.const[Division]], branch: cython.int, counting: cython.bint
    ) -> cython.double:
        """The weight of a branch's own cases when they were divided, or with `counting` their number."""
        if counting or part(self, division, branch).size == 0:
            return single(part(self, division, branch).size)
        return single(double_sum(tally_of(self, division, branch), self.cases.n_classes))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def total_known(self, division: cython.pointer[cython.const[Division]], counting: cython.bint) -> cython.double:
        if counting:
            return single(known_part(self, division).size)
        return single(double_sum(tally_of(self, division, 0), (division.forks + 1) * self.cases.n_classes))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def plain(self, span: Span) -> cython.double:
        """The weight of these rows without the multipliers of two-class costs."""
        total = 0.0
        for i in range(span.start, span.start + span.size):
            total += plain_weight(self.cases, self.rows[i])
        return single(total)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def enter(
        self,
        division: cython.pointer[cython.const[Division]],
        branch: cython.int,
        fraction: cython.double,
        span: cython.pointer[Span],
    ) -> cython.int:
        """Give `span` and `tally` the branch's cases, among them the unknown ones at `fraction` of their weight."""
        unknown = part(self, division, UNKNOWN)
        span[0] = part(self, division, branch)
        tally = self.tally.data()
        memcpy(tally, tally_of(self, division, branch), self.cases.n_classes * cython.sizeof(cython.double))
        if unknown.size:
            for i in range(unknown.start, unknown.start + unknown.size):
                case = self.cases.case + self.rows[i]
                case.weight = case.weight * fraction
                tally[case.label] += case.weight
            self.push(unknown)
            self.push(span[0])
            span[0] = Span(division.top, unknown.size + span.size)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def leave(self, division: cython.pointer[cython.const[Division]], fraction: cython.double) -> cython.int:
        unknown = part(self, division, UNKNOWN)
        for i in range(unknown.start, unknown.start + unknown.size):
            case = self.cases.case + self.rows[i]
            case.weight = case.weight / fraction
        self.rows.resize(division.top)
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
