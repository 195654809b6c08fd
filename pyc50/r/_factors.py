"""R's ways of making factors."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pyc50._columns.adapters import as_series
from pyc50._columns.factors import as_factor as with_levels
from pyc50._columns.factors import with_own_levels
from pyc50._columns.labels import as_label
from pyc50._columns.numbers import as_doubles, kind_of
from pyc50._formula import factors, intervals
from pyc50._formula.factors import relabelled
from pyc50._support.caller import warn
from pyc50._support.checks import flag, listing, whole
from pyc50._support.types import ColumnLike, Label
from pyc50.r._vectors import aligned


def _like(x: object, made: Any) -> Any:
    if isinstance(x, pd.Series):
        return pd.Series(made, x.index, name=x.name)
    return made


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
    made = with_levels(as_series(x, "x"), None if levels is None else as_series(levels, "levels").dropna().tolist())
    if labels is not None:
        made = relabelled(made, as_series(labels, "labels"))
    if ordered is not None:
        made = made.as_ordered() if flag("ordered", ordered) else made.as_unordered()
    return _like(x, made)


def as_factor(x: ColumnLike) -> Any:
    """R's `as.factor`. Unlike `factor`, it keeps the unused levels of a factor, which can change a tree.

    Parameters
    ----------
    x
        The values.

    Returns
    -------
    Series or Categorical
        A Series, with its index, if `x` is one.

    Examples
    --------
    >>> from pyc50 import data, r
    >>> len(r.as_factor(data("iris")["Species"].iloc[:5]).cat.categories)
    3
    """
    return _like(x, with_own_levels(as_series(x, "x")))


def as_numeric(x: ColumnLike) -> Any:
    """R's `as.numeric`. Of a factor it gives the numbers of the levels, from 1, even if their labels are numbers.

    Parameters
    ----------
    x
        A factor, numbers, truths or text. Text that is no number becomes missing, with a warning.

    Returns
    -------
    Series or ndarray
        Floats: a Series, with its index, if `x` is one.

    Examples
    --------
    >>> from pyc50 import r
    >>> r.as_numeric(r.factor([10, 0, 10])).tolist()
    [2.0, 1.0, 2.0]
    """
    column = as_series(x, "x")
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes = column.cat.codes.to_numpy()
        return _like(x, np.where(codes < 0, np.nan, codes + 1.0))
    if column.dtype.kind in "mM":
        raise TypeError("x holds dates or times, which R counts in days or in seconds; divide by a pandas.Timedelta")
    numbers = pd.to_numeric(column.astype(object), errors="coerce").to_numpy(float, na_value=np.nan)
    if len(lost := column[np.isnan(numbers) & column.notna().to_numpy()]):
        warn(f"x holds text that is no number, which is now missing: {listing(lost.unique())}")
    return _like(x, numbers)


def cut(
    x: ColumnLike,
    breaks: ArrayLike,
    labels: ColumnLike | bool | None = None,
    include_lowest: bool = False,
    right: bool = True,
    dig_lab: int = 3,
    ordered_result: bool = False,
) -> Any:
    """R's `cut`: the interval that each number is in. A number that is in none becomes missing.

    Parameters
    ----------
    x
        The numbers.
    breaks
        The ends of the intervals, or how many equal intervals to make.
    labels
        A name for each interval, or False for its number from 1. By default, such as `(1,5]`.
    include_lowest
        Close the one outer end that is open.
    right
        Whether an interval holds its upper end, or else its lower.
    dig_lab
        The fewest digits in a default label.
    ordered_result
        Give the levels an order.

    Returns
    -------
    Series or Categorical
        As for `factor`.

    Examples
    --------
    >>> from pyc50 import r
    >>> r.cut([1, 5, 6], [0, 5, 10]).tolist()
    ['(0,5]', '(0,5]', '(5,10]']
    """
    column = as_series(x, "x")
    if kind_of(column, "x") != "numeric":
        raise TypeError(f"x must be numbers, not {column.dtype}")
    values = as_doubles(column)
    ends = {"right": flag("right", right), "include_lowest": flag("include_lowest", include_lowest)}
    edges = intervals.breaks_for(values, breaks)
    if labels is None or labels is False:
        names = intervals.interval_labels(edges, **ends, digits=whole("dig_lab", dig_lab, 1, 17))
    else:
        names = as_series(labels, "labels").tolist()
    made = intervals.cut(values, edges, names, **ends)
    if labels is False:
        return _like(x, pd.arrays.IntegerArray(made.codes.astype(int) + 1, made.codes < 0))
    return _like(x, made.as_ordered() if flag("ordered_result", ordered_result) else made)


def relevel(x: ColumnLike, ref: Label) -> Any:
    """R's `relevel`: move one level to the front.

    Parameters
    ----------
    x
        A factor whose levels have no order, or values to make one of.
    ref
        The level as text, or its number from 1.

    Returns
    -------
    Series or Categorical
        As for `factor`.

    Examples
    --------
    >>> from pyc50 import r
    >>> r.relevel(["no", "yes"], "yes").categories.tolist()
    ['yes', 'no']
    """
    made = with_own_levels(as_series(x, "x"))
    return _like(x, factors.with_first_level(made, factors.reference_level(made, as_label(ref))))


def interaction(*vectors: ColumnLike, drop: bool = False, sep: str = ".") -> Any:
    """R's `interaction`: a factor with a level for each combination of several.

    Parameters
    ----------
    *vectors
        The factors, or values to make them of. The first varies fastest.
    drop
        Leave out the combinations that do not occur.
    sep
        What joins the labels.

    Returns
    -------
    Series or Categorical
        As for `factor`. It is missing where any of the vectors is.

    Examples
    --------
    >>> from pyc50 import r
    >>> r.interaction(["a", "b"], [1, 2]).categories.tolist()
    ['a.1', 'b.1', 'a.2', 'b.2']
    """
    columns = aligned(vectors, "interaction")
    made = factors.interaction(columns, str(sep), drop=flag("drop", drop))
    if any(isinstance(vector, pd.Series) for vector in vectors):
        return pd.Series(made, columns[0].index)
    return made
