"""Growing a tree, depth first, from a stack of open tests.

A case with no value for a test has its weight scaled down for each branch, and back up. That may leave a rounding
error, which the next branch must see to match R. So branches are grown one after another, and only the predictors of a
node run side by side. Without such cases, see `parallel`.
"""

import cython
from cython.cimports.libc.math import rint
from cython.cimports.pyc50._engine.core.arithmetic import single
from cython.cimports.pyc50._engine.core.cases import Cases
from cython.cimports.pyc50._engine.core.constants import LEAST_BRANCH_WEIGHT, NEARLY_ALL
from cython.cimports.pyc50._engine.core.partitioner import UNKNOWN, Partitioner, Span, known_part, part
from cython.cimports.pyc50._engine.core.tree import NOWHERE, THRESHOLD, Tree, make_leaf, set_cut
from cython.cimports.pyc50._engine.core.vector import vector
from cython.cimports.pyc50._engine.grow.grower import OpenTest, SubtreeTask
from cython.cimports.pyc50._engine.split.sorted_lists import Move, Run, SortedLists, list_of
from cython.cimports.pyc50._engine.split.splitter import Splitter


@cython.final
@cython.cclass
class Grower:
    """Grows trees, and regrows the branches of its latest tree for the pruner. A helper is given its `thread`."""

    def __init__(self, cases: Cases, splitter: Splitter, sorted_lists: SortedLists, thread: cython.int = -1) -> None:
        self.cases, self.splitter, self.sorted_lists, self.thread = cases, splitter, sorted_lists, thread
        move = cython.declare(Move)
        move.parent = move.lower = move.upper = move.child = Span(0, 0)
        move.rows = cython.NULL
        move.picking = False
        self.partitioner, self.move, self.own_start = Partitioner(cases), move, 0
        self.tree, self.spare_tree = Tree(cases.n_classes), Tree(cases.n_classes)
        self.open_tests, self.tasks = vector[OpenTest](), vector[SubtreeTask]()

    def begin(
        self, leaf_ratio: float, max_depth: int, *, in_r_order: bool, progress_per_case: float, task_size: int = 0
    ) -> None:
        """Take up a new tree. Nodes of at most `task_size` cases will be left as tasks for other threads."""
        self.tree.clear()
        self.leaf_ratio, self.max_depth, self.task_size = leaf_ratio, max_depth, task_size
        self.partitioner.in_r_order, self.progress_per_case = in_r_order, progress_per_case

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def start(self, node: cython.int, depth: cython.int, rows: cython.p_const_int, listed: Span) -> cython.int:
        """Grow a subtree from these rows, in the span `listed` of the sorted lists. A helper finds them there."""
        self.depth = depth
        self.partitioner.load(rows, listed.size)
        if self.thread >= 0 or self.partitioner.in_r_order:
            self.sorted_lists.clear(cython.address(self.move))
            self.move.child = listed
        else:
            self.sorted_lists.plan_start(cython.address(self.move), rows, listed)
        self.visit(node, Span(0, listed.size), False, False)
        return self.finish()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def regrow(
        self,
        node: cython.int,
        depth: cython.int,
        rows: cython.p_const_int,
        size: cython.Py_ssize_t,
        counting: cython.bint,
    ) -> cython.int:
        """Keep the node's test, and grow its branches afresh from these rows."""
        self.depth, self.progress_per_case = depth, 0.0
        if not self.partitioner.in_r_order:
            self.sorted_lists.plan_start(cython.address(self.move), rows, Span(self.own_start, size))
            self.share_out(0)
        self.partitioner.load(rows, size)
        self.open(node, Span(0, size), self.own_start, counting, True)
        return self.finish()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def finish(self) -> cython.int:
        while not self.open_tests.empty():
            self.next_branch()
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def visit(self, node: cython.int, span: Span, counting: cython.bint, inherits: cython.bint) -> cython.int:
        """Make a node of the cases in `span`, already tallied, and open a test if one is worthwhile."""
        tally = self.partitioner.tally.data()
        self.tree.set_counts(node, tally)
        here = self.tree.nodes.data() + node
        budget = rint(single(self.leaf_ratio * here.cases)) if self.leaf_ratio > 0 else 1e6

        chosen: cython.int = -1
        is_pure: cython.bint = tally[here.label] >= NEARLY_ALL * here.cases
        depth: cython.int = self.depth + self.open_tests.size()
        if not (is_pure or here.cases < 2 * self.splitter.min_cases or budget < 2 or depth >= self.max_depth):
            if span.size <= self.task_size:
                self.search(0)
                self.tasks.push_back(SubtreeTask(node, span, self.move.child.start, depth, 0, 0))
                return 0
            rows = self.partitioner.rows.data() + span.start
            self.splitter.begin(tally, rows, span.size, budget, self.partitioner.in_r_order)
            self.splitter.stack.begin(cython.address(self.splitter.node), inherits, self.partitioner.in_r_order)
            self.search(span.size)
            chosen = self.splitter.chooser.choose(self.splitter.splits.data(), cython.address(self.splitter.node))
        if chosen < 0:
            if self.progress_per_case:
                self.cases.pool.progress += here.cases * self.progress_per_case
            return 0

        split = self.splitter.splits.data() + chosen
        here.kind, here.predictor, here.forks = split.kind, chosen, split.forks
        if split.kind == THRESHOLD:
            set_cut(here, split.cut)
        else:
            here.route = self.tree.add_route(self.splitter.routes[chosen].data(), self.cases.columns[chosen].arity)
        self.splitter.note_ancestor(chosen, 1)
        return self.open(node, span, self.move.child.start, counting, False)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def search(self, size: cython.Py_ssize_t) -> cython.int:
        """Divide the sorted lists for the node in hand, and unless `size` is 0 find each predictor's best test."""
        if not (self.open_tests.empty() or self.partitioner.in_r_order):
            opened = cython.address(self.open_tests.back())
            move, partition = cython.address(self.move), cython.address(opened.partition)
            while not self.sorted_lists.plan_branch(move, self.partitioner, partition, opened.branch):
                self.share_out(0)
        return self.share_out(size)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def share_out(self, size: cython.Py_ssize_t) -> cython.int:
        """Make the planned move in every list, and unless `size` is 0 search there."""
        self.searching = size > 0
        is_inexact: cython.bint = self.searching and self.splitter.node.inexact
        self.n_sorted = self.splitter.numeric.size() if is_inexact else self.sorted_lists.predictors.size()
        bundles: cython.int = self.splitter.histograms.bundles.size() if size else 0
        items = self.n_sorted + bundles
        if self.thread < 0:
            each = 12.0 * size if self.partitioner.in_r_order else 1.0 * (self.move.child.size + self.move.parent.size)
            counting = 4.0 * size + 8.0 * self.splitter.histograms.n_bins
            work = each * self.n_sorted + counting * max(bundles - 1, 0)
            return self.cases.pool.run(_evaluate, cython.cast(cython.p_void, self), items, work)
        for item in range(items):
            self.evaluate(item, self.thread)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def evaluate(self, item: cython.int, thread: cython.int) -> cython.int:
        """One thread's piece of a search: a sorted list or, after those, a bundle of histograms."""
        self.cases.pool.check(self.move.parent.size + self.splitter.node.size)
        if item >= self.n_sorted:
            return self.splitter.evaluate_bundle(item - self.n_sorted, thread)
        if self.partitioner.in_r_order:
            return self.splitter.evaluate_resorted(self.splitter.numeric[item], thread)
        self.sorted_lists.apply(item, cython.address(self.move), thread)
        if not self.searching:
            return 0
        listed = list_of(self.sorted_lists, item) + self.move.child.start
        return self.splitter.evaluate_sorted(self.sorted_lists.predictors[item], listed, thread)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def open(
        self, node: cython.int, span: Span, listed: cython.Py_ssize_t, counting: cython.bint, regrown: cython.bint
    ) -> cython.int:
        """Divide the cases by the node's test, and give it empty leaves to be grown."""
        first = self.tree.add_leaves(self.tree.nodes[node].forks, self.tree.nodes[node].label)
        test = self.tree.nodes.data() + node
        test.first = first
        self.open_tests.resize(self.open_tests.size() + 1)
        opened = cython.address(self.open_tests.back())
        opened.node, opened.branch, opened.regrown, opened.runs = node, -1, regrown, self.move.runs.size()
        self.move.runs.push_back(Run(Span(listed, span.size), NOWHERE, test.forks))
        partition = cython.address(opened.partition)
        self.partitioner.divide(test, self.tree.routes.data(), span, partition)
        self.partitioner.count_parts(partition, self.partitioner.tally.data())

        n_unknown = part(self.partitioner, partition, UNKNOWN).size
        opened.counting = counting and n_unknown == 0 and part(self.partitioner, partition, NOWHERE).size == 0
        opened.unknown = self.partitioner.total(partition, UNKNOWN, counting)
        opened.known = single(test.cases - opened.unknown)
        if self.cases.cost_weighted and n_unknown:
            opened.known = self.partitioner.total_without_costs(known_part(self.partitioner, partition))
        if span.size > 1000 and 2 * n_unknown > span.size and test.forks >= 10:
            # Light unknown cases are not worth sending down so many branches.
            opened.unknown = self.partitioner.leave_out_light(partition, opened.unknown)
        opened.heir = (
            -1 if regrown else self.splitter.stack.keep(cython.address(self.splitter.node), self.partitioner, partition)
        )
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def next_branch(self) -> cython.int:
        opened = cython.address(self.open_tests.back())
        partition = cython.address(opened.partition)
        if opened.entered:
            self.partitioner.leave(partition, opened.branch, opened.fraction)
        opened.branch += 1
        if opened.branch == partition.forks:
            return self.close()
        inherits: cython.bint = opened.branch == opened.heir
        self.splitter.stack.waiting -= inherits

        self.partitioner.reach(self.tree.nodes.data() + opened.node, self.tree.routes.data(), partition, opened.branch)
        span = part(self.partitioner, partition, opened.branch)
        weight = self.partitioner.total(partition, opened.branch, False)
        if part(self.partitioner, partition, UNKNOWN).size:
            opened.fraction = single(
                (self.partitioner.total_without_costs(span) if self.cases.cost_weighted else weight) / opened.known
            )
        opened.entered = not weight + opened.fraction * opened.unknown < LEAST_BRANCH_WEIGHT
        if not opened.entered:
            return 0
        self.partitioner.enter(partition, opened.branch, opened.fraction, cython.address(span))
        return self.visit(self.tree.nodes[opened.node].first + opened.branch, span, opened.counting, inherits)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def close(self) -> cython.int:
        """Finish the newest test, and collapse it if it is no use."""
        opened: OpenTest = self.open_tests.back()
        self.open_tests.pop_back()
        self.move.runs.resize(opened.runs)
        self.partitioner.release(cython.address(opened.partition))
        if opened.regrown:
            return 0
        test = self.tree.nodes.data() + opened.node
        self.splitter.note_ancestor(test.predictor, -1)
        if self.task_size == 0 and self.collapses(opened.node):
            self.tree.counts.resize(cython.cast(cython.size_t, test.first) * self.cases.n_classes)
            self.tree.nodes.resize(test.first)
            make_leaf(test)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def collapses(self, node: cython.int) -> cython.bint:
        """Whether a test's branches make as many errors as a leaf would. If not, their errors become its own."""
        test = self.tree.nodes.data() + node
        errors = 0.0
        for branch in range(test.first, test.first + test.forks):
            errors = single(errors + self.tree.nodes[branch].errors)
        if errors >= NEARLY_ALL * test.errors:
            return True
        test.errors = errors
        return False


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _evaluate(grower: cython.p_void, item: cython.int, thread: cython.int) -> cython.int:
    return cython.cast(Grower, grower).evaluate(item, thread)
