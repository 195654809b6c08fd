"""A model beside new rows whose classes are known: in all, and leaf by leaf or rule by rule."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pyc50._engine.core.structures import Sample
from pyc50._fitted.decision import decision_costs
from pyc50._fitted.fit import Fit
from pyc50._fitted.predict import Predictions, counted_rows, predict_rows
from pyc50._formula.named_columns import NamedColumns
from pyc50._formula.variables import Variables
from pyc50._frame.encode import true_classes
from pyc50._frame.groups import group_numbers
from pyc50._frame.matching import table_for
from pyc50._metrics.performance import Performance
from pyc50._support.caller import caller_scope
from pyc50._support.types import Positions
from pyc50._views.kinds import view_of
from pyc50._views.wording import counted


@dataclass(frozen=True, eq=False)
class LabelledRows:
    fit: Fit
    rows: Sample  # Only those that have a class and some weight,
    index: "pd.Index[Any]"  # and their labels.
    unlabelled: int
    performance: Performance
    by: "pd.Series[Any] | None" = None
    source: str | None = None  # The name of their file.
    groups: Positions | None = None  # Rows of one group are not independent.

    @classmethod
    def of(
        cls,
        fit: Fit,
        newdata: Any,
        y: Any,
        weights: Any,
        positive: Any,
        unseen: str,
        costs: Any = None,
        by: Any = None,
        groups: Any = None,
    ) -> "LabelledRows":
        schema = fit.schema
        table = table_for(fit.schema, newdata)
        place = fit.positive_class(positive, "positive")
        matrix = fit.error_costs if costs is None else decision_costs(costs, schema.classes)
        variables = Variables(NamedColumns(table), caller_scope())
        truth = true_classes(schema, table, y)
        kept, weights = counted_rows(table, truth, weights)
        made = predict_rows(fit, table, unseen=unseen).take(kept)
        rows = Sample(made.cells, truth[kept])
        costs = matrix.of_errors if matrix else None
        predicted = made.labels(), made.any_probabilities()
        performance = Performance(
            schema.class_dtype, rows.labels, *predicted, costs, weights, fit.trained_classes, place
        )
        if by is not None:
            by = variables.vector(by, "by").iloc[kept]
        if groups is not None:
            groups = group_numbers(variables.vector(groups, "groups").iloc[kept], np.ones(len(kept), bool))
        return cls(fit, rows, made.index, int(np.count_nonzero(truth < 0)), performance, by, table.file_name, groups)

    @property
    def has_own_costs(self) -> bool:
        """Whether they are judged by other costs than the model's."""
        own = self.performance.costs
        return own is not None and not (self.fit.error_costs and np.array_equal(own, self.fit.error_costs.of_errors))

    def predictions(self) -> Predictions:
        return Predictions(self.fit, self.rows.cells, self.index, self.fit.trials.kept)

    def sample(self, most: int) -> "LabelledRows":
        """The same rows every time."""
        if len(self.index) <= most:
            return self
        rows = np.sort(np.random.RandomState(0).permutation(len(self.index))[:most])
        return LabelledRows(self.fit, self.rows.take(rows), self.index[rows], 0, self.performance.take(rows))

    def accuracy_interval(self) -> tuple[float, float]:
        return self.performance.accuracy_interval(groups=self.groups)

    def importance(self, repeats: int, seed: int) -> pd.DataFrame:
        """The predictors that are made from one column are shuffled together."""
        fit = self.fit
        generator = np.random.RandomState(seed)
        cells = self.rows.cells.copy()
        made = replace(self.predictions(), cells=cells)
        by_auc = not np.isnan(self.performance.figures["auc"])

        def loss() -> float:
            if by_auc:
                return -replace(self.performance, probabilities=made.probabilities()).auc()
            return replace(self.performance, predicted=made.labels(), probabilities=None).figures["cost"]

        rises = np.zeros((len(fit.schema.players), repeats))
        unshuffled = loss()
        for player in np.unique(fit.schema.player_of[fit.tested_predictors]):
            own = fit.schema.player_of == player
            for repeat in range(repeats):
                cells[own] = self.rows.cells[own][:, generator.permutation(len(self.index))]
                rises[player, repeat] = loss() - unshuffled
            cells[own] = self.rows.cells[own]
        table = pd.DataFrame({"importance": rises.mean(axis=1), "sd": rises.std(axis=1, ddof=1)}, fit.schema.players)
        table.attrs["metric"] = "auc" if by_auc else "cost"
        return table.sort_values("importance", ascending=False, kind="stable")

    def heading(self) -> str:
        heading = counted(len(self.index), "row" if self.performance.weights is None else "weighted row")
        if self.unlabelled:
            heading += f", leaving out {self.unlabelled:,} with no class"
        return heading

    def table(self) -> pd.DataFrame:
        view = view_of(self.fit)
        table = view.table()
        weights = self.performance.weights
        counts = np.vstack([view.counts_by_entry(trial, self.rows, weights) for trial in range(self.fit.trials.kept)])
        cover = counts.sum(axis=1)
        errors = cover - counts[np.arange(len(table)), table["class"].cat.codes]
        confidence = 1 - errors / np.where(cover > 0, cover, np.nan)
        return table.assign(test_cover=cover, test_errors=errors, test_confidence=confidence)
