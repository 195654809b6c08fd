"""Fitting each of some candidates to each fold. `cross_validate`, `tune`, caret and tidymodels all come here."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pyc50._assess.jobs import run_all
from pyc50._assess.resample import FoldResult, Resample
from pyc50._assess.task import Task
from pyc50._fitted.fit import Fit
from pyc50._support.types import Positions


@dataclass(frozen=True, eq=False)
class Setting:
    """One candidate on one fold."""

    train: Positions
    options: dict[str, Any]  # Changes to the learner's.
    family: Hashable = None  # Those of one family have the same rows, and differ only in `trials`.

    @property
    def trials(self) -> int:
        return int(self.options.get("trials", 1))


@dataclass(frozen=True, eq=False)
class Search:
    """`serving` says how many trials of a longer fit stand in for so many, or None if they must be fitted anew."""

    task: Task
    serving: Callable[[Fit, int], int | None] = lambda _, wanted: wanted
    probabilities: bool | None = None  # Whether they are wanted. By default they are, where a model has them.
    steps: Sequence[str] = ()  # Of pre-processing.
    goes_on: bool = False  # Whether a fit that fails is only noted.

    def run(
        self, folds: Sequence[tuple[Positions, Sequence[Setting]]], n_jobs: int | None, progress: bool, what: str
    ) -> list[list[FoldResult]]:
        """From each fold's test rows and settings, a result for each fold and setting."""
        return run_all(self._on_fold, folds, n_jobs, progress, what)

    def _on_fold(self, test: Positions, settings: Sequence[Setting]) -> list[FoldResult]:
        families: dict[Hashable, list[Setting]] = {}
        for setting in settings:
            families.setdefault(setting.family, []).append(setting)
        resample = None
        results: dict[Setting, FoldResult] = {}
        for family in families.values():
            if resample is None or not np.array_equal(family[0].train, resample.train):
                resample = Resample(self.task, family[0].train, test, self.steps)
            results |= self._of_family(resample, family)
        return [results[setting] for setting in settings]

    def _of_family(self, resample: Resample, family: list[Setting]) -> dict[Setting, FoldResult]:
        """The most trials are fitted first."""
        fit = None
        results = {}
        for setting in sorted(family, key=lambda setting: -setting.trials):
            trials = None if fit is None else self.serving(fit, setting.trials)
            if fit is None or trials is None:
                try:
                    fit = resample.fit(**setting.options)
                except ValueError as error:
                    if not self.goes_on:
                        raise
                    return dict.fromkeys(family, resample.failure(str(error), bool(self.probabilities)))
                trials = fit.trials.kept
            wanted = fit.has_probabilities if self.probabilities is None else self.probabilities
            results[setting] = resample.test(fit, trials, probabilities=wanted)
        return results
