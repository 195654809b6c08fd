"""Counts by threshold, and every figure that comes from them. A *case* is a row of the class that is sought."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pyc50._engine.core.structures import Doubles, Mask
from pyc50._metrics.means import Codes, exact_sum, ratios, share
from pyc50._support.types import Positions


@dataclass(frozen=True, eq=False)
class ThresholdCounts:
    """The first threshold flags no row. Each of the others flags those that have its score, or a greater one."""

    scores: Doubles  # The distinct ones, from the greatest.
    places: Positions  # Each row's among them.
    is_case: Mask
    weights: Doubles | None

    @classmethod
    def of(cls, scores: Doubles, is_case: Mask, weights: Doubles | None = None) -> "ThresholdCounts":
        negated, places = np.unique(-scores, return_inverse=True)
        return cls(-negated, places, is_case, weights)

    def summed(self, values: Doubles | Mask) -> Doubles:
        """For each threshold, over the rows that it flags, by their weights."""
        weighted = values if self.weights is None else values * self.weights
        return np.append(0, np.bincount(self.places, weighted, len(self.scores)).cumsum())

    @cached_property
    def true_positives(self) -> Doubles:
        return self.summed(self.is_case)

    @cached_property
    def false_positives(self) -> Doubles:
        return self.summed(~self.is_case)

    @property
    def false_negatives(self) -> Doubles:
        return np.asarray(self.true_positives[-1] - self.true_positives)

    @property
    def true_negatives(self) -> Doubles:
        return np.asarray(self.false_positives[-1] - self.false_positives)

    @property
    def flagged(self) -> Doubles:
        return self.true_positives + self.false_positives

    @property
    def precision(self) -> Doubles:
        return ratios(self.true_positives, self.flagged)

    @property
    def recall(self) -> Doubles:
        return ratios(self.true_positives, self.true_positives[-1])

    @property
    def false_positive_rate(self) -> Doubles:
        return ratios(self.false_positives, self.false_positives[-1])

    @property
    def specificity(self) -> Doubles:
        return ratios(self.true_negatives, self.false_positives[-1])

    @property
    def auc(self) -> float:
        """The chance that a case scores more than another row, a tie counting half."""
        if not (self.true_positives[-1] and self.false_positives[-1]):
            return math.nan
        return -area_under(self.specificity, self.recall)

    @property
    def average_precision(self) -> float:
        """The mean, over the cases, of the precision among the rows that score as much or more."""
        found = np.diff(self.true_positives)
        return share(exact_sum(found[found > 0] * self.precision[1:][found > 0]), self.true_positives[-1])

    def cases_above(self) -> Doubles:
        """For each row, the share of the cases that score more than it does, a tie counting half."""
        recall = self.recall
        return np.asarray((recall[:-1] + recall[1:]) / 2).take(self.places)


def area_under(x: Doubles, y: Doubles) -> float:
    """By trapezoids."""
    return exact_sum((y[:-1] + y[1:]) / 2 * np.diff(x))


def pairwise_auc(counts_of: Callable[[int], ThresholdCounts], truth: Codes, weights: Doubles | None) -> float:
    """Hand and Till's: the mean AUC of one class against another, over all the pairs that have rows."""
    totals = np.bincount(truth, weights)
    present = np.flatnonzero(totals)
    areas: list[float] = []
    for label in present.tolist():
        above = replace(counts_of(label), weights=weights).cases_above()
        others = present[present != label]
        areas += (np.bincount(truth, above if weights is None else above * weights)[others] / totals[others]).tolist()
    return share(math.fsum(areas), len(areas))
