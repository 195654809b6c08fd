"""Time one Python learner on one table, in a process of its own, and print the figures as JSON."""

import json
import pickle
import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pyc50 import C5_0, C5_0Control


def megabytes(field: str) -> float:
    """`VmRSS` is this process's memory now, and `VmHWM` its peak. Linux only."""
    line = next(line for line in Path("/proc/self/status").read_text().splitlines() if line.startswith(field))
    return int(line.split()[1]) * 1024 / 1e6


def fastest(work: Callable[[], Any], repeats: int) -> tuple[float, Any]:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def learner(name: str, table: pd.DataFrame, trials: int, rules: bool) -> Callable[[], Any]:
    x, y = table.iloc[:, :-1], table.iloc[:, -1]
    if name == "scikit-learn":
        from sklearn.tree import DecisionTreeClassifier

        return lambda: DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2).fit(x, y)
    if name == "c50py":
        from c50py import C5Classifier

        return lambda: C5Classifier(trials=trials).fit(x, y.to_numpy(str))
    n_jobs, control = 1 if name == "one thread" else None, C5_0Control(earlyStopping=False)
    return lambda: C5_0(
        f"{y.name} ~ .", table, trials=trials, rules=rules, control=control, n_jobs=n_jobs, progress=False
    )


def main(name: str, folder: str, trials: str, rules: str, repeats: str) -> None:
    warnings.simplefilter("ignore")
    table = pickle.loads((Path(folder) / "table.pickle").read_bytes())
    if name == "c50py":  # It takes neither nullable integers nor a categorical outcome.
        table = table.astype(dict.fromkeys(table.select_dtypes("Int64"), float))
    x = table.iloc[:, :-1]
    fit, model = fastest(learner(name, table, int(trials), rules == "True"), int(repeats))
    predict, classes = fastest(lambda: model.predict(x), int(repeats))
    expected = (Path(folder) / "r_classes.txt").read_text().split()
    same = float(np.mean(np.asarray(classes, str) == expected))
    print(json.dumps({"fit": fit, "predict": predict, "same": same, "peak": megabytes("VmHWM")}))


if __name__ == "__main__":
    main(*sys.argv[1:])
