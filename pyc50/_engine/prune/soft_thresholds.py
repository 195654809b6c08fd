"""Soft thresholds: around each cut, the range of values for which either branch would do about as well."""

import cython
from cython.cimports.libc.math import sqrt
from cython.cimports.pyc50._engine.core.arithmetic import single
from cython.cimports.pyc50._engine.core.cases import Cases
from cython.cimports.pyc50._engine.core.constants import LEAST_BRANCH_WEIGHT
from cython.cimports.pyc50._engine.core.partitioner import UNKNOWN, Partitioner, Span, known_part, part
from cython.cimports.pyc50._engine.core.query import Query
from cython.cimports.pyc50._engine.core.r_order import quicksort
from cython.cimports.pyc50._engine.core.sorting import Entry, entry_of, key_of, row_of, sort_entries
from cython.cimports.pyc50._engine.core.tree import LEAF, THRESHOLD, Tree, own_errors
from cython.cimports.pyc50._engine.core.vector import vector
from cython.cimports.pyc50._engine.predict.tree_walk import Walker, training_query, walk_case
from cython.cimports.pyc50._engine.prune.soft_thresholds import Visit


def soften(tree: Tree, partitioner: Partitioner, counting: cython.bint) -> None:
    """Recount the tree's errors, then give its thresholds their bounds, in place. `partitioner` is the pruner's."""
    softener: _Softener = _Softener(tree, partitioner)
    with cython.nogil:
        softener.descend(False, counting)
        softener.descend(True, counting)


@cython.final
@cython.cclass
class _Softener:
    tree: Tree
    cases: Cases
    partitioner: Partitioner
    bounding: cython.bint  # Which of the two passes this is.
    visits: vector[Visit]
    entries: vector[Entry]
    spare: vector[Entry]
    query: Query
    walker: Walker

    def __init__(self, tree: Tree, partitioner: Partitioner) -> None:
        self.tree, self.cases, self.partitioner = tree, partitioner.cases, partitioner
        self.query = training_query(self.cases)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def descend(self, bounding: cython.bint, counting: cython.bint) -> cython.int:
        self.bounding = bounding
        span = cython.declare(Span, Span(0, self.cases.size))
        self.enter(0, span, counting)
        while not self.visits.empty():
            visit = cython.address(self.visits.back())
            partition = cython.address(visit.partition)
            test = self.tree.nodes.data() + visit.node
            if visit.branch >= 0:
                self.partitioner.leave(partition, visit.branch, visit.fraction)
                if not bounding:
                    test.errors = single(test.errors + self.tree.nodes[test.first + visit.branch].errors)
            visit.branch += 1
            while visit.branch < test.forks and not self.is_visited(visit):
                visit.branch += 1
            if visit.branch < test.forks:
                self.partitioner.enter(partition, visit.branch, visit.fraction, cython.address(span))
                self.enter(test.first + visit.branch, span, visit.counting)
            else:
                self.partitioner.release(partition)
                self.visits.pop_back()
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
        self.visits.resize(self.visits.size() + 1)
        visit = cython.address(self.visits.back())
        partition = cython.address(visit.partition)
        self.partitioner.divide(here, self.tree.routes.data(), span, partition)
        self.partitioner.count_parts(partition, cython.NULL)
        unknown = part(self.partitioner, partition, UNKNOWN)
        visit.node, visit.branch, visit.counting = node, -1, counting and unknown.size == 0
        if self.bounding:
            visit.known = self.partitioner.total_known(partition, counting)
            if here.kind == THRESHOLD:
                self.bound(visit)
        elif self.cases.cost_weighted:
            visit.unknown, visit.known = (
                self.partitioner.total_without_costs(unknown),
                self.partitioner.total_without_costs(known_part(self.partitioner, partition)),
            )
        else:
            # R takes the known weight as minus the unknown, so counts no errors below a test with unknown cases.
            visit.unknown = self.partitioner.total(partition, UNKNOWN, counting)
            visit.known = -visit.unknown
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def is_visited(self, visit: cython.pointer[Visit]) -> cython.int:
        """Set the fraction of the branch in hand, and say whether this pass goes down it."""
        partition = cython.address(visit.partition)
        self.partitioner.reach(self.tree.nodes.data() + visit.node, self.tree.routes.data(), partition, visit.branch)
        own = part(self.partitioner, partition, visit.branch)
        weight = self.partitioner.total(partition, visit.branch, visit.counting)
        if self.bounding:
            visit.fraction = weight / visit.known
            return own.size > 0 and visit.fraction > 1e-6
        if part(self.partitioner, partition, UNKNOWN).size:
            visit.fraction = single(
                (self.partitioner.total_without_costs(own) if self.cases.cost_weighted else weight) / visit.known
            )
        return weight + visit.fraction * visit.unknown >= LEAST_BRANCH_WEIGHT

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def bound(self, visit: cython.pointer[Visit]) -> cython.int:
        test = self.tree.nodes.data() + visit.node
        values = self.cases.columns[test.predictor].values
        known = known_part(self.partitioner, cython.address(visit.partition))
        rows = self.partitioner.rows.data() + known.start
        below: cython.Py_ssize_t = 0
        self.entries.resize(known.size)
        for i in range(known.size):
            self.entries[i] = entry_of(values[rows[i]], rows[i])
            below += values[rows[i]] <= test.cut
        if self.partitioner.in_r_order:
            quicksort(self.entries.data(), known.size, self.query.workers)
            for i in range(known.size):
                rows[i] = row_of(self.entries[i])
        else:
            sort_entries(self.entries.data(), known.size, cython.address(self.spare), self.cases.pool)
        if below == 0 or below == known.size:
            return 0

        slack = single(2 * sqrt(single(test.errors * single(visit.known - test.errors)) / (visit.known + 0.001)))
        low: cython.double = values[row_of(self.entries[self.extent(visit.node, below - 1, -1, slack)])]
        high: cython.double = values[row_of(self.entries[self.extent(visit.node, below, 1, slack)])]
        test.mid = single(single(values[row_of(self.entries[below - 1])] + values[row_of(self.entries[below])]) / 2)
        test.low, test.high = min(low, test.mid), max(high, test.mid)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def extent(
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
        walk_case(cython.address(self.walker), self.tree, cython.address(self.query), row, branch, parent)
        return self.cases.case[row].weight if self.walker.label != self.cases.case[row].label else 0.0
