"""A model beside new rows whose classes are known: in all, and leaf by leaf or rule by rule."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pyc50._caller import caller_scope
from pyc50._engine.core.structures import FlatTree, Sample
from pyc50._engine.core.thread_pool import ThreadPool
from pyc50._formula.named_columns import NamedColumns
from pyc50._formula.variables import Variables
from pyc50._frame.encode import true_classes
from pyc50._frame.matching import table_for
from pyc50._limits import MAX_GROUPS
from pyc50._metrics.figures import share
from pyc50._metrics.outcomes import Outcomes
from pyc50._model.decision import decision_costs
from pyc50._model.fit import Fit
from pyc50._model.layout import TreeLayout
from pyc50._model.predict import Predictions, counted_rows, new_batch, predict_rows
from pyc50._model.tally import class_counts
from pyc50._views.table import model_table


@dataclass(frozen=True, eq=False)
class LabelledRows:
    fit: Fit
    rows: Sample  # Only those that have a class and some weight,
    index: "pd.Index[Any]"  # and their labels.
    unlabelled: int
    outcomes: Outcomes
    groups: "pd.Series[Any] | None" = None
    source: str | None = None  # The name of their file.

    @classmethod
    def of(
        cls, fit: Fit, newdata: Any, y: Any, weights: Any, positive: Any, unseen: str, costs: Any = None, by: Any = None
    ) -> "LabelledRows":
        schema, table = fit.schema, table_for(fit.schema, newdata)
        place = fit.positive_class(positive, "positive")
        matrix = fit.error_costs if costs is None else decision_costs(costs, schema.classes)
        variables = Variables(NamedColumns(table), caller_scope())
        truth = true_classes(schema, table, y)
        counted, weights = counted_rows(table, truth, weights)
        made = predict_rows(fit, table, unseen=unseen).take(counted)
        rows, costs = Sample(made.cells, truth[counted]), matrix.of_errors if matrix else None
        predicted = made.labels(), made.any_probabilities()
        outcomes = Outcomes(schema.class_dtype, rows.labels, *predicted, costs, weights, fit.trained_classes, place)
        groups = None if by is None else variables.vector(by, "by").iloc[counted]
        return cls(fit, rows, made.index, int(np.count_nonzero(truth < 0)), outcomes, groups, table.file_name)

    def predictions(self) -> Predictions:
        return Predictions(self.fit, self.rows.cells, self.index, self.fit.trials.kept)

    def sample(self, most: int) -> "LabelledRows":
        """The same rows every time."""
        if len(self.index) <= most:
            return self
        rows = np.sort(np.random.RandomState(0).permutation(len(self.index))[:most])
        return LabelledRows(self.fit, self.rows.take(rows), self.index[rows], 0, self.outcomes.take(rows))

    def uncovered(self, trial: int) -> float:
        """How many of the rows no rule of a ruleset holds for."""
        batch = new_batch(self.fit, self.rows.cells, ThreadPool(1), scores=True)
        batch.classify(self.fit.for_prediction[trial])
        return float(self.outcomes.row_weights[~batch.scores.any(axis=1)].sum())

    def by_group(self) -> pd.DataFrame | None:
        """Rows with no group make one of their own."""
        if self.groups is None:
            return None
        codes, names = pd.factorize(self.groups, sort=True, use_na_sentinel=False)
        if len(names) > MAX_GROUPS:
            raise ValueError(
                f"by has {len(names):,} different values, and the limit is {MAX_GROUPS:,}; cut it into ranges"
            )
        table = []
        for code in range(len(names)):
            part = self.outcomes.take(np.flatnonzero(codes == code))
            row = {"rows": part.counts.sum(), "accuracy": np.nan, "baseline": part.baseline} | part.figures
            if (label := part.positive) is not None:
                right, said, real = part.counts[label, label], part.counts[label].sum(), part.counts[:, label].sum()
                row |= {
                    "flagged": share(said, row["rows"]),
                    "precision": share(right, said),
                    "recall": share(right, real),
                }
            table.append(row)
        return pd.DataFrame(table, pd.Index(names, name=self.groups.name))

    def importance(self, repeats: int, seed: int) -> pd.DataFrame:
        """The predictors that are made from one column are shuffled together."""
        fit, generator, cells = self.fit, np.random.RandomState(seed), self.rows.cells.copy()
        made, by_auc = replace(self.predictions(), cells=cells), not np.isnan(self.outcomes.figures["auc"])

        def loss() -> float:
            if by_auc:
                return -replace(self.outcomes, probabilities=made.probabilities()).auc()
            return replace(self.outcomes, predicted=made.labels(), probabilities=None).figures["cost"]

        rises, unshuffled = np.zeros((len(fit.schema.players), repeats)), loss()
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
        weighted = "" if self.outcomes.weights is None else "weighted "
        left_out = f", leaving out {self.unlabelled:,} with no class" if self.unlabelled else ""
        return f"{len(self.index):,} {weighted}row{'s' * (len(self.index) != 1)}{left_out}"

    def table(self) -> pd.DataFrame:
        table = model_table(self.fit)
        cover, errors = np.zeros(len(table)), np.zeros(len(table))
        numbers, labels = table.iloc[:, 1].to_numpy(int), table["class"].cat.codes.to_numpy()
        for trial in range(self.fit.trials.kept):
            own = np.flatnonzero(table["trial"] == trial)
            counts = class_counts(self.fit, self.rows, self.outcomes.weights, self.fit.for_prediction[trial])
            if isinstance(tree := self.fit.classifiers[trial], FlatTree):
                counts = counts[np.array(list(TreeLayout(tree, self.fit.schema).numbers))[numbers[own] - 1]]
            cover[own] = counts.sum(axis=1)
            errors[own] = cover[own] - counts[np.arange(len(own)), labels[own]]
        confidence = 1 - errors / np.where(cover > 0, cover, np.nan)
        return table.assign(test_cover=cover, test_errors=errors, test_confidence=confidence)
