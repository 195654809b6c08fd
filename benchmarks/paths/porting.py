"""A ported script, beside R."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.paths.timing import Row, credit, in_r, in_turns, ours
from benchmarks.workloads import noisy
from pyc50 import C5_0, data, r


def training() -> tuple[float, float]:
    table = r.na_omit(data("credit_data")).iloc[:1000]
    theirs = in_r("train(Status ~ ., d, method = 'C5.0')", table, 1)
    return theirs, ours(lambda: r.train("Status ~ .", table, "C5.0", progress=False))


def dummies(**options: Any) -> tuple[float, float]:
    """With a formula, as in caret, the factor becomes 999 columns."""
    random = np.random.default_rng(1)
    levels, x = random.integers(1000, size=20_000), random.standard_normal(20_000)
    y = r.factor(np.where(levels % 2 + x + random.standard_normal(20_000) > 0.5, "a", "b"))
    table = pd.DataFrame({"f": r.factor([f"v{level}" for level in levels]), "x": x, "y": y})
    train = partial(r.train, method="C5.0", trControl=r.trainControl("cv", 5), progress=False, **options)
    return in_turns(lambda: train("y ~ .", table), lambda: train(table[["f", "x"]], table["y"]))


def in_r_order(
    table: pd.DataFrame, trials: int = 1, weights: Any = None, fuzzy: bool = False, rules: bool = False
) -> tuple[float, float]:
    x, y, control = table.drop(columns="y"), table["y"], {"fuzzyThreshold": fuzzy, "earlyStopping": False}
    code = f"C5.0Control(fuzzyThreshold = {str(fuzzy).upper()}, earlyStopping = FALSE)"
    code = f"C5.0(d[names(d) != 'y'], d$y, {trials}, rules = {str(rules).upper()}, weights = w, control = {code})"
    theirs = in_r(code, table if weights is None else table.assign(w=weights))
    options = {"trials": trials, "rules": rules, "weights": weights, "control": control}
    return theirs, ours(lambda: C5_0(x, y, **options, progress=False))


def coin_tosses() -> pd.DataFrame:
    """Eight classes that nothing predicts, so that boosting makes weights negative."""
    table, random = noisy(3000, 10).round(1), np.random.default_rng(1)
    return table.assign(y=r.factor([f"c{label}" for label in random.integers(8, size=len(table))]))


SHARES = np.arange(1, 20_001)
ROWS = {
    "train": Row("caret's default `train` / ours, 1,000 rows of credit_data", training, least=15),
    "dummies": Row("`r.train` with a formula / with `x` and `y`: 1,000 levels, 20,000 rows", dummies, most=5),
    "dummies-once": Row(
        "the same, with only one candidate of one tree",
        lambda: dummies(tuneGrid=r.expand_grid(trials=1, model="tree", winnow=False)),
        most=10,
    ),
    "sample": Row(
        "ours / R: `sample(2e6, 1.4e6)`",
        lambda: (ours(lambda: r.sample(2e6, 1.4e6)), in_r("sample(2e6, 1.4e6)")),
        most=2,
    ),
    "prob": Row(
        "ours / R: 10,000 of 20,000 with `prob`",
        lambda: (ours(lambda: r.sample(20_000, 10_000, prob=SHARES)), in_r("sample(2e4, 1e4, prob = 1:2e4)")),
        most=2,
    ),
    "soft": Row("R / ours: soft thresholds, credit_data, 10 trials", lambda: in_r_order(credit(), 10, fuzzy=True), 3),
    "extreme": Row(
        "R / ours: weights 1e9 apart, credit_data, 10 trials",
        lambda: in_r_order(credit(), 10, np.where(np.arange(4454) % 2, 1e9, 1)),
        least=3,
    ),
    "extreme-rules": Row(
        "R / ours: weights 1e15 apart, credit_data, rules, 10 trials",
        lambda: in_r_order(credit(), 10, np.where(np.arange(4454) % 2, 1e15, 1), rules=True),
        least=3,
    ),
    "negative": Row("R / ours: negative weights, 3,000 x 10, 10 trials", lambda: in_r_order(coin_tosses(), 10), 3),
}
