"""Fitting a model."""

from functools import cache, partial

import numpy as np
import pandas as pd

from benchmarks.paths.timing import Row, in_turns, ours
from benchmarks.workloads import noisy, waves
from pyc50 import C5_0, prune, scorecard


@cache
def on_noise(rows: int, rules: bool) -> float:
    table = noisy(rows)
    return ours(lambda: C5_0("y ~ .", table, rules=rules, progress=False), 5)


def against(library: str) -> tuple[float, float]:
    """One tree on the large workload. LightGBM is allowed as many leaves as ours has."""
    table = noisy(100_000)
    x, y, leaves = table.iloc[:, :-1], table["y"].cat.codes, C5_0("y ~ .", table).size
    if library == "lightgbm":
        import lightgbm

        options = {"objective": "binary", "num_leaves": leaves, "min_data_in_leaf": 2, "verbose": -1}
        theirs = ours(lambda: lightgbm.train(options, lightgbm.Dataset(x, y), 1))
    else:
        import ydf

        theirs = ours(lambda: ydf.CartLearner(label="y").train(x.assign(y=y), verbose=0))
    return theirs, ours(lambda: C5_0("y ~ .", table))


def beside_lightgbm(rows: int, trials: int = 1, *, gaps: bool) -> tuple[float, float]:
    """One tree beside one with as many leaves, or a boosted model beside LightGBM's defaults."""
    import lightgbm

    table, options = waves(rows, gaps=gaps), {"objective": "binary", "verbose": -1}
    x, y = table.iloc[:, :-1], table["y"].cat.codes
    fit = partial(C5_0, "y ~ .", table, trials=trials, progress=False)
    if trials == 1:
        options |= {"num_leaves": fit().size, "min_data_in_leaf": 2}
    return in_turns(fit, lambda: lightgbm.train(options, lightgbm.Dataset(x, y), 1 if trials == 1 else 100))


def card() -> tuple[float, float]:
    import lightgbm

    table, options = noisy(200_000), {"objective": "binary", "verbose": -1}
    x, y = table.iloc[:, :-1], table["y"].cat.codes
    fit = partial(scorecard, "y ~ .", table, progress=False)
    return in_turns(fit, lambda: lightgbm.train(options, lightgbm.Dataset(x, y)))


def calibrating(classes: int) -> tuple[float, float]:
    """One number all but gives the class, so the fit itself is quick."""
    random = np.random.default_rng(1)
    x = random.integers(classes, size=10_000)
    y = np.where(random.random(len(x)) < 0.95, x, random.integers(classes, size=len(x)))
    table = pd.DataFrame({"x": x, "noise": random.random(len(x)), "y": pd.Categorical(y)})
    fit = partial(C5_0, "y ~ .", table, progress=False)
    return in_turns(partial(fit, calibrate=True), fit)


def by_utility(rows: int) -> float:
    """The ruleset is that of those rows, so it grows with them."""
    table = noisy(rows)
    model = C5_0("y ~ .", table, rules=True)
    return ours(lambda: prune(model, "utility", table, size=20))


ROWS = {
    "lightgbm": Row("LightGBM's tree / ours, 100,000 x 20", lambda: against("lightgbm"), least=1),
    "ydf": Row("YDF's CART / ours, 100,000 x 20", lambda: against("ydf"), least=1),
    "gaps": Row("our tree / LightGBM's, 300,000 x 20 with gaps", lambda: beside_lightgbm(300_000, gaps=True), most=2),
    "million": Row("our tree / LightGBM's, 1,000,000 x 20", lambda: beside_lightgbm(1_000_000, gaps=False), most=1),
    "boosted": Row(
        "our 10 trials / LightGBM's 100 trees, 100,000 x 20 with gaps",
        lambda: beside_lightgbm(100_000, 10, gaps=True),
        most=1.2,
    ),
    "rules": Row(
        "rules / the tree alone, 500,000 x 20", lambda: (on_noise(500_000, True), on_noise(500_000, False)), most=8
    ),
    "growth": Row(
        "rules on 500,000 rows / on 50,000", lambda: (on_noise(500_000, True), on_noise(50_000, True)), most=30
    ),
    "scorecard": Row("`scorecard` / LightGBM's 100 trees, 200,000 x 20", card, most=3),
    "calibrate": Row("`calibrate=True` / the plain fit, 10,000 rows of 150 classes", lambda: calibrating(150), most=10),
    "utility": Row(
        '`prune("utility")` on 100,000 rows / on 10,000', lambda: (by_utility(100_000), by_utility(10_000)), most=12
    ),
}
