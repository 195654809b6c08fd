"""Fitting and testing every group of candidates on every resample.

All random draws are made here beforehand, in caret's order, so the fits can run anywhere and in any order.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from pyc50._assess.folds import Rows
from pyc50._assess.study import Predictions, Resample, Study, run_all
from pyc50._caller import warn
from pyc50._control import C5_0Control
from pyc50._engine.weighting import average_weight
from pyc50.r._caret.balancing import balanced_rows
from pyc50.r._caret.control import TrainControl
from pyc50.r._caret.grid import PARAMETERS, Candidate
from pyc50.r._random import set_seed


@dataclass(frozen=True, eq=False)
class Plan:
    """One fit: its rows, and the arguments of C5.0."""

    rows: Rows
    arguments: dict[str, Any]


@dataclass(frozen=True, eq=False)
class Trial:
    """One candidate's predictions for one resample. The labels are -1 if the fit or the prediction failed."""

    resample: str
    candidate: Candidate
    rows: Rows
    predictions: Predictions


class Planner:
    """Makes each fit's draws, in turn. `control` is None, a `C5_0Control`, or the arguments of one to make late."""

    def __init__(self, study: Study, method: str, sampling: str | None, control: Any) -> None:
        self.study, self.method, self.sampling, self.control = study, method, sampling, control
        self._earlier_average: float | None = None

    def plan(self, rows: Rows, candidate: Candidate, seed: int | None) -> Plan:
        if seed is not None:
            set_seed(seed)
        if self.sampling:
            rows = rows[balanced_rows(self.study.labels[rows], self.sampling)]
        if isinstance(self.control, Mapping):
            self.control = C5_0Control(**self.control)
        control = self.control or C5_0Control()

        arguments: dict[str, Any] = {"control": control, "rules": self.method == "C5.0Rules"}
        if "trials" in PARAMETERS[self.method]:
            control = replace(control, winnow=candidate.winnow)
            arguments = {"control": control, "trials": candidate.trials, "rules": candidate.model == "rules"}
        if self.method == "C5.0Cost":
            arguments["costs"] = np.array([[0, 1], [candidate.cost, 0]])
        if self.study.weights is not None:
            arguments["earlier_average"] = self._earlier_average  # R winnows by the mean weight of the fit before.
            self._earlier_average = average_weight(pd.Series(self.study.weights[rows]).to_numpy(float, na_value=np.nan))
        return Plan(rows, arguments)


def try_groups(
    planner: Planner,
    groups: Sequence[Sequence[Candidate]],
    control: TrainControl,
    steps: Sequence[str],
    n_jobs: int | None,
    progress: bool,
) -> list[Trial]:
    study, tasks, places = planner.study, [], []
    for (name, train), test, seeds in zip(
        control.index.items(), control.indexOut.values(), control.seeds, strict=False
    ):
        rows, held_out = train - 1, test - 1
        fits = []
        for group, seed in zip(groups, seeds, strict=False):
            trials = [candidate.trials if "trials" in PARAMETERS[planner.method] else 100 for candidate in group]
            fits.append((planner.plan(rows, group[0], seed), trials))
            places.append((name, group, held_out))
        tasks.append((study, fits, steps, held_out, control.classProbs))
    by_resample = run_all(_try_resample, tasks, -1 if n_jobs is None else n_jobs, progress, "Resamples")
    outcomes = list(chain.from_iterable(by_resample))
    return list(_settled(places, outcomes, len(study.classes.categories), control.classProbs))


_Outcome = tuple[list[Predictions] | None, str | None]  # Any predictions, and why R would have none.


def _try_resample(
    study: Study, fits: Sequence[tuple[Plan, Sequence[int]]], steps: Sequence[str], held_out: Rows, probabilities: bool
) -> list[_Outcome]:
    outcomes, resample = [], None
    for plan, trials in fits:
        if resample is None or not np.array_equal(plan.rows, resample.train):  # `sampling` draws rows for each fit.
            resample = Resample(study, plan.rows, held_out, steps)
        outcomes.append(_attempt(resample, plan, trials, probabilities))
    return outcomes


def _attempt(resample: Resample, plan: Plan, trials: Sequence[int], probabilities: bool) -> _Outcome:
    try:
        model = resample.fit(**plan.arguments)
    except ValueError as error:
        return None, str(error)
    try:
        return resample.test(model, trials, probabilities=probabilities, unseen="error"), None
    except ValueError as error:
        return resample.test(model, trials, probabilities=probabilities), str(error).partition(". It knows")[0]


def _settled(
    places: Sequence[tuple[str, Sequence[Candidate], Rows]],
    outcomes: Sequence[_Outcome],
    classes: int,
    probabilities: bool,
) -> Iterator[Trial]:
    """A resample with a new level has no predictions, as in R; but where R would stop, the level counts as missing."""
    failures = {name: why for (name, _, _), (_, why) in zip(places, outcomes, strict=True) if why}
    if all(made is None for made, _ in outcomes):
        raise ValueError(f"every fit failed: {outcomes[0][1]}")
    r_stops = probabilities or all(why for _, why in outcomes)
    if failures:
        effect = "New levels count as missing there" if r_stops else "As in R, the figures leave those out"
        advice = "; a text column made a factor beforehand has all its levels in every resample"
        first, cause = next(iter(failures.items()))
        warn(
            f"R fails in {len(failures)} of the resamples, such as {first}: {cause}. {effect}"
            + (advice if "levels" in cause else "")
        )
    for (name, group, rows), (made, why) in zip(places, outcomes, strict=True):
        if made is None or (why and not r_stops):
            unknown = np.full((len(rows), classes), np.nan) if probabilities else None
            made = [Predictions(np.full(len(rows), -1, np.int32), unknown, np.nan)] * len(group)
        yield from (Trial(name, candidate, rows, each) for candidate, each in zip(group, made, strict=True))
