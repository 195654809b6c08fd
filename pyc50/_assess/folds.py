"""Dividing rows into those to train on and those to test on."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pyc50._assess.splits import Folds, Split
from pyc50._assess.task import Task
from pyc50._columns.rows import chosen_rows
from pyc50._engine.core.structures import Ints
from pyc50._frame.groups import parts_by_group
from pyc50._support.checks import describe, number, whole
from pyc50._support.rng import draw_index
from pyc50._support.types import Positions


@dataclass(frozen=True, eq=False)
class Fold:
    """Rows of the table as it was given, from 0. However folds are made, a set of them is a list of these."""

    train: Positions
    test: Positions
    number: int = 1
    repeat: int = 1


def rows_other_than(rows: Positions, size: int) -> Positions:
    return np.flatnonzero(np.bincount(rows, minlength=size) == 0)


def _generator(seed: int | None) -> np.random.Generator:
    """Without a seed, follow `pyc50.r`'s generator, so that `set_seed` makes a script repeatable."""
    return np.random.default_rng(draw_index(2**31 - 1) if seed is None else whole("seed", seed, 0))


def _shuffled_by_class(labels: Ints, generator: np.random.Generator) -> Positions:
    rows = generator.permutation(np.flatnonzero(labels >= 0))
    return rows[np.argsort(labels[rows], kind="stable")]


def split_once(task: Task, share: float, seed: int | None) -> list[Fold]:
    """Taking evenly spaced rows from a list sorted by class gives each class its share."""
    labels = np.where(task.uses > 0, task.labels, -1)
    rows = _shuffled_by_class(labels, generator := _generator(seed))
    wanted = round(number("p", share, 0, 1) * len(rows))
    if not 0 < wanted < len(rows):
        raise ValueError(f"p={share} leaves none of the {len(rows)} rows to {'test' if wanted else 'train'} on")
    if task.groups is not None:
        parts = parts_by_group(labels, task.groups, np.array([share, 1 - share]), generator)
        return _in_use(task, [Fold(np.flatnonzero(parts == 0), np.flatnonzero(parts == 1))])
    trains = np.diff((np.arange(len(rows) + 1) * wanted + len(rows) // 2) // len(rows)) > 0
    return _in_use(task, [Fold(np.sort(rows[trains]), np.sort(rows[~trains]))])


def split_folds(task: Task, folds: Any, repeats: int, seed: int | None) -> list[Fold]:
    repeats = whole("repeats", repeats, 1, 10_000)
    if isinstance(folds, int | float | np.number):
        return _in_use(task, _drawn(task, whole("folds", folds, 2, int(np.count_nonzero(task.uses))), repeats, seed))
    made = _in_use(task, _given(task, folds))
    groups = task.groups
    if repeats > 1 or seed is not None:
        raise ValueError("repeats and seed apply only when folds is a number; these folds are already drawn")
    if groups is not None and any(np.isin(groups[fold.test], groups[fold.train]).any() for fold in made):
        raise ValueError("these folds divide a group; pass a number of folds, or a splitter such as GroupKFold")
    return made


def _in_use(task: Task, folds: Iterable[Fold]) -> list[Fold]:
    """Without the rows that have no class or no weight, or that `subset` or `na_action` leave out."""
    kept = [replace(f, train=f.train.repeat(task.uses[f.train]), test=f.test.repeat(task.uses[f.test])) for f in folds]
    kept = [fold for fold in kept if len(fold.test)]
    if not kept or not all(len(fold.train) for fold in kept):
        raise ValueError(f"folds leaves no rows to {'train on in one of them' if kept else 'test on'}")
    return kept


def _drawn(task: Task, count: int, repeats: int, seed: int | None) -> Iterator[Fold]:
    labels = np.where(task.uses > 0, task.labels, -1)
    generator = _generator(seed)
    for repeat in range(1, repeats + 1):
        if task.groups is None:
            rows = _shuffled_by_class(labels, generator)
            tests = [np.sort(rows[place::count]) for place in range(count)]
        else:
            parts = parts_by_group(labels, task.groups, np.ones(count), generator)
            tests = [np.flatnonzero(parts == place) for place in range(count)]
        yield from (
            Fold(rows_other_than(test, len(labels)), test, place, repeat) for place, test in enumerate(tests, 1)
        )


def _given(task: Task, folds: Any) -> Iterator[Fold]:
    """From caret's or rsample's functions, or a splitter of scikit-learn's."""
    size = len(task.labels)
    if isinstance(folds, Folds):
        _require_rows(folds.rows, size)
        for place, positions in enumerate(folds.values(), 1):
            listed = np.sort(chosen_rows(positions, size, "folds"))
            others = rows_other_than(listed, size)
            yield Fold(listed, others, place) if folds.returnTrain else Fold(others, np.unique(listed), place)
    elif isinstance(folds, Split):
        _require_rows(len(folds.data), size)
        yield Fold(folds.in_id - 1, folds.out_id - 1)
    elif isinstance(folds, pd.DataFrame) and "splits" in folds:
        repeats = [folds["splits"]]
        if "id2" in folds:
            repeats = [splits for _, splits in folds.groupby("id", sort=False)["splits"]]
        for repeat, splits in enumerate(repeats, 1):
            for place, split in enumerate(splits, 1):
                yield from (replace(fold, number=place, repeat=repeat) for fold in _given(task, split))
    elif hasattr(type(folds), "get_n_splits"):
        _require_rows(len(getattr(folds, "test_fold", task.labels)), size)
        pairs = folds.split(task.x, task.labels, *[] if task.groups is None else [task.groups])
        yield from (Fold(np.asarray(train), np.asarray(test), place) for place, (train, test) in enumerate(pairs, 1))
    else:
        raise TypeError(
            f"folds must be a number, a scikit-learn splitter, or from r.createFolds or r.vfold_cv, not "
            f"{describe(folds)}: row numbers might count from 0 or from 1. For your own, use sklearn's PredefinedSplit"
        )


def _require_rows(divided: int, size: int) -> None:
    if divided != size:
        raise ValueError(
            f"folds were made for {divided:,} rows, but there are {size:,}; they number the rows of the table as it is "
            "given, before subset and na_action"
        )
