"""What C5.0's trees and rules share: the rounding of R's text, and the vote of several trials."""

from abc import abstractmethod
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from pyc50._engine.core.structures import Cells, Doubles, Ints, Mask, Records
from pyc50._engine.core.thread_pool import ThreadPool
from pyc50._engine.predict.batch import BatchClassifier
from pyc50._fitted.kinds.scorer import Compiled, Flat, Scorer
from pyc50._fitted.scoring import probabilities


class VotingScorer(Scorer[Flat, Compiled]):
    """Each trial votes for one class, with its confidence. A probability is a share of those votes."""

    @abstractmethod
    def scores_alone(self, batch: BatchClassifier) -> Doubles:
        """What the probabilities of a single classifier are in proportion to."""

    @property
    def default(self) -> int:
        """The class that wins a tied vote."""
        return self.fitted[0].default

    @cached_property
    def not_applicable_twins(self) -> Ints:
        return np.array([predictor.not_applicable_twin for predictor in self.schema.predictors], np.int32)

    @cached_property
    def has_exact_cuts(self) -> Mask:
        """For each predictor."""
        return np.array([self.is_from_text or predictor.origin != 0 for predictor in self.schema.predictors])

    def classified(self, cells: Cells, trials: int, pool: ThreadPool, *, scores: bool) -> BatchClassifier:
        batch = self.batch(cells, pool, scores=scores)
        batch.classify(*self.compiled[:trials], vote=trials > 1)
        if trials > 1:
            batch.count_votes(self.default)
        return batch

    def labels(self, cells: Cells, trials: int, pool: ThreadPool) -> Ints:
        return np.asarray(self.classified(cells, trials, pool, scores=False).labels)

    def probabilities(self, cells: Cells, trials: int, pool: ThreadPool) -> Doubles:
        batch = self.classified(cells, trials, pool, scores=True)
        return probabilities(batch.scores if trials > 1 else self.scores_alone(batch))

    def stages(self, cells: Cells, trials: int, pool: ThreadPool) -> Iterator[tuple[Ints, Doubles]]:
        yield self.labels(cells, 1, pool), self.probabilities(cells, 1, pool)
        batch = self.batch(cells, pool, scores=True)
        for trial, classifier in enumerate(self.compiled[:trials]):
            batch.classify(classifier, vote=True)
            if trial:
                batch.count_votes(self.default)
                yield batch.labels.copy(), probabilities(batch.scores)


def with_cuts(records: Records, rounded: Records) -> Records:
    records = records.copy()
    for name in {"cut", "low", "high"}.intersection(records.dtype.names or ()):
        records[name] = rounded[name]
    return records
