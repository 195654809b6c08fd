"""Classes and probabilities for new rows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pyc50._columns.numbers import is_date_column
from pyc50._columns.tables import Table
from pyc50._decode.levels import RARE
from pyc50._engine.core.structures import Cells, Doubles, Ints, Sample
from pyc50._engine.core.thread_pool import ThreadPool
from pyc50._fitted.fit import Fit
from pyc50._fitted.scoring import probabilities
from pyc50._formula.expressions import columns_of, evaluate_column
from pyc50._formula.named_columns import NamedColumns
from pyc50._formula.variables import Variables
from pyc50._frame.encode import encode_new, true_classes
from pyc50._frame.matching import table_for
from pyc50._frame.weights import refuse_invalid, weights_of
from pyc50._support.caller import argument, caller_scope, warn
from pyc50._support.checks import one_of
from pyc50._support.threads import thread_count
from pyc50._support.types import Positions


@dataclass(frozen=True, eq=False)
class Predictions:
    """What a model's first so many trials make of some rows. Each part is worked out when it is asked for."""

    fit: Fit
    cells: Cells
    index: "pd.Index[Any]"
    trials: int
    n_jobs: int | None = None

    def take(self, rows: Positions) -> "Predictions":
        return replace(self, cells=self.cells.take(rows, axis=1), index=self.index[rows])

    def labels(self) -> Ints:
        decision = self.fit.last_stage
        if decision:
            return decision.labels(self.probabilities())
        return self.own_labels()

    def own_labels(self) -> Ints:
        """Before any decision."""
        return self.fit.scorer.labels(self.cells, self.trials, self._pool())

    def probabilities(self) -> Doubles:
        self.fit.require_probabilities()
        return calibrated(self.fit, self.own_probabilities())

    def any_probabilities(self) -> Doubles | None:
        return self.probabilities() if self.fit.has_probabilities else None

    def own_probabilities(self) -> Doubles:
        """Before any calibration."""
        return self.fit.scorer.probabilities(self.cells, self.trials, self._pool())

    def smoothed_otherwise(self, smoothing: Any) -> Doubles:
        self.fit.require_probabilities()
        if self.fit.kind != "trees" or self.trials > 1 or self.fit.calibration is not None:
            raise ValueError("smoothing applies only to a single tree, not to rules, several trials or a calibration")
        return self.fit.trees.smoothed_otherwise(self.cells, self._pool(), smoothing)

    def stages(self) -> Iterator[tuple[Ints, Doubles]]:
        """The labels and the probabilities of the first trial, of the first two, and so on."""
        decision = self.fit.last_stage
        for labels, own in self.fit.scorer.stages(self.cells, self.trials, self._pool()):
            shares = calibrated(self.fit, own)
            yield decision.labels(shares) if decision else labels, shares

    def _pool(self) -> ThreadPool:
        return ThreadPool(thread_count(self.n_jobs, len(self.index) * self.trials))


def own_probabilities(fit: Fit, cells: Cells) -> Doubles:
    return Predictions(fit, cells, pd.RangeIndex(cells.shape[1]), fit.trials.kept, 1).own_probabilities()


def calibrated(fit: Fit, own: Doubles) -> Doubles:
    return own if fit.calibration is None else fit.calibration.applied(own)


def predict_rows(
    fit: Fit,
    newdata: Any,
    trials: Any = None,
    *,
    unseen: str = "error",
    n_jobs: int | None = None,
    every_column: bool = False,
) -> Predictions:
    """The one way from a table to predictions. It needs, and checks, only the columns that the model tests.

    With `every_column` it reads the others too, so that the cells can serve another model of the same schema.
    """
    schema = fit.schema
    trials = fit.trials_to_use(trials)
    table = newdata if isinstance(newdata, Table) else table_for(schema, newdata)
    wanted = range(len(schema.predictors)) if every_column else fit.tested_predictors
    if fit.r_report is not None:
        _refuse_unknown_dates(fit, table)
    cells = encode_new(
        schema, table, wanted, unseen if unseen is RARE else one_of("unseen", unseen, ("error", "missing"))
    )
    return Predictions(fit, cells, table.index, trials, n_jobs)


def counted_rows(table: Table, classes: Ints, weights: Any) -> tuple[Positions, Doubles | None]:
    """The rows that have a class and some weight, and their weights."""
    if weights is None:
        return np.flatnonzero(classes >= 0), None
    weights = weights_of(Variables(NamedColumns(table), caller_scope()).vector(weights, "weights"))
    refuse_invalid(weights[classes >= 0])
    if not len(rows := np.flatnonzero((classes >= 0) & (weights > 0))):
        raise ValueError("weights is 0 in every row that has a class")
    return rows, weights[rows]


def labelled_sample(fit: Fit, data: Any, y: Any, weights: Any = None) -> tuple[Sample, Doubles | None]:
    """Rows to learn more from, and their weights: by default, those of the fit's column. An unseen level is missing."""
    table = table_for(fit.schema, data)
    classes = true_classes(fit.schema, table, y)
    rows, weights = counted_rows(table, classes, _as_at_the_fit(fit, table) if weights is None else weights)
    return Sample(predict_rows(fit, table, unseen="missing").cells, classes).take(rows), weights


def _as_at_the_fit(fit: Fit, table: Table) -> "pd.Series[Any] | None":
    """The weights of some rows, if the fit's were made from columns that they have too."""
    expression = fit.schema.weights
    if expression is None:
        if fit.has_own_weights and len(table) == fit.rows:
            warn(f"the fit's weights were no column of its table; if these are its rows, pass {argument('weights')}")
        return None
    if not all(name in table for name in columns_of(expression)):
        return None
    columns = NamedColumns(table)
    columns.include(columns_of(expression))
    return evaluate_column("weights", expression, columns, len(table))


def _refuse_unknown_dates(fit: Fit, table: Table) -> None:
    used = (name for place in fit.tested_predictors for name in fit.schema.predictors[place].inputs)
    told = {decoder.name for decoder in fit.schema.decoders}
    for name, column in table.columns([name for name in used if name not in told]).items():
        if is_date_column(column):
            raise ValueError(
                f"column {name!r} holds dates, and R's file does not say whether it counted them in days, as for a "
                "Date, or in seconds, as for a POSIXct; give the column as those numbers since 1970"
            )


def predict_at_nodes(fit: Fit, trial: int) -> tuple[Ints, Doubles]:
    """For each node of a trial's tree, the class that `predict` gives a case that ends there, and its probability."""
    labels, scores = fit.trees.at_nodes(trial)
    shares = probabilities(scores)
    if fit.last_stage and fit.trials.kept == 1:
        shares = calibrated(fit, shares)
        labels = fit.last_stage.labels(shares)
    return labels, shares[np.arange(len(shares)), labels]
