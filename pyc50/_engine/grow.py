"""Growing a tree, depth first, from a stack of open tests.

A case with no value for a test goes down every branch, its weight multiplied by the branch's share on the way
down and divided by it on the way back. That does not always restore the weight, and R's later results depend
on what is left, so branches are grown one after another and only the predictors of a node run side by side.
Without missing values, branches are independent, and small ones are grown whole by different threads.
"""

import cython
from cython.cimports.libc.math import rint
from cython.cimports.libcpp.algorithm import fill
from cython.cimports.libcpp.vector import vector
from cython.cimports.pyc50._engine.arithmetic import single
from cython.cimports.pyc50._engine.cases import Cases, plain_weight, row_of
from cython.cimports.pyc50._engine.choice import Chooser
from cython.cimports.pyc50._engine.grow import Fork, Offshoot
from cython.cimports.pyc50._engine.pointers import ints
from cython.cimports.pyc50._engine.shelves import Move, Shelves, Span, list_of
from cython.cimports.pyc50._engine.tree import EVERYWHERE, THRESHOLD, Tree, branch_of, make_leaf, set_cut

from pyc50._engine.structures import Ints


@cython.final
@cython.cclass
class Grower:
    """Grows trees, and regrows the branches of its latest tree for the pruner.

    A test with F branches has F + 2 slots: the unknown cases, the branches from last to first, and the cases
    that go nowhere.
    """

    def __init__(self, cases: Cases, chooser: Chooser, shelves: Shelves | None = None, thread: cython.int = -1) -> None:
        self.cases, self.chooser, self.shelves, self.thread = cases, chooser, shelves or Shelves(cases), thread
        shares: cython.bint = thread < 0 and cases.crew.size > 1 and not cases.domain.has_missing.any()
        self.keep_alive = [Grower(cases, chooser.twin(), self.shelves, t) for t in range(cases.crew.size * shares)]
        self.helpers, self.offshoots = vector[cython.p_void](), vector[Offshoot]()
        for helper in self.keep_alive:
            self.helpers.push_back(cython.cast(cython.p_void, helper))
        self.forks = vector[Fork]()
        self.starts = vector[cython.Py_ssize_t]()
        self.weights = self.plain = vector[cython.double]()
        self.tally = vector[cython.double](cases.n_classes)
        self.present = vector[cython.char](cases.n_classes)

    def grow(self, rows: Ints, leaf_ratio: float) -> Tree:
        """An unpruned tree for these rows. A positive `leaf_ratio` limits the leaves per unit of weight."""
        members = ints(rows)
        size: cython.Py_ssize_t = len(rows)
        self.tree, self.leaf_ratio = Tree(self.cases.n_classes), leaf_ratio
        total = 0.0
        self.chooser.site.negative_weights = False
        for i in range(size):
            total += self.cases.case[members[i]].weight
            self.chooser.site.negative_weights |= not self.cases.case[members[i]].weight >= 0
        self.progress_per_case = 1 / total
        self.grain = size // (4 * self.cases.crew.size) if self.keep_alive else 0
        helper: Grower
        for helper in self.keep_alive:
            helper.tree, helper.leaf_ratio = Tree(self.cases.n_classes), leaf_ratio
            helper.chooser.site.negative_weights = self.chooser.site.negative_weights
            helper.progress_per_case = self.cases.crew.size / total if helper.thread == 0 else 0.0
        with cython.nogil:
            self.shelves.load(members, size)
            self.start(0, Span(0, size))
            if self.grain:
                self.graft_offshoots()
        for helper in self.keep_alive:
            helper.tree = None
        self.shelves.release()
        return self.tree

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def start(self, node: cython.int, span: Span) -> cython.int:
        self.undivided = Span(0, 0)
        self.move = Move(self.undivided, 0, cython.NULL, self.undivided, self.undivided)
        self.visit(node, span, False)
        return self.finish()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def grow_offshoot(self, offshoot: cython.pointer[Offshoot]) -> cython.int:
        offshoot.thread, offshoot.root = self.thread, self.tree.add_leaves(1, 0)
        return self.start(offshoot.root, offshoot.span)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def graft_offshoots(self) -> cython.int:
        """Have the offshoots grown and join them on. Only then can the tests above them be collapsed."""
        trunk: cython.int = self.tree.nodes.size()
        work = 1.0 * self.grain * self.offshoots.size() * self.cases.n_predictors
        self.cases.crew.run(_grow_offshoot, cython.cast(cython.p_void, self), self.offshoots.size(), work)
        for thread in range(self.helpers.size()):
            offset = self.tree.append(cython.cast(Grower, self.helpers[thread]).tree)
            for offshoot in self.offshoots:
                if offshoot.thread == thread:
                    self.tree.copy_node(offset + offshoot.root, offshoot.node)
        self.offshoots.clear()
        self.grain = 0
        for node in range(trunk - 1, -1, -1):
            if 0 < self.tree.nodes[node].first < trunk and self.collapses(node):
                make_leaf(self.tree.nodes.data() + node)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def regrow(
        self, node: cython.int, rows: cython.p_const_int, size: cython.Py_ssize_t, counting: cython.bint
    ) -> cython.int:
        """Keep the node's test, and grow its branches afresh from these rows."""
        self.progress_per_case = 0.0
        self.shelves.load(rows, size)
        self.open(node, Span(0, size), counting, True)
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
        """Make a node of the cases in `span`, and open a test on it if one is worth having."""
        fill(self.tally.begin(), self.tally.end(), 0.0)
        fill(self.present.begin(), self.present.end(), 0)
        entries = list_of(self.shelves, self.cases.n_predictors) + span.start
        cases, tally, present = self.cases.case, self.tally.data(), self.present.data()
        for i in range(span.size):
            case = cases + row_of(entries[i])
            tally[case.label] += case.weight
            present[case.label] = True
        self.tree.set_counts(node, tally)
        here = self.tree.nodes.data() + node
        budget = rint(single(self.leaf_ratio * here.cases)) if self.leaf_ratio > 0 else 1e6

        chosen: cython.int = -1
        if not (tally[here.label] >= 0.999 * here.cases or here.cases < 2 * self.chooser.min_cases or budget < 2):
            self.chooser.begin(tally, present, span.size, budget)
            if span.size <= self.grain:
                self.offshoots.push_back(Offshoot(node, span, 0, 0))
                return self.search(Span(0, 0))
            self.search(span)
            chosen = self.chooser.choose()
        if chosen < 0:
            if self.progress_per_case:
                self.cases.crew.progress += here.cases * self.progress_per_case
            return 0

        split = self.chooser.splits.data() + chosen
        here.kind, here.predictor, here.forks = split.kind, chosen, split.forks
        if split.kind == THRESHOLD:
            set_cut(here, split.cut)
        else:
            here.route = self.tree.add_route(self.chooser.routes[chosen].data(), self.cases.columns[chosen].arity)
        self.chooser.note_ancestor(chosen, 1)
        return self.open(node, span, counting, False)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def search(self, span: Span) -> cython.int:
        """Evaluate every predictor on these cases. With none, only finish dividing the sorted lists."""
        self.span, self.move.parent, self.undivided = span, self.undivided, Span(0, 0)
        predictors = self.cases.n_predictors
        if self.thread < 0:
            work = 1.0 * (span.size + self.move.parent.size) * predictors
            return self.cases.crew.run(_bring_and_evaluate, cython.cast(cython.p_void, self), predictors, work)
        for predictor in range(predictors):
            self.bring_and_evaluate(predictor, self.thread)
        return self.cases.crew.check()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def bring_and_evaluate(self, predictor: cython.int, thread: cython.int) -> cython.int:
        """A sorted list is brought to a node only when it is to be searched there; leaves never need it."""
        column = self.cases.columns.data() + predictor
        if column.arity == 0 and column.in_play:
            self.shelves.apply(predictor, cython.address(self.move), thread)
        if self.span.size == 0:
            return 0
        return self.chooser.evaluate(predictor, list_of(self.shelves, predictor) + self.span.start, thread)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def open(self, node: cython.int, span: Span, counting: cython.bint, regrown: cython.bint) -> cython.int:
        """Divide the cases by the node's test, and give it empty leaves to be grown."""
        first = self.tree.add_leaves(self.tree.nodes[node].forks, self.tree.nodes[node].label)
        test = self.tree.nodes.data() + node
        test.first = first
        nowhere: cython.int = test.forks + 1
        base: cython.Py_ssize_t = self.starts.size()
        self.starts.resize(base + nowhere + 2)
        self.weights.resize(self.starts.size())
        self.plain.resize(self.starts.size())
        starts, weights, plain = self.starts.data() + base, self.weights.data() + base, self.plain.data() + base
        sizes = starts + 1

        entries = list_of(self.shelves, self.cases.n_predictors) + span.start
        cases, slots, routes = self.cases.case, self.shelves.slot.data(), self.tree.routes.data()
        values = self.cases.columns[test.predictor].values
        if test.kind == THRESHOLD and not self.cases.columns[test.predictor].has_missing:
            # The usual case. Its sums stay in registers.
            total = above = 0.0
            n_above: cython.Py_ssize_t = 0
            for entry in entries[: span.size]:
                is_above: cython.int = values[row_of(entry)] > test.cut
                weight: cython.double = cases[row_of(entry)].weight
                slots[row_of(entry)] = 2 - is_above
                total, above, n_above = total + weight, above + weight * is_above, n_above + is_above
            sizes[1], sizes[2], weights[1], weights[2] = n_above, span.size - n_above, above, total - above
        else:
            for entry in entries[: span.size]:
                row = row_of(entry)
                branch = branch_of(test, routes, values[row])
                slot = 0 if branch == EVERYWHERE else test.forks - branch
                slots[row] = slot
                sizes[slot] += 1
                weights[slot] += cases[row].weight

        unknown = single(sizes[0] if counting else weights[0])
        known = single(test.cases - unknown)
        if self.cases.reweighted and sizes[0]:
            known = 0.0
            for i in range(span.size):
                row = row_of(entries[i])
                plain[slots[row]] += plain_weight(self.cases, row)
            for slot in range(1, nowhere + 1):
                known += plain[slot]
            known = single(known)
        if span.size > 1000 and 2 * sizes[0] > span.size and test.forks >= 10:
            # Light unknown cases are not worth sending down so many branches.
            for i in range(span.size):
                row = row_of(entries[i])
                if slots[row] == 0 and cases[row].weight < 0.1:
                    slots[row], unknown = nowhere, single(unknown - cases[row].weight)
                    sizes[0] -= 1
                    sizes[nowhere] += 1
        if sizes[0] or sizes[nowhere]:
            counting = False

        starts[0] = span.start
        for slot in range(nowhere + 1):
            starts[slot + 1] += starts[slot]
        self.move = Move(span, nowhere + 1, starts, Span(0, 0), Span(0, 0))
        self.shelves.apply(self.cases.n_predictors, cython.address(self.move), max(self.thread, 0))
        self.undivided = span
        self.forks.push_back(Fork(node, -1, counting, regrown, False, base, unknown, known, 0.0))
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def next_branch(self) -> cython.int:
        fork = cython.address(self.forks.back())
        test = self.tree.nodes.data() + fork.node
        if fork.scaled:
            self.scale_unknown(fork, True)
        fork.branch += 1
        if fork.branch == test.forks:
            return self.close()

        slot: cython.int = test.forks - fork.branch
        starts = self.starts.data() + fork.slots
        unknown = Span(starts[0], starts[1] - starts[0])
        weight = single(self.weights[fork.slots + slot])
        share = single(self.plain[fork.slots + slot]) if self.cases.reweighted else weight
        fork.fraction = single(share / fork.known) if unknown.size else 0.0
        fork.scaled = not weight + fork.fraction * fork.unknown < 0.05
        if not fork.scaled:
            return 0
        self.scale_unknown(fork, False)
        child = Span(starts[slot], starts[slot + 1] - starts[slot])
        self.shelves.reserve(child.start + child.size + unknown.size)
        self.move = Move(Span(0, 0), test.forks + 2, starts, unknown, child)
        self.shelves.apply(self.cases.n_predictors, cython.address(self.move), max(self.thread, 0))
        return self.visit(test.first + fork.branch, Span(child.start, child.size + unknown.size), fork.counting)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def close(self) -> cython.int:
        """Finish the newest test, and collapse it if it is no use."""
        fork: Fork = self.forks.back()
        self.forks.pop_back()
        self.starts.resize(fork.slots)
        self.weights.resize(fork.slots)
        self.plain.resize(fork.slots)
        self.undivided = Span(0, 0)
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
    @cython.exceptval(check=False)
    def scale_unknown(self, fork: cython.pointer[cython.const[Fork]], undo: cython.bint) -> cython.void:
        entries = list_of(self.shelves, self.cases.n_predictors)
        for i in range(self.starts[fork.slots], self.starts[fork.slots + 1]):
            case = self.cases.case + row_of(entries[i])
            case.weight = case.weight / fork.fraction if undo else case.weight * fork.fraction


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _grow_offshoot(grower: cython.p_void, item: cython.int, thread: cython.int) -> cython.int:
    helper = cython.cast(Grower, grower).helpers[thread]
    return cython.cast(Grower, helper).grow_offshoot(cython.cast(Grower, grower).offshoots.data() + item)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _bring_and_evaluate(grower: cython.p_void, predictor: cython.int, thread: cython.int) -> cython.int:
    return cython.cast(Grower, grower).bring_and_evaluate(predictor, thread)
