"""Winnowing: dropping predictors that a tree built on half the cases does not need for the other half."""

from dataclasses import dataclass

import numpy as np

from pyc50._engine.build import TreeBuilder
from pyc50._engine.core.cases import Cases
from pyc50._engine.core.structures import Domain, Doubles, FitOptions, Ints, Mask, Sample
from pyc50._engine.core.tree import Tree
from pyc50._engine.predict.batch import BatchClassifier
from pyc50._engine.weighting import Weighting


@dataclass(frozen=True, eq=False)
class Winnowing:
    removed: Mask
    importance: Doubles  # The loss without the predictor over the loss with it; 0 if it was not judged.


def winnow(cases: Cases, weighting: Weighting, options: FitOptions) -> Winnowing:
    """Decide which predictors to drop, and take them out of play in `cases`."""
    domain: Domain = cases.domain
    holdout = _Holdout(cases, weighting, options)
    tree, grown = holdout.build()
    base = holdout.loss(tree)
    importance = grown.astype(np.float64)
    harmful = np.zeros_like(grown)
    for predictor in np.flatnonzero(tree.tested(len(grown))).tolist():
        loss = holdout.loss(tree, blanked=predictor)
        harmful[predictor] = loss < base
        with np.errstate(divide="ignore", invalid="ignore"):
            importance[predictor] = loss / base
    if harmful.any():
        cases.set_in_play(domain.usable & ~harmful)
        needed_after_all = holdout.loss(holdout.build()[0]) > base
        importance[harmful] = 1 if needed_after_all else 0
        harmful &= not needed_after_all
    kept = grown & ~harmful
    cases.set_in_play(kept)
    return Winnowing(domain.usable & ~kept, importance)


class _Holdout:
    """Builds trees on one half of the cases and scores them on the other."""

    def __init__(self, cases: Cases, weighting: Weighting, options: FitOptions) -> None:
        self.cases = cases
        self.weighting = weighting
        self.options = options
        self.building, checking = _halves(cases.sample.labels)
        self.checking: Sample = cases.sample.take(checking)
        self.batch = BatchClassifier(self.checking.cells, cases.n_classes, cases.cost_matrix, cases.pool, fitting=True)

    def build(self) -> tuple[Tree, Mask]:
        """A pruned tree, and the predictors it tested before pruning."""
        self.cases.set_weights(self.weighting.initial(winnowing=True, average=self.options.earlier_average))
        builder = TreeBuilder(self.cases, self.building, self.weighting, self.options, winnowing=True)
        tree = builder.build("winnowing", self.building)
        self.building = builder.rows
        return tree, builder.tested_when_grown

    def loss(self, tree: Tree, blanked: int = -1) -> np.float32:
        self.batch.classify(tree, blanked=blanked)
        predicted = self.batch.labels
        truth = self.checking.labels
        costs = self.cases.cost_matrix
        losses = predicted != truth if costs is None else costs[predicted, truth]
        with np.errstate(over="ignore"):
            return np.float32(losses.cumsum(dtype=np.float32)[-1])


def _halves(labels: Ints) -> tuple[Ints, Ints]:
    """Give each class's cases in turn to a front and a back list; join the front to the back reversed; halve."""
    by_class = np.argsort(labels, kind="stable")
    rank = np.empty_like(by_class)
    rank[by_class] = np.arange(len(labels)) - np.searchsorted(labels[by_class], labels[by_class])
    rows = np.concatenate([np.flatnonzero(rank % 2 == 0), np.flatnonzero(rank % 2)[::-1]]).astype(np.int32)
    return rows[: len(rows) // 2], rows[len(rows) // 2 :]
