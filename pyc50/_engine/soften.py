"""Soft thresholds: around each cut, the range of values for which either branch would do about as well."""

import cython
import numpy as np
from cython.cimports.libc.math import sqrt
from cython.cimports.pyc50._engine.answers import Question
from cython.cimports.pyc50._engine.arithmetic import single
from cython.cimports.pyc50._engine.cases import Cases
from cython.cimports.pyc50._engine.descent import UNKNOWN, Descent, Span, known_part, part
from cython.cimports.pyc50._engine.pointers import ints
from cython.cimports.pyc50._engine.soften import Stop
from cython.cimports.pyc50._engine.sorting import Entry, entry_of, key_of, row_of, sort_entries
from cython.cimports.pyc50._engine.tree import LEAF, THRESHOLD, Tree, own_errors
from cython.cimports.pyc50._engine.vector import vector
from cython.cimports.pyc50._engine.walk import Walker, training_question, walk_case


def soften(tree: Tree, cases: Cases, counting: cython.bint) -> None:
    """Recount the tree's errors, then give its thresholds their bounds, in place."""
    softener: _Softener = _Softener(tree, cases)
    with cython.nogil:
        softener.descend(False, counting)
        softener.descend(True, counting)


@cython.final
@cython.cclass
class _Softener:
    tree: Tree
    cases: Cases
    descent: Descent
    bounding: cython.bint  # Which of the two passes this is.
    stops: vector[Stop]
    entries: vector[Entry]
    spare: vector[Entry]
    question: Question
    walker: Walker

    def __init__(self, tree: Tree, cases: Cases) -> None:
        self.tree, self.cases = tree, cases
        rows = np.arange(cases.size, dtype=np.int32)
        self.descent = Descent(cases)
        self.descent.load(ints(rows), cases.size)
        self.question = training_question(cases)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def descend(self, bounding: cython.bint, counting: cython.bint) -> cython.int:
        self.bounding = bounding
        span = cython.declare(Span, Span(0, self.cases.size))
        self.enter(0, span, counting)
        while not self.stops.empty():
            stop = cython.address(self.stops.back())
            division = cython.address(stop.division)
            test = self.tree.nodes.data() + stop.node
            if stop.branch >= 0:
                self.descent.leave(division, stop.fraction)
                if not bounding:
                    test.errors = single(test.errors + self.tree.nodes[test.first + stop.branch].errors)
            stop.branch += 1
            while stop.branch < test.forks and not self.is_visited(stop):
                stop.branch += 1
            if stop.branch < test.forks:
                self.descent.enter(division, stop.branch, stop.fraction, cython.address(span))
                self.enter(test.first + stop.branch, span, stop.counting)
            else:
                self.descent.release(division)
                self.stops.pop_back()
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def enter(self, node: cython.int, span: Span, counting: cython.bint) -> cython.int:
        here = self.tree.nodes.data() + node
        if not self.bounding:
            here.errors = own_errors(self.tree, node) if here.kind == LEAF else 0.0
        if here.kind == LEAF:
            return 0
        self.stops.resize(self.stops.size() + 1)
        stop = cython.address(self.stops.back())
        division = cython.address(stop.division)
        self.descent.divide(here, self.tree.routes.data(), span, division)
        unknown = part(self.descent, division, UNKNOWN)
        stop.node, stop.branch, stop.counting = node, -1, counting and unknown.size == 0
        if self.bounding:
            stop.known = self.descent.total_known(division, counting)
            if here.kind == THRESHOLD:
                self.bound(stop)
        elif self.cases.reweighted:
            stop.unknown, stop.known = (
                self.descent.plain(unknown),
                self.descent.plain(known_part(self.descent, division)),
            )
        else:
            # R takes the known weight as minus the unknown, so counts no errors below a test with unknown cases.
            stop.unknown = self.descent.total(division, UNKNOWN, counting)
            stop.known = -stop.unknown
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def is_visited(self, stop: cython.pointer[Stop]) -> cython.bint:
        """Set the fraction of the branch in hand, and say whether this pass goes down it."""
        division = cython.address(stop.division)
        own = part(self.descent, division, stop.branch)
        weight = self.descent.total(division, stop.branch, stop.counting)
        if self.bounding:
            stop.fraction = weight / stop.known
            return own.size > 0 and stop.fraction > 1e-6
        if part(self.descent, division, UNKNOWN).size:
            stop.fraction = single((self.descent.plain(own) if self.cases.reweighted else weight) / stop.known)
        return weight + stop.fraction * stop.unknown >= 0.05

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def bound(self, stop: cython.pointer[Stop]) -> cython.int:
        test = self.tree.nodes.data() + stop.node
        values = self.cases.columns[test.predictor].values
        known = known_part(self.descent, cython.address(stop.division))
        below: cython.Py_ssize_t = part(self.descent, cython.address(stop.division), 1).size
        if below == 0 or below == known.size:
            return 0
        self.entries.resize(known.size)
        for i in range(known.size):
            row = self.descent.rows[known.start + i]
            self.entries[i] = entry_of(values[row], row)
        sort_entries(self.entries.data(), known.size, cython.address(self.spare), self.cases.pool)

        slack = single(2 * sqrt(single(test.errors * single(stop.known - test.errors)) / (stop.known + 0.001)))
        low: cython.double = values[row_of(self.entries[self.reach(stop.node, below - 1, -1, slack)])]
        high: cython.double = values[row_of(self.entries[self.reach(stop.node, below, 1, slack)])]
        test.mid = single(single(values[row_of(self.entries[below - 1])] + values[row_of(self.entries[below])]) / 2)
        test.low, test.high = min(low, test.mid), max(high, test.mid)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def reach(
        self, node: cython.int, start: cython.Py_ssize_t, step: cython.int, slack: cython.double
    ) -> cython.Py_ssize_t:
        """Move away from the cut, a value at a time, while the other branch would do nearly as well."""
        first = self.tree.nodes[node].first
        home, away = (first + 2, first + 1) if step > 0 else (first + 1, first + 2)
        last: Entry = self.entries.back() if step > 0 else self.entries[0]
        home_errors = away_errors = 0.0
        while key_of(self.entries[start]) != key_of(last):
            i = start
            while key_of(self.entries[i]) == key_of(self.entries[start]):
                row = row_of(self.entries[i])
                home_errors = single(home_errors + self.error(row, home, node))
                away_errors = single(away_errors + self.error(row, away, node))
                i += step
            if away_errors > single(2 * home_errors + 1) or single(away_errors - home_errors) > 0.5 * slack:
                break
            start = i
        return start

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=True)
    def error(self, row: cython.int, branch: cython.int, parent: cython.int) -> cython.double:
        """The case's weight if this branch, taken as a tree, gets it wrong."""
        walk_case(cython.address(self.walker), self.tree, cython.address(self.question), row, branch, parent)
        return self.cases.case[row].weight if self.walker.label != self.cases.case[row].label else 0.0
