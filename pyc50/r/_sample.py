"""R's `sample`."""

import numbers
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyc50._checks import flag, number, whole
from pyc50._columns.tables import as_series
from pyc50._rng import draw_index, stream, uniforms
from pyc50._types import ColumnLike


def sample(
    x: int | ColumnLike, size: float | None = None, replace: bool = False, prob: ColumnLike | None = None
) -> Any:
    """R's `sample`: random draws from some values.

    Parameters
    ----------
    x
        The values, or one number to stand for the whole numbers from 1 to it.
    size
        How many to draw; as in R, a fraction is cut off. By default, `x` is shuffled whole.
    replace
        Let a value be drawn again.
    prob
        A relative chance for each value.

    Returns
    -------
    ndarray or Series
        The values drawn: a Series if `x` is one, and otherwise an array.

    Examples
    --------
    >>> from pyc50 import r
    >>> r.set_seed(1)
    >>> r.sample(["a", "b", "c"], 2).tolist()
    ['a', 'b']
    """
    population = None if isinstance(x, numbers.Number) or getattr(x, "ndim", 1) == 0 else as_series(x, "x")
    n = whole("x", x, 1, 2**31 - 1) if population is None else len(population)
    count = n if size is None else int(number("size", size, 0, 2**31 - 1))
    if count > n and not (flag("replace", replace) and n):
        raise ValueError(f"cannot take {count} of {n} values{' without replace=True' if n else ''}")
    with stream.lock:
        places = (
            _equal(n, count, replace) if prob is None else _weighted(_shares(prob, n, count, replace), count, replace)
        )
    if population is None:
        return places + 1
    return population.iloc[places] if isinstance(x, pd.Series) else np.asarray(x)[places]


def _equal(n: int, count: int, replace: bool) -> NDArray[np.intp]:
    if replace or count < 2:
        return np.array([draw_index(n) for _ in range(count)], np.intp)
    if n > 1e7 and count <= n / 2:  # R draws from so many by redrawing repeats.
        distinct: dict[int, None] = {}
        while len(distinct) < count:
            distinct[draw_index(n)] = None
        return np.array(list(distinct), np.intp)
    moved: dict[int, int] = {}  # Each value drawn is replaced by the last of those left.
    places = []
    for left in range(n, n - count, -1):
        slot = draw_index(left)
        places.append(moved.get(slot, slot))
        moved[slot] = moved.get(left - 1, left - 1)
    return np.array(places, np.intp)


def _shares(prob: Any, n: int, count: int, replace: bool) -> NDArray[np.float64]:
    shares = as_series(prob, "prob").to_numpy(dtype=np.float64, na_value=np.nan)
    if len(shares) != n or not (np.isfinite(shares) & (shares >= 0)).all():
        raise ValueError(f"prob must hold {n} finite numbers, none negative: one for each value")
    if np.count_nonzero(shares) < (1 if replace else max(count, 1)):
        raise ValueError("prob has too few positive values for this many draws")
    return np.asarray(shares / shares.cumsum()[-1])


def _weighted(shares: NDArray[np.float64], count: int, replace: bool) -> NDArray[np.intp]:
    n = len(shares)
    if replace and np.count_nonzero(n * shares > 0.1) > 200:
        return _by_alias(shares, count)
    order = _heap_order(shares.tolist())
    shares = shares[order]
    if replace:
        return np.asarray(order[np.searchsorted(shares.cumsum()[:-1], uniforms(count))])
    places, mass = [], 1.0
    for draw in uniforms(count):
        slot = np.searchsorted(shares.cumsum()[:-1], mass * draw)
        places.append(order[slot])
        mass -= shares[slot]
        shares, order = np.delete(shares, slot), np.delete(order, slot)
    return np.array(places, np.intp)


def _heap_order(values: list[float]) -> NDArray[np.intp]:
    """The places of the values, greatest first. It is a heapsort because R's is, and that decides ties."""
    heap = list(range(len(values)))

    def sink(top: int, end: int) -> None:
        item = heap[top]
        while (child := 2 * top + 1) < end:
            child += child + 1 < end and values[heap[child]] > values[heap[child + 1]]
            if values[item] <= values[heap[child]]:
                break
            heap[top], top = heap[child], child
        heap[top] = item

    for top in reversed(range(len(heap) // 2)):
        sink(top, len(heap))
    for end in reversed(range(1, len(heap))):
        heap[0], heap[end] = heap[end], heap[0]
        sink(0, end)
    return np.array(heap, np.intp)


def _by_alias(shares: NDArray[np.float64], count: int) -> NDArray[np.intp]:
    """Walker's alias method: each slot keeps its own value up to some height, and an alias above it."""
    n = len(shares)
    heights, alias = shares * n, np.arange(n)
    slots = [*np.flatnonzero(heights < 1), *np.flatnonzero(heights >= 1)[::-1]]
    donor = np.count_nonzero(heights < 1)
    for short in slots[:-1] if donor else ():
        if donor == n:
            break
        alias[short] = slots[donor]
        heights[slots[donor]] += heights[short] - 1
        donor += heights[slots[donor]] < 1
    tops = heights + np.arange(n)
    if stream.sample_kind == "Rounding":  # One draw gives both the slot and the height.
        draws = uniforms(count) * n
        slot = draws.astype(np.intp)
        return np.where(draws < tops[slot], slot, alias[slot])
    picks = ((draw_index(n), uniforms(1)[0]) for _ in range(count))
    return np.array([i if height < tops[i] - i else alias[i] for i, height in picks], np.intp)
