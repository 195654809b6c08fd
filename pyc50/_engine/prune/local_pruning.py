"""Local pruning: from the leaves up, keep each test, make it a leaf, or raise its largest branch in its place.

Each of the three has a pessimistic estimate of its errors. That of the test comes from a `descent` through its
branches, and that of the largest branch, were it given all the test's cases, from `branch_errors`.
"""

import cython
from cython.cimports.libc.string import memcpy
from cython.cimports.pyc50._engine.core.arithmetic import single
from cython.cimports.pyc50._engine.core.constants import PRUNING_MARGIN
from cython.cimports.pyc50._engine.core.partitioner import Partitioner, Span
from cython.cimports.pyc50._engine.core.tree import LEAF, THRESHOLD, make_leaf
from cython.cimports.pyc50._engine.core.vector import vector
from cython.cimports.pyc50._engine.grow.grower import Grower
from cython.cimports.pyc50._engine.prune.branch_errors import BranchErrors
from cython.cimports.pyc50._engine.prune.descent import Descent, Visit
from cython.cimports.pyc50._engine.prune.error_estimate import ErrorEstimator

from pyc50._engine.core.structures import Mask


@cython.final
@cython.cclass
class Pruner:
    """Prunes a grower's latest tree, for a training set of `size` cases. `must_go` is for `BranchErrors`."""

    def __init__(self, grower: Grower, estimator: ErrorEstimator, size: int, must_go: Mask) -> None:
        self.grower, self.cases, self.tree = grower, grower.cases, grower.tree
        self.estimator, self.size, self.depth, self.pruned_rows = estimator, size, 0, vector[cython.p_const_int]()
        self.partitioner = Partitioner(grower.cases)
        self.partitioner.in_r_order = grower.partitioner.in_r_order
        self.descent = Descent(self.tree, self.partitioner, estimator, grower.splitter.min_cases)
        self.branch_errors = BranchErrors(self.descent, must_go)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def prune(
        self,
        root: cython.int,
        rows: cython.p_const_int,
        size: cython.Py_ssize_t,
        regrowing: cython.bint,
        counting: cython.bint,
    ) -> cython.int:
        """Prune the subtree at `root` in place, on these rows.

        With `counting`, every weight began as 1, and cases are counted until a test meets an unknown value.
        Afterwards, `last_counting` says whether soft thresholds should start by counting.
        """
        self.branch_errors.make_room()
        self.last_counting = counting
        self.partitioner.load(rows, size)
        self.enter(root, Span(0, size), regrowing, counting)
        while not self.descent.visits.empty():
            visit = cython.address(self.descent.visits.back())
            if self.descent.next_branch():
                self.enter(visit.first + visit.branch, visit.branch_span, visit.regrowing, visit.branch_counting)
            else:
                self.decide()
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def enter(self, node: cython.int, span: Span, regrowing: cython.bint, counting: cython.bint) -> cython.int:
        """Count a node's cases again, as the partitioner has tallied them. A leaf gives its result at once."""
        if cython.cast(cython.size_t, node) < self.pruned_rows.size() and self.pruned_rows[node]:
            rows = self.partitioner.rows.data() + span.start
            memcpy(rows, self.pruned_rows[node], span.size * cython.sizeof(cython.int))
            self.pruned_rows[node] = cython.NULL
            self.branch_errors.kept[node].reached = True
            self.descent.result = self.branch_errors.kept[node].estimate
            return 0
        here = self.tree.nodes.data() + node
        self.tree.set_counts(node, self.partitioner.tally.data())
        self.descent.result = self.estimator.estimate(here.cases, here.errors, here.label)
        self.branch_errors.note_arrival(node, span, self.descent.result)
        if here.kind != LEAF:
            self.descent.open(node, span, counting, cython.NULL)
            self.descent.visits.back().as_leaf, self.descent.visits.back().regrowing = self.descent.result, regrowing
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def decide(self) -> cython.int:
        """Keep the newest test, whose branches are pruned; or make it a leaf; or raise its largest branch."""
        visit: Visit = self.descent.visits.back()
        self.branch_errors.note_branches(cython.address(visit))
        largest = self.largest_branch(visit.node)
        if largest >= 0:
            self.branch_errors.estimate(cython.address(visit), largest)
        as_branch = self.descent.result if largest >= 0 else self.size
        self.descent.close()

        if visit.as_leaf <= as_branch + PRUNING_MARGIN and visit.as_leaf <= visit.as_tree + PRUNING_MARGIN:
            make_leaf(self.tree.nodes.data() + visit.node)
            self.descent.result = visit.as_leaf
        elif largest >= 0 and as_branch <= visit.as_tree + PRUNING_MARGIN:
            self.raise_branch(cython.address(visit), largest)
        else:
            self.descent.result = self.branch_errors.kept[visit.node].estimate = visit.as_tree
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def largest_branch(self, node: cython.int) -> cython.int:
        """The branch that might replace a test, or -1. It is a test too, but no threshold on the same predictor."""
        test = self.tree.nodes.data() + node
        branches = self.tree.nodes.data() + test.first
        largest: cython.int = -1
        for b in range(test.forks):
            branch = branches + b
            repeats: cython.bint = (
                test.kind == THRESHOLD and branch.kind == THRESHOLD and branch.predictor == test.predictor
            )
            eligible: cython.bint = branch.kind != LEAF and not repeats and branch.cases >= 0.1 * test.cases
            if eligible and (largest < 0 or branch.cases > branches[largest].cases):
                largest = b
        return largest

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def raise_branch(self, visit: cython.pointer[cython.const[Visit]], branch: cython.int) -> cython.int:
        """Put a branch in its test's place, and prune it again. If it gains many cases, regrow it first."""
        test = self.tree.nodes.data() + visit.node
        cases = test.cases
        self.tree.copy_node(test.first + branch, visit.node)
        share = single(test.cases / cases)
        test.cases = cases
        if visit.regrowing and share < 0.95:
            # R's soft thresholds start with counting as the last regrowing left it.
            self.last_counting = visit.counting
            rows, depth = self.partitioner.rows.data() + visit.span.start, self.depth + self.descent.visits.size()
            self.grower.regrow(visit.node, depth, rows, visit.span.size, visit.counting)
            if self.partitioner.in_r_order:
                memcpy(rows, self.grower.partitioner.rows.data(), visit.span.size * cython.sizeof(cython.int))
            self.branch_errors.make_room()
        self.partitioner.count(visit.span)
        return self.enter(visit.node, visit.span, False, False)
