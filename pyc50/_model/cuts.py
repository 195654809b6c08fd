"""A cut in its column's own terms. The engine holds it as a single, measured from the column's origin."""

import math

import numpy as np

from pyc50._columns.numbers import plain_singles
from pyc50._frame.schema import Predictor

_MICROSECONDS = 86_400_000_000  # In a day.
_ROUND_TIMES = (_MICROSECONDS, *(seconds * 10**6 for seconds in (3600, 900, 300, 60, 1)), 10**5, 10**4, 1000, 1)


def cut_text(predictor: Predictor, cut: float) -> str:
    """Like R's, it has 7 digits, unless it needs more to mean anything."""
    if predictor.kind == "date":
        return date_at(cut, predictor.origin)
    if predictor.origin or 1e7 <= abs(cut) < 1e15:
        return np.format_float_positional(number_at(cut, predictor.origin), trim="-")
    return f"{cut:.7g}"


def number_at(single: float, origin: float) -> float:
    """The number of fewest digits that is this single when measured from the origin."""
    candidates = (float(f"{origin + single:.{digits}g}") for digits in range(1, 18))
    return next((x for x in candidates if _is_at(x - origin, single)), origin + single)


def date_at(single: float, origin: float) -> str:
    """The roundest moment that is this single when measured in days from the origin."""
    if not abs(days := origin + single) < 2e6:
        return f"{days:.7g} days from 1970"
    candidates = [round(days * _MICROSECONDS / unit) * unit for unit in _ROUND_TIMES]
    moment = next((x for x in candidates if _is_at(x / _MICROSECONDS - origin, single)), candidates[-1])
    text = str(np.datetime64(moment, "us")).rstrip("0").removesuffix(".")
    return text.removesuffix("T00:00:00").replace("T", " ")


def greatest_at(single: float, origin: float) -> float:
    """The greatest double that is at most this single when measured from the origin."""
    with np.errstate(over="ignore"):
        above = float(np.nextafter(np.float32(single), np.float32(np.inf)))
    x = math.nextafter(origin + (float(np.float32(single)) + above) / 2, math.inf)
    step = max(math.ulp(x - origin) - math.ulp(x), 0)
    while math.isfinite(x) and np.float32(x - origin) > np.float32(single):
        x = math.nextafter(x - step, -math.inf)
    return x


def _is_at(difference: float, single: float) -> bool:
    return bool(np.array_equal(*plain_singles(np.array([difference, single]))))
