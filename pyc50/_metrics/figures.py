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

from pyc50._engine.core.structures import Doubles

Codes = NDArray[np.integer[Any]]  # Each row's place among the classes, or -1.
Counts = NDArray[np.int64]  # A row for each predicted class, and a column for each true one.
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


def confusion_of(predicted: Codes, truth: Codes, classes: int) -> Counts:
    known = (predicted >= 0) & (truth >= 0)
    pairs = predicted[known].astype(np.intp) * classes + truth[known]
    return np.bincount(pairs, minlength=classes**2).reshape(classes, classes).astype(np.int64)


def accuracy_of(counts: Counts) -> float:
    return share(counts.trace(), counts.sum())


def kappa_of(counts: Counts) -> float:
    """Cohen's kappa."""
    total = max(counts.sum(), 1)
    chance = math.fsum((counts.sum(axis=0) / total) * (counts.sum(axis=1) / total))
    return share(accuracy_of(counts) - chance, 1 - chance)


def log_loss_of(probabilities: Doubles, truth: Codes) -> float:
    given = probabilities[np.arange(len(truth)), truth].clip(_LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY)
    return share(-math.fsum(np.log(given)), len(given))


def brier_of(probabilities: Doubles, truth: Codes) -> float:
    """The mean squared error of the probabilities. As in scikit-learn, with two classes only one of them counts."""
    squares = (probabilities**2).sum(axis=1) - 2 * probabilities[np.arange(len(truth)), truth] + 1
    return share(math.fsum(squares), len(truth) * (2 if probabilities.shape[1] == 2 else 1))


@dataclass(frozen=True, eq=False)
class RocCurve:
    """At each threshold, from the least: the share of the cases above it, and of the controls below."""

    thresholds: Doubles
    sensitivities: Doubles
    specificities: Doubles

    @classmethod
    def of(cls, cases: Doubles, controls: Doubles) -> "RocCurve":
        values = np.unique(np.concatenate([cases, controls]))

        def below(scores: Doubles) -> NDArray[np.intp]:
            return np.append(np.searchsorted(np.sort(scores), values), len(scores))

        thresholds = np.concatenate([[-np.inf], (values[:-1] + values[1:]) / 2, [np.inf]])
        return cls(thresholds, (len(cases) - below(cases)) / len(cases), below(controls) / len(controls))

    @property
    def area(self) -> float:
        return math.fsum((self.sensitivities[:-1] + self.sensitivities[1:]) / 2 * np.diff(self.specificities))


def auc_of(cases: Doubles, controls: Doubles) -> float:
    """The chance that a case scores more than a control, a tie counting half."""
    return RocCurve.of(cases, controls).area if len(cases) and len(controls) else math.nan


def pairwise_auc_of(probabilities: Doubles, truth: Codes) -> float:
    """Hand and Till's: the mean AUC of one class against another, over all the pairs that have rows."""
    counts = np.bincount(truth)
    present, areas = np.flatnonzero(counts), []
    for label in present if len(present) > 1 else ():
        scores = probabilities[:, label]
        cases = np.sort(scores[truth == label])
        below = (np.searchsorted(cases, scores, "left") + np.searchsorted(cases, scores, "right")) / (2 * len(cases))
        others = present[present != label]
        areas += (1 - np.bincount(truth, below)[others] / counts[others]).tolist()
    return share(math.fsum(areas), len(areas))
