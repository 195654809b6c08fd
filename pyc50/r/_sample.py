"""R's `sample`."""

from __future__ import annotations

import numbers
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyc50._columns.adapters import as_series
from pyc50._engine.core.structures import Ints
from pyc50._engine.draws import Draws
from pyc50._support.checks import flag, number, whole
from pyc50._support.rng import drawing, uniforms
from pyc50._support.types import ColumnLike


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
    if isinstance(x, numbers.Number) or getattr(x, "ndim", 1) == 0:
        population = None
    else:
        population = as_series(x, "x")
    n = whole("x", x, 1, 2**31 - 1) if population is None else len(population)
    count = n if size is None else int(number("size", size, 0, 2**31 - 1))
    if count > n and not (flag("replace", replace) and n):
        raise ValueError(f"cannot take {count} of {n} values{' without replace=True' if n else ''}")
    shares = None if prob is None else _shares(prob, n, count, replace)
    with drawing() as draws:
        if shares is None:
            drawn = _equal(draws, n, count, replace)
        else:
            drawn = _weighted(draws, shares, count, replace)
    places = drawn.astype(np.intp)
    if population is None:
        return places + 1
    if isinstance(x, pd.Series):
        return population.iloc[places]
    return np.asarray(x)[places]


def _equal(draws: Draws, n: int, count: int, replace: bool) -> Ints:
    if replace or count < 2:
        return draws.with_replacement(n, count)
    if n <= 1e7 or count > n / 2:
        return draws.without_replacement(n, count)
    distinct = np.empty(0, np.int32)  # R draws from so many by redrawing repeats.
    while len(distinct) < count:
        distinct = pd.unique(np.concatenate([distinct, draws.with_replacement(n, count - len(distinct))]))
    return distinct


def _shares(prob: Any, n: int, count: int, replace: bool) -> NDArray[np.float64]:
    shares = as_series(prob, "prob").to_numpy(dtype=np.float64, na_value=np.nan)
    if len(shares) != n or not (np.isfinite(shares) & (shares >= 0)).all():
        raise ValueError(f"prob must hold {n} finite numbers, none negative: one for each value")
    if np.count_nonzero(shares) < (1 if replace else max(count, 1)):
        raise ValueError("prob has too few positive values for this many draws")
    return np.asarray(shares / shares.cumsum()[-1])


def _weighted(draws: Draws, shares: NDArray[np.float64], count: int, replace: bool) -> Ints:
    if replace and np.count_nonzero(len(shares) * shares > 0.1) > 200:
        return draws.by_alias(shares, count)
    order = draws.heap_order(shares)
    if replace:
        return np.asarray(order[np.searchsorted(shares[order].cumsum()[:-1], uniforms(count))])
    return draws.weighted_without_replacement(shares[order], order, count)
