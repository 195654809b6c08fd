"""Calibrating a model: on rows that it has not seen, or on folds of its own training rows."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from pyc50._engine.core.structures import Doubles, Ints, Sample
from pyc50._fitted.calibration import Calibration, learn_calibration
from pyc50._fitted.decision import Decision
from pyc50._fitted.fit import Fit
from pyc50._fitted.predict import labelled_sample, own_probabilities
from pyc50._frame.groups import parts_by_group
from pyc50._frame.weights import are_counts, is_a_table_of_counts
from pyc50._model.functions import checked_model
from pyc50._model.model import Model
from pyc50._model.protocols import ModelLike
from pyc50._support.checks import describe, listing
from pyc50._support.limits import MAX_ROWS
from pyc50._support.types import ColumnLike, Positions, TableLike

FOLDS = 5
_Fitter = Callable[[int, Sample, Doubles | None], Fit]


def calibrate(
    model: ModelLike, newdata: TableLike, y: str | ColumnLike | None = None, *, weights: str | ColumnLike | None = None
) -> Model:
    """Make a model's probabilities match how often each class really occurs, as rows that it has not seen show.

    The new model's class is its most probable one, unless it has costs or a threshold, which then choose.

    Parameters
    ----------
    model
        Any fitted model, such as one from R. If it was calibrated before, that is replaced.
    newdata
        Rows that it was not fitted to, with the predictors and, unless `y` is given, the outcome. Every class that it
        was fitted to must be among them.
    y
        The true class of each row, or the name of a column of them.
    weights
        A weight for each row, or the name of a column of them. By default, the fit's own column, if `newdata` has it.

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
    rows, weights = labelled_sample(fit, newdata, y, weights)
    is_absent = fit.trained_classes & (np.bincount(rows.labels, minlength=len(fit.schema.classes)) == 0)
    if absent := [fit.schema.classes[place] for place in np.flatnonzero(is_absent)]:
        raise ValueError(
            f"newdata has no rows of {listing(absent)}, which a calibration would then never predict; "
            "give it rows of every class"
        )
    if weights is not None and are_counts(weights):
        size = _rows_in(weights)
    else:
        size = len(rows.labels)
    return Model(
        replace(
            fit,
            call=f"calibrate({fit.call}, {describe(newdata)})",
            calibration=learn_calibration(own_probabilities(fit, rows.cells), rows.labels, weights, size),
            decision=fit.decision or (Decision(fit.costs) if fit.declares_costs else None),
        )
    )


def calibration_by_folds(
    rows: Sample, weights: Doubles | None, groups: Positions | None, fitted: _Fitter, classes: int
) -> Calibration:
    """`fitted` gives a fold's model, from its number, its training rows and their weights."""
    size = len(rows.labels)
    if weights is not None and groups is None and is_a_table_of_counts(rows, weights):
        return _by_divided_counts(rows, weights, fitted)
    probabilities = np.empty((size, classes))
    for fold, test in enumerate(_folds(rows.labels, groups)):
        train = np.delete(np.arange(size), test)
        fit = fitted(fold, rows.take(train), None if weights is None else weights[train])
        probabilities[test] = own_probabilities(fit, rows.cells.take(test, axis=1))
    return learn_calibration(probabilities, rows.labels, weights, size)


def _by_divided_counts(rows: Sample, counts: Doubles, fitted: _Fitter) -> Calibration:
    """Each fold takes a part of every count. Holding out a whole row would leave only its rival classes."""
    parts = np.random.RandomState(0).multinomial
    held_out = np.array([parts(int(count), np.full(FOLDS, 1 / FOLDS)) for count in counts], np.float64).T
    probabilities = []
    for fold, test in enumerate(held_out):
        if (counts > test).any():
            train = np.flatnonzero(counts > test)
        else:
            train = np.arange(len(counts))
        fit = fitted(fold, rows.take(train), np.maximum(counts - test, 1)[train])
        probabilities.append(own_probabilities(fit, rows.cells))
    return learn_calibration(np.vstack(probabilities), np.tile(rows.labels, FOLDS), held_out.ravel(), _rows_in(counts))


def _rows_in(counts: Doubles) -> int:
    return min(int(counts.sum()), MAX_ROWS)


def _folds(labels: Ints, groups: Positions | None) -> list[Positions]:
    """The rows that each tests. They are the same every time."""
    if groups is not None:
        if (count := min(FOLDS, len(np.unique(groups)))) < 2:
            raise ValueError("calibration needs at least 2 groups, but groups has only one value")
        parts = parts_by_group(labels, groups, np.ones(count), np.random.default_rng(0))
        return [np.flatnonzero(parts == fold) for fold in range(count)]
    if len(labels) < FOLDS:
        raise ValueError(f"calibration needs at least {FOLDS} rows, but there are {len(labels)}")
    order = np.random.RandomState(0).permutation(len(labels))
    order = order[np.argsort(labels[order], kind="stable")]
    return [order[fold::FOLDS] for fold in range(FOLDS)]
