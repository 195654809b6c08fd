"""Log loss and AUC on held-out rows, beside other learners: python -m benchmarks.probabilities

It needs lightgbm and imodels, and Rscript with modeldata and mlbench on PATH. Each figure is over five stratified
folds. The status is 1 if a scorecard misses its floors, or 30 calibrated trials have no less log loss than LightGBM.
"""

import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from imodels import FIGSClassifier, RuleFitClassifier
from lightgbm import LGBMClassifier, early_stopping
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.model_selection import StratifiedKFold, train_test_split

from pyc50 import data, r
from pyc50.sklearn import C50Classifier, ScorecardClassifier

BUNDLED = {"iris": "Species", "credit_data": "Status", "mlc_churn": "churn"}
FROM_R = {
    "modeldata": {"attrition": "Attrition", "lending_club": "Class", "cells": "class", "hpc_data": "class"},
    "mlbench": {"Sonar": "Class", "Vehicle": "Class", "Ionosphere": "Class", "Glass": "Type"},
}
RULES = 20
LEAST_AUC = 0.880
MOST_LOG_LOSS = 0.400


def of(estimator: Any) -> Any:
    return lambda x, y, new: estimator.fit(x, y).predict_proba(new)


def stopped_early(x: pd.DataFrame, y: Any, new: pd.DataFrame) -> Any:
    """On a fifth of the training rows."""
    x, held_x, y, held_y = train_test_split(x, y, test_size=0.2, stratify=y, random_state=0)
    model = LGBMClassifier(n_estimators=2000, learning_rate=0.05, verbose=-1)
    return model.fit(x, y, eval_set=(held_x, held_y), callbacks=[early_stopping(50, verbose=False)]).predict_proba(new)


def as_numbers(x: pd.DataFrame, new: pd.DataFrame) -> list[Any]:
    """imodels needs dummies, and medians in place of missing values."""
    x, new = (pd.get_dummies(each, dtype=float) for each in (x, new))
    return [each.fillna(x.median()).to_numpy(float) for each in (x, new)]


def figs(x: pd.DataFrame, y: Any, new: pd.DataFrame) -> Any:
    x, new = as_numbers(x, new)
    return FIGSClassifier(max_rules=RULES).fit(x, y).predict_proba(new)


def rule_fit(x: pd.DataFrame, y: Any, new: pd.DataFrame) -> Any:
    """It takes only two classes, so with more each has its share of the rules, against the rest."""
    x, new = as_numbers(x, new)
    labels = [1] if y.max() == 1 else range(y.max() + 1)
    models = [RuleFitClassifier(max_rules=RULES // len(labels), include_linear=False, random_state=0) for _ in labels]
    each = [model.fit(x, (y == label) * 1).predict_proba(new) for model, label in zip(models, labels, strict=True)]
    shares = each[0] if len(each) == 1 else np.column_stack([own[:, 1] for own in each])
    return shares / shares.sum(axis=1, keepdims=True)


LEARNERS = {
    "scorecard": of(ScorecardClassifier(RULES, unseen="missing")),
    "FIGS": figs,
    "RuleFit": rule_fit,
    "rules, calibrated": of(C50Classifier(rules=True, calibrate=True, unseen="missing")),
    "30 trials": of(C50Classifier(30, unseen="missing")),
    "30 trials, calibrated": of(C50Classifier(30, calibrate=True, unseen="missing")),
    "LightGBM": of(LGBMClassifier(verbose=-1)),
    "LightGBM, stopped early": stopped_early,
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
    shares = np.empty((len(y), y.max() + 1))
    for train, test in StratifiedKFold(5, shuffle=True, random_state=1).split(x, y):
        shares[test] = learner(x.iloc[train], y[train], x.iloc[test])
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
        rows.append([figures(learner, table, outcome) for learner in LEARNERS.values()])
        show(name, rows[-1])
    show("**mean**", means := np.mean(rows, axis=0))
    losses = dict(zip(LEARNERS, means[:, 0], strict=True))
    card_misses = losses["scorecard"] > MOST_LOG_LOSS or means[0, 1] < LEAST_AUC
    return bool(card_misses or losses["30 trials, calibrated"] >= losses["LightGBM"])


if __name__ == "__main__":
    sys.exit(main())
