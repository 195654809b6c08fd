"""caret's stratified splits, giving its rows for the same seed."""

import math
from typing import Any

import numpy as np
import pandas as pd

from pyc50._assess.folds import Folds
from pyc50._caller import warn
from pyc50._checks import flag, number, whole
from pyc50._columns.labels import as_factor, text_of
from pyc50._columns.tables import as_series
from pyc50._types import ColumnLike, Positions
from pyc50.r._sample import sample


def createDataPartition(
    y: ColumnLike, p: float = 0.5, list: bool = True, *, times: int = 1, groups: int | None = None
) -> Any:
    """caret's `createDataPartition`: a share of each class's rows, rounded up.

    Parameters
    ----------
    y
        The classes. Numbers are first cut into `groups` at their quantiles.
    p
        The share to select.
    list
        Return a dict, and not an array.
    times
        How many selections to make.
    groups
        For a numeric `y`, the number of quantiles to cut at; by default 5.

    Returns
    -------
    dict or ndarray
        Row numbers, from 1: a dict such as `{"Resample1": rows}`, or an array, with a column for each of
        several `times`.

    Examples
    --------
    >>> from pyc50 import data, r
    >>> iris = data("iris")
    >>> len(r.createDataPartition(iris["Species"], p=0.7, list=False))
    105
    """
    column, share = as_series(y, "y"), number("p", p, 0, 1)
    if len(column) < 2:
        raise ValueError("y must have at least 2 values")
    breaks = min(5, len(column)) if groups is None else max(whole("groups", groups), 2)
    strata = _strata(_binned(column, breaks) if column.dtype.kind in "iuf" else column)
    if any(len(members) == 1 for members in strata):
        warn("some classes have a single row, which is always selected")

    def draw() -> Positions:
        drawn = [each if len(each) == 1 else sample(each, math.ceil(len(each) * share)) for each in strata]
        return np.sort(np.concatenate(drawn)) + 1

    draws = [draw() for _ in range(whole("times", times, 1))]
    if flag("list", list):
        return dict(zip(_names("Resample", len(draws)), draws, strict=True))
    return draws[0] if len(draws) == 1 else np.column_stack(draws)


def createFolds(y: ColumnLike, k: int = 10, list: bool = True, returnTrain: bool = False) -> Any:
    """caret's `createFolds`: stratified folds for cross-validation.

    Parameters
    ----------
    y
        The classes. Numbers are first cut at their quantiles.
    k
        How many folds.
    list
        List the rows of each fold, and not the fold of each row.
    returnTrain
        List the rows to train on, and not those held out.

    Returns
    -------
    Folds or ndarray
        Row numbers, from 1, under each fold's name; or with `list=False`, each row's fold.

    Examples
    --------
    >>> from pyc50 import data, r
    >>> iris = data("iris")
    >>> len(r.createFolds(iris["Species"], k=5)["Fold1"])
    30
    """
    column, count = as_series(y, "y"), whole("k", k, 1)
    if column.hasnans:
        raise ValueError("y has missing values; drop those rows first")
    assigned = np.arange(1, len(column) + 1)
    if count < len(column):
        if column.dtype.kind in "iuf":
            column = _binned(column, min(max(len(column) // count, 2), 5))
        # caret makes a factor of the classes' text, so visits them in the order of that.
        for members in _strata(column.astype(object).map(text_of)):
            rounds, spare = divmod(len(members), count)
            numbers = np.concatenate([np.tile(np.arange(1, count + 1), rounds), sample(count, spare)])
            assigned[members] = sample(numbers) if rounds else numbers
    if not flag("list", list):
        return assigned
    used, trains = np.unique(assigned), flag("returnTrain", returnTrain)
    listed = (np.flatnonzero((assigned == number) != trains) + 1 for number in used)
    folds = Folds(zip(_names("Fold", len(used)), listed, strict=True))
    folds.rows, folds.returnTrain = len(column), trains
    return folds


def _names(stem: str, count: int) -> list[str]:
    return [f"{stem}{number:0{len(str(count))}d}" for number in range(1, count + 1)]


def _strata(column: "pd.Series[Any]") -> list[Positions]:
    """The rows of each level that has any, and then those with none."""
    codes = as_factor(column).codes
    return [rows for code in (*range(codes.max() + 1), -1) if len(rows := np.flatnonzero(codes == code))]


def _binned(column: "pd.Series[Any]", breaks: int) -> "pd.Series[Any]":
    """R's `cut` at evenly spaced quantiles, with its labels, since their order decides the order of draws."""
    values = column.to_numpy(np.float64, na_value=np.nan)
    if not np.isfinite(values).all():
        raise ValueError("a numeric y must have no missing or infinite values")
    ordered, places = np.sort(values), 1 + (len(values) - 1) * (np.arange(breaks) * (1 / (breaks - 1)))
    low, high, part = (
        ordered[np.floor(places).astype(int) - 1],
        ordered[np.ceil(places).astype(int).clip(max=len(values)) - 1],
        places % 1,
    )
    edges = np.unique(np.where(high == low, low, (1 - part) * low + part * high))
    if len(edges) < 2:
        raise ValueError("y has only one value; to split it as a class, make it a factor")
    texts = next(
        t for digits in range(3, 18) if len(set(t := [f"{edge + 0:.{digits}g}" for edge in edges])) == len(edges)
    )
    labels = [f"{'(' if i else '['}{texts[i]},{texts[i + 1]}]" for i in range(len(edges) - 1)]
    return pd.Series(pd.Categorical.from_codes(np.searchsorted(edges[1:-1], values), pd.Index(labels)))
