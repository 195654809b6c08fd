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
    sets: list[tuple[int, ...]]  # Of the numbers of rules.
    places: Positions  # For each row, that of the set which it satisfies.

    def of_row(self, row: int) -> tuple[int, ...]:
        return self.sets[int(self.places[row])]

    def column(self) -> "pd.Series[Any]":
        return pd.Series([self.sets[place] for place in self.places.tolist()], dtype=object, name="rules")


def rules_met(batch: BatchClassifier, ruleset: Ruleset, size: int) -> RulesMet:
    """Of the first so many rules. Each in turn moves its rows from their sets to sets that have it too."""
    sets: list[tuple[int, ...]] = [()]
    places = np.zeros(len(batch.labels), np.intp)
    for rule in range(size):
        rows = batch.covered(ruleset, rule).nonzero()[0]
        if len(rows):
            new, old = pd.factorize(places[rows])
            places[rows] = len(sets) + new
            sets += [(*sets[place], rule + 1) for place in old.tolist()]
    return RulesMet(sets, places)


def rows_of_others(cover: float, own: float) -> float:
    """The rows of other classes. Single precision can leave a trace where there are none."""
    if abs(cover - own) < 1e-6 * min(cover, 1000):
        return 0.0
    return float(cover - own)


def mean_weight(fit: Fit) -> float:
    if fit.tally is None:
        return 1.0
    return float(fit.tally.sizes.sum() / max(fit.training.cases, 1))
