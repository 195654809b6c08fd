"""One learner and one table, made ready to be fitted fold by fold."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean
from typing import Any, TypedDict, TypeVar

import numpy as np
import pandas as pd

from pyc50._api.model import Model
from pyc50._api.prediction import encode_for
from pyc50._assess.folds import Rows
from pyc50._assess.preprocess import Preprocessed, preprocess
from pyc50._caller import silenced
from pyc50._checks import refuse_unknown
from pyc50._columns.tables import describe
from pyc50._control import C4_5Control, C5_0Control, Control, ID3Control
from pyc50._engine.core.structures import Cells, Doubles, Ints
from pyc50._engine.core.thread_pool import ThreadPool
from pyc50._formula.expressions import Expression
from pyc50._frame.costs import read_costs
from pyc50._frame.training import Encoded, Source, encode_frame, model_frame
from pyc50._learn.c50 import C5_0, fit_c50
from pyc50._learn.classic import C4_5, ID3
from pyc50._learn.common import checked_control
from pyc50._model.predict import predict_labels, predict_probabilities
from pyc50._progress import Progress
from pyc50._threads import thread_count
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


@dataclass(frozen=True, eq=False)
class Predictions:
    """What a model made of some rows."""

    labels: Ints
    probabilities: Doubles | None
    size: float  # The model's leaves or rules, per trial.


class Study:
    """The formula is evaluated once, here, where the caller's variables are; warnings are given once too.

    `n_jobs` is how many folds run at once. With 1, the fits keep to one thread as well.
    """

    def __init__(
        self,
        function: str,
        formula: Any,
        data: Any,
        learner: Learner,
        options: Mapping[str, Any],
        groups: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        if not any(learner is known for known in CONTROLS):
            raise TypeError(f"learner must be C5_0, ID3 or C4_5, not {describe(learner)}")
        known = ["x", "y", "subset", "na_action", "control"]
        if learner is C5_0:
            known += ["weights", "trials", "rules", "costs"]
        unknown = {name: value for name, value in options.items() if name not in known}
        refuse_unknown(
            function, unknown, [*known, "folds", "repeats", "groups", "learner", "seed", "n_jobs"], CONTROLS[learner]
        )
        self.learner, self.options, self.threads = learner, dict(options), 1 if n_jobs == 1 else None
        self.options["control"] = control = checked_control(options.get("control"), CONTROLS[learner])
        rows = {name: self.options.pop(name, None) for name in ("x", "y", "weights", "subset", "na_action")}
        as_r = getattr(control, "bug_compatible", False)
        frame = model_frame(
            Source.of(function, formula, data, groups=groups, **rows), keep_removed=as_r, warn_removed=learner is C5_0
        )
        encoded = encode_frame(frame)

        self.index = frame.outcome.index
        self.x = pd.DataFrame({name: column.array for name, column in frame.columns.items()})
        self.labels, self.classes = encoded.rows.labels, encoded.schema.class_dtype
        self.weights = None if frame.weights is None else frame.weights.array
        self.groups = None if frame.groups is None else pd.factorize(frame.groups)[0]
        if self.groups is not None and (unknown_rows := np.count_nonzero((self.groups < 0) & (self.labels >= 0))):
            raise ValueError(f"groups is missing in {unknown_rows:,} rows; give each a group, or leave them out")
        self.has_probabilities = True
        self.costs: Doubles | None = None
        if options.get("costs") is not None:
            costs = read_costs(options["costs"], encoded.schema.classes, bug_compatible=as_r)
            self.costs, self.has_probabilities = costs.effective, not costs.listed.any()


class Resample:
    """Some rows of a study to fit to, and others to test on. They are encoded once, for all the candidates.

    Any pre-processing `steps` are learnt from the training rows alone.
    """

    def __init__(self, study: Study, train: Rows, test: Rows, steps: Sequence[str] = ()) -> None:
        self.study, self.train, self.test_rows, self.steps = study, train, test, steps
        self._cells: dict[str, Cells] = {}

    @cached_property
    def prepared(self) -> Preprocessed | None:
        return preprocess(self.steps, self.study.x.iloc[self.train]) if self.steps else None

    @cached_property
    def _source(self) -> Source:
        """Its outcome has all the classes, whichever of them its rows have."""
        study, rows = self.study, self.train
        x = study.x.iloc[rows] if self.prepared is None else self.prepared.table
        y = pd.Categorical.from_codes(study.labels[rows], dtype=study.classes)
        return Source(None, x, y, None if study.weights is None else study.weights[rows])

    @cached_property
    def _encoded(self) -> Encoded:
        return encode_frame(model_frame(self._source))

    def fit_prepared(self, **changes: Any) -> Model:
        """A model that takes rows after their pre-processing."""
        learner, options = self.study.learner, self.study.options | changes
        with silenced(UserWarning):
            if learner is not C5_0:
                return learner(self._source.table, self._source.y, progress=False, **options)
            return fit_c50(self._source, encoded=self._encoded, n_jobs=self.study.threads, **options)

    def fit(self, **changes: Any) -> Model:
        """A model that takes rows of the study's `x`."""
        model = self.fit_prepared(**changes)
        return model if self.prepared is None else taking(model, self.prepared.expressions)

    def test(
        self, model: Model, trials: Sequence[int], *, probabilities: bool = False, unseen: str = "missing"
    ) -> list[Predictions]:
        """For a model from `fit`, the predictions of the first so many trials, for each of those numbers."""
        fit = model._fit
        if unseen not in self._cells:
            with silenced(UserWarning):  # A small fold may well have only levels that its model never saw.
                self._cells[unseen] = encode_for(fit, self.study.x.iloc[self.test_rows], None, unseen)[0]
        cells = self._cells[unseen]
        pool = ThreadPool(thread_count(self.study.threads, cells.shape[1] * fit.trials.kept))
        used = [min(count, fit.trials.kept) for count in trials]
        made = {
            count: Predictions(
                predict_labels(fit, cells, count, pool),
                predict_probabilities(fit, cells, count, pool) if probabilities else None,
                fmean(part.size for part in fit.classifiers[:count]),
            )
            for count in set(used)
        }
        return [made[count] for count in used]


def taking(model: Model, expressions: Mapping[str, Expression], **changes: Any) -> Model:
    """The same model, for rows from which the expressions make its columns. `changes` are to its schema."""
    schema = model._fit.schema
    inputs = changes.pop("fitted_inputs", schema.fitted_inputs)
    return Model(replace(model._fit, schema=replace(schema.with_columns(expressions.__getitem__, inputs), **changes)))


def run_all(
    task: Callable[..., _T],
    arguments: Sequence[tuple[Any, ...]],
    n_jobs: int | None,
    progress: bool,
    what: str = "Folds",
) -> list[_T]:
    """Run through joblib: on threads, since a fit does not hold the GIL, unless the caller has set another backend."""
    thread_count(n_jobs, 0)
    results: Iterable[_T] = (task(*each) for each in arguments)
    if n_jobs is not None or sys.modules.get("joblib"):  # Otherwise no backend is set, and its import is saved.
        import joblib

        streams = joblib.parallel.get_active_backend()[0].supports_return_generator
        parallel = joblib.Parallel(n_jobs, prefer="threads", return_as="generator" if streams else "list")
        results = parallel(joblib.delayed(task)(*each) for each in arguments)
    finished = []
    with Progress(progress, what, len(arguments)) as bar:
        for result in results:
            finished.append(result)
            bar.reach(len(finished))
    return finished
