"""R's random numbers: its Mersenne Twister, seeded its way, and the draws it builds on that."""

import math
import os
import threading
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyc50._checks import number, one_of, whole

_MOST_DRAWS = 2**31 - 1


class _Stream:
    def __init__(self) -> None:
        self.bits = np.random.MT19937()
        self.sample_kind = "Rejection"
        self.lock = threading.RLock()  # Held for a whole call, so that threads do not interleave its draws.


stream = _Stream()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: setattr(stream, "lock", threading.RLock()))


def set_seed(seed: int, sample_kind: str | None = None) -> None:
    """R's `set.seed`. Until it is called, the generator starts from system entropy.

    `sample_kind="Rounding"` selects the sampler of R before 3.6, and `"Rejection"` the present one. The choice lasts
    until it is made again.
    """
    state = int(number("seed", seed, -_MOST_DRAWS, _MOST_DRAWS))
    kind = stream.sample_kind if sample_kind is None else one_of("sample_kind", sample_kind, ("Rejection", "Rounding"))
    words = [state := (69069 * state + 1) % 2**32 for _ in range(50 + 1 + 624)]
    with stream.lock:
        stream.sample_kind = kind
        stream.bits.state = {
            "bit_generator": "MT19937",
            "state": {"key": np.array(words[-624:], np.uint32), "pos": 624},
        }


def runif(n: int, min: Any = 0.0, max: Any = 1.0) -> NDArray[np.float64]:
    """R's `runif`: `n` uniform numbers between `min` and `max`."""
    low, high = _recycled(n, min=min, max=max)
    if (high < low).any():
        raise ValueError(f"min must not exceed max, but they are {min!r} and {max!r}")
    values, varying = low.copy(), high > low  # R makes no draw for a range of one point.
    values[varying] += (high - low)[varying] * uniforms(np.count_nonzero(varying))
    return values


def rnorm(n: int, mean: Any = 0.0, sd: Any = 1.0) -> NDArray[np.float64]:
    """R's `rnorm`: `n` normal numbers, by inversion."""
    centre, spread = _recycled(n, mean=mean, sd=sd)
    if (spread < 0).any():
        raise ValueError(f"sd must not be negative, not {sd!r}")
    values, varying = centre.copy(), spread > 0
    pairs = uniforms(2 * np.count_nonzero(varying))
    shares = (np.floor(2**27 * pairs[0::2]) + pairs[1::2]) / 2**27
    values[varying] += spread[varying] * np.array(list(map(NormalDist().inv_cdf, shares.tolist())))
    return values


def _recycled(n: int, **parameters: Any) -> list[NDArray[np.float64]]:
    count = whole("n", n, 0, _MOST_DRAWS)
    checked = [[number(name, item) for item in np.ravel(value)] for name, value in parameters.items()]
    if not all(checked):
        raise ValueError(f"{' and '.join(parameters)} must not be empty")
    return [np.resize(np.array(values, np.float64), count) for values in checked]


def uniforms(count: int | np.integer[Any]) -> NDArray[np.float64]:
    with stream.lock:
        words = stream.bits.random_raw(int(count))
    return np.asarray(np.maximum(words * 2.3283064365386963e-10, 0.5 * 2.328306437080797e-10))


def draw_index(n: int) -> int:
    """One whole number below `n`."""
    with stream.lock:
        draw = stream.bits.random_raw
        if stream.sample_kind == "Rounding":
            return math.floor(n * float(uniforms(1)[0]))
        bits = (n - 1).bit_length()
        while True:
            value = 0
            for _ in range(bits // 16 + 1):
                value = value << 16 | draw() >> 16
            if (value := value % 2**bits) < n:
                return int(value)
