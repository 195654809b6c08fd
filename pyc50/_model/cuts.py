"""A cut in its column's own terms. The engine holds it as a single, measured from the column's origin."""

import datetime as dt
import math
from typing import Any

import numpy as np
import pandas as pd

from pyc50._columns.numbers import TEMPORAL, plain_singles
from pyc50._frame.schema import Predictor

_MICROSECONDS = 86_400_000_000  # In a day.
_MOST_DAYS = 2e6  # Beyond these, a date has no year of four digits.
_ROUND_TIMES = (_MICROSECONDS, *(seconds * 10**6 for seconds in (3600, 900, 300, 60, 1)), 10**5, 10**4, 1000, 1)


def cut_text(predictor: Predictor, cut: float) -> str:
    """Like R's, it has 7 digits, unless it needs more to mean anything."""
    if predictor.kind in TEMPORAL and not abs(predictor.origin + cut) < _MOST_DAYS:
        return f"{predictor.origin + cut:.7g} days" + (" from 1970" if predictor.kind == "date" else "")
    if predictor.kind == "date":
        text = str(np.datetime64(_microseconds_at(cut, predictor.origin), "us")).rstrip("0").removesuffix(".")
        return text.removesuffix("T00:00:00").replace("T", " ")
    if predictor.kind in TEMPORAL:
        return elapsed_text(_microseconds_at(cut, predictor.origin))
    if predictor.origin or 1e7 <= abs(cut) < 1e15:
        return np.format_float_positional(number_at(cut, predictor.origin), trim="-")
    return f"{cut:.7g}"


def cut_value(predictor: Predictor, cut: float) -> Any:
    """The same as a value of the column's own type."""
    if predictor.kind not in TEMPORAL or not abs(predictor.origin + cut) < _MOST_DAYS:
        return number_at(cut, predictor.origin)
    if predictor.kind == "date":
        return pd.Timestamp(cut_text(predictor, cut))
    elapsed = dt.timedelta(microseconds=_microseconds_at(cut, predictor.origin))
    if predictor.kind == "time" and elapsed.days == 0:
        return (dt.datetime.min + elapsed).time()
    return pd.Timedelta(elapsed)


def elapsed_text(microseconds: int) -> str:
    """A time of day or a duration, such as `18:30:00` or `-26:15:00.5`."""
    seconds, fraction = divmod(abs(microseconds), 1_000_000)
    text = f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.{fraction:06}".rstrip("0").removesuffix(".")
    return f"-{text}" if microseconds < 0 else text


def number_at(single: float, origin: float) -> float:
    """The number of fewest digits that is this single when measured from the origin."""
    candidates = (float(f"{origin + single:.{digits}g}") for digits in range(1, 18))
    return next((x for x in candidates if _is_at(x - origin, single)), origin + single)


def _microseconds_at(single: float, origin: float) -> int:
    """The roundest time that is this single when measured in days from the origin."""
    candidates = [round((origin + single) * _MICROSECONDS / unit) * unit for unit in _ROUND_TIMES]
    return next((x for x in candidates if _is_at(x / _MICROSECONDS - origin, single)), candidates[-1])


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
