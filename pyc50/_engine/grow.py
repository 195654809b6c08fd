"""Growing a tree, depth first, from a stack of open tests.

Cases with no value for a test come back from one branch with a residue that the next must see. So branches are grown
one after another, and only the predictors of a node run side by side. Without such cases, see `growers`.
"""

import cython
from cython.cimports.libc.math import rint
from cython.cimports.pyc50._engine.arithmetic import single
from cython.cimports.pyc50._engine.cases import Cases
from cython.cimports.pyc50._engine.choice import Chooser
from cython.cimports.pyc50._engine.descent import UNKNOWN, Descent, Span, known_part, part
from cython.cimports.pyc50._engine.grow import Fork, Offshoot
from cython.cimports.pyc50._engine.shelves import Move, Shelves, list_of
from cython.cimports.pyc50._engine.tree import NOWHERE, THRESHOLD, Tree, make_leaf, set_cut
from cython.cimports.pyc50._engine.vector import vector


@cython.final
@cython.cclass
class Grower:
    """Grows trees, and regrows the branches of its latest tree for the pruner. A helper is given its `thread`."""

    def __init__(self, cases: Cases, chooser: Chooser, shelves: Shelves, thread: cython.int = -1) -> None:
        self.cases, self.chooser, self.shelves, self.thread = cases, chooser, shelves, thread
        move = cython.declare(Move)
        self.descent, self.move, self.own_start = Descent(cases), move, 0
        self.tree, self.forks, self.offshoots = Tree(cases.n_classes), vector[Fork](), vector[Offshoot]()

    def begin(self, leaf_ratio: float, *, odd_weights: bool, progress_per_case: float, grain: int = 0) -> None:
        """Take up a new tree. Nodes of at most `grain` cases will be left as offshoots."""
        self.tree.clear()
        self.leaf_ratio, self.grain = leaf_ratio, grain
        self.chooser.site.odd_weights, self.progress_per_case = odd_weights, progress_per_case

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def start(self, node: cython.int, rows: cython.p_const_int, shelved: Span) -> cython.int:
        """Grow a subtree from these rows, which the sorted lists hold in the stretch `shelved`."""
        self.descent.load(rows, shelved.size)
        self.move.parent, self.move.unknown, self.move.child = Span(0, 0), Span(0, 0), shelved
        self.visit(node, Span(0, shelved.size), False)
        return self.finish()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def regrow(
        self, node: cython.int, rows: cython.p_const_int, size: cython.Py_ssize_t, counting: cython.bint
    ) -> cython.int:
        """Keep the node's test, and grow its branches afresh from these rows."""
        self.progress_per_case = 0.0
        if self.thread < 0:
            self.shelves.load(rows, size)
        else:
            self.shelves.sort_in(rows, size, self.own_start, self.thread)
        self.descent.load(rows, size)
        self.open(node, Span(0, size), self.own_start, counting, True)
        return self.finish()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def finish(self) -> cython.int:
        while not self.forks.empty():
            self.next_branch()
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def visit(self, node: cython.int, span: Span, counting: cython.bint) -> cython.int:
        """Make a node of the cases in `span`, which the descent has tallied, and open a test if one is worthwhile."""
        tally = self.descent.tally.data()
        self.tree.set_counts(node, tally)
        here = self.tree.nodes.data() + node
        budget = rint(single(self.leaf_ratio * here.cases)) if self.leaf_ratio > 0 else 1e6

        chosen: cython.int = -1
        if not (tally[here.label] >= 0.999 * here.cases or here.cases < 2 * self.chooser.min_cases or budget < 2):
            if span.size <= self.grain:
                self.search(0)
                self.offshoots.push_back(Offshoot(node, span, self.move.child.start, 0, 0))
                return 0
            self.chooser.begin(tally, self.descent.rows.data() + span.start, span.size, budget)
            self.search(span.size)
            chosen = self.chooser.choose()
        if chosen < 0:
            if self.progress_per_case:
                self.cases.pool.progress += here.cases * self.progress_per_case
            return 0

        split = self.chooser.splits.data() + chosen
        here.kind, here.predictor, here.forks = split.kind, chosen, split.forks
        if split.kind == THRESHOLD:
            set_cut(here, split.cut)
        else:
            here.route = self.tree.add_route(self.chooser.routes[chosen].data(), self.cases.columns[chosen].arity)
        self.chooser.note_ancestor(chosen, 1)
        return self.open(node, span, self.move.child.start, counting, False)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def search(self, size: cython.Py_ssize_t) -> cython.int:
        """Bring the sorted lists to the node in hand, which leaves never need, and unless `size` is 0 search it."""
        if not self.forks.empty():
            fork = cython.address(self.forks.back())
            division = cython.address(fork.division)
            self.shelves.plan(
                cython.address(self.move), self.descent, division, fork.branch, fork.shelved, fork.divided
            )
            fork.divided = True
        self.searching = size > 0
        lists: cython.int = self.shelves.predictors.size()
        panels: cython.int = self.chooser.histograms.panels.size() if size else 0
        items = lists + panels
        if self.thread < 0:
            work = 1.0 * (size + self.move.parent.size) * lists + 4.0 * size * max(panels - 1, 0)
            return self.cases.pool.run(_evaluate, cython.cast(cython.p_void, self), items, work)
        for item in range(items):
            self.evaluate(item, self.thread)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def evaluate(self, item: cython.int, thread: cython.int) -> cython.int:
        """One thread's piece of a search: a sorted list or, after those, a panel of histograms."""
        self.cases.pool.check(self.move.parent.size + self.chooser.site.size)
        lists: cython.int = self.shelves.predictors.size()
        if item >= lists:
            return self.chooser.evaluate_panel(item - lists, thread)
        self.shelves.apply(item, cython.address(self.move), thread)
        if not self.searching:
            return 0
        entries = list_of(self.shelves, item) + self.move.child.start
        return self.chooser.evaluate_sorted(self.shelves.predictors[item], entries, thread)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def open(
        self, node: cython.int, span: Span, shelved: cython.Py_ssize_t, counting: cython.bint, regrown: cython.bint
    ) -> cython.int:
        """Divide the cases by the node's test, and give it empty leaves to be grown."""
        first = self.tree.add_leaves(self.tree.nodes[node].forks, self.tree.nodes[node].label)
        test = self.tree.nodes.data() + node
        test.first = first
        self.forks.resize(self.forks.size() + 1)
        fork = cython.address(self.forks.back())
        fork.node, fork.branch, fork.regrown, fork.shelved = node, -1, regrown, Span(shelved, span.size)
        division = cython.address(fork.division)
        self.descent.divide(test, self.tree.routes.data(), span, division)

        n_unknown = part(self.descent, division, UNKNOWN).size
        fork.counting = counting and n_unknown == 0 and part(self.descent, division, NOWHERE).size == 0
        fork.unknown = self.descent.total(division, UNKNOWN, counting)
        fork.known = single(test.cases - fork.unknown)
        if self.cases.reweighted and n_unknown:
            fork.known = self.descent.plain(known_part(self.descent, division))
        if span.size > 1000 and 2 * n_unknown > span.size and test.forks >= 10:
            # Light unknown cases are not worth sending down so many branches.
            fork.unknown = self.descent.leave_out_light(division, fork.unknown)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def next_branch(self) -> cython.int:
        fork = cython.address(self.forks.back())
        division = cython.address(fork.division)
        if fork.entered:
            self.descent.leave(division, fork.fraction)
        fork.branch += 1
        if fork.branch == division.forks:
            return self.close()

        span = part(self.descent, division, fork.branch)
        weight = self.descent.total(division, fork.branch, False)
        if part(self.descent, division, UNKNOWN).size:
            fork.fraction = single((self.descent.plain(span) if self.cases.reweighted else weight) / fork.known)
        fork.entered = not weight + fork.fraction * fork.unknown < 0.05
        if not fork.entered:
            return 0
        self.descent.enter(division, fork.branch, fork.fraction, cython.address(span))
        return self.visit(self.tree.nodes[fork.node].first + fork.branch, span, fork.counting)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def close(self) -> cython.int:
        """Finish the newest test, and collapse it if it is no use."""
        fork: Fork = self.forks.back()
        self.forks.pop_back()
        self.descent.release(cython.address(fork.division))
        if fork.regrown:
            return 0
        test = self.tree.nodes.data() + fork.node
        self.chooser.note_ancestor(test.predictor, -1)
        if self.grain == 0 and self.collapses(fork.node):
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
        if errors >= 0.999 * test.errors:
            return True
        test.errors = errors
        return False


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _evaluate(grower: cython.p_void, item: cython.int, thread: cython.int) -> cython.int:
    return cython.cast(Grower, grower).evaluate(item, thread)
