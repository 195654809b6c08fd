"""Importance, and the results of each boosting trial."""

import numpy as np
import pandas as pd

from pyc50._columns.collation import collation_key
from pyc50._fitted.fit import Fit
from pyc50._fitted.single_precision import usage_percents
from pyc50._support.checks import flag, one_of


def importance(fit: Fit, metric: str, pct: bool) -> pd.DataFrame:
    names = [predictor.name for predictor in fit.schema.predictors]
    pct = flag("pct", pct)
    if one_of("metric", metric, ("usage", "splits")) == "usage":
        fit.require_report("the usage of predictors")
        fit.warn_if_r_misreports()
        scores = {p: round(percent, 2) for p, percent in usage_percents(fit.training).items()}
    else:
        counts = np.bincount(fit.tested, minlength=len(names))
        used = sorted(np.flatnonzero(counts).tolist(), key=lambda p: collation_key(names[p]))
        scores = {p: counts[p] / counts.sum() * 100 if pct else float(counts[p]) for p in used}
    order = sorted(scores, key=lambda p: -scores[p]) + [p for p in range(len(names)) if p not in scores]
    return pd.DataFrame({"Overall": [scores.get(p, 0.0) for p in order]}, [names[p] for p in order])


def boost_results(fit: Fit) -> pd.DataFrame | None:
    """The rows of the report's error tables, rounded as they are printed there."""
    if fit.trials.kept == 1 or fit.training.cases == 0:
        return None
    fit.warn_if_r_misreports()
    rows = []
    for data, evaluation in (("Training Set", fit.training), ("Test Set", fit.test)):
        for trial, score in enumerate(evaluation.trials if evaluation else ()):
            cases = max(evaluation.cases, 1) if evaluation else 1
            percent = round(100 * score.errors / cases, 1)
            cost = round(score.cost / cases, 2)
            rows.append((trial + 1, fit.classifiers[trial].size, score.errors, percent, cost, data))
    columns = ["Trial", "Size", "Errors", "Percent", "Cost", "Data"]
    table = pd.DataFrame(rows, pd.RangeIndex(1, len(rows) + 1), columns)
    return table.drop(columns="Cost") if fit.cost_table is None else table
