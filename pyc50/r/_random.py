"""R's `set.seed` and `.Random.seed`, and its uniform and normal numbers."""

from __future__ import annotations

from statistics import NormalDist
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyc50._support.checks import number, one_of, whole
from pyc50._support.rng import stream, uniforms

_MOST_DRAWS = 2**31 - 1
_KINDS = {"Rejection": 10403, "Rounding": 403}  # How `.Random.seed` begins.


def set_seed(seed: int, sample_kind: Literal["Rejection", "Rounding"] | None = None) -> None:
    """R's `set.seed`. Until it is called, the generator starts from system entropy.

    Parameters
    ----------
    seed
        A whole number.
    sample_kind
        `"Rounding"` selects the sampler of R before 3.6, and `"Rejection"` the present one. The choice lasts
        until it is made again.

    Examples
    --------
    >>> from pyc50 import r
    >>> r.set_seed(123)
    >>> r.sample(10, 3).tolist()
    [3, 10, 2]
    """
    state = int(number("seed", seed, -_MOST_DRAWS, _MOST_DRAWS))
    if sample_kind is None:
        kind = stream.sample_kind
    else:
        kind = one_of("sample_kind", sample_kind, ("Rejection", "Rounding"))
    stream.seed(state, kind)


def get_state() -> NDArray[np.int32]:
    """R's `.Random.seed`: where the generator stands.

    Returns
    -------
    ndarray
        The same 626 integers as R's.

    Examples
    --------
    >>> from pyc50 import r
    >>> r.set_seed(1)
    >>> r.get_state()[:3].tolist()
    [10403, 624, -169270483]
    """
    words, position, kind = stream.state()
    return np.concatenate([[_KINDS[kind], position], words.view(np.int32)]).astype(np.int32)


def set_state(state: ArrayLike) -> None:
    """Put the generator back, as assigning to `.Random.seed` does.

    Parameters
    ----------
    state
        What `get_state` returned, or R's `.Random.seed`.

    Examples
    --------
    >>> from pyc50 import r
    >>> state = r.get_state()
    >>> first = r.sample(1000, 3).tolist()
    >>> r.set_state(state)
    >>> r.sample(1000, 3).tolist() == first
    True
    """
    numbers = np.asarray(state)
    kinds = {code: kind for kind, code in _KINDS.items()}
    is_shaped = numbers.shape == (626,) and numbers.dtype.kind in "iu"
    if not (is_shaped and numbers[0] in kinds and 0 <= numbers[1] <= 624 and numbers[3:].any()):
        raise ValueError("state must come from get_state(), or be .Random.seed of R's default generator")
    stream.restore(numbers[2:].astype(np.uint32), int(numbers[1]), kinds[numbers[0]])


def runif(n: int, min: ArrayLike = 0.0, max: ArrayLike = 1.0) -> NDArray[np.float64]:
    """R's `runif`: uniform numbers.

    Parameters
    ----------
    n
        How many.
    min, max
        The ends of the range. Several values are recycled.

    Returns
    -------
    ndarray
        The numbers.

    Examples
    --------
    >>> from pyc50 import r
    >>> r.set_seed(1)
    >>> r.runif(2).round(4).tolist()
    [0.2655, 0.3721]
    """
    low, high = _recycled(n, min=min, max=max)
    if (high < low).any():
        raise ValueError(f"min must not exceed max, but they are {min!r} and {max!r}")
    values, varying = low.copy(), high > low  # R makes no draw for a range of one point.
    values[varying] += (high - low)[varying] * uniforms(np.count_nonzero(varying))
    return values


def rnorm(n: int, mean: ArrayLike = 0.0, sd: ArrayLike = 1.0) -> NDArray[np.float64]:
    """R's `rnorm`: normal numbers, by inversion.

    Parameters
    ----------
    n
        How many.
    mean, sd
        The mean and the standard deviation. Several values are recycled.

    Returns
    -------
    ndarray
        The numbers.

    Examples
    --------
    >>> from pyc50 import r
    >>> r.set_seed(1)
    >>> r.rnorm(2).round(4).tolist()
    [-0.6265, 0.1836]
    """
    centre, spread = _recycled(n, mean=mean, sd=sd)
    if (spread < 0).any():
        raise ValueError(f"sd must not be negative, not {sd!r}")
    values = centre.copy()
    varying = spread > 0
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
