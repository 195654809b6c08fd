"""What a model made of some rows, beside their true classes, and every figure that follows from that."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pyc50._checks import listing, one_of
from pyc50._columns.labels import as_label, text_of
from pyc50._columns.levels import LevelIndex
from pyc50._engine.core.structures import Doubles, Ints
from pyc50._metrics.binomial import BinomialTails
from pyc50._metrics.curves import CURVES, Curve, curve_of
from pyc50._metrics.figures import (
    Counts,
    accuracy_of,
    auc_of,
    brier_of,
    confusion_of,
    kappa_of,
    log_loss_of,
    pairwise_auc_of,
)

METRICS = {
    "accuracy": "Accuracy",
    "kappa": "Kappa",
    "cost": "Cost",
    "auc": "AUC",
    "brier": "Brier",
    "log_loss": "Log loss",
}
GREATER_IS_BETTER = ("accuracy", "kappa", "auc")
OF_PROBABILITIES = ("auc", "brier", "log_loss")
_MOST_CURVES = 8


@dataclass(frozen=True, eq=False)
class Outcomes:
    classes: pd.CategoricalDtype
    truth: Ints
    predicted: Ints
    probabilities: Doubles | None  # A model with costs has none.
    costs: Doubles | None
    positive: int | None = None  # The class whose curves are wanted. By default, the first of two, or each of more.

    @cached_property
    def counts(self) -> Counts:
        return confusion_of(self.predicted, self.truth, len(self.classes.categories))

    def figures(self) -> dict[str, float]:
        """One that has no meaning here is NaN."""
        counts, shares, truth = self.counts, self.probabilities, self.truth
        costs = 1 - np.eye(len(counts)) if self.costs is None else self.costs
        figures = {
            "accuracy": accuracy_of(counts),
            "kappa": kappa_of(counts),
            "cost": float((counts * costs).sum() / counts.sum()),
        }
        if shares is None:
            return figures | dict.fromkeys(OF_PROBABILITIES, math.nan)
        scores, is_case = shares[:, self.positive or 0], truth == (self.positive or 0)
        auc = auc_of(scores[is_case], scores[~is_case]) if len(counts) == 2 else pairwise_auc_of(shares, truth)
        return figures | {"auc": auc, "brier": brier_of(shares, truth), "log_loss": log_loss_of(shares, truth)}

    def accuracy_interval(self, rows: int | None = None) -> tuple[float, float]:
        """If some rows were tested more than once, it is only as narrow as the number of distinct `rows` allows."""
        rows = rows or len(self.truth)
        return BinomialTails(rows).interval(round(accuracy_of(self.counts) * rows))

    def confusion(self) -> pd.DataFrame:
        labels = self.classes.categories
        return pd.DataFrame(self.counts, labels.rename("predicted"), labels.rename("actual"))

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
        one_of("kind", kind, CURVES)
        if self.probabilities is None:
            return {}
        sizes = self.counts.sum(axis=0)
        commonest = sorted(np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes), _MOST_CURVES)].tolist())
        labels = commonest if self.positive is None and len(sizes) > 2 else [self.positive or 0]
        curves = {label: curve_of(kind, self.probabilities[:, label], self.truth == label) for label in labels}
        return {label: curve for label, curve in curves.items() if curve}


def place_of_class(classes: "pd.Index[Any]", positive: Any) -> int | None:
    if positive is None:
        return None
    if (place := LevelIndex(map(as_label, classes)).find(as_label(positive))) is None:
        raise ValueError(f"positive must be one of the classes {listing(classes)}, not {positive!r}")
    return place


def figure_lines(figures: dict[str, float], notes: dict[str, str]) -> list[str]:
    """As they are printed. One that has no meaning is left out."""
    shown = {name: value for name, value in figures.items() if not math.isnan(value)}
    return [f"{METRICS[name]:<9} {value:.4f}{notes.get(name, '')}" for name, value in shown.items()]
