"""One learner and one table, made ready to be fitted fold by fold."""

import importlib.util
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypedDict, TypeVar

import numpy as np
import pandas as pd

from pyc50._api.model import Model
from pyc50._assess.folds import Fold
from pyc50._caller import silenced
from pyc50._checks import optional, refuse_unknown
from pyc50._columns.tables import describe
from pyc50._control import C4_5Control, C5_0Control, Control, ID3Control
from pyc50._engine.core.structures import Doubles, Ints
from pyc50._frame.costs import read_costs
from pyc50._frame.training import Source, encode_frame, model_frame
from pyc50._learn.c50 import C5_0
from pyc50._learn.classic import C4_5, ID3
from pyc50._learn.common import checked_control
from pyc50._progress import Progress
from pyc50._types import ColumnLike, CostMatrix, NaAction, Subset, TableLike

Learner = Callable[..., Model]
CONTROLS: dict[Learner, Any] = {C5_0: C5_0Control, ID3: ID3Control, C4_5: C4_5Control}
_T = TypeVar("_T")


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


class Study:
    """The formula is evaluated once, here, where the caller's variables are; warnings are given once too."""

    def __init__(self, function: str, formula: Any, data: Any, learner: Learner, options: Mapping[str, Any]) -> None:
        if not any(learner is known for known in CONTROLS):
            raise TypeError(f"learner must be C5_0, ID3 or C4_5, not {describe(learner)}")
        known = ["x", "y", "subset", "na_action", "control"]
        if learner is C5_0:
            known += ["weights", "trials", "rules", "costs"]
        unknown = {name: value for name, value in options.items() if name not in known}
        refuse_unknown(function, unknown, [*known, "folds", "repeats", "learner", "seed", "n_jobs"], CONTROLS[learner])
        self.learner, self.options = learner, dict(options)
        self.options["control"] = control = checked_control(options.get("control"), CONTROLS[learner])
        rows = {name: self.options.pop(name, None) for name in ("x", "y", "weights", "subset", "na_action")}
        as_r = getattr(control, "bug_compatible", False)
        frame = model_frame(Source.of(function, formula, data, **rows), keep_removed=as_r, warn_removed=learner is C5_0)
        encoded = encode_frame(frame)

        self.index = frame.outcome.index
        self.x = pd.DataFrame({name: column.array for name, column in frame.columns.items()})
        self.labels, self.classes = encoded.rows.labels, encoded.schema.class_dtype
        self.weights = None if frame.weights is None else frame.weights.array
        self.costs: Doubles | None = None
        if options.get("costs") is not None:
            self.costs = read_costs(options["costs"], encoded.schema.classes, bug_compatible=as_r).effective

    def fit(self, fold: Fold, **changes: Any) -> Model:
        """Every fold's model has all the classes, whichever of them its rows have."""
        y = pd.Categorical.from_codes(self.labels[fold.train], dtype=self.classes)
        weights = {} if self.weights is None else {"weights": self.weights[fold.train]}
        with silenced(UserWarning):
            return self.learner(self.x.iloc[fold.train], y, progress=False, **weights, **self.options | changes)

    def predict(self, model: Model, fold: Fold, trials: int | None = None) -> Ints:
        with silenced(UserWarning):  # A small fold may well have only levels that its model never saw.
            return np.asarray(model.predict(self.x.iloc[fold.test], trials, unseen="missing").cat.codes, np.int32)


def run_all(
    task: Callable[..., _T], arguments: Sequence[tuple[Any, ...]], n_jobs: int | None, progress: bool
) -> list[_T]:
    """Run through joblib, and so on whatever backend the caller has set. Without joblib, run one after another."""
    results: Iterable[_T] = (task(*each) for each in arguments)
    if n_jobs not in (None, 1) or importlib.util.find_spec("joblib"):
        joblib = optional("joblib", "parallel")
        streams = joblib.parallel.get_active_backend()[0].supports_return_generator
        parallel = joblib.Parallel(n_jobs, return_as="generator" if streams else "list")
        results = parallel(joblib.delayed(task)(*each) for each in arguments)
    finished = []
    with Progress(progress, "Folds", len(arguments)) as bar:
        for result in results:
            finished.append(result)
            bar.reach(len(finished))
    return finished
