"""The less trodden paths, each beside its peer in the same run: python -m benchmarks.paths [ROW ...]

It needs Rscript with C50 and caret on PATH, and duckdb, lightgbm and ydf. The status is 1 if a floor is missed.
"""

import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from timeit import timeit
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.contender import fastest
from benchmarks.workloads import noisy, waves
from pyc50 import C5_0, data, r

_TIMED_IN_R = """suppressMessages({{library(C50); library(caret)}})
d <- read.csv(commandArgs(TRUE), stringsAsFactors = TRUE); w <- d$w; d$w <- NULL
once <- function() {{ set.seed(1); start <- Sys.time(); {code}; difftime(Sys.time(), start, units = 's') }}
cat(min(replicate({repeats}, once())))"""


@dataclass(frozen=True)
class Row:
    title: str
    times: Callable[[], tuple[float, float]]  # The ratio is the first over the second.
    least: float = 0
    most: float = np.inf


def ours(work: Callable[[], Any], repeats: int = 3) -> float:
    return fastest(lambda: (r.set_seed(1), work()), repeats)[0]


def in_r(code: str, table: pd.DataFrame | None = None, repeats: int = 3) -> float:
    """The code has the table as `d`, and its column `w` apart."""
    with tempfile.TemporaryDirectory() as folder:
        (data("iris") if table is None else table).to_csv(path := Path(folder) / "d.csv", index=False, na_rep="NA")
        script = _TIMED_IN_R.format(code=code, repeats=repeats)
        return float(subprocess.run(["Rscript", "-e", script, path], capture_output=True, check=True).stdout)


@cache
def on_noise(rows: int, rules: bool) -> float:
    table = noisy(rows)
    return ours(lambda: C5_0("y ~ .", table, rules=rules, progress=False), 5)


def training() -> tuple[float, float]:
    table = r.na_omit(data("credit_data")).iloc[:1000]
    theirs = in_r("train(Status ~ ., d, method = 'C5.0')", table, 1)
    return theirs, ours(lambda: r.train("Status ~ .", table, "C5.0", progress=False))


def explaining() -> tuple[float, float]:
    table = data("credit_data")
    model, rows = C5_0("Status ~ .", table, trials=10), table.sample(10_000, replace=True, random_state=1)
    return ours(lambda: model.explain(rows).to_frame()), ours(lambda: model.predict(rows), 10)


def in_r_order(
    table: pd.DataFrame, trials: int = 1, weights: Any = None, fuzzy: bool = False, rules: bool = False
) -> tuple[float, float]:
    x, y, control = table.drop(columns="y"), table["y"], {"fuzzyThreshold": fuzzy, "earlyStopping": False}
    code = f"C5.0Control(fuzzyThreshold = {str(fuzzy).upper()}, earlyStopping = FALSE)"
    code = f"C5.0(d[names(d) != 'y'], d$y, {trials}, rules = {str(rules).upper()}, weights = w, control = {code})"
    theirs = in_r(code, table if weights is None else table.assign(w=weights))
    options = {"trials": trials, "rules": rules, "weights": weights, "control": control}
    return theirs, ours(lambda: C5_0(x, y, **options, progress=False))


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


def in_turns(first: Callable[[], Any], second: Callable[[], Any]) -> tuple[float, float]:
    """Of five runs of each, the pair whose ratio is the median."""
    return sorted(((ours(first, 1), ours(second, 1)) for _ in range(5)), key=lambda pair: pair[0] / pair[1])[2]


def beside_lightgbm(rows: int, trials: int = 1, *, gaps: bool) -> tuple[float, float]:
    """One tree beside one with as many leaves, or a boosted model beside LightGBM's defaults."""
    import lightgbm

    table, options = waves(rows, gaps=gaps), {"objective": "binary", "verbose": -1}
    x, y = table.iloc[:, :-1], table["y"].cat.codes
    fit = partial(C5_0, "y ~ .", table, trials=trials, progress=False)
    if trials == 1:
        options |= {"num_leaves": fit().size, "min_data_in_leaf": 2}
    return in_turns(fit, lambda: lightgbm.train(options, lightgbm.Dataset(x, y), 1 if trials == 1 else 100))


def dummies(**options: Any) -> tuple[float, float]:
    """With a formula, as in caret, the factor becomes 999 columns."""
    random = np.random.default_rng(1)
    levels, x = random.integers(1000, size=20_000), random.standard_normal(20_000)
    y = r.factor(np.where(levels % 2 + x + random.standard_normal(20_000) > 0.5, "a", "b"))
    table = pd.DataFrame({"f": r.factor([f"v{level}" for level in levels]), "x": x, "y": y})
    train = partial(r.train, method="C5.0", trControl=r.trainControl("cv", 5), progress=False, **options)
    return in_turns(lambda: train("y ~ .", table), lambda: train(table[["f", "x"]], table["y"]))


def in_duckdb(within: str | None = None, **options: Any) -> tuple[float, float]:
    """The query's result goes to a table of the database's own. `predict` gives probabilities for the same table.

    `within` is a query around ours, which is then timed beside the writing of that table.
    """
    import duckdb

    table = data("credit_data")
    model, rows = C5_0("Status ~ .", table, **options), table.sample(500_000, replace=True, random_state=1)
    database = duckdb.connect()
    database.from_df(rows.astype(dict.fromkeys(rows.select_dtypes("category"), object))).create("credit")
    fetched = database.table("credit").df()
    query = f"CREATE OR REPLACE TABLE scored AS {model.to_sql('credit')}"
    if within:
        return ours(lambda: database.execute(within.format(model.to_sql("credit")))), ours(
            lambda: database.execute(query)
        )
    return ours(lambda: database.execute(query)), ours(lambda: model.predict(fetched, type="prob"))


def _rivals() -> tuple[Any, Any, pd.DataFrame, Any]:
    """10 trials on credit_data, and LightGBM with as many trees and leaves; and the rows as each takes them."""
    from lightgbm import LGBMClassifier

    x, y = credit().drop(columns="y"), credit()["y"]
    model, coded = (
        C5_0(x, y, trials=10),
        x.apply(lambda s: s.cat.codes if s.dtype == "category" else s).to_numpy(float, na_value=np.nan),
    )
    rival = LGBMClassifier(n_estimators=10, num_leaves=round(np.mean(model.size)), min_child_samples=2, verbose=-1)
    return model, rival.fit(coded, y).booster_, x, coded


def contributing() -> tuple[float, float]:
    model, rival, x, coded = _rivals()
    x, coded = pd.concat([x] * 5), np.tile(coded, (5, 1))
    return ours(lambda: model.contributions(x)), ours(lambda: rival.predict(coded, pred_contrib=True))


def one_record(first: str, second: str) -> tuple[float, float]:
    """For a thousand calls."""
    model, rival, x, coded = _rivals()
    record = x.iloc[5].to_dict()
    calls = {
        "predict": lambda: model.predict(record, type="prob"),
        "reasons": lambda: model.reasons(record),
        "explain": lambda: model.explain(record)[0],
        "lightgbm": lambda: rival.predict(coded[5:6]),
    }
    return ours(lambda: timeit(calls[first], number=1000)), ours(lambda: timeit(calls[second], number=1000))


def credit() -> pd.DataFrame:
    return data("credit_data").rename(columns={"Status": "y"})


def coin_tosses() -> pd.DataFrame:
    """Eight classes that nothing predicts, so that boosting makes weights negative."""
    table, random = noisy(3000, 10).round(1), np.random.default_rng(1)
    return table.assign(y=r.factor([f"c{label}" for label in random.integers(8, size=len(table))]))


SHARES = np.arange(1, 20_001)
ROWS = {
    "rules": Row(
        "rules / the tree alone, 500,000 x 20", lambda: (on_noise(500_000, True), on_noise(500_000, False)), most=8
    ),
    "growth": Row(
        "rules on 500,000 rows / on 50,000", lambda: (on_noise(500_000, True), on_noise(50_000, True)), most=30
    ),
    "train": Row("caret's default `train` / ours, 1,000 rows of credit_data", training, least=15),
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
    "explain": Row("`explain(...).to_frame()` / `predict`, 10,000 rows, 10 trials", explaining, most=200),
    "lightgbm": Row("LightGBM's tree / ours, 100,000 x 20", lambda: against("lightgbm"), least=1),
    "gaps": Row("our tree / LightGBM's, 300,000 x 20 with gaps", lambda: beside_lightgbm(300_000, gaps=True), most=2),
    "million": Row("our tree / LightGBM's, 1,000,000 x 20", lambda: beside_lightgbm(1_000_000, gaps=False), most=1),
    "boosted": Row(
        "our 10 trials / LightGBM's 100 trees, 100,000 x 20 with gaps",
        lambda: beside_lightgbm(100_000, 10, gaps=True),
        most=1.2,
    ),
    "dummies": Row("`r.train` with a formula / with `x` and `y`: 1,000 levels, 20,000 rows", dummies, most=5),
    "dummies-once": Row(
        "the same, with only one candidate of one tree",
        lambda: dummies(tuneGrid=r.expand_grid(trials=1, model="tree", winnow=False)),
        most=5,
    ),
    "ydf": Row("YDF's CART / ours, 100,000 x 20", lambda: against("ydf"), least=1),
    "contributions": Row("`contributions` / LightGBM's `pred_contrib`, 22,270 rows, 10 trees", contributing, most=1),
    "record": Row("1,000 records as dicts / LightGBM's as arrays", lambda: one_record("predict", "lightgbm"), most=3),
    "record-reasons": Row("their `reasons` / `predict`", lambda: one_record("reasons", "predict"), most=10),
    "record-explain": Row("their `explain` / `predict`", lambda: one_record("explain", "predict"), most=10),
    "sql": Row("DuckDB / `predict`, 500,000 rows of credit_data: a tree", in_duckdb, most=12),
    "sql-trials": Row("the same, 10 trials", lambda: in_duckdb(trials=10), most=50),
    "sql-rules": Row("the same, rules", lambda: in_duckdb(rules=True), most=12),
    "sql-sum": Row(
        "DuckDB, 10 trials: the sum of a probability / the whole table",
        lambda: in_duckdb("SELECT SUM(prob_bad) FROM ({})", trials=10),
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


def main(names: list[str]) -> bool:
    if not set(names) <= set(ROWS):
        sys.exit(f"{__doc__}\nThe rows are {', '.join(ROWS)}.")
    warnings.simplefilter("ignore")
    print("| ratio of times | times | ratio | floor |\n| --- | --- | --- | --- |")
    short = False
    for row in (ROWS[name] for name in names or ROWS):
        first, second = row.times()
        short |= not row.least <= first / second <= row.most
        floor = f"at least {row.least:g}" if row.least else f"at most {row.most:g}"
        print(f"| {row.title} | {first:.3g} s / {second:.3g} s | **{first / second:.3g}** | {floor} |", flush=True)
    return short


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
