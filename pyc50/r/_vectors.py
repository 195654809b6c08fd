"""R's ways of choosing and ordering rows."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyc50._columns.adapters import as_series
from pyc50._columns.factors import as_factor
from pyc50._columns.rows import chosen_rows
from pyc50._columns.tables import Table
from pyc50._support.checks import flag
from pyc50._support.types import (
    ColumnLike,
    TableLike,
)


def rows(x: TableLike | ColumnLike, i: int | ColumnLike) -> Any:
    """R's `x[i, ]`, or `x[i]` for a vector. Unlike `.loc`, it stays right after rows have been dropped or shuffled.

    Parameters
    ----------
    x
        A table or a vector.
    i
        Positions counting from 1, negative ones to leave out, or a mask.

    Returns
    -------
    table or vector
        The rows, of the same type as `x` and with their labels. A list gives an array.

    Examples
    --------
    >>> from pyc50 import data, r
    >>> iris = data("iris")
    >>> r.rows(iris, [1, 150]).index.tolist()
    [1, 150]
    """
    if isinstance(i, Mapping):
        raise TypeError(f"i holds several sets of rows; pick one, such as i[{next(iter(i), '')!r}], or pass list=False")
    if isinstance(x, pd.DataFrame | pd.Series):
        if isinstance(i, pd.Series) and pd.api.types.infer_dtype(i) == "boolean":
            i = Table(x, "x").vector(i, "i")
        return x.iloc[chosen_rows(i, len(x), "i")].copy()
    values: Any = np.asarray(x) if isinstance(x, list | tuple | range) else x
    places = chosen_rows(i, len(values), "i")
    if hasattr(values, "column_names"):
        return values.take(places)
    return values[places]


def subset(x: TableLike | ColumnLike, subset: ColumnLike) -> Any:
    """R's `subset`: the rows where a mask is true.

    Parameters
    ----------
    x
        A table or a vector.
    subset
        True or False for each row. As in R, a shorter mask is repeated.

    Returns
    -------
    table or vector
        The rows, as for `rows`.

    Examples
    --------
    >>> from pyc50 import r
    >>> r.subset([10, 20, 30], [True, False]).tolist()
    [10, 30]
    """
    mask, size = as_series(subset, "subset"), len(x)  # type: ignore[arg-type]
    if pd.api.types.infer_dtype(mask) != "boolean":
        raise TypeError(f"subset must be True or False for each row, not {mask.dtype}")
    is_short = len(mask) < size and not isinstance(subset, pd.Series)
    return rows(x, np.resize(mask.to_numpy(bool, na_value=False), size) if is_short else subset)


def na_omit(x: TableLike | ColumnLike) -> Any:
    """R's `na.omit`.

    Parameters
    ----------
    x
        A table or a vector.

    Returns
    -------
    table or vector
        The rows, or the values, with nothing missing.

    Examples
    --------
    >>> from pyc50 import data, r
    >>> credit = data("credit_data")
    >>> len(credit), len(r.na_omit(credit))
    (4454, 4039)
    """
    given: Any = x
    missing = np.asarray(pd.isna(as_series(x, "x") if np.ndim(given) == 1 else Table(x, "x").frame))
    return rows(x, np.asarray(~(missing if missing.ndim == 1 else missing.any(axis=1))))


def order(*keys: ColumnLike, decreasing: bool = False) -> NDArray[np.intp]:
    """R's `order`. Missing values come last.

    Parameters
    ----------
    *keys
        Vectors to sort by: the first, and then the next to break its ties.
    decreasing
        Put the greatest first.

    Returns
    -------
    ndarray
        The positions, from 1, in sorted order.

    Examples
    --------
    >>> from pyc50 import r
    >>> r.order([30, 10, 20]).tolist()
    [2, 3, 1]
    """
    ranks = []
    for key in aligned(keys, "order"):
        if key.dtype.kind == "f":
            values = key.to_numpy(np.float64, na_value=np.nan)
        else:
            values = _codes(key)
        ranks.append(-values if flag("decreasing", decreasing) else values)
    return np.asarray(np.lexsort(ranks[::-1]) + 1)


def _codes(column: pd.Series[Any]) -> NDArray[np.float64]:
    codes = as_factor(column).codes
    return np.where(codes < 0, np.nan, codes)


def aligned(vectors: Any, function: str) -> list[pd.Series[Any]]:
    """Vectors to be paired by position. Two Series must have the same index."""
    if not vectors:
        raise TypeError(f"{function}() needs at least one vector")
    first = next((vector for vector in vectors if isinstance(vector, pd.Series)), None)
    table = Table(
        as_series(vectors[0], "the first vector").to_numpy()[:, None] if first is None else first, "the other"
    )
    return [table.vector(vector, f"vector {place} of {function}()") for place, vector in enumerate(vectors, 1)]
