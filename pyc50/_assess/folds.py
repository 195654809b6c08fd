"""Dividing rows into those to train on and those to test on."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyc50._checks import number, whole
from pyc50._columns.tables import chosen_rows, describe
from pyc50._engine.core.structures import Doubles, Ints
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


def _parts_by_group(labels: Ints, groups: Rows, shares: Doubles, generator: np.random.Generator) -> Rows:
    """The part that each row goes to, or -1 if it has no class. Each part gets about its share of every class.

    Each group in turn goes where its classes are most lacking. The order is random, but the largest come early.
    """
    labelled, classes = labels >= 0, int(labels.max()) + 1
    _, own = np.unique(groups[labelled], return_inverse=True)
    sizes = np.bincount(own)
    if len(sizes) < len(shares):
        raise ValueError(f"groups has {len(sizes)} different values, too few to make {len(shares)} parts")
    members = np.split(labels[labelled][np.argsort(own, kind="stable")], sizes.cumsum()[:-1])
    order = np.argsort(-sizes * generator.uniform(0.5, 1, len(sizes)))
    held, totals = np.zeros((len(shares), classes)), np.maximum(np.bincount(labels[labelled]), 1)
    parts = np.empty(len(sizes), np.intp)
    for left, group in zip(range(len(order), 0, -1), order, strict=True):
        adds, filled = np.bincount(members[group], minlength=classes), held.sum(axis=1)
        fullness = ((held + adds / 2) @ (adds / totals) + 1e-9 * filled) / shares
        must_fill = left <= np.count_nonzero(filled == 0)
        parts[group] = np.argmin(filled if must_fill else fullness)
        held[parts[group]] += adds
    result = np.full(len(labels), -1)
    result[labelled] = parts[own]
    return result


def split_once(labels: Ints, share: float, seed: int | None, groups: Rows | None = None) -> list[Fold]:
    """Taking evenly spaced rows from a list sorted by class gives each class its share."""
    rows = _shuffled_by_class(labels, generator := _generator(seed))
    wanted = round(number("p", share, 0, 1) * len(rows))
    if not 0 < wanted < len(rows):
        raise ValueError(f"p={share} leaves none of the {len(rows)} rows to {'test' if wanted else 'train'} on")
    if groups is not None:
        parts = _parts_by_group(labels, groups, np.array([share, 1 - share]), generator)
        return [Fold(1, 1, np.flatnonzero(parts == 0), np.flatnonzero(parts == 1))]
    trains = np.diff((np.arange(len(rows) + 1) * wanted + len(rows) // 2) // len(rows)) > 0
    return [Fold(1, 1, np.sort(rows[trains]), np.sort(rows[~trains]))]


def split_folds(
    folds: Any, repeats: int, seed: int | None, x: pd.DataFrame, labels: Ints, groups: Rows | None = None
) -> list[Fold]:
    repeats, labelled = whole("repeats", repeats, 1, 10_000), np.flatnonzero(labels >= 0)
    if isinstance(folds, Folds) or hasattr(type(folds), "get_n_splits"):
        if repeats > 1 or seed is not None:
            raise ValueError("repeats and seed apply only when folds is a number; these folds are already drawn")
        pairs = _from_r(folds, labels) if isinstance(folds, Folds) else _from_splitter(folds, x, labels, groups)
        if groups is not None and any(np.isin(groups[test], groups[train]).any() for train, test in pairs):
            raise ValueError("these folds divide a group; pass a number of folds, or a splitter such as GroupKFold")
        return [Fold(1, place, train, test) for place, (train, test) in enumerate(pairs, 1) if len(test)]
    if not isinstance(folds, int | float | np.number):
        raise TypeError(
            f"folds must be a number, a scikit-learn splitter or a list from r.createFolds, not {describe(folds)}: "
            "row numbers might count from 0 or from 1. For your own folds, use sklearn's PredefinedSplit"
        )
    count, generator, made = whole("folds", folds, 2, len(labelled)), _generator(seed), []
    for repeat in range(1, repeats + 1):
        if groups is None:
            rows = _shuffled_by_class(labels, generator)
            tests = [np.sort(rows[place::count]) for place in range(count)]
        else:
            parts = _parts_by_group(labels, groups, np.ones(count), generator)
            tests = [np.flatnonzero(parts == place) for place in range(count)]
        for place, test in enumerate(tests):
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


def _from_splitter(splitter: Any, x: pd.DataFrame, labels: Ints, groups: Rows | None) -> list[tuple[Rows, Rows]]:
    pairs = splitter.split(x, labels) if groups is None else splitter.split(x, labels, groups)
    return [(train[labels[train] >= 0], test[labels[test] >= 0]) for train, test in pairs]
