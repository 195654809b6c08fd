"""A model beside new rows whose classes are known: in all, and leaf by leaf or rule by rule."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyc50._caller import caller_scope
from pyc50._columns.levels import place_of_class
from pyc50._engine.core.structures import Doubles, FlatTree, Sample
from pyc50._engine.core.thread_pool import ThreadPool
from pyc50._formula.named_columns import NamedColumns
from pyc50._formula.variables import Variables
from pyc50._frame.encode import true_classes
from pyc50._frame.matching import table_for
from pyc50._frame.weights import refuse_invalid, weights_of
from pyc50._metrics.outcomes import Outcomes
from pyc50._model.fit import Fit
from pyc50._model.layout import TreeLayout
from pyc50._model.predict import new_batch, predict_rows
from pyc50._views.table import model_table


@dataclass(frozen=True, eq=False)
class LabelledRows:
    fit: Fit
    rows: Sample  # Only those that have a class and some weight,
    index: "pd.Index[Any]"  # and their labels.
    unlabelled: int
    outcomes: Outcomes

    @classmethod
    def of(cls, fit: Fit, newdata: Any, y: Any, weights: Any, positive: Any, unseen: str) -> "LabelledRows":
        schema, table = fit.schema, table_for(fit.schema, newdata)
        place = None if positive is None else place_of_class(schema.classes, positive, "positive")
        truth = true_classes(schema, table, y)
        counted = truth >= 0
        if weights is not None:
            weights = weights_of(Variables(NamedColumns(table), caller_scope()).vector(weights, "weights"))
            refuse_invalid(weights[counted])
            if not (counted := counted & (weights > 0)).any():
                raise ValueError("weights is 0 in every row that has a class")
            weights = weights[counted]
        made = predict_rows(fit, table, unseen=unseen).take(np.flatnonzero(counted))
        rows, costs = Sample(made.cells, truth[counted]), fit.costs.of_errors if fit.costs else None
        predicted = made.labels(), made.any_probabilities()
        outcomes = Outcomes(schema.class_dtype, rows.labels, *predicted, costs, weights, fit.trained_classes, place)
        return cls(fit, rows, made.index, int(np.count_nonzero(truth < 0)), outcomes)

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
            count = self._at_rules if self.fit.has_rules else self._at_leaves
            cover[own], errors[own] = count(trial, numbers[own], labels[own])
        confidence = 1 - errors / np.where(cover > 0, cover, np.nan)
        return table.assign(test_cover=cover, test_errors=errors, test_confidence=confidence)

    def _at_rules(self, trial: int, numbers: Any, labels: Any) -> tuple[Doubles, Doubles]:
        batch, ruleset = new_batch(self.fit, self.rows.cells, ThreadPool(1)), self.fit.for_prediction[trial]
        cover, errors, weights = np.zeros(len(numbers)), np.zeros(len(numbers)), self.outcomes.row_weights
        for rule, label in enumerate(labels):
            covered = batch.covered(ruleset, rule)
            cover[rule], errors[rule] = weights[covered].sum(), weights[covered] @ (self.rows.labels[covered] != label)
        return cover, errors

    def _at_leaves(self, trial: int, numbers: Any, labels: Any) -> tuple[Doubles, Doubles]:
        """A row that is divided counts at each leaf by its part, as in training."""
        tree = self.fit.classifiers[trial]
        assert isinstance(tree, FlatTree)
        rows, ends = new_batch(self.fit, self.rows.cells, ThreadPool(1)).arrivals(self.fit.for_prediction[trial])
        places, leaf_of = {number: place for place, number in enumerate(numbers.tolist())}, np.full(len(tree.nodes), -1)
        for node, number in TreeLayout(tree, self.fit.schema).numbers.items():
            leaf_of[node] = places.get(number, -1)
        leaves = leaf_of[ends["node"]]
        leaves, rows, parts = (
            values[leaves >= 0] for values in (leaves, rows, ends["fraction"] * self.outcomes.row_weights[rows])
        )
        wrong = self.rows.labels[rows] != labels[leaves]
        return np.bincount(leaves, parts, len(numbers)).astype(float), np.bincount(
            leaves, parts * wrong, len(numbers)
        ).astype(float)
