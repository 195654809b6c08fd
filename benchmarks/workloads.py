"""The tables and options that are timed."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from subprocess import check_call
from typing import Any

import numpy as np
import pandas as pd

from pyc50 import Model, data, r


@dataclass(frozen=True)
class Workload:
    title: str
    table: Callable[[Path], pd.DataFrame]  # Given a scratch folder. The outcome is the last column.
    trials: int = 1
    rules: bool = False
    repeats: int = 3
    floors: tuple[float, float] = (0, 0)  # How many times as fast as R the fit and the prediction must be.


def noisy(rows: int, columns: int = 20, seed: int = 1) -> pd.DataFrame:
    """Normal columns, of which ten bear on the class, partly through a product and a wave, under noise."""
    random = np.random.default_rng(seed)
    x = random.standard_normal((columns, rows))
    score = x[0] + x[1] * x[2] + np.sin(2 * x[3]) + 0.5 * x[4:10].sum(axis=0) + random.standard_normal(rows)
    table = pd.DataFrame(x.T, columns=[f"x{i}" for i in range(columns)], copy=False)
    table["y"] = pd.Categorical.from_codes((score > 0).astype(np.int8), ["a", "b"])
    return table


def waves(rows: int, *, gaps: bool) -> pd.DataFrame:
    """Twenty normal columns, of which four bear on the class. With `gaps`, a tenth of the cells are missing."""
    random = np.random.default_rng(1)
    x = random.standard_normal((20, rows))
    score = np.sin(2 * x[0]) + x[1] * x[2] + abs(x[3]) + 0.7 * random.standard_normal(rows)
    if gaps:
        x[random.random(x.shape) < 0.1] = np.nan
    table = pd.DataFrame(x.T, columns=[f"x{i}" for i in range(20)], copy=False)
    table["y"] = pd.Categorical.from_codes((score > 0.8).astype(np.int8), ["a", "b"])
    return table


def many_levels(_: Path) -> pd.DataFrame:
    random = np.random.default_rng(1)
    levels, x = random.integers(2000, size=20_000), random.standard_normal(20_000)
    classes = np.where(random.random(20_000) < 0.5, levels % 10, random.integers(10, size=20_000))
    return pd.DataFrame({"f": r.factor([f"v{i}" for i in levels]), "x": x, "y": r.factor([f"c{i}" for i in classes])})


def from_mlbench(name: str, folder: Path) -> pd.DataFrame:
    code = f"data({name}, package = 'mlbench'); write.csv({name}, commandArgs(TRUE))"
    check_call(["Rscript", "-e", code, folder / "table.csv"])
    return r.read_csv(folder / "table.csv", stringsAsFactors=True, row_names=1)


def letters(folder: Path) -> pd.DataFrame:
    table = from_mlbench("LetterRecognition", folder)
    return table[[*table.columns[1:], "lettr"]]


def onnx_feed(model: Model, table: pd.DataFrame) -> dict[str, Any]:
    """The columns that the model tests, as ONNX Runtime takes them."""
    import onnx

    feed = {}
    for each in onnx.load_from_string(model.to_onnx()).graph.input:
        column = table[each.name]
        if column.dtype == "category":
            feed[each.name] = column.astype(object).fillna("").to_numpy(object)
        else:
            feed[each.name] = column.to_numpy(float, na_value=np.nan)
    return feed


def credit(_: Path) -> pd.DataFrame:
    table = data("credit_data")
    return table[[*table.columns[1:], "Status"]]


WORKLOADS = {
    "iris": Workload("iris, one tree", lambda _: data("iris"), repeats=30, floors=(1.5, 3)),
    "credit": Workload("credit_data, 100 trials", credit, trials=100, floors=(11, 10)),
    "churn": Workload("mlc_churn, rules, 10 trials", lambda _: data("mlc_churn"), 10, rules=True, floors=(14, 20)),
    "letters": Workload("LetterRecognition, 10 trials", letters, trials=10, floors=(14, 20)),
    "large": Workload("100,000 x 20, one tree", lambda _: noisy(100_000), repeats=1, floors=(30, 200)),
    "levels": Workload("2,000 levels, 20,000 rows, 10 classes", many_levels, repeats=1, floors=(5, 0)),
}
