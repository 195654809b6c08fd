"""Predictions as pandas objects, for a table in memory or a Dask DataFrame."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from pyc50._columns.rows import complete_rows, keeps_every_row, keeps_places
from pyc50._fitted.control import C5_0Control
from pyc50._fitted.fit import Fit
from pyc50._fitted.predict import Predictions, predict_rows
from pyc50._frame.encode import predictor_gaps
from pyc50._frame.matching import table_for
from pyc50._support.caller import warn_departure
from pyc50._support.checks import one_of
from pyc50._support.types import Positions


def predict_table(
    fit: Fit, newdata: Any, trials: Any, kind: str, na_action: Any, unseen: str, smoothing: Any, n_jobs: int | None
) -> "pd.Series[Any] | pd.DataFrame":
    if isinstance(trials, str):
        raise TypeError(f"trials must be a number, not {trials!r}; write type={trials!r}")
    one_of("type", kind, ("class", "prob"))
    if kind == "class" and not _is_usual(smoothing):
        raise ValueError("smoothing changes only probabilities; pass type='prob' with it")
    table = table_for(fit.schema, newdata)
    made = predict_rows(fit, table, trials, unseen=unseen, n_jobs=n_jobs)
    if keeps_every_row(na_action):
        return _as_pandas(made, kind, smoothing)
    rows = complete_rows(predictor_gaps(fit.schema, table), na_action)
    assert rows is not None
    return in_their_places(_as_pandas(made.take(rows), kind, smoothing), rows, made.index, fit, na_action)


def _is_usual(smoothing: Any) -> bool:
    return isinstance(smoothing, str) and smoothing == "prior"


def _as_pandas(made: Predictions, kind: str, smoothing: Any) -> "pd.Series[Any] | pd.DataFrame":
    classes = made.fit.schema.class_dtype
    if kind == "class":
        labels = pd.Categorical.from_codes(made.labels(), dtype=classes, validate=False)
        return pd.Series(labels, made.index.view(), copy=False)
    if _is_usual(smoothing):
        shares = made.probabilities()
    else:
        shares = made.smoothed_otherwise(smoothing)
    return pd.DataFrame(shares, made.index.view(), classes.categories.view(), copy=False)


def in_their_places(
    predicted: "pd.Series[Any] | pd.DataFrame", rows: Positions, index: "pd.Index[Any]", fit: Fit, na_action: Any
) -> "pd.Series[Any] | pd.DataFrame":
    """The predictions for some `rows` of a table. Under `na.exclude` its other rows get missing ones."""
    if not keeps_places(na_action) or len(rows) == len(index):
        return predicted
    if isinstance(fit.control, C5_0Control):
        if fit.control.bug_compatible:
            return predicted
        warn_departure("Under na.exclude the incomplete rows stay, with a missing prediction, where R drops them.")
    return predicted.set_axis(rows).reindex(range(len(index))).set_axis(index)


def is_lazy(newdata: Any) -> bool:
    return hasattr(type(newdata), "map_partitions")


def predict_lazily(predict: Callable[[pd.DataFrame], Any], newdata: Any) -> Any:
    """Predicting on Dask's empty example of the table checks the call now, and shows Dask the result's type."""
    return newdata.map_partitions(predict, meta=predict(newdata._meta))
