"""The weight of the training cases that a locally pruned tree gets wrong, when some lack a value that it tests."""

import cython
from cython.cimports.pyc50._engine.core.cases import Cases
from cython.cimports.pyc50._engine.core.query import Query
from cython.cimports.pyc50._engine.core.tree import LEAF
from cython.cimports.pyc50._engine.core.vector import vector
from cython.cimports.pyc50._engine.predict.tree_walk import Walker, end_case, training_query, walk_rows
from cython.cimports.pyc50._engine.prune.branch_errors import BranchErrors, totals_of
from cython.cimports.pyc50._engine.prune.local_pruning import Pruner

_BLOCK = cython.declare(cython.Py_ssize_t, 4096)  # The rows that a thread takes at a time.


def misclassified(pruner: Pruner) -> float:
    """Most cases are known by the totals that pruning kept for their leaves. The others are classified afresh."""
    cases, tree, kept = pruner.cases, pruner.tree, pruner.branch_errors
    others: _Others = _Others(kept)
    weight = 0.0
    pending = cython.declare(vector[cython.int], vector[cython.int](1, 0))
    while not pending.empty():
        node = pending.back()
        pending.pop_back()
        here, walker = tree.nodes.data() + node, others.walkers.data()
        for branch in range(here.first, here.first + here.forks):
            if kept.kept[branch].reached:
                pending.push_back(branch)
        if here.kind == LEAF:
            end_case(walker, tree, cython.address(others.query), 0, node, node)
            for c in range(cases.n_classes):
                weight += totals_of(kept, node)[c] if c != walker.label else 0.0
    with cython.nogil:
        cases.pool.run(_classify, cython.cast(cython.p_void, others), cases.size // _BLOCK + 1, 1.0 * cases.size)
    for row in range(cases.size):
        if kept.must_go[row] and others.labels[row] != cases.case[row].label:
            weight += cases.case[row].weight
    return weight


@cython.final
@cython.cclass
class _Others:
    cases: Cases
    kept: BranchErrors
    query: Query
    walkers: vector[Walker]
    labels: vector[cython.int]
    confidence: vector[cython.double]

    def __init__(self, kept: BranchErrors) -> None:
        self.cases, self.kept, self.query = kept.cases, kept, training_query(kept.cases)
        self.walkers.resize(self.cases.pool.size)
        self.labels.resize(self.cases.size)
        self.confidence.resize(self.cases.size)
        self.query.labels = self.labels.data()
        self.query.confidence = self.confidence.data()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def classify(self, start: cython.Py_ssize_t, walker: cython.pointer[Walker]) -> cython.int:
        end = min(start + _BLOCK, self.cases.size)
        walker.rows.clear()
        for row in range(start, end):
            if self.kept.must_go[row]:
                walker.rows.push_back(row)
        walk_rows(walker, self.kept.tree, cython.address(self.query), 0, 0)
        return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _classify(others: cython.p_void, block: cython.int, thread: cython.int) -> cython.int:
    return cython.cast(_Others, others).classify(block * _BLOCK, cython.cast(_Others, others).walkers.data() + thread)
