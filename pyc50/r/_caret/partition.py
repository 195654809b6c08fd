"""caret's splits, giving its rows for the same seed."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from pyc50._assess.splits import Folds
from pyc50._columns.adapters import as_series
from pyc50._columns.factors import as_factor
from pyc50._columns.labels import text_of
from pyc50._formula.intervals import cut_at_quantiles
from pyc50._support.caller import warn
from pyc50._support.checks import flag, number, whole
from pyc50._support.rng import just_drawn
from pyc50._support.types import ColumnLike, Positions
from pyc50.r._sample import sample


def createDataPartition(
    y: ColumnLike, times: int = 1, p: float = 0.5, list: bool = True, groups: int | None = None
) -> Any:
    """caret's `createDataPartition`: a share of each class's rows, rounded up.

    Parameters
    ----------
    y
        The classes. Numbers are first cut into `groups` at their quantiles.
    times
        How many selections to make.
    p
        The share to select.
    list
        Return a dict, and not an array.
    groups
        For a numeric `y`, the number of quantiles to cut at; by default 5.

    Returns
    -------
    Folds or ndarray
        Row numbers, from 1: a dict such as `{"Resample1": rows}`, or an array, with a column for each of
        several `times`.

    Examples
    --------
    >>> from pyc50 import data, r
    >>> iris = data("iris")
    >>> len(r.createDataPartition(iris["Species"], p=0.7, list=False))
    105
    """
    if 0 < number("times", times) < 1:
        raise ValueError(f"times must be a whole number, not {times}; for the share to select, write p={times}")
    column = as_series(y, "y")
    share = number("p", p, 0, 1)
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
    return _selections(draws, len(column), list)


def _selections(draws: list[Positions], rows: int, as_list: bool) -> Any:
    if flag("list", as_list):
        return _folds(zip(numbered("Resample", len(draws)), draws, strict=True), rows, trains=True)
    return draws[0] if len(draws) == 1 else np.column_stack(draws)


def _folds(named: Iterable[tuple[str, Positions]], rows: int, *, trains: bool) -> Folds:
    folds = Folds(named)
    folds.rows = rows
    folds.returnTrain = trains
    return just_drawn(folds)


def createResample(y: ColumnLike, times: int = 10, list: bool = True) -> Any:
    """caret's `createResample`: bootstrap samples, which are not stratified.

    Parameters
    ----------
    y
        A value for each row.
    times
        How many samples.
    list
        Return a dict, and not an array.

    Returns
    -------
    Folds or ndarray
        As for `createDataPartition`.

    Examples
    --------
    >>> from pyc50 import data, r
    >>> len(r.createResample(data("iris")["Species"], times=2)["Resample1"])
    150
    """
    size = len(as_series(y, "y"))
    return _selections([np.sort(sample(size, size, True)) for _ in range(whole("times", times, 1))], size, list)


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
    column = as_series(y, "y")
    count = whole("k", k, 1)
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
    used = np.unique(assigned)
    trains = flag("returnTrain", returnTrain)
    listed = (np.flatnonzero((assigned == number) != trains) + 1 for number in used)
    return _folds(zip(numbered("Fold", len(used)), listed, strict=True), len(column), trains=trains)


def createMultiFolds(y: ColumnLike, k: int = 10, times: int = 5) -> Folds:
    """caret's `createMultiFolds`: stratified folds, drawn several times.

    Parameters
    ----------
    y, k
        As for `createFolds`.
    times
        How many times to draw them.

    Returns
    -------
    Folds
        The rows to train on, from 1.

    Examples
    --------
    >>> from pyc50 import data, r
    >>> list(r.createMultiFolds(data("iris")["Species"], k=2, times=2))
    ['Fold1.Rep1', 'Fold2.Rep1', 'Fold1.Rep2', 'Fold2.Rep2']
    """
    repeats = {name: createFolds(y, k, returnTrain=True) for name in numbered("Rep", whole("times", times, 1))}
    named = ((f"{fold}.{repeat}", rows) for repeat, folds in repeats.items() for fold, rows in folds.items())
    return _folds(named, len(as_series(y, "y")), trains=True)


def numbered(stem: str, count: int) -> list[str]:
    return [f"{stem}{number:0{len(str(count))}d}" for number in range(1, count + 1)]


def _strata(column: pd.Series[Any]) -> list[Positions]:
    """The rows of each level that has any, and then those with none."""
    codes = as_factor(column).codes
    return [rows for code in (*range(codes.max() + 1), -1) if len(rows := np.flatnonzero(codes == code))]


def _binned(column: pd.Series[Any], breaks: int) -> pd.Series[Any]:
    """R's `cut` at evenly spaced quantiles, with its labels, since their order decides the order of draws."""
    values = column.to_numpy(np.float64, na_value=np.nan)
    if not np.isfinite(values).all():
        raise ValueError("a numeric y must have no missing or infinite values")
    if values.min() == values.max():
        raise ValueError("y has only one value; to split it as a class, make it a factor")
    return pd.Series(cut_at_quantiles(values, breaks - 1))
