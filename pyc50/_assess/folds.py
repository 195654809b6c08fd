"""Dividing rows into those to train on and those to test on."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyc50._checks import number, whole
from pyc50._columns.tables import chosen_rows, describe
from pyc50._engine.core.structures import Ints
from pyc50._rng import draw_index

Rows = NDArray[np.intp]


class Folds(dict[str, Rows]):
    """Row numbers, from 1, under caret's names. caret's splitters return it, and `cross_validate` and `tune` take it.

    Attributes
    ----------
    rows
        How many rows were divided.
    returnTrain
        Whether each entry lists the rows to train on, and not those held out.

    Examples
    --------
    >>> from pyc50 import data, r
    >>> folds = r.createFolds(data("iris")["Species"], k=3)
    >>> list(folds), len(folds["Fold1"])
    (['Fold1', 'Fold2', 'Fold3'], 50)
    """

    rows = 0
    returnTrain = False


@dataclass(frozen=True, eq=False)
class Fold:
    repeat: int
    number: int
    train: Rows
    test: Rows


def rows_other_than(rows: Rows, size: int) -> Rows:
    return np.flatnonzero(np.bincount(rows, minlength=size) == 0)


def _generator(seed: int | None) -> np.random.Generator:
    """Without a seed, follow `pyc50.r`'s generator, so that `set_seed` makes a script repeatable."""
    return np.random.default_rng(draw_index(2**31 - 1) if seed is None else whole("seed", seed, 0))


def _shuffled_by_class(labels: Ints, generator: np.random.Generator) -> Rows:
    rows = generator.permutation(np.flatnonzero(labels >= 0))
    return rows[np.argsort(labels[rows], kind="stable")]


def split_once(labels: Ints, share: float, seed: int | None) -> list[Fold]:
    """Taking evenly spaced rows from a list sorted by class gives each class its share."""
    rows = _shuffled_by_class(labels, _generator(seed))
    wanted = round(number("p", share, 0, 1) * len(rows))
    if not 0 < wanted < len(rows):
        raise ValueError(f"p={share} leaves none of the {len(rows)} rows to {'test' if wanted else 'train'} on")
    trains = np.diff((np.arange(len(rows) + 1) * wanted + len(rows) // 2) // len(rows)) > 0
    return [Fold(1, 1, np.sort(rows[trains]), np.sort(rows[~trains]))]


def split_folds(folds: Any, repeats: int, seed: int | None, x: pd.DataFrame, labels: Ints) -> list[Fold]:
    repeats, labelled = whole("repeats", repeats, 1, 10_000), np.flatnonzero(labels >= 0)
    if isinstance(folds, Folds) or hasattr(type(folds), "get_n_splits"):
        if repeats > 1 or seed is not None:
            raise ValueError("repeats and seed apply only when folds is a number; these folds are already drawn")
        pairs = _from_r(folds, labels) if isinstance(folds, Folds) else _from_splitter(folds, x, labels, labelled)
        return [Fold(1, place, train, test) for place, (train, test) in enumerate(pairs, 1) if len(test)]
    if not isinstance(folds, int | float | np.number):
        raise TypeError(
            f"folds must be a number, a scikit-learn splitter or a list from r.createFolds, not {describe(folds)}: "
            "row numbers might count from 0 or from 1. For your own folds or groups, use sklearn's PredefinedSplit"
        )
    count, generator, made = whole("folds", folds, 2, len(labelled)), _generator(seed), []
    for repeat in range(1, repeats + 1):
        rows = _shuffled_by_class(labels, generator)
        for place in range(count):
            test = np.sort(rows[place::count])
            made.append(Fold(repeat, place + 1, np.setdiff1d(labelled, test, assume_unique=True), test))
    return made


def _from_r(folds: Folds, labels: Ints) -> list[tuple[Rows, Rows]]:
    if folds.rows != len(labels):
        raise ValueError(f"folds were made for {folds.rows} rows, but there are {len(labels)}")
    pairs = []
    for positions in folds.values():
        listed = np.sort(chosen_rows(positions, len(labels), "folds"))
        others = rows_other_than(listed, len(labels))
        train, test = (listed, others) if folds.returnTrain else (others, np.unique(listed))
        pairs.append((train[labels[train] >= 0], test[labels[test] >= 0]))
    return pairs


def _from_splitter(splitter: Any, x: pd.DataFrame, labels: Ints, labelled: Rows) -> list[tuple[Rows, Rows]]:
    return [
        (train[np.isin(train, labelled)], test[np.isin(test, labelled)]) for train, test in splitter.split(x, labels)
    ]
