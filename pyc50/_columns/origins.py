"""Measuring a column from a round origin, where single precision would otherwise merge its values.

20240115 has too many digits for a single, but 20240115 - 20240100 has not. The engine sees only the differences, so
whatever shows a cut adds the origin again, in `_model/cuts`.
"""

import math

import numpy as np
from numpy.typing import NDArray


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
    low = float(known.min())
    high = float(known.max())
    for middle in (float(np.median(np.unique(known))), float(np.median(known)), (low + high) / 2):
        coarsest = -math.ceil(math.log10(high - low))
        for origin in dict.fromkeys(round(middle, digits) for digits in range(coarsest, coarsest + 16)):
            if origin and not loses_distinctions(values - origin):
                return origin
    return 0.0
