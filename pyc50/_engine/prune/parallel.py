"""Pruning one tree on several threads.

Without missing values, nothing that pruning does in one branch is seen in another. So the helpers first prune the
subtrees that they grew, and the pass over the whole tree takes up their results where it would have made its own.
"""

from typing import Any

import cython
from cython.cimports.libc.string import memcpy
from cython.cimports.pyc50._engine.core.partitioner import Partition, Partitioner, Span, part
from cython.cimports.pyc50._engine.core.pointers import ints
from cython.cimports.pyc50._engine.core.tree import LEAF, Tree
from cython.cimports.pyc50._engine.core.vector import vector
from cython.cimports.pyc50._engine.grow.grower import Grower
from cython.cimports.pyc50._engine.prune.branch_errors import totals_of
from cython.cimports.pyc50._engine.prune.error_estimate import ErrorEstimator
from cython.cimports.pyc50._engine.prune.local_pruning import Pruner

from pyc50._engine.core.structures import Ints


def prune_locally(
    grower: Any,
    rows: Ints,
    estimator: ErrorEstimator,
    *,
    regrowing: cython.bint,
    counting: cython.bint,
    in_r_order: bool = False,
) -> Pruner:
    """Join a `ParallelGrower`'s latest tree and prune it in place, as `Pruner.prune` does. Return the pruner."""
    lead: Grower = grower.lead
    cases, lead.partitioner.in_r_order = lead.cases, in_r_order
    # With two-class costs, the shares of unknown cases need more than class totals.
    all_go = (cases.cost_weighted and cases.any_missing) or in_r_order or not cases.shortcuts.kept_totals
    pruner: Pruner = Pruner(lead, estimator, len(rows), cases.incomplete | all_go)
    if not (lead.tasks.empty() or in_r_order):
        shared: _SharedSubtrees = _SharedSubtrees(pruner, grower.helpers, regrowing, counting)
        shared.prune(rows)
    grower.join()
    members = ints(rows)
    count: cython.Py_ssize_t = len(rows)
    with cython.nogil:
        pruner.prune(0, members, count, regrowing, counting)
    return pruner


@cython.final
@cython.cclass
class _SharedSubtrees:
    """It holds the subtrees' rows, so must outlive the lead's pass."""

    lead: Pruner
    helpers: list[Pruner]
    by_thread: vector[cython.p_void]  # The same, to be reached without the GIL.
    grown: vector[cython.p_void]  # The tree that each grew. A subtree is copied from it by the thread that prunes it.
    arities: cython.p_const_int
    partitioner: Partitioner
    spans: vector[Span]  # For each of the lead's nodes, the rows that reach it.
    regrowing: cython.bint
    counting: cython.bint

    def __init__(self, lead: Pruner, growers: list[Grower], regrowing: bool, counting: bool) -> None:
        self.lead, self.regrowing, self.counting = lead, regrowing, counting
        self.partitioner, self.helpers = Partitioner(lead.cases), []
        self.arities = ints(lead.cases.domain.arity)
        grower: Grower
        for grower in growers:
            grower.tree, grower.spare_tree = grower.spare_tree, grower.tree
            grower.tree.clear()
            self.grown.push_back(cython.cast(cython.p_void, grower.spare_tree))
            helper = Pruner(grower, lead.estimator, int(lead.size), lead.branch_errors.flags)
            self.helpers.append(helper)
            self.by_thread.push_back(cython.cast(cython.p_void, helper))

    def prune(self, rows: Ints) -> None:
        """Prune the subtrees, and tell the lead what is known of their nodes, for when they are joined to its tree."""
        self.send_down(rows)
        longest: cython.Py_ssize_t = 0
        for task in self.lead.grower.tasks:
            longest = max(longest, self.spans[task.node].size)
        helper: Pruner
        for helper in self.helpers:
            helper.grower.own_start = helper.grower.thread * longest
        if self.regrowing:
            self.lead.grower.sorted_lists.reserve(longest * self.by_thread.size())
        work: cython.double = 8.0 * len(rows)
        with cython.nogil:
            self.lead.cases.pool.run(_prune_one, cython.cast(cython.p_void, self), self.lead.grower.tasks.size(), work)
        self.lead.pruned_rows.resize(self.lead.tree.nodes.size())
        for helper in self.helpers:
            if helper.grower.spare_tree.counts.size() > 1_000_000:  # Then it would add much to the peak of memory.
                helper.grower.spare_tree = Tree(helper.cases.n_classes)
        for helper in self.helpers:
            self.adopt(helper)

    def send_down(self, rows: Ints) -> None:
        """Fill in `spans`. The nodes under a test that was collapsed get no rows."""
        partitioner, tree = self.partitioner, self.lead.tree
        partitioner.load(ints(rows), len(rows))
        partition = cython.declare(Partition)
        self.spans.resize(tree.nodes.size())
        self.spans[0] = Span(0, len(rows))
        for node in range(tree.nodes.size()):
            test = tree.nodes.data() + node
            if test.kind == LEAF or self.spans[node].size == 0:
                continue
            partitioner.divide(test, tree.routes.data(), self.spans[node], cython.address(partition))
            for branch in range(test.forks):
                self.spans[test.first + branch] = part(partitioner, cython.address(partition), branch)
            partitioner.release(cython.address(partition))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def prune_one(self, number: cython.int, helper: Pruner) -> cython.int:
        task = self.lead.grower.tasks.data() + number
        span: Span = self.spans[task.node]
        if span.size == 0:
            task.thread = -1
            return 0
        task.root = helper.tree.add_subtree(cython.cast(Tree, self.grown[task.thread]), task.root, self.arities)
        rows, helper.depth, task.thread = self.partitioner.rows.data() + span.start, task.depth, helper.grower.thread
        helper.prune(task.root, rows, span.size, self.regrowing, self.counting)
        memcpy(rows, helper.partitioner.rows.data(), span.size * cython.sizeof(cython.int))
        return 0

    def adopt(self, helper: Pruner) -> None:
        """Append what a helper knows of its nodes. The helpers must come in the order in which `join` appends them."""
        lead, own = self.lead.branch_errors, helper.branch_errors
        lead.kept.extend(own.kept.data(), own.kept.size())
        lead.totals.extend(own.totals.data(), own.totals.size())
        length = (lead.cases.n_classes + 1) * cython.sizeof(cython.double)
        for task in self.lead.grower.tasks:
            if task.thread == helper.grower.thread:
                memcpy(totals_of(lead, task.node), totals_of(own, task.root), length)
                lead.kept[task.node] = own.kept[task.root]
                self.lead.pruned_rows[task.node] = self.partitioner.rows.data() + self.spans[task.node].start


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _prune_one(shared: cython.p_void, number: cython.int, thread: cython.int) -> cython.int:
    pruner = cython.cast(_SharedSubtrees, shared).by_thread[thread]
    return cython.cast(_SharedSubtrees, shared).prune_one(number, cython.cast(Pruner, pruner))
