"""The estimated errors of a test's branch, if it were given all of the test's cases. This is most of pruning's work.

C5.0 sends every one of them down the branch. The shortcut `kept_totals` sends fewer. A case with no missing value never
changes its weight, and if it was the branch's own it would go where it went before. So each node keeps the class totals
of those cases, which stand in for them. A case with a missing value must go, because the trip may leave a rounding
error in its weight, and R's later results depend on that.
"""

import cython
from cython.cimports.libcpp.algorithm import fill
from cython.cimports.pyc50._engine.core.arithmetic import exact_sum
from cython.cimports.pyc50._engine.core.partitioner import Span, part
from cython.cimports.pyc50._engine.core.pointers import octets
from cython.cimports.pyc50._engine.core.tree import LEAF, NOWHERE
from cython.cimports.pyc50._engine.core.vector import vector
from cython.cimports.pyc50._engine.prune.branch_errors import Kept, totals_of
from cython.cimports.pyc50._engine.prune.descent import Descent, Visit

from pyc50._engine.core.structures import Mask


@cython.final
@cython.cclass
class BranchErrors:
    """It goes on from the pruner's `descent`. The cases that `must_go` are always sent down, and it may mark more."""

    def __init__(self, descent: Descent, must_go: Mask) -> None:
        self.descent, self.cases, self.tree, self.partitioner = (
            descent,
            descent.cases,
            descent.tree,
            descent.partitioner,
        )
        self.flags, self.must_go = must_go, octets(must_go)
        self.kept, self.totals = vector[Kept](), vector[cython.double]()
        self.make_room()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def estimate(self, test: cython.pointer[cython.const[Visit]], branch: cython.int) -> cython.int:
        """Leave the estimate in the descent's `result`."""
        depth, span = self.descent.visits.size(), test.span
        adding: cython.bint = not self.partitioner.in_r_order  # Every trip changes that order.
        if adding:
            self.cases_to_send(test, branch, cython.address(span))
        self.partitioner.count(span)
        self.enter(test.first + branch, span, adding)
        while self.descent.visits.size() > depth:
            visit = cython.address(self.descent.visits.back())
            if self.descent.next_branch():
                self.enter(visit.first + visit.branch, visit.branch_span, visit.unsent != cython.NULL)
            else:
                self.descent.result = visit.as_tree
                self.descent.close()
        return self.partitioner.rows.resize(test.partition.top)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def enter(self, node: cython.int, span: Span, adding: cython.bint) -> cython.int:
        """Take these cases to a node, and if `adding`, those for which it has kept totals too."""
        adding = adding and self.kept[node].reached
        if adding and span.size == 0:
            self.descent.result = self.kept[node].estimate
        elif self.tree.nodes[node].kind != LEAF:
            self.descent.open(node, span, False, self.totals.data() if adding else cython.NULL)
        else:
            tally, totals = self.partitioner.tally.data(), totals_of(self, node)
            for c in range(self.cases.n_classes if adding else 0):
                tally[c] += totals[c]
            self.descent.result = self.descent.estimator.as_leaf(tally)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def cases_to_send(
        self, test: cython.pointer[cython.const[Visit]], branch: cython.int, span: cython.pointer[Span]
    ) -> cython.int:
        """Put the test's cases on top of the partitioner's stack, less those for which the branch has kept totals."""
        own, top = part(self.partitioner, cython.address(test.partition), branch), test.partition.top
        self.partitioner.push(test.span)
        rows, must_go = self.partitioner.rows.data(), self.must_go
        end = top + own.start - test.span.start
        for i in range(own.start, own.start + own.size):
            rows[end] = rows[i]
            end += must_go[rows[i]]
        for i in range(own.start + own.size, test.span.start + test.span.size):
            rows[end] = rows[i]
            end += 1
        span[0] = Span(top, end - top)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def make_room(self) -> cython.int:
        """For as many nodes as the tree now has."""
        self.totals.resize(self.tree.counts.size() + self.tree.nodes.size())
        return self.kept.resize(self.tree.nodes.size())

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def note_arrival(self, node: cython.int, span: Span, estimate: cython.double) -> cython.void:
        """The pruner has brought these cases to a node, which as a leaf would have this estimate."""
        here, totals, classes = self.tree.nodes.data() + node, totals_of(self, node), self.cases.n_classes
        self.kept[node] = Kept(True, estimate)
        fill(totals, totals + classes + 1, 0.0)
        for branch in range(here.first, here.first + here.forks):
            self.kept[branch].reached = False
        if here.kind == LEAF:
            for row in self.partitioner.rows.data()[span.start : span.start + span.size]:
                if not self.must_go[row]:
                    totals[self.cases.case[row].label] += self.cases.case[row].weight
            totals[classes] = exact_sum(totals, classes)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def note_branches(self, test: cython.pointer[cython.const[Visit]]) -> cython.void:
        """The pruner has finished a test's branches. There are no totals for the cases that it took down none."""
        totals, partition = totals_of(self, test.node), cython.address(test.partition)
        length: cython.Py_ssize_t = self.cases.n_classes + 1
        self.always_send(part(self.partitioner, partition, NOWHERE))
        for branch in range(partition.forks):
            own = totals_of(self, test.first + branch)
            if self.kept[test.first + branch].reached:
                for c in range(length):
                    totals[c] += own[c]
            else:
                fill(own, own + length, 0.0)
                self.always_send(part(self.partitioner, partition, branch))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def always_send(self, span: Span) -> cython.void:
        if not self.partitioner.in_r_order:  # There, all are sent anyway, and a part does not stay in its span.
            for row in self.partitioner.rows.data()[span.start : span.start + span.size]:
                self.must_go[row] = True
