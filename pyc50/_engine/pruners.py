"""Pruning one tree on several threads.

Without missing values, nothing that pruning does in one branch is seen in another. So helpers first prune copies of the
small subtrees, and the pass over the whole tree then takes up their results where it would have made its own.
"""

from collections.abc import Iterable
from typing import Any

import cython
import numpy as np
from cython.cimports.libc.string import memcpy
from cython.cimports.pyc50._engine.descent import Division, Span, part
from cython.cimports.pyc50._engine.grow import Grower
from cython.cimports.pyc50._engine.pessimism import Pessimism
from cython.cimports.pyc50._engine.pointers import copied, ints
from cython.cimports.pyc50._engine.prune import Pruner
from cython.cimports.pyc50._engine.tree import LEAF

from pyc50._engine.structures import Ints

# Copying subtrees out and back takes about as long as pruning them, unless they have many cases.
_LARGE = 30_000
_FEWEST_SHARED = 256


def prune_locally(
    growers: Any, rows: Ints, pessimism: Pessimism, size: int, *, regrowing: bool, counting: bool
) -> Pruner:
    """Prune the growers' latest tree in place, as `Pruner.prune` does, and return the pruner."""
    lead: Grower = growers.lead
    cases = lead.cases
    # With two-class costs, the shares of unknown cases need more than class totals.
    unsettled = cases.incomplete | (cases.reweighted and cases.any_missing)
    pruner: Pruner = Pruner(lead, pessimism, size, unsettled)
    grain = growers.grain(len(rows))
    subtrees = _small_subtrees(pruner, rows, grain, counting) if grain and len(rows) >= _LARGE else []
    finished = {}

    def prune_subtree(number: int, thread: int) -> None:
        node, own_rows = subtrees[number]
        helper: Grower = growers.helpers[thread]
        helper.tree, helper.own_start = lead.tree.compacted(cases.domain.arity, node), thread * grain
        finished[node] = Pruner(helper, pessimism, size, unsettled)
        finished[node].prune(own_rows, regrowing=regrowing, counting=counting)

    lead.shelves.reserve(grain * cases.crew.size if regrowing else 0)
    cases.crew.each(prune_subtree, len(subtrees), 8.0 * len(rows))
    _make_room(pruner, finished.values())
    for node, _ in subtrees:
        _adopt(pruner, node, finished[node])
    pruner.prune(rows, regrowing=regrowing, counting=counting)
    return pruner


def _small_subtrees(pruner: Pruner, rows: Ints, grain: cython.Py_ssize_t, counting: bool) -> list[tuple[int, Ints]]:
    """The highest tests that at most `grain` of the rows reach, each with those rows."""
    descent, tree = pruner.descent, pruner.tree
    descent.load(ints(rows), len(rows))
    division = cython.declare(Division)
    pending, found = [(0, 0, len(rows))], []
    while pending:
        node, start, count = pending.pop()
        test = tree.nodes.data() + cython.cast(cython.int, node)
        if test.kind == LEAF or count < _FEWEST_SHARED:
            continue
        if count <= grain:
            found.append((node, copied(descent.rows.data() + cython.cast(cython.int, start), count, np.int32)))
            continue
        descent.divide(test, tree.routes.data(), Span(start, count), cython.address(division))
        for branch in range(test.forks):
            if descent.total(cython.address(division), branch, counting) >= 0.05:
                span = part(descent, cython.address(division), branch)
                pending.append((test.first + branch, span.start, span.size))
        descent.release(cython.address(division))
    return found


def _make_room(pruner: Pruner, helpers: Iterable[Pruner]) -> None:
    """Grow the lists once for all that is to be adopted."""
    count = pruner.tree.nodes.size()
    helper: Pruner
    for helper in helpers:
        count += helper.tree.nodes.size()
    pruner.tree.nodes.reserve(count)
    pruner.tree.counts.reserve(count * pruner.cases.n_classes)
    pruner.memos.reserve(count)
    pruner.totals.reserve(count * (pruner.cases.n_classes + 1))


def _adopt(pruner: Pruner, node: cython.int, helper: Pruner) -> None:
    """Put a helper's subtree, and what it knows of each node, in the place of `node`."""
    root = pruner.tree.append(helper.tree)
    pruner.tree.copy_node(root, node)
    pruner.memos.insert(pruner.memos.end(), helper.memos.begin(), helper.memos.end())
    pruner.totals.insert(pruner.totals.end(), helper.totals.begin(), helper.totals.end())
    memcpy(pruner.totals_of(node), helper.totals_of(0), (pruner.cases.n_classes + 1) * cython.sizeof(cython.double))
    pruner.memos[node] = helper.memos[0]
    pruner.memos[node].pruned_rows = helper.descent.rows.data()
