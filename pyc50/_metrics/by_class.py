"""Counts by class, and every figure that comes from them. A figure with nothing to go on is NaN."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyc50._engine.core.structures import Doubles
from pyc50._metrics.means import Codes, ratios, share

Counts = NDArray[Any]  # Of rows, or their weights.


@dataclass(frozen=True, eq=False)
class ClassCounts:
    matrix: Counts  # A row for each predicted class, and a column for each true one.

    @classmethod
    def of(cls, predicted: Codes, truth: Codes, classes: int, weights: Doubles | None = None) -> "ClassCounts":
        known = (predicted >= 0) & (truth >= 0)
        pairs = predicted[known].astype(np.intp) * classes + truth[known]
        return cls(np.bincount(pairs, None if weights is None else weights[known], classes**2).reshape(classes, -1))

    @cached_property
    def total(self) -> Any:
        return self.matrix.sum()

    @property
    def right(self) -> Counts:
        return self.matrix.diagonal()

    @cached_property
    def predicted(self) -> Counts:
        return np.asarray(self.matrix.sum(axis=1))

    @cached_property
    def actual(self) -> Counts:
        return np.asarray(self.matrix.sum(axis=0))

    @property
    def accuracy(self) -> float:
        return share(self.matrix.trace(), self.total)

    @property
    def baseline(self) -> float:
        """The accuracy of always choosing the commonest class."""
        return share(self.actual.max(), self.total)

    @property
    def kappa(self) -> float:
        """Cohen's. Its sum is exact, since candidates often tie, and in R the last bit decides between them."""
        total = self.total or 1
        chance = math.fsum((self.actual / total) * (self.predicted / total))
        return share(self.accuracy - chance, 1 - chance)

    @property
    def mcc(self) -> float:
        """Matthews's correlation, as Gorodkin extended it to several classes."""
        total = self.total or 1
        actual = self.actual / total
        predicted = self.predicted / total
        if min(np.count_nonzero(actual), np.count_nonzero(predicted)) < 2:
            return math.nan
        spreads = (actual @ (1 - actual)) * (predicted @ (1 - predicted))
        return share(self.accuracy - float(actual @ predicted), math.sqrt(spreads))

    # Each of these has a figure for each class, against all the others.

    @property
    def precision(self) -> Doubles:
        return ratios(self.right, self.predicted)

    @property
    def recall(self) -> Doubles:
        return ratios(self.right, self.actual)

    @property
    def specificity(self) -> Doubles:
        others = self.total - self.actual
        return ratios(others - self.predicted + self.right, others)

    @property
    def f1(self) -> Doubles:
        return ratios(2 * self.right, self.predicted + self.actual)
