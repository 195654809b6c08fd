"""From a model's own probabilities `p` to calibrated ones: `softmax(slope * log(p + 0.01) + intercepts)`."""

from dataclasses import dataclass

import numpy as np

from pyc50._engine.core.structures import Doubles, Ints
from pyc50._fitted.softmax import softmax

FLOOR = 0.01  # So that a probability of 0 has a logarithm.
MOST_SLOPE = 50.0
_RIDGE = 0.1  # As a log loss of one row. It draws a calibration that has little to go on towards none.


@dataclass(frozen=True, eq=False)
class Calibration:
    slope: float
    intercepts: Doubles
    rows: int  # That it was learnt from.

    def applied(self, probabilities: Doubles) -> Doubles:
        return softmax(self.slope * np.log(probabilities.clip(0) + FLOOR) + self.intercepts)


def learn_calibration(probabilities: Doubles, truth: Ints, weights: Doubles | None, size: int) -> Calibration:
    """By least log loss, on rows that the model did not see, which stand for `size` in all.

    The slope is not negative, so no order is reversed.
    """
    from scipy.optimize import minimize

    count, classes = probabilities.shape
    logs = np.log(probabilities.clip(0) + FLOOR)
    rows = np.arange(count)
    shares = np.full(count, 1 / count) if weights is None else weights / weights.sum()
    none = np.append(1.0, np.zeros(classes))

    def loss(parameters: Doubles) -> tuple[float, Doubles]:
        errors = Calibration(parameters[0], parameters[1:], size).applied(probabilities)
        value = -(shares * np.log(errors[rows, truth].clip(1e-300))).sum()
        errors[rows, truth] -= 1
        errors *= shares[:, None]
        gradient = np.append((errors * logs).sum(), errors.sum(axis=0))
        away = parameters - none
        return value + _RIDGE / size * (away**2).sum() / 2, gradient + _RIDGE / size * away

    bounds = [(0, MOST_SLOPE), *[(-50, 50)] * classes]
    best = minimize(loss, none, method="L-BFGS-B", jac=True, bounds=bounds, options={"ftol": 1e-14, "gtol": 1e-9}).x
    return Calibration(round(float(best[0]), 6), best[1:].round(6) + 0.0, size)
