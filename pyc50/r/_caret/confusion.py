"""caret's `confusionMatrix`."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, overload

import numpy as np
import pandas as pd

from pyc50._columns.labels import number_text, text_of
from pyc50._columns.levels import LevelIndex, order_of, place_of_class
from pyc50._metrics.binomial import chance_of_at_least, interval_for_rate
from pyc50._metrics.by_class import ClassCounts
from pyc50._support.caller import warn
from pyc50._support.checks import listing, one_of
from pyc50._support.types import (
    ColumnLike,
    Label,
)
from pyc50._text.console import common_format, matrix_text
from pyc50.r._caret.resampled_confusion import ResampledConfusion, resampled_confusion
from pyc50.r._caret.result import Train
from pyc50.r._caret.summaries import f_measure
from pyc50.r._tables import table, table_text

_LEAST_P = float(np.finfo(float).eps)
_HIDDEN = {
    "sens_spec": ("Precision", "Recall", "F1"),
    "prec_recall": ("Sensitivity", "Specificity", "Pos Pred Value", "Neg Pred Value"),
    "everything": (),
}


@dataclass(frozen=True, eq=False, repr=False)
class ConfusionMatrix:
    """What `confusionMatrix` returns, under caret's names. It prints as caret's does.

    Attributes
    ----------
    positive
        Of two classes, the one that `byClass` is about.
    table
        The counts, with a row for each predicted class.
    overall
        Accuracy, its interval, kappa and the tests.
    byClass
        Sensitivity and the rest: a Series for two classes, and otherwise a DataFrame with a row for each.
    mode
        Which of those are printed.

    Examples
    --------
    >>> from pyc50 import r
    >>> r.confusionMatrix(["a", "b", "b"], ["a", "b", "a"]).positive
    'a'
    """

    positive: Any
    table: pd.DataFrame
    overall: pd.Series[float]
    byClass: pd.Series[float] | pd.DataFrame
    mode: str

    def __repr__(self) -> str:
        shown = [name for name in map(str, self.byClass.keys()) if name not in _HIDDEN[self.mode]]
        overall = self.overall
        accuracy_p, mcnemar_p = _p_values([overall["AccuracyPValue"], overall["McnemarPValue"]])
        lines = [
            ("Accuracy", _rounded(overall["Accuracy"])),
            ("95% CI", f"({_rounded(overall['AccuracyLower'])}, {_rounded(overall['AccuracyUpper'])})"),
            ("No Information Rate", _rounded(overall["AccuracyNull"])),
            ("P-Value [Acc > NIR]", accuracy_p),
            None,
            ("Kappa", _rounded(overall["Kappa"])),
            None,
            ("Mcnemar's Test P-Value", mcnemar_p),
        ]
        if isinstance(self.byClass, pd.Series):
            heading = ending = ""
            lines += [None, *zip(shown, _aligned(self.byClass[shown].tolist()), strict=True)]
            lines += [None, ("'Positive' Class", text_of(self.positive))]
        else:
            heading = "Overall Statistics\n\n"
            by_class = matrix_text(self.byClass[shown].to_numpy().T, shown, list(self.byClass.index), 4)
            ending = f"\n\nStatistics by Class:\n\n{by_class.rstrip().replace(' NaN', '  NA')}"
        figures = "\n".join("" if line is None else f"{line[0]:>23} : {line[1]}" for line in lines)
        return f"Confusion Matrix and Statistics\n\n{table_text(self.table)}\n\n{heading}{figures}{ending}"


def _rounded(x: float) -> str:
    return number_text(round(float(x), 4))


def _aligned(values: list[float]) -> list[str]:
    texts = [text.replace("NaN", "NA") for text in common_format(values, 4)]
    return [text.rjust(max(map(len, texts))) for text in texts]


def _p_values(values: list[float]) -> list[str]:
    """As R prints several: those of a like size get the same decimals, and a tiny one takes its width from the rest."""
    texts: dict[float, str] = {}
    for group in ([p for p in values if p >= 1e-4], [p for p in values if _LEAST_P <= p < 1e-4]):
        if group:
            texts |= dict(zip(group, common_format(group, 4), strict=True))
    width = max(map(len, texts.values()), default=9)
    digits = 2 if width >= 8 else 1
    blank = " " if width > 6 else ""
    tiny = f"<{blank}{number_text(_LEAST_P, digits)}"
    return ["NA" if math.isnan(p) else texts.get(p, tiny) for p in values]


Mode = Literal["sens_spec", "prec_recall", "everything"]
Norm = Literal["overall", "average", "none"]


@overload
def confusionMatrix(data: Train, reference: Norm | None = ..., *, norm: Norm = ...) -> ResampledConfusion: ...
@overload
def confusionMatrix(
    data: ColumnLike | pd.DataFrame,
    reference: ColumnLike | None = ...,
    positive: Label | None = ...,
    *,
    dnn: Sequence[str] = ...,
    mode: Mode = ...,
) -> ConfusionMatrix: ...
def confusionMatrix(
    data: Train | ColumnLike | pd.DataFrame,
    reference: Norm | ColumnLike | None = None,
    positive: Label | None = None,
    *,
    dnn: Sequence[str] = ("Prediction", "Reference"),
    mode: Mode = "sens_spec",
    norm: Norm = "overall",
) -> ConfusionMatrix | ResampledConfusion:
    """caret's `confusionMatrix`: accuracy, its exact 95% interval, kappa and figures for each class.

    Parameters
    ----------
    data
        The predictions, or a `table` whose rows are the predictions; or the result of `train`, for its held-out rows.
    reference
        The true classes.
    positive
        Of two classes, the one to detect. By default, the first.
    dnn
        The names of the two sides of the table.
    mode
        The figures to print: `"sens_spec"`, `"prec_recall"` or `"everything"`.
    norm
        For the result of `train`, where it may also come second: `"overall"` for percentages, `"average"` for the
        mean of a resample, or `"none"` for counts.

    Returns
    -------
    ConfusionMatrix or ResampledConfusion
        The table and the figures.

    Examples
    --------
    >>> from pyc50 import C5_0, data, predict, r
    >>> iris = data("iris")
    >>> model = C5_0("Species ~ .", iris)
    >>> result = r.confusionMatrix(predict(model, iris), iris["Species"])
    >>> round(float(result.overall["Accuracy"]), 3)
    0.973
    """
    if isinstance(data, Train):
        return resampled_confusion(data, reference if isinstance(reference, str) else norm)
    pair: Any = (data, reference)
    counts = _square(data) if reference is None else _matched(table(*pair, dnn=dnn))
    one_of("mode", mode, _HIDDEN)
    classes = counts.columns
    cells = counts.to_numpy(np.int64)
    total = int(cells.sum())
    right = int(cells.trace())
    if len(classes) < 2 or total == 0:
        raise ValueError(f"a confusion matrix needs some rows and at least two classes, but has {listing(classes)}")
    place = 0 if positive is None else place_of_class(list(classes), positive, "positive")
    lower, upper = interval_for_rate(right, total)
    figures = ClassCounts(cells)
    null = figures.baseline
    overall = {
        "Accuracy": figures.accuracy,
        "Kappa": figures.kappa,
        "AccuracyLower": lower,
        "AccuracyUpper": upper,
        "AccuracyNull": null,
        "AccuracyPValue": chance_of_at_least(right, total, null),
        "McnemarPValue": _mcnemar(cells),
    }
    by_class = _by_class(figures).set_axis([f"Class: {text_of(label)}" for label in classes])
    if len(classes) > 2:
        return ConfusionMatrix(positive, counts, pd.Series(overall), by_class, mode)
    return ConfusionMatrix(classes[place], counts, pd.Series(overall), by_class.iloc[place].rename(None), mode)


def _square(data: Any) -> pd.DataFrame:
    if np.ndim(data) != 2:
        raise TypeError("give the predictions and the reference, or one table of counts")
    counts = pd.DataFrame(data)
    if order_of(list(counts.columns), counts.index) != list(range(counts.shape[1])):
        raise ValueError(f"the table's rows, {listing(counts.index)}, must be its columns, {listing(counts.columns)}")
    if not ((counts >= 0) & (counts % 1 == 0)).all(axis=None):
        raise ValueError("the table must hold counts")
    return counts.copy()


def _matched(counts: pd.DataFrame) -> pd.DataFrame:
    """Give the predictions the reference's levels, in its order."""
    classes = list(counts.columns)
    index = LevelIndex(counts.columns)
    places = [classes.index(label) if label in classes else index.find(label) for label in counts.index]
    if not (known := [place for place in places if place is not None]):
        raise ValueError(
            f"the predictions, {listing(counts.index)}, have no class of the reference, {listing(classes)}"
        )
    if known != sorted(known):
        warn("the levels of data and reference are in different orders; using that of reference")
    classes += [label for label, place in zip(counts.index, places, strict=True) if place is None]
    square = np.zeros((len(classes), len(classes)), np.int64)
    added = iter(range(counts.shape[1], len(classes)))
    for place, row in zip(places, counts.to_numpy(), strict=True):
        square[next(added) if place is None else place, : len(row)] += row
    return pd.DataFrame(square, pd.Index(classes, name=counts.index.name), pd.Index(classes, name=counts.columns.name))


def _by_class(counts: ClassCounts) -> pd.DataFrame:
    sensitivity = counts.recall
    specificity = counts.specificity
    prevalence = counts.actual / counts.total
    with np.errstate(all="ignore"):
        # caret goes by way of the prevalence, so has no predictive values for a class that never occurs.
        found = sensitivity * prevalence
        cleared = specificity * (1 - prevalence)
        return pd.DataFrame(
            {
                "Sensitivity": sensitivity,
                "Specificity": specificity,
                "Pos Pred Value": found / (found + (1 - specificity) * (1 - prevalence)),
                "Neg Pred Value": cleared / ((1 - sensitivity) * prevalence + cleared),
                "Precision": counts.precision,
                "Recall": sensitivity,
                "F1": f_measure(counts),
                "Prevalence": prevalence,
                "Detection Rate": counts.right / counts.total,
                "Detection Prevalence": counts.predicted / counts.total,
                "Balanced Accuracy": (sensitivity + specificity) / 2,
            }
        )


def _mcnemar(cells: Any) -> float:
    from scipy.special import chdtrc

    above = np.triu_indices(len(cells), 1)
    gaps = abs(cells - cells.T)[above]
    sums = (cells + cells.T)[above]
    if not sums.all():
        return math.nan
    return float(chdtrc(len(gaps), ((gaps - (len(cells) == 2 and gaps.any())) ** 2 / sums).sum()))
