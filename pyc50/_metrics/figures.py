"""Figures for how well predictions agree with the truth.

Sums are exact, since candidates often tie, and in R the last bit decides between them.
"""

import math
import statistics
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyc50._engine.core.structures import Doubles, Mask

Codes = NDArray[np.integer[Any]]  # Each row's place among the classes, or -1.
Counts = NDArray[Any]  # Of rows, or their weights. A row for each predicted class, and a column for each true one.
_LEAST_PROBABILITY = 1e-15


def mean_of(values: Iterable[float]) -> float:
    """It skips missing values, as does `spread_of`."""
    known = [value for value in values if not math.isnan(value)]
    return float(statistics.mean(known)) if known else math.nan


def spread_of(values: Iterable[float]) -> float:
    known = [value for value in values if not math.isnan(value)]
    return float(statistics.stdev(known)) if len(known) > 1 and all(map(math.isfinite, known)) else math.nan


def share(part: float, total: float) -> float:
    return float(part / total) if total else math.nan


def confusion_of(predicted: Codes, truth: Codes, classes: int, weights: Doubles | None = None) -> Counts:
    known = (predicted >= 0) & (truth >= 0)
    pairs = predicted[known].astype(np.intp) * classes + truth[known]
    return np.bincount(pairs, None if weights is None else weights[known], classes**2).reshape(classes, classes)


def accuracy_of(counts: Counts) -> float:
    return share(counts.trace(), counts.sum())


def kappa_of(counts: Counts) -> float:
    """Cohen's kappa."""
    total = counts.sum() or 1
    chance = math.fsum((counts.sum(axis=0) / total) * (counts.sum(axis=1) / total))
    return share(accuracy_of(counts) - chance, 1 - chance)


def _mean(values: Doubles, weights: Doubles | None) -> float:
    if weights is None:
        return share(math.fsum(values), len(values))
    return share(math.fsum(values * weights), math.fsum(weights))


def log_loss_of(probabilities: Doubles, truth: Codes, weights: Doubles | None = None) -> float:
    given = probabilities[np.arange(len(truth)), truth].clip(_LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY)
    return _mean(-np.log(given), weights)


def brier_of(probabilities: Doubles, truth: Codes, weights: Doubles | None) -> float:
    """The mean squared error of the probabilities. As in scikit-learn, with two classes only one of them counts."""
    squares = (probabilities**2).sum(axis=1) - 2 * probabilities[np.arange(len(truth)), truth] + 1
    return _mean(squares, weights) / (2 if probabilities.shape[1] == 2 else 1)


@dataclass(frozen=True, eq=False)
class RocCurve:
    """At each threshold, from the least: the share of the cases above it, and of the controls below."""

    thresholds: Doubles
    sensitivities: Doubles
    specificities: Doubles

    @classmethod
    def of(cls, scores: Doubles, is_case: Mask, weights: Doubles | None = None) -> "RocCurve":
        values, places = np.unique(scores, return_inverse=True)
        cases, controls = (_below(places, len(values), rows, weights) for rows in (is_case, ~is_case))
        thresholds = np.concatenate([[-np.inf], (values[:-1] + values[1:]) / 2, [np.inf]])
        return cls(thresholds, (cases[-1] - cases) / cases[-1], controls / controls[-1])

    @property
    def area(self) -> float:
        return math.fsum((self.sensitivities[:-1] + self.sensitivities[1:]) / 2 * np.diff(self.specificities))


def _below(places: Codes, count: int, rows: Mask, weights: Doubles | None) -> Doubles:
    """The weight of the rows below each of so many distinct scores, and lastly that of them all."""
    return np.append(0, np.bincount(places[rows], None if weights is None else weights[rows], count).cumsum())


def auc_of(scores: Doubles, is_case: Mask, weights: Doubles | None = None) -> float:
    """The chance that a case scores more than a control, a tie counting half."""
    return RocCurve.of(scores, is_case, weights).area if is_case.any() and not is_case.all() else math.nan


def average_precision_of(scores: Doubles, is_case: Mask, weights: Doubles) -> float:
    """The mean, over the cases, of the precision among the rows that score as much or more."""
    places = np.unique(-scores, return_inverse=True)[1]
    cases, rows = np.bincount(places, weights * is_case), np.bincount(places, weights)
    return share(math.fsum(cases * cases.cumsum() / rows.cumsum()), cases.sum())


def pairwise_auc_of(probabilities: Doubles, truth: Codes, weights: Doubles | None) -> float:
    """Hand and Till's: the mean AUC of one class against another, over all the pairs that have rows."""
    totals = np.bincount(truth, weights)
    present, areas = np.flatnonzero(totals), []
    for label in present if len(present) > 1 else ():
        values, places = np.unique(probabilities[:, label], return_inverse=True)
        cases = _below(places, len(values), truth == label, weights)
        below = (cases[places] + cases[places + 1]) / (2 * cases[-1])
        others = present[present != label]
        areas += (
            1 - np.bincount(truth, below if weights is None else below * weights)[others] / totals[others]
        ).tolist()
    return share(math.fsum(areas), len(areas))
