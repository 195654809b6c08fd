"""caret's summary functions, which score one resample's predictions."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyc50._columns.factors import as_factor, with_own_levels
from pyc50._columns.labels import Label, text_of
from pyc50._columns.numbers import as_doubles
from pyc50._columns.tables import Table
from pyc50._engine.core.structures import Doubles
from pyc50._metrics.by_class import ClassCounts
from pyc50._metrics.by_threshold import ThresholdCounts, area_under
from pyc50._metrics.means import Codes, log_loss_of, ratios, share
from pyc50._support.checks import listing
from pyc50._support.types import ColumnLike
from pyc50.r._vectors import aligned

SummaryFunction = Callable[..., "pd.Series[float] | Mapping[str, float]"]
Scorer = Callable[[Codes, Codes, Any, int], dict[str, float]]  # Of predictions, truth, probabilities and class count.


def _agreement(predicted: Codes, truth: Codes, _: Any, classes: int) -> dict[str, float]:
    counts = ClassCounts.of(predicted, truth, classes)
    return {"Accuracy": counts.accuracy, "Kappa": counts.kappa}


def _two_classes(predicted: Codes, truth: Codes, probabilities: Doubles, classes: int) -> dict[str, float]:
    if classes != 2:
        raise ValueError(f"twoClassSummary needs two classes, but there are {classes}")
    known = (truth >= 0) & ~np.isnan(probabilities[:, 0])
    curve = ThresholdCounts.of(-probabilities[known, 0], truth[known] == 1)  # Turned round, as pROC sums it.
    sensitivity, specificity = ClassCounts.of(predicted, truth, classes).recall.tolist()
    return {"ROC": curve.auc, "Sens": sensitivity, "Spec": specificity}


def _precision_recall(predicted: Codes, truth: Codes, probabilities: Doubles, classes: int) -> dict[str, float]:
    if classes != 2:
        raise ValueError(f"prSummary needs two classes, but there are {classes}")
    known = (truth >= 0) & ~np.isnan(probabilities[:, 0])
    curve = ThresholdCounts.of(probabilities[known, 0], truth[known] == 0)
    counts = ClassCounts.of(predicted, truth, classes)
    return {
        "AUC": area_under(curve.recall[1:], curve.precision[1:]),  # caret starts at the first row's recall.
        "Precision": float(counts.precision[0]),
        "Recall": float(counts.recall[0]),
        "F": float(f_measure(counts)[0]),
    }


def f_measure(counts: ClassCounts) -> Doubles:
    """caret's F1 goes by way of precision and recall, so a class with no right prediction has none."""
    return ratios(2 * counts.precision * counts.recall, counts.precision + counts.recall)


def _log_loss(_: Codes, truth: Codes, probabilities: Doubles, __: int) -> dict[str, float]:
    known = (truth >= 0) & ~np.isnan(probabilities).any(axis=1)
    return {"logLoss": log_loss_of(probabilities[known], truth[known])}


def postResample(pred: ColumnLike, obs: ColumnLike) -> pd.Series[float]:
    """caret's `postResample`: figures for some predictions. Pairs with a missing value are left out.

    Parameters
    ----------
    pred, obs
        The predictions, and the truth.

    Returns
    -------
    Series
        `Accuracy` and `Kappa`; or if `obs` is numbers, `RMSE`, `Rsquared` and `MAE`.

    Examples
    --------
    >>> from pyc50 import r
    >>> r.postResample(["a", "b", "b", "b"], ["a", "a", "b", "b"]).to_dict()
    {'Accuracy': 0.75, 'Kappa': 0.5}
    """
    predicted, truth = aligned([pred, obs], "postResample")
    if truth.dtype.kind in "iuf" and predicted.dtype.kind in "iuf":
        return pd.Series(_errors(as_doubles(predicted), as_doubles(truth)))
    return pd.Series(_scored(_agreement, Table({"pred": predicted, "obs": truth}, "data"), None))


def _errors(predicted: Doubles, truth: Doubles) -> dict[str, float]:
    predicted, truth = predicted[~np.isnan(predicted)], truth[~np.isnan(predicted)]
    both = np.array([predicted, truth])[:, ~np.isnan(truth)]
    varies = both.size and np.ptp(both, axis=1).all()
    return {
        "RMSE": math.sqrt(share(math.fsum((predicted - truth) ** 2), len(truth))),
        "Rsquared": float(np.corrcoef(both)[0, 1] ** 2) if varies else math.nan,
        "MAE": share(math.fsum(abs(predicted - truth)), len(truth)),
    }


def defaultSummary(
    data: pd.DataFrame, lev: Sequence[Label] | None = None, model: str | None = None
) -> pd.Series[float]:
    """caret's `defaultSummary`, for `trainControl`.

    Parameters
    ----------
    data
        A table with the columns `obs` and `pred`.
    lev, model
        Not used.

    Returns
    -------
    Series
        As for `postResample`.

    Examples
    --------
    >>> import pandas as pd
    >>> from pyc50 import r
    >>> r.defaultSummary(pd.DataFrame({"obs": ["a", "b"], "pred": ["a", "a"]})).to_dict()
    {'Accuracy': 0.5, 'Kappa': 0.0}
    """
    return postResample(*Table(data, "data").columns(["pred", "obs"]).values())


def twoClassSummary(
    data: pd.DataFrame, lev: Sequence[Label] | None = None, model: str | None = None
) -> pd.Series[float]:
    """caret's `twoClassSummary`, for `trainControl`. The first class is the one to detect.

    Parameters
    ----------
    data
        A table with the columns `obs` and `pred`, and one of probabilities for each class.
    lev
        The classes. By default, the levels of `obs`.
    model
        Not used.

    Returns
    -------
    Series
        `ROC`, which is the area under that curve; `Sens` and `Spec`.

    Examples
    --------
    >>> import pandas as pd
    >>> from pyc50 import r
    >>> scored = pd.DataFrame({"obs": ["a", "b"], "pred": ["a", "a"], "a": [0.9, 0.6], "b": [0.1, 0.4]})
    >>> r.twoClassSummary(scored).to_dict()
    {'ROC': 1.0, 'Sens': 1.0, 'Spec': 0.0}
    """
    return pd.Series(_scored(_two_classes, Table(data, "data"), lev))


def prSummary(data: pd.DataFrame, lev: Sequence[Label] | None = None, model: str | None = None) -> pd.Series[float]:
    """caret's `prSummary`, for `trainControl`. The first class is the one to detect.

    Parameters
    ----------
    data, lev, model
        As for `twoClassSummary`.

    Returns
    -------
    Series
        `AUC`, which here is the area under the curve of precision against recall; `Precision`, `Recall` and `F`.

    Examples
    --------
    >>> from pyc50 import r
    >>> r.prSummary({"obs": ["a", "a", "b"], "pred": ["a", "a", "b"], "a": [0.9, 0.6, 0.2]}).to_dict()
    {'AUC': 0.5, 'Precision': 1.0, 'Recall': 1.0, 'F': 1.0}
    """
    return pd.Series(_scored(_precision_recall, Table(data, "data"), lev))


def mnLogLoss(data: pd.DataFrame, lev: Sequence[Label] | None = None, model: str | None = None) -> pd.Series[float]:
    """caret's `mnLogLoss`, for `trainControl`. A probability counts as at least 1e-15.

    Parameters
    ----------
    data, lev, model
        As for `twoClassSummary`.

    Returns
    -------
    Series
        `logLoss`.

    Examples
    --------
    >>> import pandas as pd
    >>> from pyc50 import r
    >>> scored = pd.DataFrame({"obs": ["a", "b"], "pred": ["a", "a"], "a": [0.5, 0.5], "b": [0.5, 0.5]})
    >>> r.mnLogLoss(scored).round(3).to_dict()
    {'logLoss': 0.693}
    """
    return pd.Series(_scored(_log_loss, Table(data, "data"), lev))


def _scored(scorer: Scorer, table: Table, lev: Sequence[Label] | None) -> dict[str, float]:
    predicted, truth = table.columns(["pred", "obs"]).values()
    classes = list(with_own_levels(truth).categories if lev is None else lev)
    if truth.notna().any() and set(map(text_of, classes)).isdisjoint(map(text_of, truth.dropna().unique())):
        raise ValueError(f"obs has none of the classes {listing(classes)}")
    probabilities = None
    if scorer is not _agreement:
        wanted = classes[:1] if scorer in (_two_classes, _precision_recall) else classes
        probabilities = np.column_stack([as_doubles(c) for c in table.columns(list(map(str, wanted))).values()])
    return scorer(as_factor(predicted, classes).codes, as_factor(truth, classes).codes, probabilities, len(classes))


# `train` calls these on arrays, without making a table for each candidate and resample.
SCORERS: dict[SummaryFunction, Scorer] = {
    defaultSummary: _agreement,
    twoClassSummary: _two_classes,
    prSummary: _precision_recall,
    mnLogLoss: _log_loss,
}
