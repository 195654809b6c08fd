"""What every row shares."""

import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.contender import fastest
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


def in_turns(first: Callable[[], Any], second: Callable[[], Any]) -> tuple[float, float]:
    """Of five runs of each, the pair whose ratio is the median."""
    return sorted(((ours(first, 1), ours(second, 1)) for _ in range(5)), key=lambda pair: pair[0] / pair[1])[2]


def credit() -> pd.DataFrame:
    return data("credit_data").rename(columns={"Status": "y"})


def rivals(**control: Any) -> tuple[Any, Any, pd.DataFrame, Any]:
    """10 trials on credit_data, and LightGBM with as many trees and leaves; and the rows as each takes them."""
    from lightgbm import LGBMClassifier

    x, y = credit().drop(columns="y"), credit()["y"]
    model = C5_0(x, y, trials=10, control=control)
    coded = x.apply(lambda s: s.cat.codes if s.dtype == "category" else s).to_numpy(float, na_value=np.nan)
    rival = LGBMClassifier(n_estimators=10, num_leaves=round(np.mean(model.size)), min_child_samples=2, verbose=-1)
    return model, rival.fit(coded, y).booster_, x, coded
