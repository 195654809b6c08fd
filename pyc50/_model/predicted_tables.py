"""Predictions as pandas objects, for a table in memory or a Dask DataFrame."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from pyc50._fitted.fit import Fit
from pyc50._fitted.predict import predict_rows
from pyc50._support.checks import one_of


def predict_table(
    fit: Fit, newdata: Any, trials: Any, kind: str, na_action: Any, unseen: str, smoothing: Any, n_jobs: int | None
) -> "pd.Series[Any] | pd.DataFrame":
    if isinstance(trials, str):
        raise TypeError(f"trials must be a number, not {trials!r}; write type={trials!r}")
    one_of("type", kind, ("class", "prob"))
    is_smoothed_as_usual = isinstance(smoothing, str) and smoothing == "prior"
    if kind == "class" and not is_smoothed_as_usual:
        raise ValueError("smoothing changes only probabilities; pass type='prob' with it")
    made = predict_rows(fit, newdata, trials, unseen=unseen, na_action=na_action, n_jobs=n_jobs)
    classes = fit.schema.class_dtype
    if kind == "class":
        labels = pd.Categorical.from_codes(made.labels(), dtype=classes, validate=False)
        return pd.Series(labels, made.index.view(), copy=False)
    if is_smoothed_as_usual:
        shares = made.probabilities()
    else:
        shares = made.smoothed_otherwise(smoothing)
    return pd.DataFrame(shares, made.index.view(), classes.categories.view(), copy=False)


def is_lazy(newdata: Any) -> bool:
    return hasattr(type(newdata), "map_partitions")


def predict_lazily(predict: Callable[[pd.DataFrame], Any], newdata: Any) -> Any:
    """Predicting on Dask's empty example of the table checks the call now, and shows Dask the result's type."""
    return newdata.map_partitions(predict, meta=predict(newdata._meta))
