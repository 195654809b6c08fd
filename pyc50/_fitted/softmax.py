"""From scores to probabilities, for a scorecard or a calibration; and how a change in the scores is shared out."""

from functools import lru_cache
from typing import Any

import numpy as np

from pyc50._engine.core.elementary import exp
from pyc50._engine.core.structures import Doubles


def softmax(scores: Doubles) -> Doubles:
    odds = exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def mean_slopes(start: Doubles, scores: Doubles, outputs: Doubles, labels: Any) -> Doubles:
    """For each of these classes, each row and each output: its slope in that class's score, on the way from `start`.

    Only those classes' scores may differ from the start.
    """
    way = scores - start
    slopes = np.zeros((len(labels), len(scores), outputs.shape[1]))
    for point, weight in gauss_rule(len(labels) + 1):
        shares = softmax(start + point * way)
        slopes += weight * shares.T[labels, :, None] * (outputs[labels, None] - shares @ outputs)
    rises = (softmax(scores) - softmax(start[None])) @ outputs
    for output, rise in enumerate(rises.T):
        slopes[:, :, output] = exact_along(slopes[:, :, output].T, way[:, labels], rise).T
    return slopes


@lru_cache
def gauss_rule(classes: int) -> list[tuple[float, float]]:
    """Points from 0 to 1 and their weights, for a mean slope. With two classes, `exact_along` is all that it takes."""
    points, weights = np.polynomial.legendre.leggauss(1 if classes == 2 else 48)
    return list(zip((points + 1) / 2, weights / 2, strict=True))


def exact_along(slopes: Doubles, way: Doubles, rise: Doubles) -> Doubles:
    """Each row's slopes, corrected so that going its way gives just its rise."""
    length = (way**2).sum(axis=1)
    missed = np.divide(rise - (slopes * way).sum(axis=1), length, out=np.zeros(len(way)), where=length > 1e-16)
    return np.asarray(slopes + missed[:, None] * way)
