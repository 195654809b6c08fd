"""Fitting and testing every group of candidates on every resample.

All random draws are made here beforehand, in caret's order, so the fits can run anywhere and in any order.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np

from pyc50._assess.jobs import run_all
from pyc50._assess.resample import Answers, Resample
from pyc50._assess.task import Task
from pyc50._caller import warn_departure
from pyc50._control import C5_0Control
from pyc50._decode.levels import UnseenLevels
from pyc50._engine.weighting import average_weight
from pyc50._types import Positions
from pyc50.r._caret.balancing import balanced_rows
from pyc50.r._caret.control import TrainControl
from pyc50.r._caret.grid import PARAMETERS, Candidate
from pyc50.r._random import set_seed


@dataclass(frozen=True, eq=False)
class Plan:
    """One fit: its rows, and the arguments of C5.0."""

    rows: Positions
    arguments: dict[str, Any]


@dataclass(frozen=True, eq=False)
class HeldOut:
    """One candidate's predictions for one resample. The labels are -1 if the fit or the prediction failed."""

    resample: str
    candidate: Candidate
    rows: Positions
    predictions: Answers


class Planner:
    """Makes each fit's draws, in turn. `control` is None, a `C5_0Control`, or the arguments of one to make late."""

    def __init__(self, task: Task, method: str, sampling: str | None, control: Any) -> None:
        self.task, self.method, self.sampling, self.control = task, method, sampling, control
        self._earlier_average: float | None = None

    def plan(self, rows: Positions, candidate: Candidate, seed: int | None) -> Plan:
        if seed is not None:
            set_seed(seed)
        if self.sampling:
            rows = rows[balanced_rows(self.task.labels[rows], self.sampling)]
        if isinstance(self.control, Mapping):
            self.control = C5_0Control(**self.control)
        control = replace(self.control or C5_0Control(), bug_compatible=self.task.as_r)

        arguments: dict[str, Any] = {"control": control, "rules": self.method == "C5.0Rules"}
        if "trials" in PARAMETERS[self.method]:
            control = replace(control, winnow=candidate.winnow)
            arguments = {"control": control, "trials": candidate.trials, "rules": candidate.model == "rules"}
        if self.method == "C5.0Cost":
            arguments["costs"] = np.array([[0, 1], [candidate.cost, 0]])
        if self.task.weights is not None and self.task.as_r:
            arguments["earlier_average"] = self._earlier_average  # R winnows by the mean weight of the fit before.
            self._earlier_average = average_weight(self.task.weights[rows])
        return Plan(rows, arguments)


def try_groups(
    planner: Planner,
    groups: Sequence[Sequence[Candidate]],
    control: TrainControl,
    steps: Sequence[str],
    n_jobs: int | None,
    progress: bool,
) -> list[HeldOut]:
    task, jobs, places = planner.task, [], []
    for (name, train), test, seeds in zip(
        control.index.items(), control.indexOut.values(), control.seeds, strict=False
    ):
        rows, held_out = train - 1, test - 1
        fits = []
        for group, seed in zip(groups, seeds, strict=False):
            trials = [candidate.trials if "trials" in PARAMETERS[planner.method] else 100 for candidate in group]
            fits.append((planner.plan(rows, group[0], seed), trials))
            places.append((name, group, held_out))
        jobs.append((task, fits, steps, held_out, control.classProbs))
    by_resample = run_all(_try_resample, jobs, -1 if n_jobs is None else n_jobs, progress, "Resamples")
    outcomes = list(chain.from_iterable(by_resample))
    return list(_completed(places, outcomes, task, control.classProbs))


_Outcome = tuple[list[Answers] | None, str | None]  # Any predictions, and the error or column by which R has none.


def _try_resample(
    task: Task,
    fits: Sequence[tuple[Plan, Sequence[int]]],
    steps: Sequence[str],
    held_out: Positions,
    probabilities: bool,
) -> list[_Outcome]:
    outcomes, resample = [], None
    for plan, trials in fits:
        if resample is None or not np.array_equal(plan.rows, resample.train):  # `sampling` draws rows for each fit.
            resample = Resample(task, plan.rows, held_out, steps)
        outcomes.append(_attempt(resample, plan, trials, probabilities))
    return outcomes


def _attempt(resample: Resample, plan: Plan, trials: Sequence[int], probabilities: bool) -> _Outcome:
    try:
        fit = resample.fit(**plan.arguments)
    except ValueError as error:
        if not resample.task.as_r:
            raise
        return None, str(error)
    try:
        return resample.test(fit, trials, probabilities=probabilities, unseen="error"), None
    except UnseenLevels as error:
        return resample.test(fit, trials, probabilities=probabilities), error.column


def _completed(
    places: Sequence[tuple[str, Sequence[Candidate], Positions]],
    outcomes: Sequence[_Outcome],
    task: Task,
    probabilities: bool,
) -> Iterator[HeldOut]:
    """A new level counts as missing. In R its resample has no predictions, if R does not stop altogether."""
    failures = {name: why for (name, _, _), (_, why) in zip(places, outcomes, strict=True) if why}
    if all(made is None for made, _ in outcomes):
        raise ValueError(f"every fit failed: {outcomes[0][1]}")
    if failures and not task.as_r:
        first, column = next(iter(failures.items()))
        warn_departure(
            f"In {len(failures)} of the resamples, such as {first}, a held-out value of {column!r} is in none of the "
            "training rows, so it counts as missing. caret leaves such a resample out of its figures, or stops."
        )
    r_goes_on = task.as_r and not probabilities and not all(why for _, why in outcomes)
    for (name, group, rows), (made, why) in zip(places, outcomes, strict=True):
        if made is None or (why and r_goes_on):
            unknown = np.full((len(rows), len(task.classes.categories)), np.nan) if probabilities else None
            made = [Answers(np.full(len(rows), -1, np.int32), unknown, np.nan)] * len(group)
        yield from (HeldOut(name, candidate, rows, each) for candidate, each in zip(group, made, strict=True))
