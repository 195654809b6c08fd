"""Leaves or rules as a table."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from pyc50._engine.core.ruleset import Ruleset
from pyc50._engine.predict.batch import BatchClassifier
from pyc50._fitted.fit import Fit
from pyc50._fitted.layout import Test
from pyc50._frame.schema import Schema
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


def rules_met(batch: BatchClassifier, ruleset: Ruleset, places: Iterable[int]) -> list[tuple[int, ...]]:
    """For each row, the numbers of the rules that it satisfies, of those at these places."""
    found: list[list[int]] = [[] for _ in batch.labels]
    for place in places:
        for row in np.flatnonzero(batch.covered(ruleset, place)).tolist():
            found[row].append(place + 1)
    return list(map(tuple, found))


def rows_of_others(cover: float, own: float) -> float:
    """The rows of other classes. Single precision can leave a trace where there are none."""
    if abs(cover - own) < 1e-6 * min(cover, 1000):
        return 0.0
    return float(cover - own)


def mean_weight(fit: Fit) -> float:
    if fit.tally is None:
        return 1.0
    return float(fit.tally.sizes.sum() / max(fit.training.cases, 1))
