"""Choosing among candidates by their resampled figures."""

from typing import Literal

import numpy as np

from pyc50._engine.core.structures import Doubles
from pyc50._support.limits import MAX_GRID_POINTS

Rule = Literal["best", "oneSE", "tolerance"]
_TOLERANCE = 1.5  # In per cent of the best figure.


def choose(figures: Doubles, *, maximize: bool, rule: Rule = "best", standard_errors: Doubles | None = None) -> int:
    """The place of the first candidate that is good enough. They come in order of preference."""
    merits = figures if maximize else -figures
    best = int(np.nanargmax(merits))
    if rule == "oneSE" and standard_errors is not None:
        qualifies = merits >= merits[best] - standard_errors[best]
    elif rule == "tolerance" and figures[best] != 0:
        qualifies = (merits[best] - merits) / figures[best] * 100 < _TOLERANCE
    else:
        return best
    return int(np.argmax(qualifies)) if qualifies.any() else best


def refuse_large_grid(argument: str, points: int) -> None:
    if points > MAX_GRID_POINTS:
        raise ValueError(f"{argument} has {points:,} points, and the limit is {MAX_GRID_POINTS:,}")
