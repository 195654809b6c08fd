"""Counting how a model does on cases whose classes are known, as the report does."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pyc50._engine.crew import Crew
from pyc50._engine.poll import Poll
from pyc50._engine.ruleset import thaw_rules
from pyc50._engine.structures import Classifier, Doubles, FlatRules, FlatTree, Ints, Sample
from pyc50._engine.tree import thaw_tree


@dataclass(frozen=True)
class Score:
    errors: int
    cost: float  # In all, or 0 without costs.


@dataclass(frozen=True, eq=False)
class Evaluation:
    cases: int
    trials: tuple[Score, ...]  # Each classifier alone.
    overall: Score
    confusion: NDArray[np.int64]  # Rows are true classes.
    usage: NDArray[np.int64]  # For each predictor, the cases whose known value was consulted.
    bands: tuple[tuple[int, Score], ...] = ()  # For a ruleset's first so many rules.
    stages: tuple[int, ...] = ()  # When boosted, the errors of the vote after each trial.

    def same_as(self, other: "Evaluation") -> bool:
        tables = np.array_equal(self.confusion, other.confusion) and np.array_equal(self.usage, other.usage)
        return tables and (self.trials, self.bands) == (other.trials, other.bands)


def evaluate(
    classifiers: Sequence[Classifier], sample: Sample, n_classes: int, costs: Doubles | None, bands: int, crew: Crew
) -> Evaluation:
    """Case weights play no part: each case counts once."""
    truth, first, boosted = sample.labels, classifiers[0], len(classifiers) > 1
    classic = isinstance(first, FlatTree) and first.classic
    poll = Poll(sample.cells, n_classes, costs, crew, fitting=not classic, usage=True)
    trials, stages = [], []
    for classifier in classifiers:
        poll.ask(
            thaw_tree(classifier) if isinstance(classifier, FlatTree) else thaw_rules(classifier, n_classes),
            vote=boosted,
        )
        trials.append(_score(poll.labels, truth, costs))
        if boosted:
            stages.append(int(np.count_nonzero(poll.leading != truth)))
    if boosted:
        poll.elect(first.default)
        stages[-1] = int(np.count_nonzero(poll.labels != truth))
    return Evaluation(
        cases=len(truth),
        stages=tuple(stages),
        trials=tuple(trials),
        overall=_score(poll.labels, truth, costs),
        confusion=np.bincount(truth * n_classes + poll.labels, minlength=n_classes**2).reshape(n_classes, n_classes),
        usage=np.array([np.count_nonzero(touched) for touched in poll.touched], np.int64),
        bands=_bands(first, bands, poll, truth, costs, n_classes)
        if isinstance(first, FlatRules) and not boosted
        else (),
    )


def score_of(confusion: NDArray[np.int64], costs: Doubles | None) -> Score:
    return Score(int(confusion.sum() - confusion.trace()), 0.0 if costs is None else float((confusion * costs.T).sum()))


def _score(predicted: Ints, truth: Ints, costs: Doubles | None) -> Score:
    return Score(
        int(np.count_nonzero(predicted != truth)), 0.0 if costs is None else float(costs[predicted, truth].sum())
    )


def _bands(
    flat: FlatRules, bands: int, poll: Poll, truth: Ints, costs: Doubles | None, n_classes: int
) -> tuple[tuple[int, Score], ...]:
    count = min(bands, flat.size)
    if count < 2:
        return ()
    ends = [round(float(np.float32(flat.size * band / count))) for band in range(1, count)]
    ruleset = thaw_rules(flat, n_classes)
    votes = np.zeros((len(truth), n_classes))
    votes[:, flat.default] = 0.5  # The default class wins ties.
    predicted = np.full(len(truth), flat.default, np.int32)
    scores = []
    for number, rule in enumerate(flat.rules[: ends[-1]]):
        covered = poll.covered(ruleset, number)
        votes[covered, rule["label"]] += rule["vote"]
        predicted[covered] = votes[covered].argmax(axis=1)
        scores.append(_score(predicted, truth, costs))
    return tuple((end, scores[end - 1]) for end in ends)
