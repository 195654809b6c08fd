"""Judging a model, and explaining its predictions."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.paths.timing import Row, credit, ours, rivals
from pyc50 import C5_0, data, evaluate


def explaining() -> tuple[float, float]:
    table = data("credit_data")
    model, rows = C5_0("Status ~ .", table, trials=10), table.sample(10_000, replace=True, random_state=1)
    return ours(lambda: model.explain(rows).to_frame()), ours(lambda: model.predict(rows), 10)


def contributing(**control: Any) -> tuple[float, float]:
    model, rival, x, coded = rivals(**control)
    x, coded = pd.concat([x] * 5), np.tile(coded, (5, 1))
    return ours(lambda: model.contributions(x)), ours(lambda: rival.predict(coded, pred_contrib=True))


def bootstrapping() -> tuple[float, float]:
    """The same thousand draws, for all our figures and for SciPy's interval of scikit-learn's AUC."""
    from scipy.stats import bootstrap
    from sklearn.metrics import roc_auc_score

    table = credit()
    result = evaluate(C5_0("y ~ .", table, trials=10), table)
    pairs = table["y"].eq("bad").to_numpy(), result.predictions["prob_bad"].to_numpy()
    theirs = partial(bootstrap, pairs, roc_auc_score, paired=True, n_resamples=1000, method="percentile")
    return ours(result.intervals), ours(theirs)


ROWS = {
    "intervals": Row("`intervals()` / SciPy's bootstrap of the AUC alone, 4,454 rows", bootstrapping, most=1),
    "explain": Row("`explain(...).to_frame()` / `predict`, 10,000 rows, 10 trials", explaining, most=60),
    "contributions": Row("`contributions` / LightGBM's `pred_contrib`, 22,270 rows, 10 trees", contributing, most=1),
    "small-trees": Row(
        "the same, with about 9 leaves a tree", lambda: contributing(minCases=47, earlyStopping=False), most=1
    ),
}
