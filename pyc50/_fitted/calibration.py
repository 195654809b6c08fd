"""From a model's own probabilities `p` to calibrated ones: `softmax(slope * log(p + 0.01) + intercepts)`."""

from dataclasses import dataclass

import numpy as np

from pyc50._engine.core.elementary import log
from pyc50._engine.core.structures import Doubles, Ints
from pyc50._fitted.softmax import softmax
from pyc50._support.types import Positions

FLOOR = 0.01  # So that a probability of 0 has a logarithm.
MOST_SLOPE = 50.0
_RIDGE = 0.1  # As a log loss of one row. It draws a calibration that has little to go on towards none.


@dataclass(frozen=True, eq=False)
class Calibration:
    slope: float
    intercepts: Doubles
    rows: int  # That it was learnt from.

    def applied(self, probabilities: Doubles) -> Doubles:
        return softmax(self.slope * _logs(probabilities) + self.intercepts)


def learn_calibration(probabilities: Doubles, truth: Ints, weights: Doubles | None, size: int) -> Calibration:
    """By least log loss, on rows that the model did not see, which stand for `size` in all.

    The slope is not negative, so no order is reversed.
    """
    from scipy.optimize import minimize

    count, classes = probabilities.shape
    shares = np.full(count, 1 / count) if weights is None else weights / weights.sum()
    class_shares = np.bincount(truth, shares, classes)
    mean_true_log = (shares * _logs(probabilities[np.arange(count), truth])).sum()
    distinct, places = _distinct_rows(probabilities)  # A tree has only as many as it has leaves.
    logs = _logs(distinct)
    row_shares = np.bincount(places, shares)
    none = np.append(1.0, np.zeros(classes))
    # With many classes each intercept matters little. The search is quicker if it takes those in larger units.
    units = np.append(1.0, np.full(classes, np.sqrt(classes / 2)))

    def loss(point: Doubles) -> tuple[float, Doubles]:
        """Within the bounds, no odds overflow or vanish."""
        parameters = point * units
        slope = parameters[0]
        intercepts = parameters[1:]
        odds = np.exp(slope * logs + intercepts)
        totals = odds.sum(axis=1)
        value = (row_shares * np.log(totals)).sum() - slope * mean_true_log - (class_shares * intercepts).sum()
        scales = row_shares / totals
        by_slope = (scales * np.einsum("rc,rc->r", odds, logs)).sum() - mean_true_log
        by_intercept = np.einsum("r,rc->c", scales, odds) - class_shares
        away = parameters - none
        ridge = _RIDGE / size
        gradient = np.append(by_slope, by_intercept) + ridge * away
        return value + ridge * (away**2).sum() / 2, gradient * units

    bounds = np.array([(0, MOST_SLOPE), *[(-50, 50)] * classes]) / units[:, None]
    found = minimize(loss, none, method="L-BFGS-B", jac=True, bounds=bounds, options={"ftol": 1e-14, "gtol": 1e-9})
    best = found.x * units
    return Calibration(round(float(best[0]), 6), best[1:].round(6) + 0.0, size)


def _logs(probabilities: Doubles) -> Doubles:
    return log(probabilities.clip(0) + FLOOR)


def _distinct_rows(table: Doubles) -> tuple[Doubles, Positions]:
    """And each row's place among them."""
    numbers: dict[bytes, int] = {}
    places = np.array([numbers.setdefault(row.tobytes(), len(numbers)) for row in table])
    return table[np.unique(places, return_index=True)[1]], places
