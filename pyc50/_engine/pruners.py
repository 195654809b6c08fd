"""Pruning one tree on several threads.

Without missing values, nothing that pruning does in one branch is seen in another. So helpers first prune copies of the
small subtrees, and the pass over the whole tree then takes up their results where it would have made its own.
"""

from typing import Any

import cython
from cython.cimports.libc.string import memcpy
from cython.cimports.pyc50._engine.descent import Descent, Division, Span, part
from cython.cimports.pyc50._engine.grow import Grower
from cython.cimports.pyc50._engine.pessimism import Pessimism
from cython.cimports.pyc50._engine.pointers import ints
from cython.cimports.pyc50._engine.prune import Pruner
from cython.cimports.pyc50._engine.pruners import Subtree
from cython.cimports.pyc50._engine.tree import LEAF
from cython.cimports.pyc50._engine.vector import vector

from pyc50._engine.structures import Ints

# Copying subtrees out and back takes about as long as pruning them, unless they have many cases.
_LARGE = 30_000
_FEWEST_SHARED = 256


def prune_locally(
    growers: Any, rows: Ints, pessimism: Pessimism, size: int, *, regrowing: cython.bint, counting: cython.bint
) -> Pruner:
    """Prune the growers' latest tree in place, as `Pruner.prune` does, and return the pruner."""
    lead: Grower = growers.lead
    cases = lead.cases
    # With two-class costs, the shares of unknown cases need more than class totals.
    unsettled = cases.incomplete | (cases.reweighted and cases.any_missing)
    pruner: Pruner = Pruner(lead, pessimism, size, unsettled)
    if growers.helpers and len(rows) >= _LARGE:
        shared: _SharedSubtrees = _SharedSubtrees(pruner, growers.helpers, regrowing, counting)
        shared.prune(rows, growers.grain(len(rows)))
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
    descent: Descent
    subtrees: vector[Subtree]
    arities: cython.p_int
    regrowing: cython.bint
    counting: cython.bint

    def __init__(self, lead: Pruner, growers: list[Grower], regrowing: bool, counting: bool) -> None:
        self.lead, self.regrowing, self.counting = lead, regrowing, counting
        self.descent, self.arities, self.helpers = Descent(lead.cases), ints(lead.cases.domain.arity), []
        grower: Grower
        for grower in growers:
            grower.tree.clear()
            helper = Pruner(grower, lead.pessimism, int(lead.size), lead.flags)
            self.helpers.append(helper)
            self.by_thread.push_back(cython.cast(cython.p_void, helper))

    def prune(self, rows: Ints, grain: cython.Py_ssize_t) -> None:
        """Prune the subtrees that at most `grain` of the rows reach, and put them back in the lead's tree."""
        self.find(rows, grain)
        helper: Pruner
        for helper in self.helpers:
            helper.grower.own_start = helper.grower.thread * grain
        if self.regrowing:
            self.lead.grower.shelves.reserve(grain * self.by_thread.size())
        work: cython.double = 8.0 * len(rows)
        with cython.nogil:
            self.lead.cases.pool.run(_prune_copy, cython.cast(cython.p_void, self), self.subtrees.size(), work)
        for helper in self.helpers:
            self.adopt(helper)

    def find(self, rows: Ints, grain: cython.Py_ssize_t) -> None:
        descent, tree = self.descent, self.lead.tree
        descent.load(ints(rows), len(rows))
        division = cython.declare(Division)
        pending = cython.declare(vector[Subtree])
        pending.push_back(Subtree(0, Span(0, len(rows)), 0, 0))
        while not pending.empty():
            subtree: Subtree = pending.back()
            pending.pop_back()
            test = tree.nodes.data() + subtree.node
            if test.kind == LEAF or subtree.span.size < _FEWEST_SHARED:
                continue
            if subtree.span.size <= grain:
                self.subtrees.push_back(subtree)
                continue
            descent.divide(test, tree.routes.data(), subtree.span, cython.address(division))
            for branch in range(test.forks):
                if descent.total(cython.address(division), branch, self.counting) >= 0.05:
                    span = part(descent, cython.address(division), branch)
                    pending.push_back(Subtree(test.first + branch, span, 0, 0))
            descent.release(cython.address(division))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def prune_copy(self, subtree: cython.pointer[Subtree], helper: Pruner) -> cython.int:
        subtree.thread = helper.grower.thread
        subtree.root = helper.tree.add_subtree(self.lead.tree, subtree.node, self.arities)
        rows, size = self.descent.rows.data() + subtree.span.start, subtree.span.size
        helper.prune(subtree.root, rows, size, self.regrowing, self.counting)
        memcpy(rows, helper.descent.rows.data(), size * cython.sizeof(cython.int))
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
                lead.memos[subtree.node].pruned_rows = self.descent.rows.data() + subtree.span.start


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _prune_copy(shared: cython.p_void, number: cython.int, thread: cython.int) -> cython.int:
    subtree = cython.cast(_SharedSubtrees, shared).subtrees.data() + number
    helper = cython.cast(_SharedSubtrees, shared).by_thread[thread]
    return cython.cast(_SharedSubtrees, shared).prune_copy(subtree, cython.cast(Pruner, helper))
