"""The curves that show how well one class's probabilities pick out its rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pyc50._engine.core.structures import Doubles, Mask
from pyc50._metrics.by_threshold import ThresholdCounts
from pyc50._metrics.means import mean_of

_BINS = 10
# The title and the axes of each kind.
CURVES = {
    "roc": ("ROC curve", "False positive rate", "True positive rate"),
    "precision-recall": ("Precision and recall", "Recall", "Precision"),
    "calibration": ("Calibration", "Predicted probability", "Observed share"),
    "gain": ("Cumulative gain", "Share of rows, most probable first", "Share of the class found"),
}


@dataclass(frozen=True, eq=False)
class Curve:
    x: Doubles
    y: Doubles
    note: str  # A figure that sums it up, if there is one.
    baseline: tuple[float, float]  # The ends of the line that chance would give, or for calibration, perfection.


def calibration_curve(scores: Doubles, is_case: Mask, weights: Doubles) -> Curve:
    bins = np.searchsorted(np.linspace(0, 1, _BINS + 1)[1:-1], scores)
    totals = np.bincount(bins, weights)
    predicted, observed = (np.bincount(bins, x * weights)[totals > 0] / totals[totals > 0] for x in (scores, is_case))
    return Curve(predicted, observed, "", (0, 1))


def ranking_curve(kind: str, rocs: Sequence[ThresholdCounts], prevalence: float) -> Curve:
    """Any other kind, from the counts of each model that was tested. Rows of equal score make one step."""
    false_rate, recall = _mean_roc(rocs)
    if kind == "roc":
        return Curve(false_rate, recall, f"AUC {mean_of(roc.auc for roc in rocs):.3f}", (0, 1))
    flagged = prevalence * recall + (1 - prevalence) * false_rate
    if kind == "gain":
        return Curve(flagged, recall, "", (0, 1))
    recall, precision = recall[recall > 0], prevalence * recall[recall > 0] / flagged[recall > 0]
    return Curve(np.append(0, recall), np.append(precision[0], precision), "", (prevalence, prevalence))


def _mean_roc(rocs: Sequence[ThresholdCounts]) -> tuple[Doubles, Doubles]:
    """The false and true positive rates. The mean is of the latter, at the foot and the head of every step."""
    curves = [(roc.false_positive_rate, roc.recall) for roc in rocs]
    if len(curves) == 1:
        return curves[0]
    rates = np.unique(np.concatenate([x for x, _ in curves]))
    feet = sum(np.interp(-rates, -x[::-1], y[::-1]) for x, y in curves)
    heads = sum(np.interp(rates, x, y) for x, y in curves)
    return rates.repeat(2), np.column_stack([feet, heads]).ravel() / len(curves)
