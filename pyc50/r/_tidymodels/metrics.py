"""yardstick's metrics. Of two classes the first is the event; of more, a metric is the mean over those that have it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pyc50._assess.resample import Answers
from pyc50._checks import one_of
from pyc50._engine.core.structures import Ints
from pyc50._metrics.figures import accuracy_of, auc_of, confusion_of, kappa_of, mean_of, pairwise_auc_of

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


def estimate_of(metric: str, made: Answers, truth: Ints, classes: int) -> float:
    if metric in OF_PROBABILITIES:
        shares: Any = made.probabilities
        if metric == "roc_auc":
            return auc_of(shares[:, 0], truth == 0) if classes == 2 else pairwise_auc_of(shares, truth, None)
        if metric == "brier_class":
            return float(((shares - np.eye(classes)[truth]) ** 2).sum(axis=1).mean() / 2)
        least = np.finfo(float).eps
        return float(-np.log(shares[np.arange(len(truth)), truth].clip(least, 1 - least)).mean())
    counts = confusion_of(made.labels, truth, classes)
    if metric not in _BY_CLASS:
        return accuracy_of(counts) if metric == "accuracy" else kappa_of(counts)
    right, said, real = counts.diagonal(), counts.sum(axis=1), counts.sum(axis=0)
    with np.errstate(invalid="ignore"):
        each = {
            "spec": 1 - (said - right) / (counts.sum() - real),
            "precision": right / said,
            "f_meas": np.where(said * real > 0, 2 * right / (said + real), np.nan),
        }.get(metric, right / real)
    return float(each[0]) if classes == 2 else mean_of(each.tolist())
