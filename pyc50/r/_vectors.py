"""R's ways with vectors and tables: indexing, ordering, factors, matrices and counting."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyc50._checks import flag, one_of, whole
from pyc50._frame.labels import as_factor, codes_and_labels, relabelled
from pyc50._frame.tables import Table, as_series, chosen_rows


def rows(x: Any, i: Any) -> Any:
    """R's `x[i, ]`, or `x[i]` for a vector: positions counting from 1, negative ones to leave out, or a mask.

    Rows keep their labels. Unlike `.loc`, it stays right after rows have been dropped or shuffled.
    """
    if isinstance(i, Mapping):
        raise TypeError(f"i holds several sets of rows; pick one, such as i[{next(iter(i), '')!r}], or pass list=False")
    if isinstance(x, pd.DataFrame | pd.Series):
        if isinstance(i, pd.Series) and pd.api.types.infer_dtype(i) == "boolean":
            i = Table(x, "x").vector(i, "i")
        return x.iloc[chosen_rows(i, len(x), "i")].copy()
    values = np.asarray(x) if isinstance(x, list | tuple | range) else x
    places = chosen_rows(i, len(values), "i")
    return values.take(places) if hasattr(values, "column_names") else values[places]


def na_omit(x: Any) -> Any:
    """R's `na.omit`: the rows, or values, with nothing missing."""
    missing = np.asarray(pd.isna(as_series(x, "x") if np.ndim(x) == 1 else Table(x, "x").frame))
    return rows(x, ~(missing if missing.ndim == 1 else missing.any(axis=1)))


def order(*keys: Any, decreasing: bool = False) -> NDArray[np.intp]:
    """R's `order`: the positions, from 1, that sort by the first key and then the next. Missing values come last."""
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


def factor(x: Any, levels: Any = None, labels: Any = None, *, ordered: bool | None = None) -> Any:
    """R's `factor`. By default the levels are the values that occur, sorted as R does in an English locale.

    Values not among `levels` become missing. `labels` renames the levels, merging those given the same name.
    A Series gives a Series, and anything else a Categorical.
    """
    made = as_factor(as_series(x, "x"), None if levels is None else as_series(levels, "levels").dropna().tolist())
    if labels is not None:
        made = relabelled(made, as_series(labels, "labels"))
    if ordered is not None:
        made = made.as_ordered() if flag("ordered", ordered) else made.as_unordered()
    return pd.Series(made, x.index, name=x.name) if isinstance(x, pd.Series) else made


def matrix(
    data: Any, nrow: int | None = None, ncol: int | None = None, byrow: bool = False, dimnames: Any = None
) -> Any:
    """R's `matrix`, which fills column by column.

    `dimnames` is a pair, the row labels and the column labels, or a dict of the two. With it the result is a
    DataFrame, and without it a NumPy array.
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


def table(*vectors: Any, dnn: Any = None, useNA: str = "no", **named: Any) -> Any:
    """R's `table`: counts of one vector as a Series, or of two as a DataFrame whose rows are the first.

    Unused levels are kept and missing values left out, unless `useNA` is `"ifany"` or `"always"`.
    Name the sides by keyword, or with `dnn`.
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
