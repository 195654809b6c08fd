"""Leaves or rules as a table."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyc50._engine.core.ruleset import Ruleset
from pyc50._engine.predict.batch import BatchClassifier
from pyc50._fitted.fit import Fit
from pyc50._fitted.layout import Test
from pyc50._frame.schema import Schema
from pyc50._support.types import Positions
from pyc50._views.tests_array import TestsArray
from pyc50._views.wording import conjunction, structured


class Entry(NamedTuple):
    """A leaf or a rule."""

    number: int
    tests: Sequence[Test]
    label: int
    figures: dict[str, float]


def entry_table(by_trial: Sequence[Sequence[Entry]], schema: Schema, numbered_as: str) -> pd.DataFrame:
    entries = [entry for own in by_trial for entry in own]
    columns = {
        "trial": np.repeat(np.arange(len(by_trial)), list(map(len, by_trial))),
        numbered_as: np.array([entry.number for entry in entries], int),
        "conditions": [conjunction(entry.tests, schema) for entry in entries],
        "tests": TestsArray([tuple(structured(test, schema) for test in entry.tests) for entry in entries]),
        "class": pd.Categorical.from_codes([entry.label for entry in entries], dtype=schema.class_dtype),
    }
    return pd.DataFrame(columns).join(pd.DataFrame([entry.figures for entry in entries]))


class RulesMet(NamedTuple):
    sets: list[tuple[int, ...]]  # Each combination of rules that some row satisfies, by the rules' numbers.
    places: Positions  # For each row, where its combination is in `sets`.

    def of_row(self, row: int) -> tuple[int, ...]:
        return self.sets[int(self.places[row])]

    def column(self) -> "pd.Series[Any]":
        return pd.Series([self.sets[place] for place in self.places.tolist()], dtype=object, name="rules")


def rules_met(batch: BatchClassifier, ruleset: Ruleset, size: int) -> RulesMet:
    """Which of the first so many rules each row satisfies."""
    covered = {rule + 1: batch.covered(ruleset, rule).nonzero()[0] for rule in range(size)}
    covered = {number: rows for number, rows in covered.items() if len(rows)}

    # Rows start in one group, and each rule moves those that it covers to new groups.
    groups = np.zeros(len(batch.labels), np.intp)
    count = 1
    for rows in covered.values():
        new, old = pd.factorize(groups[rows])
        groups[rows] = count + new
        count += len(old)
    _, firsts, places = np.unique(groups, return_index=True, return_inverse=True)

    # A group's first row speaks for it.
    is_first = np.zeros(len(places), bool)
    is_first[firsts] = True
    sets: list[list[int]] = [[] for _ in firsts]
    for number, rows in covered.items():
        first_rows = rows[is_first[rows]]
        for place in places[first_rows].tolist():
            sets[place].append(number)
    return RulesMet(list(map(tuple, sets)), places)


def rows_of_others(cover: float, own: float) -> float:
    """The rows of other classes. Single precision can leave a trace where there are none."""
    if abs(cover - own) < 1e-6 * min(cover, 1000):
        return 0.0
    return float(cover - own)


def mean_weight(fit: Fit) -> float:
    if fit.tally is None:
        return 1.0
    return float(fit.tally.sizes.sum() / max(fit.training.cases, 1))
