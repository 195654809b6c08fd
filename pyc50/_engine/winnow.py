"""Winnowing: dropping predictors that a tree built on half the cases does not need for the other half."""

from dataclasses import dataclass

import numpy as np

from pyc50._engine.cases import Cases
from pyc50._engine.choice import Chooser
from pyc50._engine.global_prune import relabel
from pyc50._engine.growers import Growers
from pyc50._engine.pessimism import Pessimism
from pyc50._engine.poll import Poll
from pyc50._engine.pruners import prune_locally
from pyc50._engine.structures import Domain, Doubles, Ints, Mask, Options, Sample
from pyc50._engine.tidy import group_branches, tidy_subsets
from pyc50._engine.tree import Tree
from pyc50._engine.weighting import Weighting


@dataclass(frozen=True, eq=False)
class Winnowing:
    removed: Mask
    importance: Doubles  # The loss without the predictor over the loss with it; 0 if it was not judged.


def winnow(cases: Cases, weighting: Weighting, options: Options) -> Winnowing:
    """Decide which predictors to drop, and take them out of play in `cases`."""
    domain: Domain = cases.domain
    judge = _Judge(cases, weighting, options)
    tree, grown = judge.build()
    base = judge.loss(tree)
    importance = grown.astype(np.float64)
    harmful = np.zeros_like(grown)
    for predictor in np.flatnonzero(tree.tested(len(grown))).tolist():
        loss = judge.loss(tree, blanked=predictor)
        harmful[predictor] = loss < base
        with np.errstate(divide="ignore", invalid="ignore"):
            importance[predictor] = loss / base
    if harmful.any():
        cases.set_in_play(domain.usable & ~harmful)
        reprieved = judge.loss(judge.build()[0]) > base
        importance[harmful] = 1 if reprieved else 0
        harmful &= not reprieved
    kept = grown & ~harmful
    cases.set_in_play(kept)
    return Winnowing(domain.usable & ~kept, importance)


class _Judge:
    """Builds trees on one half of the cases and scores them on the other."""

    def __init__(self, cases: Cases, weighting: Weighting, options: Options) -> None:
        self.cases, self.weighting, self.options = cases, weighting, options
        self.building, checking = _halves(cases.sample.labels)
        self.checking: Sample = cases.sample.take(checking)
        self.poll = Poll(self.checking.cells, cases.n_classes, cases.cost_matrix, cases.pool, fitting=True)

    def build(self) -> tuple[Tree, Mask]:
        """A pruned tree, and the predictors it tested before pruning."""
        cases, options, size = self.cases, self.options, len(self.building)
        cases.set_weights(self.weighting.initial(winnowing=True))
        minimum = max(self.weighting.minimum(options.min_cases) / 2, 2)
        growers = Growers(cases, Chooser(cases, size, subset=options.subset, min_cases=minimum, any_gain=True))
        tree = growers.grow(self.building, 0.0)
        grown = tree.compacted(cases.domain.arity).tested(cases.n_predictors)
        pessimism = Pessimism(cases, options.confidence)
        prune_locally(growers, self.building, pessimism, size, regrowing=True, counting=self.weighting.is_unit)
        tree = tree.compacted(cases.domain.arity)
        if cases.cost_matrix is not None:
            relabel(tree, cases)
        tidy_subsets(tree, cases)
        tree = tree.compacted(cases.domain.arity)
        if not options.subset:
            group_branches(tree, cases, empty_only=True)
        return tree.compacted(cases.domain.arity), grown

    def loss(self, tree: Tree, blanked: int = -1) -> np.float32:
        self.poll.ask(tree, blanked=blanked)
        predicted, truth, costs = self.poll.labels, self.checking.labels, self.cases.cost_matrix
        losses = predicted != truth if costs is None else costs[predicted, truth]
        with np.errstate(over="ignore"):
            return np.float32(losses.cumsum(dtype=np.float32)[-1])


def _halves(labels: Ints) -> tuple[Ints, Ints]:
    """Deal each class's cases in turn to a front and a back list; join the front to the back reversed; halve."""
    by_class = np.argsort(labels, kind="stable")
    rank = np.empty_like(by_class)
    rank[by_class] = np.arange(len(labels)) - np.searchsorted(labels[by_class], labels[by_class])
    rows = np.concatenate([np.flatnonzero(rank % 2 == 0), np.flatnonzero(rank % 2)[::-1]]).astype(np.int32)
    return rows[: len(rows) // 2], rows[len(rows) // 2 :]
