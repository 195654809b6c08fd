"""yardstick's metrics. Of two classes the first is the event; of more, a metric is the mean over those that have it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyc50._assess.resample import FoldResult
from pyc50._engine.core.structures import Doubles, Ints
from pyc50._metrics.by_class import ClassCounts
from pyc50._metrics.by_threshold import ThresholdCounts, pairwise_auc
from pyc50._metrics.means import log_loss_of, mean_of, squared_error_of
from pyc50._support.caller import warn_departure
from pyc50._support.checks import describe, one_of, suggestion
from pyc50.r._tables import table

OF_PROBABILITIES = ("roc_auc", "brier_class", "mn_log_loss")
LESS_IS_BETTER = ("brier_class", "mn_log_loss")
_BY_CLASS = ("sens", "sensitivity", "spec", "specificity", "precision", "recall", "f_meas", "bal_accuracy")
_METRICS = ("accuracy", "kap", "mcc", *OF_PROBABILITIES, *_BY_CLASS)


def checked_metrics(metrics: str | Sequence[str] | None) -> list[str]:
    if metrics is None:
        return ["roc_auc", "accuracy", "brier_class"]
    names = [metrics] if isinstance(metrics, str) else metrics
    if not len(names):
        raise ValueError("metrics must list some of yardstick's names")
    return list(dict.fromkeys(one_of("each of metrics", name, _METRICS) for name in names))


def estimator_of(metric: str, classes: int, weights: Doubles | None) -> str:
    if classes == 2:
        return "binary"
    if metric == "roc_auc":
        return "hand_till" if weights is None else "macro"
    return "macro" if metric in _BY_CLASS else "multiclass"


def estimate_of(
    metric: str, made: FoldResult, truth: Ints, classes: int, weights: Doubles | None, *, as_r: bool
) -> float:
    if metric == "brier_class" and weights is not None and np.ptp(weights) > 0:
        if as_r:
            weights = np.exp(weights - weights.max())
        else:
            warn_departure("yardstick weighs brier_class by the exponential of each weight. Here it is by the weight.")
    if metric in OF_PROBABILITIES:
        assert made.probabilities is not None
        return _of_probabilities(metric, made.probabilities, truth, weights)
    counts = ClassCounts.of(made.labels, truth, classes, weights)
    if metric == "bal_accuracy":  # Unlike the others, yardstick's is missing if any class has no rows.
        return float(np.mean(counts.recall + counts.specificity) / 2)
    if metric not in _BY_CLASS:
        return {"accuracy": counts.accuracy, "kap": counts.kappa, "mcc": counts.mcc}[metric]
    by_class = {
        "sens": counts.recall,
        "sensitivity": counts.recall,
        "recall": counts.recall,
        "spec": counts.specificity,
        "specificity": counts.specificity,
        "precision": counts.precision,
        "f_meas": np.where(np.isnan(counts.precision + counts.recall), np.nan, counts.f1),
    }
    return _over_classes(by_class[metric])


def _over_classes(each: Doubles) -> float:
    return float(each[0]) if len(each) == 2 else mean_of(each.tolist())


def _of_probabilities(metric: str, shares: Doubles, truth: Ints, weights: Doubles | None) -> float:
    if metric == "brier_class":
        return squared_error_of(shares, truth, weights) / 2
    if metric == "mn_log_loss":
        return log_loss_of(shares, truth, weights, least=float(np.finfo(float).eps))

    def counts_of(label: int) -> ThresholdCounts:
        return ThresholdCounts.of(shares[:, label], truth == label, weights)

    if shares.shape[1] == 2:
        return counts_of(0).auc
    if weights is None:
        return pairwise_auc(counts_of, truth, None)
    return float(np.mean([counts_of(label).auc for label in range(shares.shape[1])]))


def conf_mat(data: pd.DataFrame, truth: str, estimate: str) -> Any:
    """yardstick's `conf_mat`.

    Parameters
    ----------
    data
        A table, as from `collect_predictions`.
    truth, estimate
        The names of its columns of true and of predicted classes.

    Returns
    -------
    DataFrame
        The counts, with a row for each predicted class. `confusionMatrix` of it has the figures.

    Examples
    --------
    >>> from pyc50 import data, r
    >>> final = r.last_fit(r.decision_tree(), "Species ~ .", r.initial_split(data("iris")))
    >>> r.conf_mat(r.collect_predictions(final), "Species", ".pred_class").shape
    (3, 3)
    """
    if not isinstance(data, pd.DataFrame):
        raise TypeError(f"data must be a table, as from r.collect_predictions, not {describe(data)}")
    for argument, name in (("truth", truth), ("estimate", estimate)):
        if not isinstance(name, str):
            raise TypeError(f"{argument} must be the name of a column, not {describe(name)}")
        if name not in data:
            raise ValueError(f"data has no column {name!r}, for {argument}{suggestion(name, list(map(str, data)))}")
    return table(Prediction=data[estimate], Truth=data[truth])
