"""A cut in its column's own terms. The engine holds it as a single, measured from the column's origin."""

import datetime as dt
import math
from ctypes import c_float
from decimal import ROUND_CEILING, Context
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyc50._columns.numbers import TEMPORAL, as_days, as_doubles
from pyc50._engine.core.structures import Cells
from pyc50._frame.schema import Predictor

_MICROSECONDS = 86_400_000_000  # In a day.
_MOST_DAYS = 2e6  # Beyond these, a date has no year of four digits.
_ROUND_TIMES = (_MICROSECONDS, *(seconds * 10**6 for seconds in (3600, 900, 300, 60, 1)), 10**5, 10**4, 1000, 1)


def cut_text(predictor: Predictor, cut: float) -> str:
    """With the fewest digits that, read literally, divide the training rows as the model does."""
    if predictor.kind not in TEMPORAL:
        return repr(_number_of(predictor, cut)).removesuffix(".0")
    if not abs(predictor.origin + cut) < _MOST_DAYS:
        return f"{predictor.origin + cut:.7g} days" + (" from 1970" if predictor.kind == "date" else "")
    if predictor.kind == "date":
        text = str(np.datetime64(_microseconds_of(predictor, cut), "us")).rstrip("0").removesuffix(".")
        return text.removesuffix("T00:00:00").replace("T", " ")
    return elapsed_text(_microseconds_of(predictor, cut))


def cut_value(predictor: Predictor, cut: float) -> Any:
    """The same as a value of the column's own type."""
    if predictor.kind not in TEMPORAL or not abs(predictor.origin + cut) < _MOST_DAYS:
        return _number_of(predictor, cut)
    if predictor.kind == "date":
        return pd.Timestamp(cut_text(predictor, cut))
    elapsed = dt.timedelta(microseconds=_microseconds_of(predictor, cut))
    if predictor.kind == "time" and elapsed.days == 0:
        return (dt.datetime.min + elapsed).time()
    return pd.Timedelta(elapsed)


def values_at(cuts: Cells, cells: Cells, column: "pd.Series[Any]", predictor: Predictor) -> list[float]:
    """For `Predictor.cuts`: the greatest of a column's values at each cut, unless the single's own digits reach it."""
    may_be_cut = np.zeros(2**16, bool)  # A sieve is much quicker than a search.
    may_be_cut[_hashes(cuts)] = True
    rows = np.flatnonzero(may_be_cut.take(_hashes(cells)))
    cuts = np.unique(cuts)
    places = np.searchsorted(cuts, cells[rows]).clip(max=len(cuts) - 1)
    is_at_cut = cuts[places] == cells[rows]
    values = as_days(column) if predictor.kind in TEMPORAL else as_doubles(column)
    greatest = np.full(len(cuts), -np.inf)
    np.maximum.at(greatest, places[is_at_cut], values[rows[is_at_cut]])
    is_plain = predictor.kind == "numeric" and not predictor.origin
    return list(greatest[greatest > (cuts.astype(str).astype(float) if is_plain else -np.inf)].tolist())


def _hashes(singles: Cells) -> NDArray[np.uint16]:
    bits = singles.view(np.uint32)
    return (bits ^ (bits >> 16)).astype(np.uint16)


def elapsed_text(microseconds: int) -> str:
    """A time of day or a duration, such as `18:30:00` or `-26:15:00.5`."""
    seconds, fraction = divmod(abs(microseconds), 1_000_000)
    text = f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.{fraction:06}".rstrip("0").removesuffix(".")
    return f"-{text}" if microseconds < 0 else text


def number_at(single: float, origin: float) -> float:
    """The number of fewest digits that is this single when measured from the origin."""
    if not origin:
        return float(str(np.float32(single)))
    candidates = (float(f"{origin + single:.{digits}g}") for digits in range(1, 18))
    return next((x for x in candidates if _is_at(x - origin, single)), origin + single)


def _number_of(predictor: Predictor, cut: float) -> float:
    """The same, but no less than any training value at the cut."""
    if (least := predictor.cut_at.get(cut)) is None:
        return number_at(cut, predictor.origin)
    return _rounded_up(least, cut, predictor.origin)


@lru_cache(1 << 10)  # A cut is shown once for every leaf below it.
def _rounded_up(least: float, single: float, origin: float) -> float:
    candidates = (float(Context(digits, ROUND_CEILING).create_decimal(repr(least))) for digits in range(1, 18))
    return next(x for x in candidates if _is_at(x - origin, single))


def _microseconds_of(predictor: Predictor, cut: float) -> int:
    """The roundest time that is this single when measured in days from the origin, and no earlier than those at it."""
    origin = predictor.origin
    if (least := predictor.cut_at.get(cut)) is None:
        candidates = [round((origin + cut) * _MICROSECONDS / unit) * unit for unit in _ROUND_TIMES]
    else:
        candidates = [-(-round(least * _MICROSECONDS) // unit) * unit for unit in _ROUND_TIMES]
    return next((x for x in candidates if _is_at(x / _MICROSECONDS - origin, cut)), candidates[-1])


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
    return c_float(difference).value == c_float(single).value
