"""Predictions as pandas objects, for a table in memory or a Dask DataFrame."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from pyc50._checks import one_of
from pyc50._engine.core.structures import Cells
from pyc50._engine.core.thread_pool import ThreadPool
from pyc50._frame.encode import encode_new
from pyc50._model.fit import Fit
from pyc50._model.predict import predict_labels, predict_probabilities
from pyc50._threads import thread_count


def encode_for(fit: Fit, newdata: Any, na_action: Any, unseen: str) -> tuple[Cells, "pd.Index[Any]"]:
    return encode_new(fit.schema, newdata, na_action, one_of("unseen", unseen, ("error", "missing")))


def predict_table(
    fit: Fit, newdata: Any, trials: Any, kind: str, na_action: Any, unseen: str, smoothing: Any, n_jobs: int | None
) -> "pd.Series[Any] | pd.DataFrame":
    if isinstance(trials, str):
        raise TypeError(f"trials must be a number, not {trials!r}; write type={trials!r}")
    one_of("type", kind, ("class", "prob"))
    if kind == "class" and not (isinstance(smoothing, str) and smoothing == "prior"):
        raise ValueError("smoothing changes only probabilities; pass type='prob' with it")
    trials = fit.trials_to_use(trials)
    cells, index = encode_for(fit, newdata, na_action, unseen)
    pool = ThreadPool(thread_count(n_jobs, len(index) * trials))
    classes = fit.schema.class_dtype
    if kind == "prob":
        probabilities = predict_probabilities(fit, cells, trials, pool, smoothing)
        return pd.DataFrame(probabilities, index.copy(), classes.categories.copy(), copy=False)
    labels = pd.Categorical.from_codes(predict_labels(fit, cells, trials, pool), dtype=classes, validate=False)
    return pd.Series(labels, index.copy(), copy=False)


def is_lazy(newdata: Any) -> bool:
    return hasattr(type(newdata), "map_partitions")


def predict_lazily(predict: Callable[[pd.DataFrame], Any], newdata: Any) -> Any:
    """Predicting on Dask's empty example of the table checks the call now, and shows Dask the result's type."""
    return newdata.map_partitions(predict, meta=predict(newdata._meta))
