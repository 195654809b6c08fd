"""Pruning a finished tree from its own counts, or from those of separate cases.

Each method gives every node a cost as a leaf, and cuts a test, from the leaves up, where its branches cost no less.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from pyc50._engine.classic.pessimistic import UpperLimit
from pyc50._engine.core.structures import Doubles, FlatTree, Ints, Mask, NodeKind, Sample
from pyc50._engine.core.thread_pool import ThreadPool
from pyc50._engine.core.tree import tree_from_flat
from pyc50._engine.predict.batch import BatchClassifier, verdicts_at_nodes
from pyc50._engine.predict.evaluate import ErrorCounts, Score


class PostPruner:
    """Each method returns which nodes become leaves."""

    def __init__(self, tree: FlatTree, arity: Ints) -> None:
        self.tree = tree
        self.arity = arity
        nodes = self.nodes = tree.nodes
        self.cases = nodes["cases"]
        self.is_test = nodes["kind"] != NodeKind.LEAF
        self.errors = np.maximum(self.cases - tree.dist[np.arange(len(nodes)), nodes["label"]], 0)
        self.occupied = (self.cases > 0).astype(np.float64)
        self.parents = tree.parents
        self.depths = tree.depths

    def _sum_up(self, as_leaf: Any, cut: Mask) -> Any:
        """For each node, the total over the leaves below it, with these cuts made."""
        totals = np.where((cut | ~self.is_test).reshape(-1, *[1] * (as_leaf.ndim - 1)), as_leaf, 0.0)
        for depth in reversed(self.depths[1:]):
            counted = ~cut[self.parents[depth]]
            np.add.at(totals, self.parents[depth][counted], totals[depth][counted])
        return totals

    def _cheapest(self, as_leaf: Doubles, as_test: Any = 0.0) -> Mask:
        """`as_test` is what a test costs beyond its branches."""
        costs = np.zeros(len(as_leaf)) + as_test
        cut = np.zeros(len(as_leaf), bool)
        for depth in reversed(self.depths):
            cut[depth] = self.is_test[depth] & (as_leaf[depth] <= costs[depth] + 1e-9 * (1 + abs(costs[depth])))
            costs[depth] = np.where(cut[depth] | ~self.is_test[depth], as_leaf[depth], costs[depth])
            if depth.start:
                np.add.at(costs, self.parents[depth], costs[depth])
        return cut

    def minimum_error(self) -> Mask:
        classes = self.tree.dist.shape[1]
        static = (self.cases - self.tree.dist.max(axis=1) + classes - 1) / (self.cases + classes)
        return self._cheapest(self.cases * static)

    def pessimistic(self, confidence: float) -> Mask:
        return self._cheapest(np.vectorize(UpperLimit(confidence))(self.cases, self.errors), 0.1)

    def description_length(self) -> Mask:
        classes = self.tree.dist.shape[1]
        nodes = self.nodes
        cases = np.maximum(self.cases, self.errors)
        lgamma = np.vectorize(math.lgamma)
        which = (lgamma(cases + 1) - lgamma(self.errors + 1) - lgamma(cases - self.errors + 1)) / math.log(2)
        as_leaf = 1 + math.log2(classes) + np.log2(cases + 1) + which + self.errors * math.log2(classes - 1)
        detail = np.select(
            [nodes["kind"] == NodeKind.THRESHOLD, nodes["kind"] == NodeKind.SUBSET],
            [
                np.log2(np.maximum(cases - 1, 1)),
                (self.arity[nodes["predictor"]] - 1) * np.log2(np.maximum(nodes["forks"], 1)),
            ],
        )
        return self._cheapest(as_leaf * self.occupied, 1 + math.log2(len(self.arity)) + detail)

    def cost_complexity(self, alpha: float) -> Mask:
        """The smallest subtree with the least error rate plus `alpha` for each leaf."""
        return self._cheapest(self.errors + alpha * self.cases[0] * self.occupied)

    def weakest_links(self) -> Iterator[tuple[float, Mask]]:
        """Each `alpha` at which the best subtree changes, with that subtree."""
        alpha = 0.0
        while True:
            yield alpha, (cut := self.cost_complexity(alpha))
            errors = self._sum_up(self.errors, cut)
            leaves = self._sum_up(self.occupied, cut)
            live = self.is_test & ~cut & self._reachable(cut) & (leaves > 1)
            rates = (self.errors - errors)[live] / (leaves[live] - 1) / self.cases[0]
            if not rates.min(initial=np.inf) < np.inf:
                return
            alpha = max(float(rates.min()), alpha * (1 + 1e-9), 1e-300)

    def _reachable(self, cut: Mask) -> Mask:
        reachable = np.ones(len(cut), bool)
        for depth in self.depths[1:]:
            reachable[depth] = (reachable & ~cut)[self.parents[depth]]
        return reachable

    def errors_on(self, sample: Sample, weights: Doubles | None) -> tuple[Doubles, Doubles]:
        """Each node's errors on other cases if it were a leaf, and on those that stop at it."""
        batch = BatchClassifier(sample.cells, self.tree.dist.shape[1], None, ThreadPool(1), fitting=False)
        stopping = batch.class_counts(tree_from_flat(self.tree), sample.labels, weights)
        passing = self.tree.summed_up(stopping)
        labels = verdicts_at_nodes(tree_from_flat(self.tree), None).labels
        every = np.arange(len(self.nodes))
        return passing.sum(axis=1) - passing[every, labels], stopping.sum(axis=1) - stopping[every, labels]

    def reduced_error(self, sample: Sample, weights: Doubles | None = None) -> Mask:
        return self._cheapest(*self.errors_on(sample, weights))

    def largest_within(self, leaves: int) -> tuple[float, Mask]:
        """Of the weakest-link subtrees, the largest with at most so many leaves."""
        return next(
            (alpha, cut) for alpha, cut in self.weakest_links() if self._sum_up(self.occupied, cut)[0] <= leaves
        )

    def best_complexity(self, sample: Sample, weights: Doubles | None = None) -> tuple[float, Mask]:
        """Of the weakest-link subtrees, the smallest that makes fewest errors on other cases."""
        as_leaf, stopping = self.errors_on(sample, weights)

        def merit(candidate: tuple[float, Mask]) -> tuple[float, float]:
            alpha, cut = candidate
            strays = stopping[self.is_test & ~cut & self._reachable(cut)].sum()
            return round(self._sum_up(as_leaf, cut)[0] + strays, 6), -alpha

        return min(self.weakest_links(), key=merit)

    def applied(self, cut: Mask) -> FlatTree:
        nodes = self.nodes.copy()
        for name in ("kind", "predictor", "first", "forks", "route", "cut", "low", "mid", "high"):
            nodes[name][cut] = 0
        nodes["errors"] = self._sum_up(self.errors, cut)
        return tree_from_flat(replace(self.tree, nodes=nodes)).compacted(self.arity).flat()

    def evaluation(self, cases: int) -> ErrorCounts:
        """What the counts at the leaves say of the training cases. It is exact if no case was divided or weighted."""
        classes = self.tree.dist.shape[1]
        scale = cases / (self.cases[0] or 1)
        by_prediction = np.zeros((classes, classes))
        np.add.at(by_prediction, self.nodes["label"][~self.is_test], self.tree.dist[~self.is_test])
        running = np.rint(np.nan_to_num(by_prediction.T * scale).clip(0, cases).cumsum()).astype(np.int64)
        confusion = np.diff(running, prepend=0).reshape(classes, classes)  # Rounded so as to keep the total.
        usage = np.zeros(len(self.arity))
        for predictor in np.unique(self.nodes["predictor"][self.is_test]):
            tests = self.is_test & (self.nodes["predictor"] == predictor)
            usage[predictor] = self.cases[tests & self._reachable(tests)].sum() * scale
        score = Score(int(confusion.sum() - confusion.trace()), 0.0)
        return ErrorCounts(
            cases, (score,), score, confusion, np.rint(np.nan_to_num(usage).clip(0, cases)).astype(np.int64)
        )
