"""R's ways with vectors and tables: indexing, ordering, factors, matrices and counting."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from pyc50._checks import flag, one_of, whole
from pyc50._columns.labels import as_factor, codes_and_labels, relabelled
from pyc50._columns.tables import Table, as_series, chosen_rows
from pyc50._types import (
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
    return values.take(places) if hasattr(values, "column_names") else values[places]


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
    for key in _aligned(keys, "order"):
        values = key.to_numpy(np.float64, na_value=np.nan) if key.dtype.kind == "f" else _codes(key)
        ranks.append(-values if flag("decreasing", decreasing) else values)
    return np.asarray(np.lexsort(ranks[::-1]) + 1)


def _codes(column: "pd.Series[Any]") -> NDArray[np.float64]:
    codes = as_factor(column).codes
    return np.where(codes < 0, np.nan, codes)


def _aligned(vectors: Any, function: str) -> list["pd.Series[Any]"]:
    """Vectors to be paired by position. Two Series must have the same index."""
    if not vectors:
        raise TypeError(f"{function}() needs at least one vector")
    first = next((vector for vector in vectors if isinstance(vector, pd.Series)), None)
    table = Table(
        as_series(vectors[0], "the first vector").to_numpy()[:, None] if first is None else first, "the other"
    )
    return [table.vector(vector, f"vector {place} of {function}()") for place, vector in enumerate(vectors, 1)]


def factor(
    x: ColumnLike, levels: ColumnLike | None = None, labels: ColumnLike | None = None, *, ordered: bool | None = None
) -> Any:
    """R's `factor`.

    Parameters
    ----------
    x
        The values.
    levels
        The levels, in order; other values become missing. By default, the values that occur, sorted as R does
        in an English locale.
    labels
        New names for the levels. Levels given the same name are merged.
    ordered
        Whether the levels have an order. By default, as for `x`.

    Returns
    -------
    Series or Categorical
        A categorical Series if `x` is a Series, and otherwise a Categorical.

    Examples
    --------
    >>> from pyc50 import r
    >>> r.factor([1, 0, 1], labels=["no", "yes"]).tolist()
    ['yes', 'no', 'yes']
    """
    made = as_factor(as_series(x, "x"), None if levels is None else as_series(levels, "levels").dropna().tolist())
    if labels is not None:
        made = relabelled(made, as_series(labels, "labels"))
    if ordered is not None:
        made = made.as_ordered() if flag("ordered", ordered) else made.as_unordered()
    return pd.Series(made, x.index, name=x.name) if isinstance(x, pd.Series) else made


def matrix(
    data: ArrayLike,
    nrow: int | None = None,
    ncol: int | None = None,
    byrow: bool = False,
    dimnames: Sequence[Any] | Mapping[str, Any] | None = None,
) -> Any:
    """R's `matrix`, which fills column by column.

    Parameters
    ----------
    data
        The values, which are recycled.
    nrow, ncol
        The numbers of rows and of columns. Either follows from the other.
    byrow
        Fill row by row instead.
    dimnames
        The row labels and the column labels, as a pair or as a dict that names the two sides.

    Returns
    -------
    DataFrame or ndarray
        A DataFrame if there are `dimnames`, and otherwise an array.

    Examples
    --------
    >>> from pyc50 import r
    >>> r.matrix([0, 1, 4, 0], 2).tolist()
    [[0, 4], [1, 0]]
    """
    values = np.ravel(data, "F")
    height, width = (None if n is None else whole(name, n, 1) for name, n in (("nrow", nrow), ("ncol", ncol)))
    height = height or -(-len(values) // (width or 1))
    width = width or -(-len(values) // max(height, 1))
    if not len(values) or height * width % len(values):
        raise ValueError(f"data has {len(values)} values, which do not fill a {height} by {width} matrix")
    filled = np.resize(values, height * width).reshape((height, width), order="C" if flag("byrow", byrow) else "F")
    if dimnames is None:
        return filled
    axes = list(dimnames.items()) if isinstance(dimnames, Mapping) else [(None, labels) for labels in dimnames]
    if [n if labels is None else len(labels) for n, (_, labels) in zip(filled.shape, axes, strict=False)] != [
        height,
        width,
    ] or len(axes) != 2:
        raise ValueError(f"dimnames must be two lists, of {height} row labels and {width} column labels")
    return pd.DataFrame(
        filled, *(None if labels is None else pd.Index(list(labels), name=name) for name, labels in axes)
    )


def table(
    *vectors: ColumnLike,
    dnn: str | Sequence[str] | None = None,
    useNA: Literal["no", "ifany", "always"] = "no",
    **named: ColumnLike,
) -> Any:
    """R's `table`: counts of the levels of one vector, or of the pairs of levels of two. Unused levels are kept.

    Parameters
    ----------
    *vectors, **named
        One or two vectors. A keyword names that side of the table.
    dnn
        The names of the sides.
    useNA
        Whether to count missing values: `"no"`, `"ifany"` or `"always"`.

    Returns
    -------
    Series or DataFrame
        For two vectors, a DataFrame whose rows are the first.

    Examples
    --------
    >>> from pyc50 import r
    >>> r.table(["y", "x", "y"]).to_dict()
    {'x': 1, 'y': 2}
    """
    columns = _aligned([*vectors, *named.values()], "table")
    names = [*[None] * len(vectors), *named] if dnn is None else [dnn] if isinstance(dnn, str) else list(dnn)
    if len(columns) > 2 or len(names) != len(columns):
        raise ValueError("table() counts one or two vectors, and dnn must have a name for each")
    use_na = one_of("useNA", useNA, ("no", "ifany", "always"))
    codes, levels = zip(*(_table_side(column, use_na) for column in columns), strict=True)
    shape, known = tuple(map(len, levels)), np.all([code >= 0 for code in codes], axis=0)
    if np.prod(shape, dtype=float) > 1e8:
        raise ValueError(f"a table of {' by '.join(map(str, shape))} levels is too large")
    counts = np.zeros(shape, np.int64)
    np.add.at(counts, tuple(code[known] for code in codes), 1)
    axes = [pd.Index(labels, name=name) for labels, name in zip(levels, names, strict=True)]
    return pd.Series(counts, axes[0]) if len(axes) == 1 else pd.DataFrame(counts, *axes)


def _table_side(column: "pd.Series[Any]", use_na: str) -> tuple[NDArray[np.intp], Any]:
    """Codes and levels: a factor's own, used or not, or else those that `factor` would give."""
    is_factor = isinstance(column.dtype, pd.CategoricalDtype)
    codes, levels = codes_and_labels(column if is_factor else pd.Series(as_factor(column)))
    if use_na == "always" or (use_na == "ifany" and (codes < 0).any()):
        return np.where(codes < 0, np.intp(len(levels)), codes), [*levels, pd.NA]
    return codes, levels
