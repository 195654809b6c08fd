"""Means and shares, and the figures that are a mean over the rows.

Sums are exact, since candidates often tie, and in R the last bit decides between them.
"""

import math
import statistics
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyc50._engine.core.structures import Doubles

Codes = NDArray[np.integer[Any]]  # Each row's place among the classes, or -1.


def mean_of(values: Iterable[float]) -> float:
    """It skips missing values, as does `spread_of`."""
    known = [value for value in values if not math.isnan(value)]
    return float(statistics.mean(known)) if known else math.nan


def spread_of(values: Iterable[float]) -> float:
    known = [value for value in values if not math.isnan(value)]
    if len(known) > 1 and all(map(math.isfinite, known)):
        return float(statistics.stdev(known))
    return math.nan


def share(part: float, total: float) -> float:
    return float(part / total) if total else math.nan


def ratios(parts: Any, totals: Any) -> Doubles:
    """`share` for arrays."""
    with np.errstate(invalid="ignore"):
        return np.asarray(parts / totals)


def exact_sum(values: Doubles) -> float:
    return math.fsum(np.ascontiguousarray(values, np.float64).data)


def _mean(values: Doubles, weights: Doubles | None) -> float:
    if weights is None:
        return share(exact_sum(values), len(values))
    return share(exact_sum(values * weights), exact_sum(weights))


def log_loss_of(probabilities: Doubles, truth: Codes, weights: Doubles | None = None, least: float = 1e-15) -> float:
    """No probability counts as nearer than `least` to 0 or to 1."""
    given = probabilities[np.arange(len(truth)), truth].clip(least, 1 - least)
    return _mean(-np.log(given), weights)


def squared_error_of(probabilities: Doubles, truth: Codes, weights: Doubles | None = None) -> float:
    """Summed over the classes. It is Brier's own score, which some halve."""
    squares = (probabilities**2).sum(axis=1) - 2 * probabilities[np.arange(len(truth)), truth] + 1
    return _mean(squares, weights)
