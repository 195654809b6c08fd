"""ROCR's `prediction` and `performance`. Unlike pROC, it never turns a curve round."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from pyc50._columns.factors import as_factor, is_ordered
from pyc50._columns.numbers import as_doubles, kind_of
from pyc50._engine.core.structures import Doubles
from pyc50._metrics.by_threshold import ThresholdCounts
from pyc50._metrics.means import ratios
from pyc50._model.protocols import Drawable
from pyc50._support.checks import describe, listing, one_of
from pyc50._support.types import ColumnLike, Label
from pyc50._views.plots.charts import plot_line
from pyc50.r._vectors import aligned

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_NAMES = {
    "auc": "Area under the ROC curve",
    "tpr": "True positive rate",
    "sens": "Sensitivity",
    "rec": "Recall",
    "fpr": "False positive rate",
    "spec": "Specificity",
    "prec": "Precision",
    "acc": "Accuracy",
    "lift": "Lift value",
    "rpp": "Rate of positive predictions",
    "cutoff": "Cutoff",
}


@dataclass(frozen=True, eq=False)
class Prediction:
    """At each cutoff, from infinity down: the positive and the negative rows that score at least so much."""

    counts: ThresholdCounts

    @property
    def cutoffs(self) -> Doubles:
        return np.append(np.inf, self.counts.scores)

    @property
    def tp(self) -> Doubles:
        return self.counts.true_positives

    @property
    def fp(self) -> Doubles:
        return self.counts.false_positives

    def measure(self, name: str) -> Doubles:
        counts = self.counts
        share_flagged = counts.flagged / counts.flagged[-1]
        measures: dict[str, Doubles] = {
            "tpr": counts.recall,
            "sens": counts.recall,
            "rec": counts.recall,
            "fpr": counts.false_positive_rate,
            "spec": counts.specificity,
            "prec": counts.precision,
            "acc": (counts.true_positives + counts.true_negatives) / counts.flagged[-1],
            "lift": ratios(counts.recall, share_flagged),
            "rpp": share_flagged,
            "cutoff": self.cutoffs,
        }
        return measures[name]


@dataclass(frozen=True, eq=False)
class Measures(Drawable):
    x_name: str
    y_name: str
    x_values: Doubles
    y_values: Doubles

    def plot(self, ax: Axes | None = None) -> Figure:
        if not len(self.x_values):
            raise ValueError(f"the {self.y_name.lower()} is one number, so there is nothing to draw; see its y_values")
        return plot_line(self.x_values, self.y_values, self.x_name, self.y_name, ax)


def prediction(
    predictions: ColumnLike, labels: ColumnLike, label_ordering: Sequence[Label] | None = None
) -> Prediction:
    """ROCR's `prediction`: scores beside the true classes.

    Parameters
    ----------
    predictions
        A score for each row, of which more means the positive class. Predicted classes count as R's
        `as.numeric` of them.
    labels
        The true classes, of which there must be two. The positive one is the second in sorted order, unless they are
        an ordered factor.
    label_ordering
        The negative class and the positive one.

    Returns
    -------
    prediction
        For `performance`. It has the arrays `cutoffs`, `tp` and `fp`.

    Examples
    --------
    >>> from pyc50 import r
    >>> r.prediction([0.1, 0.8, 0.4], ["no", "yes", "no"]).tp.tolist()
    [0.0, 1.0, 1.0, 1.0]
    """
    scores, truth = aligned([predictions, labels], "prediction")
    if scores.isna().any() or truth.isna().any():
        raise ValueError("predictions and labels must have no missing values")
    classes = as_factor(truth if is_ordered(truth) else truth.astype(object), label_ordering)
    if len(classes.categories) != 2 or set(classes.codes.tolist()) != {0, 1}:
        raise ValueError(
            f"labels must have two classes, those of any label_ordering, but has {listing(truth.unique())}"
        )
    if isinstance(scores.dtype, pd.CategoricalDtype):
        scores = scores.cat.codes + 1
    if kind_of(scores, "predictions") not in ("numeric", "logical"):
        raise TypeError(f"predictions must be numbers or a factor, not {scores.dtype}")
    return Prediction(ThresholdCounts.of(as_doubles(scores), classes.codes == 1))


def performance(prediction_obj: Prediction, measure: str, x_measure: str = "cutoff") -> Measures:
    """ROCR's `performance`: one measure against the cutoff, or against another.

    Parameters
    ----------
    prediction_obj
        From `prediction`.
    measure, x_measure
        `"tpr"`, `"sens"`, `"rec"`, `"fpr"`, `"spec"`, `"prec"`, `"acc"`, `"lift"` or `"rpp"`; or alone, `"auc"`.

    Returns
    -------
    performance
        It has the arrays `x_values` and `y_values`, and `plot` draws it.

    Examples
    --------
    >>> from pyc50 import r
    >>> r.performance(r.prediction([0.9, 0.2, 0.1], ["no", "yes", "no"]), "auc").y_values.tolist()
    [0.5]
    """
    if not isinstance(prediction_obj, Prediction):
        raise TypeError(f"prediction_obj must come from r.prediction, not {describe(prediction_obj)}")
    of = prediction_obj.measure
    if one_of("measure", measure, _NAMES) == "auc":
        one_of("with auc, x_measure", x_measure, ("cutoff",))
        return Measures("None", _NAMES[measure], np.empty(0), np.array([prediction_obj.counts.auc]))
    one_of("x_measure", x_measure, list(_NAMES)[1:])
    return Measures(_NAMES[x_measure], _NAMES[measure], of(x_measure), of(measure))
