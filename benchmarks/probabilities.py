"""Log loss and AUC on held-out rows, beside LightGBM's defaults: python -m benchmarks.probabilities

It needs lightgbm, and Rscript with modeldata and mlbench on PATH. Each figure is over five stratified folds. The status
is 1 unless the mean log loss of 30 calibrated trials is the lower.
"""

import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from lightgbm import LGBMClassifier
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from pyc50 import data, r
from pyc50.sklearn import C50Classifier

BUNDLED = {"iris": "Species", "credit_data": "Status", "mlc_churn": "churn"}
FROM_R = {
    "modeldata": {"attrition": "Attrition", "lending_club": "Class", "cells": "class", "hpc_data": "class"},
    "mlbench": {"Sonar": "Class", "Vehicle": "Class", "Ionosphere": "Class", "Glass": "Type"},
}
LEARNERS: dict[str, Callable[[], Any]] = {
    "30 trials": lambda: C50Classifier(30, unseen="missing"),
    "30 trials, calibrated": lambda: C50Classifier(30, calibrate=True, unseen="missing"),
    "rules, calibrated": lambda: C50Classifier(rules=True, calibrate=True, unseen="missing"),
    "LightGBM": lambda: LGBMClassifier(verbose=-1),
}


def tables() -> Iterator[tuple[str, pd.DataFrame, str]]:
    yield from ((name, data(name), outcome) for name, outcome in BUNDLED.items())
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "table.csv")
        for package, outcomes in FROM_R.items():
            for name, outcome in outcomes.items():
                code = f"data({name}, package = '{package}'); write.csv({name}, commandArgs(TRUE), row.names = FALSE)"
                subprocess.run(["Rscript", "-e", code, str(path)], check=True)
                yield name, r.read_csv(path, stringsAsFactors=True), outcome


def figures(learner: Any, table: pd.DataFrame, outcome: str) -> tuple[float, float]:
    x, y = table.drop(columns=outcome), pd.factorize(table[outcome])[0]
    shares = cross_val_predict(
        learner, x, y, cv=StratifiedKFold(5, shuffle=True, random_state=1), method="predict_proba"
    )
    return log_loss(y, shares.clip(1e-15)), roc_auc_score(
        y, shares[:, 1] if y.max() == 1 else shares, multi_class="ovo"
    )


def main() -> bool:
    warnings.simplefilter("ignore")
    print(f"| log loss, AUC | {' | '.join(LEARNERS)} |\n" + "| --- " * (len(LEARNERS) + 1) + "|")

    def show(name: str, row: Any) -> None:
        print(f"| {name} | {' | '.join(f'{loss:.3f}, {auc:.3f}' for loss, auc in row)} |", flush=True)

    rows = []
    for name, table, outcome in tables():
        rows.append([figures(learner(), table, outcome) for learner in LEARNERS.values()])
        show(name, rows[-1])
    show("**mean**", means := np.mean(rows, axis=0))
    return bool(means[1, 0] >= means[-1, 0])


if __name__ == "__main__":
    sys.exit(main())
