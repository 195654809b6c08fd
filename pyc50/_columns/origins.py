"""Measuring a column from a round origin, where single precision would otherwise merge its values.

20240115 has too many digits for a single, but 20240115 - 20240100 has not. The engine sees only the differences, so
whatever shows a cut to people must add the origin again.
"""

import math

import numpy as np
from numpy.typing import NDArray

from pyc50._columns.numbers import plain_singles

_MICROSECONDS = 86_400_000_000  # In a day.
_ROUND_TIMES = (_MICROSECONDS, *(seconds * 10**6 for seconds in (3600, 900, 300, 60, 1)), 10**5, 10**4, 1000, 1)


def loses_distinctions(values: NDArray[np.float64]) -> bool:
    """Whether single precision merges enough distinct values to matter.

    Any large sample of measurements has a few chance collisions. So this looks at up to 2,000 evenly spaced rows,
    for a hundredth of them lost, and at all rows only when whole numbers are too large to be exact.
    """
    sample = np.sort(values[:: len(values) // 2000 + 1])
    whole = np.fmax.reduce(abs(sample)) > 2**24 and not (sample % 1 > 0).any()
    ordered = np.sort(values) if whole else sample
    singles = ordered.astype(np.float32)
    apart = ordered[1:] - ordered[:-1] > 1e-14 * abs(ordered[1:])
    merged = np.count_nonzero(apart & (singles[1:] == singles[:-1]))
    return bool(merged > (0 if whole else np.count_nonzero(apart) / 100))


def origin_for(values: NDArray[np.float64]) -> float:
    """The roundest number amid the values from which they stay apart, or 0 if there is none."""
    known = values[np.isfinite(values)]
    low, high = float(known.min()), float(known.max())
    for middle in (float(np.median(known)), (low + high) / 2):
        coarsest = -math.ceil(math.log10(high - low))
        for origin in dict.fromkeys(round(middle, digits) for digits in range(coarsest, coarsest + 16)):
            if origin and not loses_distinctions(values - origin):
                return origin
    return 0.0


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
