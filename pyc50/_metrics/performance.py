"""What a model made of some rows, beside their true classes, and every figure that follows from that."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pyc50._columns.labels import text_of
from pyc50._engine.core.structures import Doubles, Ints, Mask
from pyc50._frame.groups import groups_by
from pyc50._frame.weights import are_counts
from pyc50._metrics.binomial import interval_for_groups, interval_for_rate
from pyc50._metrics.by_class import ClassCounts
from pyc50._metrics.by_threshold import ThresholdCounts, pairwise_auc
from pyc50._metrics.curves import Curve, calibration_curve, ranking_curve
from pyc50._metrics.means import log_loss_of, mean_of, share, squared_error_of
from pyc50._support.types import Positions

METRICS = {
    "accuracy": "Accuracy",
    "balanced_accuracy": "Bal. acc.",
    "kappa": "Kappa",
    "f1": "F1",
    "mcc": "MCC",
    "cost": "Cost",
    "auc": "AUC",
    "average_precision": "Avg prec.",
    "brier": "Brier",
    "log_loss": "Log loss",
}
GREATER_IS_BETTER = ("accuracy", "balanced_accuracy", "kappa", "f1", "mcc", "auc", "average_precision")
OF_PROBABILITIES = ("auc", "average_precision", "brier", "log_loss")
_MOST_CURVES = 8
_BY_ROW = ("truth", "predicted", "probabilities", "weights")


@dataclass(frozen=True, eq=False)
class Performance:
    classes: pd.CategoricalDtype
    truth: Ints
    predicted: Ints
    probabilities: Doubles | None  # A model with costs has none.
    costs: Doubles | None
    weights: Doubles | None
    trained: Mask  # The classes that the model had rows of.
    positive: int | None = None  # The class that curves and thresholds are for, if one is.
    folds: tuple["Performance", ...] = ()  # If several models made these predictions, those of each.
    original: "Performance | None" = None  # If these are its predictions, under other weights.

    @classmethod
    def pooled(cls, folds: Sequence["Performance"]) -> "Performance":
        def joined(field: str) -> Any:
            parts = [getattr(fold, field) for fold in folds]
            return None if parts[0] is None else np.concatenate(parts)

        by_row = {field: joined(field) for field in _BY_ROW}
        trained = np.logical_or.reduce([fold.trained for fold in folds])
        return replace(folds[0], **by_row, trained=trained, folds=tuple(folds))

    @cached_property
    def counts(self) -> ClassCounts:
        counts = ClassCounts.of(self.predicted, self.truth, len(self.classes.categories), self.weights)
        if self.has_counts:
            return ClassCounts(counts.matrix.astype(np.int64))
        return counts

    @cached_property
    def has_counts(self) -> bool:
        """Whether each row stands for a whole number of rows."""
        return self.weights is None or are_counts(self.weights)

    @cached_property
    def _used(self) -> Mask:
        """The classes that have any rows, here or in training. The others are only declared."""
        return np.asarray(self.trained | (self.counts.actual > 0) | (self.counts.predicted > 0))

    @cached_property
    def _shares(self) -> Doubles:
        """The probabilities, without the part that a ruleset gives an unused class where no rule holds."""
        assert self.probabilities is not None
        if not self.probabilities[:, ~self._used].any():
            return self.probabilities
        kept = self.probabilities * self._used
        return np.asarray(kept / kept.sum(axis=1, keepdims=True))

    @cached_property
    def figures(self) -> dict[str, float]:
        """One that has no meaning here is NaN."""
        counts = self.counts
        costs = 1 - np.eye(len(counts.matrix)) if self.costs is None else self.costs
        figures = {
            "accuracy": counts.accuracy,
            "balanced_accuracy": float(np.nanmean(counts.recall)),
            "kappa": counts.kappa,
            "f1": float(np.nanmean(counts.f1) if self.positive is None else counts.f1[self.positive]),
            "mcc": self._mcc(),
            "cost": float((counts.matrix * costs).sum() / counts.total),
        }
        if self.probabilities is None:
            return figures | dict.fromkeys(OF_PROBABILITIES, math.nan)
        shares = self._shares[:, self._used]
        truth = (self._used.cumsum() - 1)[self.truth]
        brier = squared_error_of(shares, truth, self.weights)
        if shares.shape[1] == 2:  # As in scikit-learn, only one of two classes counts.
            brier /= 2
        return figures | {
            "auc": self.auc(),
            "average_precision": self._average_precision(),
            "brier": brier,
            "log_loss": log_loss_of(shares, truth, self.weights),
        }

    def _mcc(self) -> float:
        """A model that always chooses one class is no better than chance."""
        counts = self.counts
        if np.count_nonzero(counts.predicted) == 1 and np.count_nonzero(counts.actual) > 1:
            return 0.0
        return counts.mcc

    def by_threshold(self, label: int) -> ThresholdCounts:
        original = self.original or self
        if label not in original._sorted:
            original._sorted[label] = ThresholdCounts.of(original._shares[:, label], self.truth == label)
        return replace(original._sorted[label], weights=self.weights)

    @cached_property
    def _sorted(self) -> dict[int, ThresholdCounts]:
        """The rows are sorted once for each class, whatever their weights."""
        return {}

    def auc(self) -> float:
        """One model's probabilities do not rank rows against another's, nor those of a class that it never saw."""
        if self.folds:
            return mean_of(fold.auc() for fold in self.folds)
        is_trained = self.trained[self.truth]
        weights = self.weights if is_trained.all() else self.row_weights * is_trained
        if np.count_nonzero(self.trained) != 2:
            return pairwise_auc(self.by_threshold, self.truth, weights)
        return replace(self.by_threshold(int(np.argmax(self.trained))), weights=weights).auc

    def _average_precision(self) -> float:
        """Of the positive class, or else the mean over the classes."""
        if self.folds:
            return mean_of(replace(fold, positive=self.positive)._average_precision() for fold in self.folds)
        if self.positive is None:
            labels = np.flatnonzero(self.trained).tolist()
        else:
            labels = [self.positive]
        return mean_of(self.by_threshold(label).average_precision for label in labels)

    @property
    def commonest(self) -> Any:
        return self.classes.categories[int(self.counts.actual.argmax())]

    def by_class(self) -> pd.DataFrame:
        counts = self.counts
        table = {"precision": counts.precision, "recall": counts.recall, "f1": counts.f1, "rows": counts.actual}
        return pd.DataFrame(table, self.classes.categories)[self._used].rename_axis("class")

    def take(self, rows: Positions) -> "Performance":
        """Some rows, in ascending order. Each stays in its fold."""
        taken = {field: getattr(self, field)[rows] for field in _BY_ROW if getattr(self, field) is not None}
        folds = []
        start = 0
        for fold in self.folds:
            first, end = np.searchsorted(rows, [start, start + len(fold.truth)])
            if first < end:
                folds.append(replace(fold, **{field: values[first:end] for field, values in taken.items()}))
            start += len(fold.truth)
        return replace(self, **taken, folds=tuple(folds), original=None)

    def weighted(self, weights: Doubles) -> "Performance":
        """The same predictions under other weights, of which some may be 0."""
        ends = np.cumsum([len(fold.truth) for fold in self.folds], dtype=int)
        folds = map(Performance.weighted, self.folds, np.split(weights, ends))
        return replace(self, weights=weights, folds=tuple(folds), original=self)

    def by_group(self, by: "pd.Series[Any] | None") -> pd.DataFrame | None:
        """The figures for each value. Rows with none make a group of their own."""
        if by is None:
            return None
        codes, names = groups_by(by)
        table = []
        for code in range(len(names)):
            part = self.take(np.flatnonzero(codes == code))
            counts = part.counts
            row = {"rows": counts.total, "accuracy": counts.accuracy, "baseline": counts.baseline} | part.figures
            if part.positive is not None:
                row["flagged"] = share(counts.predicted[part.positive], counts.total)
                row["precision"] = counts.precision[part.positive]
                row["recall"] = counts.recall[part.positive]
            table.append(row)
        return pd.DataFrame(table, pd.Index(names, name=by.name))

    def accuracy_interval(
        self, distinct: Positions | None = None, groups: Positions | None = None
    ) -> tuple[float, float]:
        """If some rows were tested more than once, it is only as narrow as the `distinct` ones allow.

        Whole weights count as so many rows, and any others as Kish's effective number.
        """
        weights = self.row_weights if distinct is None else self.row_weights[distinct]
        accuracy = self.figures["accuracy"]
        if self.has_counts:
            rows = weights.sum()
        else:
            rows = 1 / ((weights / weights.sum()) ** 2).sum()
        if groups is not None:
            own = np.unique(groups, return_inverse=True)[1]
            is_right = self.predicted == self.truth
            right, total = (np.bincount(own, self.row_weights * x).astype(np.float64) for x in (is_right, 1))
            return interval_for_groups(right, total, rows)
        return interval_for_rate(round(accuracy * rows) if self.has_counts else accuracy * rows, rows)

    @property
    def row_weights(self) -> Doubles:
        if self.weights is None:
            return np.ones(len(self.truth))
        return self.weights

    def confusion(self) -> pd.DataFrame:
        labels = self.classes.categories
        return pd.DataFrame(self.counts.matrix, labels.rename("predicted"), labels.rename("actual"))

    def columns(self) -> dict[str, Any]:
        """`actual`, `predicted` and any probabilities, for each row."""
        columns: dict[str, Any] = {
            "actual": pd.Categorical.from_codes(self.truth, dtype=self.classes),
            "predicted": pd.Categorical.from_codes(self.predicted, dtype=self.classes),
        }
        for place, label in enumerate(self.classes.categories if self.probabilities is not None else ()):
            columns[f"prob_{text_of(label)}"] = np.asarray(self.probabilities)[:, place]
        return columns

    def curves(self, kind: str) -> dict[int, Curve]:
        """For the positive class, or else for each of the commonest against the rest. Some may have none."""
        if self.probabilities is None:
            return {}
        sizes = self.counts.actual
        commonest = sorted(np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes), _MOST_CURVES)].tolist())
        labels = [int(np.argmax(self._used)) if self.positive is None else self.positive]
        if self.positive is None and np.count_nonzero(self._used) > 2:
            labels = commonest
        curves = {label: self._curve(kind, label) for label in labels}
        return {label: curve for label, curve in curves.items() if curve}

    def _curve(self, kind: str, label: int) -> Curve | None:
        if kind == "calibration":
            return calibration_curve(self._shares[:, label], self.truth == label, self.row_weights)
        each = [fold.by_threshold(label) for fold in self.folds or [self]]
        rocs = [counts for counts in each if not math.isnan(counts.auc)]
        if not rocs:
            return None
        curve = ranking_curve(kind, rocs, self.counts.actual[label] / self.counts.total)
        if kind != "precision-recall":
            return curve
        return replace(curve, note=f"average precision {replace(self, positive=label)._average_precision():.3f}")


def figure_lines(performance: Performance, beside_accuracy: str) -> list[str]:
    """As they are printed. One that has no meaning is left out."""
    shown = {name: value for name, value in performance.figures.items() if not math.isnan(value)}
    accuracy, *others = (f"{METRICS[name]:<9} {value:.4f}" for name, value in shown.items())
    commonest = text_of(performance.commonest)
    baseline = f"{'Baseline':<9} {performance.counts.baseline:.4f} (the accuracy of always choosing {commonest})"
    return [accuracy + beside_accuracy, baseline, *others]


def tables_text(performance: Performance, by_group: pd.DataFrame | None) -> str:
    tables = [str(performance.confusion()), str(performance.by_class().round(4))]
    if by_group is not None:
        tables.append(by_group.dropna(axis=1, how="all").round(4).to_string(max_rows=60))
    return "\n\n".join(tables)
