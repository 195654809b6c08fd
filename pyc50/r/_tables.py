"""R's ways of making matrices and tables."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from pyc50._columns.adapters import as_series
from pyc50._columns.factors import as_factor, codes_and_labels
from pyc50._columns.labels import text_of
from pyc50._support.checks import flag, one_of, whole
from pyc50._support.types import ColumnLike, Label, TableLike
from pyc50.r._vectors import aligned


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
    axes: list[tuple[str | None, Any]]
    if isinstance(dimnames, Mapping):
        axes = list(dimnames.items())
    else:
        axes = [(None, labels) for labels in dimnames]
    if [n if labels is None else len(labels) for n, (_, labels) in zip(filled.shape, axes, strict=False)] != [
        height,
        width,
    ] or len(axes) != 2:
        raise ValueError(f"dimnames must be two lists, of {height} row labels and {width} column labels")
    return pd.DataFrame(
        filled, *(None if labels is None else pd.Index(list(labels), name=name) for name, labels in axes)
    )


class CountTable(pd.DataFrame):
    """A table of two factors, which prints as R's does. What is computed from it is a plain DataFrame."""

    def __repr__(self) -> str:
        return table_text(self)


def table_text(counts: pd.DataFrame) -> str:
    side, top = (str(axis.name or "") for axis in counts.axes)
    rows, columns = (["<NA>" if label is pd.NA else text_of(label) for label in axis] for axis in counts.axes)
    longest = max(map(len, rows), default=0)
    width = max(len(side), longest + 2)
    lines = [side.ljust(width), *(label.ljust(longest).rjust(width) for label in rows)]
    common = max((len(str(count)) for count in counts.to_numpy().ravel()), default=0)  # R formats them together.
    for name, values in zip(columns, counts.to_numpy().T, strict=True):
        lines = [
            f"{line} {cell!s:>{max(common, len(name))}}" for line, cell in zip(lines, [name, *values], strict=True)
        ]
    return "\n".join([" " * width + top, *lines])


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
        One or two vectors. Keywords name the sides of the table: both, or neither.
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
    if vectors and named:
        raise TypeError(
            "name both vectors or neither: Python puts the unnamed one first, which would transpose R's "
            f"table({next(iter(named))} = a, b). Write r.table(a, b, dnn=[...]), or name both"
        )
    columns = aligned([*vectors, *named.values()], "table")
    if dnn is None:
        names = [*[None] * len(vectors), *named]
    else:
        names = [dnn] if isinstance(dnn, str) else list(dnn)
    if len(columns) > 2 or len(names) != len(columns):
        raise ValueError("table() counts one or two vectors, and dnn must have a name for each")
    use_na = one_of("useNA", useNA, ("no", "ifany", "always"))
    codes, levels = zip(*(_table_side(column, use_na) for column in columns), strict=True)
    shape = tuple(map(len, levels))
    known = np.all([code >= 0 for code in codes], axis=0)
    if np.prod(shape, dtype=float) > 1e8:
        raise ValueError(f"a table of {' by '.join(map(str, shape))} levels is too large")
    counts = np.zeros(shape, np.int64)
    np.add.at(counts, tuple(code[known] for code in codes), 1)
    axes = [pd.Index(labels, name=name) for labels, name in zip(levels, names, strict=True)]
    if len(axes) == 1:
        return pd.Series(counts, axes[0])
    return CountTable(counts, *axes)


def _table_side(column: pd.Series[Any], use_na: str) -> tuple[NDArray[np.intp], Any]:
    """Codes and levels: a factor's own, used or not, or else those that `factor` would give."""
    is_factor = isinstance(column.dtype, pd.CategoricalDtype)
    codes, levels = codes_and_labels(column if is_factor else pd.Series(as_factor(column)))
    if use_na == "always" or (use_na == "ifany" and (codes < 0).any()):
        return np.where(codes < 0, np.intp(len(levels)), codes), [*levels, pd.NA]
    return codes, levels


def prop_table(x: TableLike | ColumnLike, margin: Literal[1, 2] | None = None) -> Any:
    """R's `prop.table`: counts as shares.

    Parameters
    ----------
    x
        The counts, such as a `table`.
    margin
        Divide by each row's total (1) or each column's (2). By default, by the total of all.

    Returns
    -------
    Series, DataFrame or ndarray
        The shares, with the labels of `x`.

    Examples
    --------
    >>> from pyc50 import r
    >>> r.prop_table(r.table(["a", "b", "b", "b"])).to_dict()
    {'a': 0.25, 'b': 0.75}
    """
    counts = np.asarray(x)
    if counts.dtype.kind not in "iuf":
        raise TypeError("x must be counts, such as the result of r.table")
    kept = () if margin is None else (whole("margin", margin, 1, counts.ndim) - 1,)
    totals = counts.sum(tuple(axis for axis in range(counts.ndim) if axis not in kept), keepdims=True)
    with np.errstate(invalid="ignore"):
        return (x if isinstance(x, pd.Series | pd.DataFrame) else counts) / np.broadcast_to(totals, counts.shape)


def expand_grid(*columns: Mapping[str, Label | ColumnLike] | ColumnLike, **named: Label | ColumnLike) -> pd.DataFrame:
    """R's `expand.grid`: a row for each combination of some values. The first column varies fastest.

    Parameters
    ----------
    *columns, **named
        The values of each column: as keywords, in a dict, or with no name, as `Var1` and so on. A matrix is its values,
        column by column.

    Returns
    -------
    DataFrame
        Text becomes a factor, with its levels in the order written.

    Examples
    --------
    >>> from pyc50 import r
    >>> r.expand_grid(trials=[1, 5], model=["tree", "rules"]).values.tolist()
    [[1, 'tree'], [5, 'tree'], [1, 'rules'], [5, 'rules']]
    """
    every: dict[str, Any] = {}
    for part in (*columns, named):
        every |= part if isinstance(part, Mapping) else {f"Var{len(every) + 1}": part}
    given = {name: as_series(v if np.ndim(v) == 1 else np.ravel(v, "F").tolist(), name) for name, v in every.items()}
    places = np.array(list(product(*(range(len(values)) for values in reversed(given.values())))), np.intp)
    made = {}
    for (name, values), chosen in zip(given.items(), places.reshape(-1, max(len(given), 1)).T[::-1], strict=False):
        is_text = pd.api.types.infer_dtype(values) == "string"
        made[name] = (as_factor(values, values.dropna().unique()) if is_text else values.array).take(chosen)
    return pd.DataFrame(made, pd.RangeIndex(1, len(places) + 1))
