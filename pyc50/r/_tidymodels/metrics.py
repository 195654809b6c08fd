"""yardstick's metrics. Of two classes the first is the event; of more, a metric is the mean over those that have it."""

from collections.abc import Sequence

import numpy as np

from pyc50._assess.resample import FoldResult
from pyc50._engine.core.structures import Doubles, Ints
from pyc50._metrics.by_class import ClassCounts
from pyc50._metrics.by_threshold import ThresholdCounts, pairwise_auc
from pyc50._metrics.means import log_loss_of, mean_of, squared_error_of
from pyc50._support.checks import one_of

OF_PROBABILITIES = ("roc_auc", "brier_class", "mn_log_loss")
LESS_IS_BETTER = ("brier_class", "mn_log_loss")
_BY_CLASS = ("sens", "spec", "precision", "recall", "f_meas")
_METRICS = ("accuracy", "kap", *OF_PROBABILITIES, *_BY_CLASS)


def checked_metrics(metrics: str | Sequence[str] | None) -> list[str]:
    if metrics is None:
        return ["roc_auc", "accuracy", "brier_class"]
    names = [metrics] if isinstance(metrics, str) else metrics
    if not len(names):
        raise ValueError("metrics must list some of yardstick's names")
    return list(dict.fromkeys(one_of("each of metrics", name, _METRICS) for name in names))


def estimator_of(metric: str, classes: int) -> str:
    if classes == 2:
        return "binary"
    if metric == "roc_auc":
        return "hand_till"
    return "macro" if metric in _BY_CLASS else "multiclass"


def estimate_of(metric: str, made: FoldResult, truth: Ints, classes: int) -> float:
    if metric in OF_PROBABILITIES:
        assert made.probabilities is not None
        return _of_probabilities(metric, made.probabilities, truth)
    counts = ClassCounts.of(made.labels, truth, classes)
    if metric not in _BY_CLASS:
        return {"accuracy": counts.accuracy, "kap": counts.kappa}[metric]
    each = {
        "sens": counts.recall,
        "recall": counts.recall,
        "spec": counts.specificity,
        "precision": counts.precision,
        "f_meas": np.where(np.isnan(counts.precision + counts.recall), np.nan, counts.f1),
    }[metric]
    return float(each[0]) if classes == 2 else mean_of(each.tolist())


def _of_probabilities(metric: str, shares: Doubles, truth: Ints) -> float:
    if metric == "brier_class":
        return squared_error_of(shares, truth) / 2
    if metric == "mn_log_loss":
        return log_loss_of(shares, truth, least=float(np.finfo(float).eps))
    if shares.shape[1] == 2:
        return ThresholdCounts.of(shares[:, 0], truth == 0).auc
    return pairwise_auc(shares, truth, None)
