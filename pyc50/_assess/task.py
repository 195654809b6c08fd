"""A learning task: one learner and one table, made ready to be fitted fold by fold."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypedDict

import numpy as np
import pandas as pd

from pyc50._assess.learners import Learner, method_for, method_of
from pyc50._columns.rows import keeps_every_row
from pyc50._fitted.control import C5_0Control, Control
from pyc50._fitted.costs import read_costs
from pyc50._fitted.decision import rarer_of_two
from pyc50._fitted.fit import Fit
from pyc50._formula.expressions import calls_own_function
from pyc50._frame.encode import places_among
from pyc50._frame.groups import group_numbers, groups_by
from pyc50._frame.observations import DataArguments, Observations, observations_of
from pyc50._frame.training import Encoded, encode_frame, model_frame
from pyc50._learn.common import checked_control
from pyc50._support.caller import RCompatWarning, silenced
from pyc50._support.checks import refuse_unknown
from pyc50._support.types import ClassWeight, ColumnLike, CostMatrix, NaAction, Subset, TableLike

_OF_ROWS = ("x", "y", "weights", "subset", "na_action")


class LearnerOptions(TypedDict, total=False):
    """The arguments that pass through to the learner."""

    x: TableLike
    y: ColumnLike
    weights: str | ColumnLike | None
    subset: Subset | None
    na_action: NaAction | None
    trials: int
    rules: bool
    control: Control | Mapping[str, Any] | None
    costs: CostMatrix | None
    class_weight: ClassWeight | None
    calibrate: bool
    size: int
    max_conditions: int
    monotone: Mapping[str, Any] | None


def learner_arguments(
    function: str, formula: Any, data: Any, learner: Learner, options: Mapping[str, Any], groups: Any, by: Any = None
) -> tuple[DataArguments, dict[str, Any]]:
    """Those that give the rows, and the others."""
    method = method_of(learner)
    known = ["x", "y", "subset", "na_action", *method.arguments]
    unknown = {name: value for name, value in options.items() if name not in known}
    every = [*known, "folds", "repeats", "groups", "learner", "seed", "n_jobs"]
    others = {name: value for name, value in options.items() if name not in _OF_ROWS}
    if "control" in known:
        refuse_unknown(function, unknown, every, method.control)
        others["control"] = checked_control(options.get("control"), method.control)
    else:
        refuse_unknown(function, unknown, every)
        others = {"control": method.control(**others)}
    rows = {name: options.get(name) for name in _OF_ROWS}
    return DataArguments.of(function, formula, data, groups=groups, by=by, **rows), others


class Task:
    """The formula's names are found once, here, where the caller's variables are; and warnings are given once.

    Rows keep their places in the table as it was given. `n_jobs` is how many folds run at once; with 1, the fits keep
    to one thread as well.
    """

    @classmethod
    def of(cls, given: DataArguments, options: Mapping[str, Any], n_jobs: int | None = None) -> "Task":
        control = options["control"]
        with silenced(*[] if isinstance(control, C5_0Control) else [RCompatWarning]):
            observations = observations_of(given, as_r=getattr(control, "bug_compatible", False))
            return cls(observations, given.na_action, options, n_jobs)

    def __init__(self, every: Observations, na_action: Any, options: Mapping[str, Any], n_jobs: int | None) -> None:
        self.observations = every
        self.options = dict(options)
        self.threads = 1 if n_jobs == 1 else None
        self.method = method_for(options["control"])
        self.is_c50 = isinstance(options["control"], C5_0Control)
        self.as_r = as_r = every.as_r
        # The caller's own functions may remember what they are given, so unless need be they see only folds.
        own = [name for name, value in every.formula.predictors.items() if calls_own_function(value)]
        checked = every.formula.without(own if keeps_every_row(na_action) else ())
        frame = model_frame(replace(every, formula=checked), na_action)
        schema = encode_frame(frame).schema

        self.classes = schema.class_dtype
        self.labels = places_among(schema.classes, every.outcome)
        self.uses = np.bincount(frame.rows, minlength=len(every)) * (self.labels >= 0)  # `subset` may repeat a row.
        self.x = pd.DataFrame({name: column.array for name, column in every.columns.items()}, copy=False)
        self.x.index = every.outcome.index
        self.weights = every.weights
        self.groups = None if every.groups is None else group_numbers(every.groups, self.uses > 0)
        if every.by is not None:
            groups_by(every.by)  # Too many are refused before any fit.
        costs = options.get("costs")
        with silenced(*[RCompatWarning] if options.get("calibrate") else []):
            if costs is None:
                self.costs = None
            else:
                self.costs = read_costs(costs, schema.classes, bug_compatible=as_r)
        used = self.uses > 0
        counted = self.uses[used] * (1 if self.weights is None or as_r else self.weights[used])
        self.positive = rarer_of_two(np.bincount(self.labels[used], counted))

    @property
    def has_probabilities(self) -> bool:
        """Whether C5.0's own are to be had."""
        return self.costs is None or not self.costs.listed.any()

    def fit(
        self, given: DataArguments, changes: Mapping[str, Any], encoded: Encoded | None = None, progress: bool = False
    ) -> Fit:
        """With some `changes` to the learner's options."""
        options: dict[str, Any] = self.options | dict(changes) | {"encoded": encoded, "progress": progress}
        with silenced(UserWarning):
            return self.method.fit(given, n_jobs=self.threads, **options)
