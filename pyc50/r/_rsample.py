"""rsample's splits, giving its rows for the same seed."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
import pandas as pd

from pyc50._assess.folds import rows_other_than
from pyc50._assess.splits import Split
from pyc50._columns.factors import as_factor
from pyc50._columns.labels import r_text
from pyc50._columns.numbers import as_doubles, kind_of
from pyc50._columns.tables import Table
from pyc50._formula.intervals import cut_at_quantiles
from pyc50._support.checks import describe, number, whole
from pyc50._support.types import ColumnLike, Positions, TableLike
from pyc50.r._caret.partition import numbered
from pyc50.r._sample import sample
from pyc50.r._vectors import rows


def initial_split(
    data: TableLike, prop: float = 0.75, strata: str | ColumnLike | None = None, breaks: int = 4, pool: float = 0.1
) -> Split:
    """rsample's `initial_split`: one random split into rows to train on and rows to test on.

    Parameters
    ----------
    data
        The table.
    prop
        The share to train on, rounded down.
    strata
        A column, or its name, within whose values to sample.
    breaks
        Into how many parts numeric strata are cut, at their quantiles.
    pool
        A value with less than this share of the rows is no stratum; its rows are scattered among the others.

    Returns
    -------
    Split
        For `training` and `testing`.

    Examples
    --------
    >>> from pyc50 import data, r
    >>> r.initial_split(data("iris"), prop=0.8, strata="Species")
    <Training/Testing/Total>
    <120/30/150>
    """
    table = Table(data, "data")
    share = number("prop", prop, 0, 1)
    drawn = [sample(members, math.floor(len(members) * share)) for members in _strata(table, strata, breaks, pool)]
    chosen = drawn[0] if strata is None else np.concatenate(list(map(np.sort, drawn)))
    if not 0 < len(chosen) < len(table):
        raise ValueError(f"prop={prop} leaves none of the {len(table)} rows to {'test' if len(chosen) else 'train'} on")
    return Split(data, chosen + 1, rows_other_than(chosen, len(table)) + 1)


def vfold_cv(
    data: TableLike,
    v: int = 10,
    repeats: int = 1,
    strata: str | ColumnLike | None = None,
    breaks: int = 4,
    pool: float = 0.1,
) -> pd.DataFrame:
    """rsample's `vfold_cv`: folds for cross-validation.

    Parameters
    ----------
    data, strata, breaks, pool
        As for `initial_split`.
    v
        How many folds.
    repeats
        How many times to draw them.

    Returns
    -------
    DataFrame
        A row for each fold: its `Split` in `splits`, and its name in `id`; with repeats, in `id` and `id2`.

    Examples
    --------
    >>> from pyc50 import data, r
    >>> [len(r.testing(split)) for split in r.vfold_cv(data("iris"), v=3)["splits"]]
    [50, 50, 50]
    """
    table = Table(data, "data")
    count = whole("v", v, 2, len(table))
    times = whole("repeats", repeats, 1, 10_000)
    made = []
    for repeat in numbered("Repeat", times):
        assigned = np.empty(len(table), np.intp)
        for members in _strata(table, strata, breaks, pool):
            assigned[members] = sample(np.arange(len(members)) % count)
        used = np.unique(assigned)
        for fold, name in zip(used, numbered("Fold", len(used)), strict=True):
            split = Split(data, np.flatnonzero(assigned != fold) + 1, np.flatnonzero(assigned == fold) + 1)
            made.append({"splits": split} | ({"id": name} if times == 1 else {"id": repeat, "id2": name}))
    return pd.DataFrame(made, pd.RangeIndex(1, len(made) + 1))


def bootstraps(
    data: TableLike, times: int = 25, strata: str | ColumnLike | None = None, breaks: int = 4, pool: float = 0.1
) -> pd.DataFrame:
    """rsample's `bootstraps`: rows drawn with replacement to train on, and those never drawn to test on.

    Parameters
    ----------
    data, strata, breaks, pool
        As for `initial_split`.
    times
        How many resamples.

    Returns
    -------
    DataFrame
        A row for each: its `Split` in `splits`, and its name in `id`.

    Examples
    --------
    >>> from pyc50 import data, r
    >>> [len(r.training(split)) for split in r.bootstraps(data("iris"), 2)["splits"]]
    [150, 150]
    """
    table = Table(data, "data")
    count = whole("times", times, 1, 10_000)
    drawn = [
        [sample(members, len(members), True) for _ in range(count)] for members in _strata(table, strata, breaks, pool)
    ]
    chosen = [
        parts[0] if strata is None else np.concatenate(list(map(np.sort, parts))) for parts in zip(*drawn, strict=True)
    ]
    splits = [Split(data, each + 1, rows_other_than(each, len(table)) + 1) for each in chosen]
    return pd.DataFrame({"splits": splits, "id": numbered("Bootstrap", count)}, pd.RangeIndex(1, count + 1))


def training(x: Split) -> Any:
    """rsample's `training`, which for a fold it calls `analysis`.

    Parameters
    ----------
    x
        A split.

    Returns
    -------
    table
        The rows to train on, with their labels.

    Examples
    --------
    >>> from pyc50 import data, r
    >>> len(r.training(r.initial_split(data("iris"))))
    112
    """
    return rows(_checked(x).data, x.in_id)


def testing(x: Split) -> Any:
    """rsample's `testing`, which for a fold it calls `assessment`.

    Parameters
    ----------
    x
        A split.

    Returns
    -------
    table
        The rows to test on, with their labels.

    Examples
    --------
    >>> from pyc50 import data, r
    >>> len(r.testing(r.initial_split(data("iris"))))
    38
    """
    return rows(_checked(x).data, x.out_id)


def _checked(split: Split) -> Split:
    if not isinstance(split, Split):
        raise TypeError(f"x must be a split from initial_split, or one of vfold_cv's splits, not {describe(split)}")
    return split


def _strata(table: Table, strata: Any, breaks: int, pool: float) -> list[Positions]:
    """The rows of each stratum. Those that have none are scattered at random."""
    every = [np.arange(len(table))]
    if strata is None:
        return every
    if isinstance(strata, str):
        column = table.columns([strata])[strata]
    else:
        column = table.vector(strata, "strata")
    if kind_of(column, "strata") == "numeric" and column.nunique(dropna=False) > 5:
        parts = min(whole("breaks", breaks, 1), len(column) // 20)
        if parts < 2:
            return every
        factor = cut_at_quantiles(as_doubles(column), parts)
    else:
        texts = column.astype(object).map(r_text, na_action="ignore")
        factor = as_factor(texts.where(texts.map(texts.value_counts()) / len(texts) >= number("pool", pool, 0, 1)))
        if not len(factor.categories):
            return every
    codes = factor.codes.astype(np.intp)
    codes[codes < 0] = sample(len(factor.categories), int(np.count_nonzero(codes < 0)), True) - 1
    return [np.flatnonzero(codes == code) for code in np.unique(codes)]
