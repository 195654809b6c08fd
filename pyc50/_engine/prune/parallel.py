"""Pruning one tree on several threads.

Without missing values, nothing that pruning does in one branch is seen in another. So helpers first prune copies of the
small subtrees, and the pass over the whole tree then takes up their results where it would have made its own.
"""

from typing import Any

import cython
from cython.cimports.libc.string import memcpy
from cython.cimports.pyc50._engine.core.constants import LEAST_BRANCH_WEIGHT
from cython.cimports.pyc50._engine.core.partitioner import Partition, Partitioner, Span, part
from cython.cimports.pyc50._engine.core.pointers import ints
from cython.cimports.pyc50._engine.core.tree import LEAF
from cython.cimports.pyc50._engine.core.vector import vector
from cython.cimports.pyc50._engine.grow.grower import Grower
from cython.cimports.pyc50._engine.prune.error_estimate import ErrorEstimator
from cython.cimports.pyc50._engine.prune.local_pruning import Pruner
from cython.cimports.pyc50._engine.prune.parallel import Subtree

from pyc50._engine.core.structures import Ints

# Copying subtrees out and back takes about as long as pruning them, unless they have many cases.
_LARGE = 5_000
_FEWEST_SHARED = 256


def prune_locally(
    grower: Any,
    rows: Ints,
    estimator: ErrorEstimator,
    *,
    regrowing: cython.bint,
    counting: cython.bint,
    in_r_order: bool = False,
) -> Pruner:
    """Prune a `ParallelGrower`'s latest tree in place, as `Pruner.prune` does, and return the pruner."""
    lead: Grower = grower.lead
    cases, lead.partitioner.in_r_order = lead.cases, in_r_order
    # With two-class costs, the shares of unknown cases need more than class totals.
    none_settle = (cases.cost_weighted and cases.any_missing) or in_r_order or not cases.shortcuts.settled_totals
    pruner: Pruner = Pruner(lead, estimator, len(rows), cases.incomplete | none_settle)
    if grower.helpers and len(rows) >= _LARGE and not in_r_order:
        shared: _SharedSubtrees = _SharedSubtrees(pruner, grower.helpers, regrowing, counting)
        # The top of the tree is left to one thread, so the subtrees are larger than those for growing.
        shared.prune(rows, 2 * grower.task_size(len(rows)))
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
    partitioner: Partitioner
    subtrees: vector[Subtree]
    arities: cython.p_int
    regrowing: cython.bint
    counting: cython.bint

    def __init__(self, lead: Pruner, growers: list[Grower], regrowing: bool, counting: bool) -> None:
        self.lead, self.regrowing, self.counting = lead, regrowing, counting
        self.partitioner, self.arities, self.helpers = Partitioner(lead.cases), ints(lead.cases.domain.arity), []
        grower: Grower
        for grower in growers:
            grower.tree.clear()
            helper = Pruner(grower, lead.estimator, int(lead.size), lead.flags)
            self.helpers.append(helper)
            self.by_thread.push_back(cython.cast(cython.p_void, helper))

    def prune(self, rows: Ints, task_size: cython.Py_ssize_t) -> None:
        """Prune the subtrees that at most `task_size` of the rows reach, and put them back in the lead's tree."""
        self.find(rows, task_size)
        helper: Pruner
        for helper in self.helpers:
            helper.grower.own_start = helper.grower.thread * task_size
        if self.regrowing:
            self.lead.grower.sorted_lists.reserve(task_size * self.by_thread.size())
        work: cython.double = 8.0 * len(rows)
        with cython.nogil:
            self.lead.cases.pool.run(_prune_copy, cython.cast(cython.p_void, self), self.subtrees.size(), work)
        for helper in self.helpers:
            self.adopt(helper)

    def find(self, rows: Ints, task_size: cython.Py_ssize_t) -> None:
        partitioner, tree = self.partitioner, self.lead.tree
        partitioner.load(ints(rows), len(rows))
        partition = cython.declare(Partition)
        pending = cython.declare(vector[Subtree])
        pending.push_back(Subtree(0, 0, Span(0, len(rows)), 0, 0))
        while not pending.empty():
            subtree: Subtree = pending.back()
            pending.pop_back()
            test = tree.nodes.data() + subtree.node
            if test.kind == LEAF or subtree.span.size < _FEWEST_SHARED:
                continue
            if subtree.span.size <= task_size:
                self.subtrees.push_back(subtree)
                continue
            partitioner.divide(test, tree.routes.data(), subtree.span, cython.address(partition))
            partitioner.count_parts(cython.address(partition), cython.NULL)
            for branch in range(test.forks):
                if partitioner.total(cython.address(partition), branch, self.counting) >= LEAST_BRANCH_WEIGHT:
                    span = part(partitioner, cython.address(partition), branch)
                    pending.push_back(Subtree(test.first + branch, subtree.depth + 1, span, 0, 0))
            partitioner.release(cython.address(partition))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def prune_copy(self, subtree: cython.pointer[Subtree], helper: Pruner) -> cython.int:
        subtree.thread, helper.depth = helper.grower.thread, subtree.depth
        subtree.root = helper.tree.add_subtree(self.lead.tree, subtree.node, self.arities)
        rows, size = self.partitioner.rows.data() + subtree.span.start, subtree.span.size
        helper.prune(subtree.root, rows, size, self.regrowing, self.counting)
        memcpy(rows, helper.partitioner.rows.data(), size * cython.sizeof(cython.int))
        return 0

    def adopt(self, helper: Pruner) -> None:
        """Put a helper's subtrees, and what it knows of each node, in the place of those that they are copies of."""
        lead = self.lead
        offset = lead.tree.append(helper.tree)
        lead.memos.extend(helper.memos.data(), helper.memos.size())
        lead.totals.extend(helper.totals.data(), helper.totals.size())
        length = (lead.cases.n_classes + 1) * cython.sizeof(cython.double)
        for subtree in self.subtrees:
            if subtree.thread == helper.grower.thread:
                lead.tree.copy_node(offset + subtree.root, subtree.node)
                memcpy(lead.totals_of(subtree.node), helper.totals_of(subtree.root), length)
                lead.memos[subtree.node] = helper.memos[subtree.root]
                lead.memos[subtree.node].pruned_rows = self.partitioner.rows.data() + subtree.span.start


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _prune_copy(shared: cython.p_void, number: cython.int, thread: cython.int) -> cython.int:
    subtree = cython.cast(_SharedSubtrees, shared).subtrees.data() + number
    helper = cython.cast(_SharedSubtrees, shared).by_thread[thread]
    return cython.cast(_SharedSubtrees, shared).prune_copy(subtree, cython.cast(Pruner, helper))
