"""Local pruning: from the leaves up, keep each test, make it a leaf, or raise its largest branch in its place.

Whether to raise is found by a *probe*, which in C5.0 sends all the node's cases down the largest branch. A case
with no missing value is *settled*: its weight never changes, and it would go where it went before. So each node
keeps the class totals of its settled cases, and a probe sends down only the others and those the branch has not
seen. The others must go, because R's later results depend on the residue that the trip leaves in their weights.
Where no case has a missing value there is no residue, and a probe is given up as soon as it cannot win.
In R's order of cases, which every probe changes, no case is settled and no probe is given up.
"""

import cython
from cython.cimports.libc.string import memcpy
from cython.cimports.pyc50._engine.core.arithmetic import double_sum, greatest, single, single_sum
from cython.cimports.pyc50._engine.core.constants import LEAST_BRANCH_WEIGHT, PRUNING_MARGIN
from cython.cimports.pyc50._engine.core.partitioner import UNKNOWN, Partitioner, Span, known_part, part, tally_of
from cython.cimports.pyc50._engine.core.pointers import octets
from cython.cimports.pyc50._engine.core.tree import LEAF, NOWHERE, THRESHOLD, make_leaf
from cython.cimports.pyc50._engine.core.vector import vector
from cython.cimports.pyc50._engine.grow.grower import Grower
from cython.cimports.pyc50._engine.prune.error_estimate import ErrorEstimator
from cython.cimports.pyc50._engine.prune.local_pruning import ADDING, PROBING, UPDATING, Memo, Visit

from pyc50._engine.core.structures import Mask


@cython.final
@cython.cclass
class Pruner:
    """Prunes a grower's latest tree, for a training set of `size` cases. It marks cases in `unsettled`."""

    def __init__(self, grower: Grower, estimator: ErrorEstimator, size: int, unsettled: Mask) -> None:
        self.grower, self.cases, self.tree = grower, grower.cases, grower.tree
        self.estimator, self.size, self.partitioner = estimator, size, Partitioner(grower.cases)
        self.flags, self.unsettled, self.depth = unsettled, octets(unsettled), 0
        self.visits, self.memos = vector[Visit](), vector[Memo]()
        self.pools = self.totals = vector[cython.double]()
        self.partitioner.in_r_order = grower.partitioner.in_r_order
        self.may_give_up = estimator.never_falls and not (self.cases.any_missing or self.partitioner.in_r_order)
        self.may_give_up &= bool(self.cases.shortcuts.abandoned_probes)
        self.make_room()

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
        self.make_room()
        self.last_counting = counting
        self.partitioner.load(rows, size)
        self.enter(root, UPDATING, Span(0, size), regrowing, counting)
        while not self.visits.empty():
            self.resume()
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def make_room(self) -> cython.int:
        self.totals.resize(self.tree.counts.size() + self.tree.nodes.size())
        self.memos.resize(self.tree.nodes.size())
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def totals_of(self, node: cython.Py_ssize_t) -> cython.p_double:
        return self.totals.data() + node * (self.cases.n_classes + 1)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def total_settled(self, node: cython.int, span: Span) -> cython.void:
        totals, rows = self.totals_of(node), self.partitioner.rows.data()
        for c in range(self.cases.n_classes + 1):
            totals[c] = 0.0
        for i in range(span.start, span.start + span.size):
            if not self.unsettled[rows[i]]:
                totals[self.cases.case[rows[i]].label] += self.cases.case[rows[i]].weight
        totals[self.cases.n_classes] = double_sum(totals, self.cases.n_classes)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def add_settled(self, node: cython.int, tally: cython.p_double) -> cython.void:
        totals = self.totals_of(node)
        for c in range(self.cases.n_classes):
            tally[c] += totals[c]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def pass_over(self, node: cython.int, span: Span) -> cython.void:
        """An update that does not enter a branch keeps no totals for it, so probes must send its cases."""
        self.memos[node] = Memo(False, 0.0, 0.0, cython.NULL)
        self.total_settled(node, Span(0, 0))
        self.unsettle(span)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def unsettle(self, span: Span) -> cython.void:
        for i in range(span.start, span.start + span.size):
            self.unsettled[self.partitioner.rows[i]] = True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def enter(
        self, node: cython.int, mode: cython.int, span: Span, regrowing: cython.bint, counting: cython.bint
    ) -> cython.int:
        """Begin a pass at a node, whose class weights the partitioner has tallied. A leaf gives its result at once."""
        classes = self.cases.n_classes
        tally = self.partitioner.tally.data()
        here = self.tree.nodes.data() + node
        if self.memos[node].pruned_rows:
            memo = self.memos.data() + node
            memcpy(self.partitioner.rows.data() + span.start, memo.pruned_rows, span.size * cython.sizeof(cython.int))
            memo.pruned_rows = cython.NULL
            self.result = memo.estimate
            return 0
        if mode == ADDING and not self.memos[node].reached:
            mode = PROBING
        if mode == ADDING and span.size == 0:
            self.result = self.memos[node].estimate
            return 0
        if mode == UPDATING:
            self.tree.set_counts(node, tally)
            self.result = self.estimator.estimate(here.cases, here.errors, here.label)
            self.memos[node] = Memo(True, self.result, 0.0, cython.NULL)
            self.total_settled(node, span if here.kind == LEAF else Span(0, 0))
        elif here.kind == LEAF:
            if mode == ADDING:
                self.add_settled(node, tally)
            self.result = self.estimator.as_leaf(tally)
        if here.kind == LEAF:
            return 0

        self.visits.resize(self.visits.size() + 1)
        self.pools.resize(self.visits.size() * classes)
        visit = cython.address(self.visits.back())
        visit.node, visit.mode, visit.span, visit.regrowing, visit.counting = node, mode, span, regrowing, counting
        visit.branch, visit.as_leaf = -1, self.result
        partition = cython.address(visit.partition)
        self.partitioner.divide(here, self.tree.routes.data(), span, partition)
        self.partitioner.count_parts(partition, tally)
        if mode == UPDATING:
            self.unsettle(part(self.partitioner, partition, NOWHERE))
        if part(self.partitioner, partition, UNKNOWN).size == 0:
            return 0
        if self.cases.cost_weighted:
            visit.unknown = self.partitioner.total_without_costs(part(self.partitioner, partition, UNKNOWN))
            visit.known = self.partitioner.total_without_costs(known_part(self.partitioner, partition))
        else:
            if mode == ADDING:
                self.add_settled(node, tally)
            visit.unknown = self.partitioner.total(partition, UNKNOWN, counting)
            visit.known = single(single_sum(tally, classes) - visit.unknown)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def resume(self) -> cython.int:
        """Take in the result that the newest visit was waiting for, and start what comes next."""
        visit = cython.address(self.visits.back())
        forks = visit.partition.forks
        if visit.branch == forks:
            self.partitioner.rows.resize(visit.partition.top)
            return self.decide(self.result)
        if visit.branch >= 0:
            self.collect(visit)
            if self.may_give_up and self.is_hopeless(visit):
                return self.give_up()
        while visit.branch + 1 < forks:
            visit.branch += 1
            if self.start_branch(visit):
                return 0
        visit.branch = forks

        if visit.pool != 0:
            pool = self.pools.data() + self.pools.size() - self.cases.n_classes
            label = greatest(pool, self.cases.n_classes, 0)
            pooled = self.estimator.estimate(visit.pool, single(visit.pool - pool[label]), label)
            visit.as_tree = single(visit.as_tree + pooled)
        if visit.mode == UPDATING:
            return self.probe_largest(visit)
        self.result = visit.as_tree
        return self.leave()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def start_branch(self, visit: cython.pointer[Visit]) -> cython.int:
        """Enter the branch in hand, or return 0 if it is passed over for want of cases."""
        classes = self.cases.n_classes
        partition = cython.address(visit.partition)
        child: cython.int = self.tree.nodes[visit.node].first + visit.branch
        self.partitioner.reach(self.tree.nodes.data() + visit.node, self.tree.routes.data(), partition, visit.branch)
        size = part(self.partitioner, partition, visit.branch).size
        any_unknown: cython.bint = part(self.partitioner, partition, UNKNOWN).size > 0
        counting: cython.bint = visit.counting and not any_unknown
        weight = self.partitioner.total(partition, visit.branch, counting)
        if visit.mode == ADDING:
            added = double_sum(tally_of(self.partitioner, partition, visit.branch), classes) if size else 0.0
            weight = single(added + self.totals_of(child)[classes])
        if any_unknown:
            share = (
                self.partitioner.total_without_costs(part(self.partitioner, partition, visit.branch))
                if self.cases.cost_weighted
                else weight
            )
            visit.fraction = single(share / visit.known)
        visit.branch_cases = single(weight + visit.fraction * visit.unknown)

        if not visit.branch_cases >= LEAST_BRANCH_WEIGHT:
            if visit.mode == UPDATING:
                self.pass_over(child, part(self.partitioner, partition, visit.branch))
            return 0
        if visit.mode == ADDING and size == 0 and not any_unknown and self.memos[child].reached:
            self.result, visit.branch_span = self.memos[child].estimate, Span(0, 0)
            return 1
        self.partitioner.enter(partition, visit.branch, visit.fraction, cython.address(visit.branch_span))
        self.enter(child, visit.mode, visit.branch_span, visit.regrowing, counting)
        return 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def collect(self, visit: cython.pointer[Visit]) -> cython.int:
        """Add the finished branch to the test's estimate or, if it is small, its cases to the pool."""
        child: cython.int = self.tree.nodes[visit.node].first + visit.branch
        if visit.mode == UPDATING:
            for c in range(self.cases.n_classes + 1):
                self.totals_of(visit.node)[c] += self.totals_of(child)[c]
        if visit.branch_cases < self.grower.splitter.min_cases:
            pool = self.pools.data() + self.pools.size() - self.cases.n_classes
            if visit.mode == ADDING:
                for c in range(self.cases.n_classes):
                    pool[c] = single(pool[c] + self.totals_of(child)[c])
            for i in range(visit.branch_span.size):
                case = self.cases.case + self.partitioner.rows[visit.branch_span.start + i]
                pool[case.label] = single(pool[case.label] + case.weight)
            visit.pool = single(visit.pool + visit.branch_cases)
        else:
            visit.as_tree = single(visit.as_tree + self.result)
        return self.partitioner.leave(cython.address(visit.partition), visit.branch, visit.fraction)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def is_hopeless(self, visit: cython.pointer[Visit]) -> cython.bint:
        """Bring the floors up to date with the finished branch, and say whether a probe has now lost."""
        child: cython.int = self.tree.nodes[visit.node].first + visit.branch
        memo = self.memos.data() + child
        # Pooled leaves have no floor: their estimate may fall when more cases take one out of the pool.
        alone: cython.bint = self.tree.nodes[child].kind == LEAF and visit.branch_cases >= max(
            self.grower.splitter.min_cases, 2
        )
        if visit.mode == UPDATING:
            if self.tree.nodes[child].kind == LEAF:
                memo.floor = self.result if alone else 0.0
            self.memos[visit.node].floor += memo.floor
            return False
        if alone:
            self.floor += self.result - memo.floor
        return self.floor > self.hopeless

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def give_up(self) -> cython.int:
        while self.visits.back().mode != UPDATING:
            self.leave()
        self.result = self.floor
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def probe_largest(self, visit: cython.pointer[Visit]) -> cython.int:
        """Find the branch that might replace the test, and start estimating its errors on all of the test's cases."""
        test = self.tree.nodes.data() + visit.node
        branches = self.tree.nodes.data() + test.first
        visit.largest = -1
        for b in range(test.forks):
            branch = branches + b
            repeats: cython.bint = (
                test.kind == THRESHOLD and branch.kind == THRESHOLD and branch.predictor == test.predictor
            )
            eligible: cython.bint = branch.kind != LEAF and not repeats and branch.cases >= 0.1 * test.cases
            if eligible and (visit.largest < 0 or branch.cases > branches[visit.largest].cases):
                visit.largest = b
        if visit.largest < 0:
            return self.decide(self.size)

        candidate: cython.int = test.first + visit.largest
        if self.partitioner.in_r_order:
            self.partitioner.count(visit.span)
            return self.enter(candidate, PROBING, visit.span, False, False)
        partition = cython.address(visit.partition)
        seen = part(self.partitioner, partition, visit.largest)
        self.partitioner.push(visit.span)
        rows, unsettled = self.partitioner.rows.data(), self.unsettled
        end = partition.top + seen.start - visit.span.start
        for i in range(seen.start, seen.start + seen.size):
            rows[end] = rows[i]
            end += unsettled[rows[i]]
        for i in range(seen.start + seen.size, visit.span.start + visit.span.size):
            rows[end] = rows[i]
            end += 1
        span = cython.declare(Span, Span(partition.top, end - partition.top))
        self.partitioner.count(span)
        self.floor = self.memos[candidate].floor
        self.hopeless = visit.as_tree + PRUNING_MARGIN + 1e-4 * test.cases  # The last term outweighs any rounding.
        return self.enter(candidate, ADDING, span, False, False)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def decide(self, as_branch: cython.double) -> cython.int:
        """Keep the test, make it a leaf, or raise its largest branch, whose estimate with all the cases is given."""
        visit: Visit = self.visits.back()
        self.leave()
        test = self.tree.nodes.data() + visit.node
        if visit.as_leaf <= as_branch + PRUNING_MARGIN and visit.as_leaf <= visit.as_tree + PRUNING_MARGIN:
            make_leaf(test)
            self.result = visit.as_leaf
            return 0
        if visit.largest < 0 or not as_branch <= visit.as_tree + PRUNING_MARGIN:
            self.result = self.memos[visit.node].estimate = visit.as_tree
            return 0
        return self.raise_branch(cython.address(visit))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def raise_branch(self, visit: cython.pointer[cython.const[Visit]]) -> cython.int:
        """Put the largest branch in the test's place, and prune it again. If it gains many cases, regrow it first."""
        test = self.tree.nodes.data() + visit.node
        cases = test.cases
        self.tree.copy_node(test.first + visit.largest, visit.node)
        share = single(test.cases / cases)
        test.cases = cases
        if visit.regrowing and share < 0.95:
            # R's soft thresholds start with counting as the last regrowing left it.
            self.last_counting = visit.counting
            rows = self.partitioner.rows.data() + visit.span.start
            self.grower.regrow(visit.node, self.depth + self.visits.size(), rows, visit.span.size, visit.counting)
            if self.partitioner.in_r_order:
                memcpy(rows, self.grower.partitioner.rows.data(), visit.span.size * cython.sizeof(cython.int))
            self.make_room()
        self.partitioner.count(visit.span)
        return self.enter(visit.node, UPDATING, visit.span, False, False)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def leave(self) -> cython.int:
        self.partitioner.release(cython.address(self.visits.back().partition))
        self.visits.pop_back()
        self.pools.resize(self.visits.size() * self.cases.n_classes)
        return 0
