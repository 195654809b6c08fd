"""dplyr's ways of sampling rows, giving its rows for the same seed."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from pyc50._columns.tables import Table
from pyc50._support.checks import flag, number, whole
from pyc50._support.types import TableLike
from pyc50.r._sample import sample
from pyc50.r._vectors import rows

Groups = str | Sequence[str] | None


def sample_n(tbl: TableLike, size: int, replace: bool = False, *, by: Groups = None) -> Any:
    """dplyr's `sample_n`: so many rows at random.

    Parameters
    ----------
    tbl
        The table.
    size
        How many rows.
    replace
        Let a row be drawn again.
    by
        The columns of R's `group_by`. Each group is sampled in turn.

    Returns
    -------
    table
        The rows in the order drawn, with their labels.

    Examples
    --------
    >>> from pyc50 import data, r
    >>> len(r.sample_n(data("iris"), 5, by="Species"))
    15
    """
    return _sampled(tbl, lambda _: whole("size", size, 0), replace, by)


def sample_frac(tbl: TableLike, size: float = 1, replace: bool = False, *, by: Groups = None) -> Any:
    """dplyr's `sample_frac`: a share of the rows at random.

    Parameters
    ----------
    tbl, replace, by
        As for `sample_n`.
    size
        The share, which is rounded to the nearest row.

    Returns
    -------
    table
        The rows in the order drawn, with their labels.

    Examples
    --------
    >>> from pyc50 import data, r
    >>> len(r.sample_frac(data("iris"), 0.7))
    105
    """
    return _sampled(tbl, lambda count: round(count * number("size", size, 0, math.inf if replace else 1)), replace, by)


def slice_sample(
    data: TableLike, *, n: float | None = None, prop: float | None = None, by: Groups = None, replace: bool = False
) -> Any:
    """dplyr's `slice_sample`: rows at random. Without `replace`, there are at most all of them.

    Parameters
    ----------
    data
        The table.
    n, prop
        How many rows, by default 1; or what share of them. Either is rounded down.
    by, replace
        As for `sample_n`.

    Returns
    -------
    table
        The rows in the order drawn, with their labels.

    Examples
    --------
    >>> from pyc50 import data, r
    >>> len(r.slice_sample(data("iris"), prop=0.75))
    112
    """
    if n is not None and prop is not None:
        raise ValueError("give n or prop, but not both")

    def size(count: int) -> int:
        if prop is None:
            wanted = number("n", 1 if n is None else n, 0)
        else:
            wanted = number("prop", prop, 0) * count
        return math.floor(wanted if replace else min(wanted, count))

    return _sampled(data, size, replace, by)


def _sampled(data: Any, size: Callable[[int], int], replace: bool, by: Groups) -> Any:
    table = Table(data, "the table")
    groups: Any = np.zeros(len(table), np.intp)
    if by is not None:  # pandas and dplyr both order text by code point, and put missing values last.
        keys = table.columns([by] if isinstance(by, str) else list(by))
        groups = table.frame.groupby(list(keys.values()), dropna=False, observed=True).ngroup().to_numpy(np.intp)
    members = np.split(np.argsort(groups, kind="stable"), np.bincount(groups).cumsum()[:-1])
    return rows(data, np.concatenate([sample(own, size(len(own)), flag("replace", replace)) for own in members]) + 1)
