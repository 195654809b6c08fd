"""Calibrating a model: on rows that it has not seen, or on folds of its own training rows."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from pyc50._api.functions import checked_model
from pyc50._api.model import Model
from pyc50._api.outcomes import ModelLike
from pyc50._checks import describe, listing
from pyc50._engine.core.structures import Cells, Sample
from pyc50._model.calibration import Calibration, learn_calibration
from pyc50._model.decision import Decision
from pyc50._model.fit import Fit
from pyc50._model.predict import Predictions, labelled_sample
from pyc50._types import ColumnLike, Positions, TableLike

FOLDS = 5


def calibrate(model: ModelLike, newdata: TableLike, y: str | ColumnLike | None = None) -> Model:
    """Make a model's probabilities match how often each class really occurs, as rows that it has not seen show.

    The new model's class is its most probable one, unless it has costs or a threshold, which then choose.

    Parameters
    ----------
    model
        Any fitted model, such as one from R. If it was calibrated before, that is replaced.
    newdata
        Rows that it was not fitted to, with the predictors and, unless `y` is given, the outcome.
    y
        The true class of each row, or the name of a column of them.

    Returns
    -------
    Model
        A new model. The one given does not change.

    Examples
    --------
    >>> from pyc50 import C5_0, calibrate, data, evaluate
    >>> credit = data("credit_data")
    >>> rules = C5_0("Status ~ .", credit.iloc[:3000], rules=True)
    >>> round(evaluate(calibrate(rules, credit.iloc[3000:3700]), credit.iloc[3700:]).log_loss, 1)
    0.5
    """
    fit = checked_model(model)._fit
    rows = labelled_sample(fit, newdata, y)
    if len(present := np.unique(rows.labels)) < 2:
        raise ValueError(f"newdata needs two classes or more, but has only {listing([fit.schema.classes[present[0]]])}")
    return Model(
        replace(
            fit,
            call=f"calibrate({fit.call}, {describe(newdata)})",
            calibration=learn_calibration(_own_probabilities(fit, rows.cells), rows.labels, None),
            decision=fit.decision or (Decision(fit.costs) if fit.declares_costs else None),
        )
    )


def calibration_by_folds(
    rows: Sample, weights: Cells | None, fitted: Callable[[int, Positions], Fit], classes: int
) -> Calibration:
    """`fitted` gives a fold's model, from its number and training rows. The folds are the same every time."""
    if (size := len(rows.labels)) < FOLDS:
        raise ValueError(f"calibration needs at least {FOLDS} rows, but there are {size}")
    order = np.random.RandomState(0).permutation(size)
    order = order[np.argsort(rows.labels[order], kind="stable")]
    probabilities = np.empty((size, classes))
    for fold in range(FOLDS):
        test = order[fold::FOLDS]
        fit = fitted(fold, np.delete(np.arange(size), test))
        probabilities[test] = _own_probabilities(fit, rows.cells.take(test, axis=1))
    return learn_calibration(probabilities, rows.labels, None if weights is None else weights.astype(np.float64))


def _own_probabilities(fit: Fit, cells: Cells) -> np.ndarray:
    return Predictions(fit, cells, pd.RangeIndex(cells.shape[1]), fit.trials.kept, 1).own_probabilities()
