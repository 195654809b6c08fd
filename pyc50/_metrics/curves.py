"""The curves that show how well one class's probabilities pick out its rows."""

from dataclasses import dataclass

import numpy as np

from pyc50._engine.core.structures import Doubles, Mask
from pyc50._metrics.figures import RocCurve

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


def curve_of(kind: str, scores: Doubles, is_case: Mask) -> Curve | None:
    """None if it needs both cases and other rows, and there are not both. Rows of equal score make one step."""
    if kind == "calibration":
        bins = np.searchsorted(np.linspace(0, 1, _BINS + 1)[1:-1], scores)
        counts = np.bincount(bins)
        predicted, observed = (
            np.bincount(bins, values)[counts > 0] / counts[counts > 0] for values in (scores, is_case)
        )
        return Curve(predicted, observed, "", (0, 1))
    if is_case.all() or not is_case.any():
        return None
    roc, prevalence = RocCurve.of(scores[is_case], scores[~is_case]), float(is_case.mean())
    recall, false_rate = roc.sensitivities[::-1], 1 - roc.specificities[::-1]
    if kind == "roc":
        return Curve(false_rate, recall, f"AUC {roc.area:.3f}", (0, 1))
    flagged = prevalence * recall + (1 - prevalence) * false_rate
    if kind == "gain":
        return Curve(flagged, recall, "", (0, 1))
    recall, precision = recall[recall > 0], prevalence * recall[recall > 0] / flagged[recall > 0]
    note = f"average precision {np.diff(recall, prepend=0) @ precision:.3f}"
    return Curve(np.append(0, recall), np.append(precision[0], precision), note, (prevalence, prevalence))
