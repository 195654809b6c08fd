"""Counting how a model does on cases whose classes are known, as the report does."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pyc50._engine.core.ruleset import Ruleset, ruleset_from_flat
from pyc50._engine.core.structures import Classifier, Doubles, FlatRules, FlatTree, Ints, Sample
from pyc50._engine.core.thread_pool import ThreadPool
from pyc50._engine.core.tree import Tree, tree_from_flat
from pyc50._engine.predict.batch import BatchClassifier


@dataclass(frozen=True)
class Score:
    errors: int
    cost: float  # In all, or 0 without costs.


@dataclass(frozen=True, eq=False)
class ErrorCounts:
    cases: int
    trials: tuple[Score, ...]  # Each classifier alone.
    overall: Score
    confusion: NDArray[np.int64]  # Rows are true classes.
    usage: NDArray[np.int64]  # For each predictor, the cases whose known value was consulted.
    bands: tuple[tuple[int, Score], ...] = ()  # For a ruleset's first so many rules.
    stages: tuple[int, ...] = ()  # When boosted, the errors of the vote after each trial.

    def same_as(self, other: "ErrorCounts") -> bool:
        tables = np.array_equal(self.confusion, other.confusion) and np.array_equal(self.usage, other.usage)
        return tables and (self.trials, self.bands) == (other.trials, other.bands)


class Evaluator:
    """Takes a model's classifiers in turn. Case weights play no part: each case counts once."""

    def __init__(
        self, sample: Sample, n_classes: int, costs: Doubles | None, pool: ThreadPool, *, classic: bool
    ) -> None:
        self.truth = sample.labels
        self.n_classes = n_classes
        self.costs = costs
        self.batch = BatchClassifier(sample.cells, n_classes, costs, pool, fitting=not classic, usage=True)
        self.trials: list[Score] = []
        self.stages: list[int] = []

    def add(self, classifier: Tree | Ruleset, *, vote: bool) -> BatchClassifier:
        self.batch.classify(classifier, vote=vote)
        self.trials.append(_score(self.batch.labels, self.truth, self.costs))
        if vote:
            self.stages.append(int(np.count_nonzero(self.batch.leading != self.truth)))
        return self.batch

    def result(self, first: Classifier, bands: int) -> ErrorCounts:
        batch = self.batch
        truth = self.truth
        classes = self.n_classes
        boosted = len(self.trials) > 1
        if boosted:
            batch.count_votes(first.default)
        overall = _score(batch.labels, truth, self.costs)
        return ErrorCounts(
            cases=len(truth),
            trials=tuple(self.trials),
            overall=overall,
            confusion=np.bincount(truth * classes + batch.labels, minlength=classes**2).reshape(classes, classes),
            usage=np.array([np.count_nonzero(touched) for touched in batch.touched], np.int64),
            bands=_bands(first, bands, batch, truth, self.costs, classes)
            if isinstance(first, FlatRules) and not boosted
            else (),
            stages=(*self.stages[:-1], overall.errors) if boosted else (),
        )


def evaluate(
    classifiers: Sequence[Classifier],
    sample: Sample,
    n_classes: int,
    costs: Doubles | None,
    bands: int,
    pool: ThreadPool,
) -> ErrorCounts:
    first = classifiers[0]
    evaluator = Evaluator(sample, n_classes, costs, pool, classic=isinstance(first, FlatTree) and first.classic)
    for flat in classifiers:
        classifier: Tree | Ruleset
        if isinstance(flat, FlatTree):
            classifier = tree_from_flat(flat)
        else:
            classifier = ruleset_from_flat(flat, n_classes)
        evaluator.add(classifier, vote=len(classifiers) > 1)
    return evaluator.result(first, bands)


def _score(predicted: Ints, truth: Ints, costs: Doubles | None) -> Score:
    return Score(
        int(np.count_nonzero(predicted != truth)), 0.0 if costs is None else float(costs[predicted, truth].sum())
    )


def _bands(
    flat: FlatRules, bands: int, batch: BatchClassifier, truth: Ints, costs: Doubles | None, n_classes: int
) -> tuple[tuple[int, Score], ...]:
    count = min(bands, flat.size)
    if count < 2:
        return ()
    ends = [round(float(np.float32(flat.size * band / count))) for band in range(1, count)]
    ruleset = ruleset_from_flat(flat, n_classes)
    votes = np.zeros((len(truth), n_classes))
    votes[:, flat.default] = 0.5  # The default class wins ties.
    predicted = np.full(len(truth), flat.default, np.int32)
    scores = []
    for number, rule in enumerate(flat.rules[: ends[-1]]):
        covered = batch.covered(ruleset, number)
        votes[covered, rule["label"]] += rule["vote"]
        predicted[covered] = votes[covered].argmax(axis=1)
        scores.append(_score(predicted, truth, costs))
    return tuple((end, scores[end - 1]) for end in ends)
