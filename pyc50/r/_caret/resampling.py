"""Fitting and testing every group of candidates on every resample.

All random draws are made here beforehand, in caret's order, so the fits can run anywhere and in any order.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np

from pyc50._assess.grid import Search, Setting
from pyc50._assess.resample import FoldResult, no_result
from pyc50._assess.task import Task
from pyc50._engine.weighting import average_weight
from pyc50._fitted.control import C5_0Control
from pyc50._support.caller import warn_departure
from pyc50._support.types import Positions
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
    predictions: FoldResult


class Planner:
    """Makes each fit's draws, in turn. `control` is None, a `C5_0Control`, or the arguments of one to make late."""

    def __init__(self, task: Task, method: str, sampling: str | None, control: Any) -> None:
        self.task = task
        self.method = method
        self.sampling = sampling
        self.control = control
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
    task = planner.task
    jobs = []
    for train, test, seeds in zip(control.index.values(), control.indexOut.values(), control.seeds, strict=False):
        settings = []
        for family, (group, seed) in enumerate(zip(groups, seeds, strict=False)):
            plan = planner.plan(train - 1, group[0], seed)
            for candidate in group:
                trials = min(candidate.trials, group[0].trials)
                settings.append(Setting(plan.rows, plan.arguments | {"trials": trials}, family))
        jobs.append((test - 1, settings))
    search = Search(task, probabilities=control.classProbs, steps=steps, goes_on=task.as_r)
    results = search.run(jobs, -1 if n_jobs is None else n_jobs, progress, "Resamples")
    held_out = [
        HeldOut(name, candidate, rows, result)
        for name, (rows, _), own in zip(control.index, jobs, results, strict=False)
        for candidate, result in zip(chain.from_iterable(groups), own, strict=False)
    ]
    return _as_r_has_them(held_out, task, control.classProbs)


def _as_r_has_them(held_out: list[HeldOut], task: Task, probabilities: bool) -> list[HeldOut]:
    """A new level counts as missing. In R its resample has no predictions, if R does not stop altogether."""
    results = [each.predictions for each in held_out]
    if all(result.error for result in results):
        raise ValueError(f"every fit failed: {results[0].error}")
    unseen = {each.resample: each.predictions.unseen_in for each in held_out if each.predictions.unseen_in}
    if unseen and not task.as_r:
        first, column = next(iter(unseen.items()))
        warn_departure(
            f"In {len(unseen)} of the resamples, such as {first}, a held-out value of {column!r} is in none of the "
            "training rows, so it counts as missing. caret leaves such a resample out of its figures, or stops."
        )
    r_stops = probabilities or all(result.error or result.unseen_in for result in results)
    if not task.as_r or r_stops:
        return held_out
    return [
        replace(each, predictions=no_result(len(each.rows), None)) if each.predictions.unseen_in else each
        for each in held_out
    ]
