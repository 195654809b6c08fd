"""Fitting to some rows of a task, and testing on others."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from statistics import fmean
from typing import Any

import numpy as np
import pandas as pd

from pyc50._assess.preprocess import Preprocessed, preprocess
from pyc50._assess.task import Task
from pyc50._decode.levels import UnseenLevels
from pyc50._engine.core.structures import Doubles, Ints
from pyc50._fitted.fit import Fit
from pyc50._fitted.predict import Predictions, predict_rows
from pyc50._frame.observations import DataArguments, Observations
from pyc50._frame.training import Encoded, encode_frame, model_frame
from pyc50._support.caller import silenced
from pyc50._support.types import Positions


@dataclass(frozen=True, eq=False)
class FoldResult:
    """What a fold's model made of the rows that it was not fitted to."""

    labels: Ints
    probabilities: Doubles | None
    size: float  # The model's leaves or rules, per trial.
    trials: int = 1  # Those that it kept.
    unseen_in: str | None = None  # A column with a level that the model never saw, which counted as missing.
    error: str | None = None  # If the fit failed. The labels are then -1.


class Resample:
    """The formula and any pre-processing `steps` learn from the training rows alone, once for all the candidates."""

    def __init__(self, task: Task, train: Positions, test: Positions, steps: Sequence[str] = ()) -> None:
        self.task = task
        self.train = train
        self.test_rows = test
        self.steps = steps
        self._rows: Predictions | None = None
        self._unseen_in: str | None = None

    @cached_property
    def prepared(self) -> Preprocessed | None:
        if self.steps:
            return preprocess(self.steps, self.task.x.iloc[self.train])
        return None

    @cached_property
    def _training(self) -> tuple[DataArguments, Encoded]:
        """The outcome has all the classes, whichever of them these rows have."""
        task = self.task
        rows = self.train
        x = task.x.iloc[rows] if self.prepared is None else self.prepared.table
        y = pd.Categorical.from_codes(task.labels[rows], dtype=task.classes)
        weights = None if task.weights is None else task.weights[rows]
        formula = task.observations.formula
        if self.prepared is not None:
            formula = formula.without(self.prepared.columns["remove"])
        columns = {str(name): column for name, column in x.items()}
        observations = Observations(
            formula,
            columns,
            pd.Series(y),
            weights,
            task.observations.decoders,
            groups=None if task.groups is None else pd.Series(task.groups[rows]),
            weighting=task.observations.weighting,
            as_r=task.as_r,
        )
        with silenced(UserWarning):
            encoded = encode_frame(model_frame(observations))
        return DataArguments(None, x, y, weights), encoded

    def fit_prepared(self, **changes: Any) -> Fit:
        """A model that takes rows after their pre-processing."""
        given, encoded = self._training
        return self.task.fit(given, changes, encoded)

    def fit(self, **changes: Any) -> Fit:
        """A model that takes rows of the task's `x`, and is only to be tested."""
        return self.with_preparation(self.fit_prepared(to_show=False, **changes))

    def with_preparation(self, fit: Fit) -> Fit:
        if self.prepared is None:
            return fit
        return replace(fit, schema=fit.schema.with_columns(self.prepared.expressions.__getitem__, fit.schema.decoders))

    def test(self, fit: Fit, trials: int, *, probabilities: bool) -> FoldResult:
        """For a model from `fit`, the predictions of the first so many trials."""
        if self._rows is None:
            self._rows = self._encoded_test_rows(fit)
        trials = min(trials, fit.trials.kept)
        made = replace(self._rows, fit=fit, trials=trials)
        size = fmean(map(fit.scorer.size, range(trials)))
        return FoldResult(made.labels(), made.probabilities() if probabilities else None, size, trials, self._unseen_in)

    def failure(self, error: str, probabilities: bool) -> FoldResult:
        return no_result(len(self.test_rows), len(self.task.classes.categories) if probabilities else None, error)

    def _encoded_test_rows(self, fit: Fit) -> Predictions:
        encode = partial(
            predict_rows, fit, self.task.x.iloc[self.test_rows], n_jobs=self.task.threads, every_column=True
        )
        with silenced(UserWarning):  # A small fold may well have only levels that its model never saw.
            try:
                return encode(unseen="error")
            except UnseenLevels as error:
                self._unseen_in = error.column
                return encode(unseen="missing")


def no_result(rows: int, classes: int | None, error: str | None = None) -> FoldResult:
    """Without `classes` it has no probabilities."""
    unknown = None if classes is None else np.full((rows, classes), np.nan)
    return FoldResult(np.full(rows, -1, np.int32), unknown, np.nan, error=error)
