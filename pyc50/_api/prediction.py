"""Predictions as pandas objects, for a table in memory or a Dask DataFrame."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from pyc50._checks import one_of
from pyc50._model.fit import Fit
from pyc50._model.predict import predict_rows


def predict_table(
    fit: Fit, newdata: Any, trials: Any, kind: str, na_action: Any, unseen: str, smoothing: Any, n_jobs: int | None
) -> "pd.Series[Any] | pd.DataFrame":
    if isinstance(trials, str):
        raise TypeError(f"trials must be a number, not {trials!r}; write type={trials!r}")
    one_of("type", kind, ("class", "prob"))
    if kind == "class" and not (isinstance(smoothing, str) and smoothing == "prior"):
        raise ValueError("smoothing changes only probabilities; pass type='prob' with it")
    made, classes = (
        predict_rows(fit, newdata, trials, unseen=unseen, na_action=na_action, n_jobs=n_jobs),
        fit.schema.class_dtype,
    )
    if kind == "prob":
        return pd.DataFrame(made.probabilities(smoothing), made.index.view(), classes.categories.view(), copy=False)
    return pd.Series(
        pd.Categorical.from_codes(made.labels(), dtype=classes, validate=False), made.index.view(), copy=False
    )


def is_lazy(newdata: Any) -> bool:
    return hasattr(type(newdata), "map_partitions")


def predict_lazily(predict: Callable[[pd.DataFrame], Any], newdata: Any) -> Any:
    """Predicting on Dask's empty example of the table checks the call now, and shows Dask the result's type."""
    return newdata.map_partitions(predict, meta=predict(newdata._meta))
