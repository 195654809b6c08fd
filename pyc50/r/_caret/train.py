"""caret's `train`, for C5.0's four methods."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from inspect import signature
from typing import Any, Never

import numpy as np
import pandas as pd

from pyc50._assess.folds import rows_other_than
from pyc50._assess.preprocess import Step, checked_steps
from pyc50._assess.resample import Resample
from pyc50._assess.task import Task
from pyc50._columns.factors import is_ordered
from pyc50._columns.labels import text_of
from pyc50._columns.names import make_name
from pyc50._columns.tables import Table
from pyc50._fitted.control import C5_0Control
from pyc50._formula.expressions import Column
from pyc50._formula.terms import Formula
from pyc50._frame.declare import declare_classes
from pyc50._frame.observations import DataArguments, Observations, observations_of
from pyc50._frame.training import ModelFrame, model_frame
from pyc50._learn.common import checked_control
from pyc50._model.model import Model
from pyc50._support.caller import warn, warn_departure
from pyc50._support.checks import describe, flag, listing, one_of, refuse_unknown, whole
from pyc50._support.rng import seeded_aside, stream
from pyc50._support.types import ColumnLike, CostMatrix, DataOrY, FormulaOrX, NaAction, Subset, TableLike
from pyc50.r._caret.control import TrainControl, checked_index, drawn_index, trainControl
from pyc50.r._caret.dummies import design_of
from pyc50.r._caret.grid import PARAMETERS, Grid, Method, default_grid, given_grid
from pyc50.r._caret.resampling import Planner, try_groups
from pyc50.r._caret.result import Train
from pyc50.r._caret.scores import Scores
from pyc50.r._caret.summaries import SCORERS, defaultSummary, twoClassSummary
from pyc50.r._random import runif
from pyc50.r._sample import sample


def train(
    formula: FormulaOrX | None = None,
    data: DataOrY | None = None,
    method: Method | None = None,
    preProcess: Step | Sequence[Step] | None = None,
    *,
    x: TableLike | None = None,
    y: ColumnLike | None = None,
    weights: str | ColumnLike | None = None,
    subset: Subset | None = None,
    na_action: NaAction | None = None,
    metric: str = "Accuracy",
    maximize: bool | None = None,
    trControl: TrainControl | None = None,
    tuneGrid: TableLike | None = None,
    tuneLength: int | None = None,
    control: C5_0Control | Mapping[str, Any] | None = None,
    trials: int | None = None,
    costs: CostMatrix | None = None,
    n_jobs: int | None = None,
    progress: bool = True,
    bug_compatible: bool = False,
    **unknown: Never,
) -> Train:
    """caret's `train`: resample each candidate, choose one, and fit it to all the rows. It gives R's numbers.

    Parameters
    ----------
    formula, data
        An R formula and its table. As in caret, factors become dummy columns, so the trees are not those of `C5_0`.
    x, y
        Instead of those: predictors, which go to C5.0 as they are, and the classes.
    method
        `"C5.0"` tunes `trials`, `model` and `winnow`, and `"C5.0Cost"` those and `cost`. `"C5.0Tree"` and
        `"C5.0Rules"` tune nothing.
    preProcess
        Any of `"zv"`, `"nzv"`, `"center"`, `"scale"`, `"range"` and `"medianImpute"`, learnt within each resample.
    weights, subset
        As for `C5_0`.
    na_action
        With a formula, a missing value is an error unless this is `"na.omit"` or `"na.pass"`.
    metric, maximize
        The figure to choose by, and whether more is better. By default it is, except for `"logLoss"`.
    trControl
        How to resample, score and choose; see `trainControl`. By default, 25 bootstrap samples.
    tuneGrid
        The candidates, one to a row; see `expand_grid`.
    tuneLength
        Without `tuneGrid`, how many numbers of trials to try, by default 3; or how many random candidates.
    control
        Options for every fit. If the R script writes `C5.0Control(...)` within the call, pass a dict of its
        arguments, since R then draws its seed late.
    trials, costs
        For every fit, if the method does not tune them.
    n_jobs
        How many fits run at once, through joblib. By default, one for each core. It never changes the result.
    progress
        Show a progress bar during a long run, in a terminal or notebook.
    bug_compatible
        Give caret's and C50's result, without an `RCompatWarning`, where theirs is wrong.

    Returns
    -------
    Train
        It prints as caret's does. `predict`, `plot`, `varImp` and `confusionMatrix` take it.

    Examples
    --------
    >>> from pyc50 import data, r
    >>> r.set_seed(1)
    >>> grid = r.expand_grid(trials=[1, 5], model="tree", winnow=False)
    >>> fitted = r.train("Species ~ .", data("iris"), "C5.0", trControl=r.trainControl("cv", 5), tuneGrid=grid)
    >>> fitted.results.columns.tolist()
    ['model', 'winnow', 'trials', 'Accuracy', 'Kappa', 'AccuracySD', 'KappaSD']
    """
    refuse_unknown("train", unknown, signature(train).parameters, C5_0Control)
    name = one_of("method", method, PARAMETERS)
    steps = checked_steps(preProcess)
    resampling = trainControl() if trControl is None else trControl
    if not isinstance(resampling, TrainControl):
        raise TypeError(f"trControl must be made by r.trainControl(...), not {describe(trControl)}")
    _warn_if_drawn_early(control, resampling.index)
    unseeded: Any
    if isinstance(control, Mapping):
        unseeded = {**control, "seed": 0}
    else:
        unseeded = control or {"seed": 0}
    options = checked_control(unseeded, C5_0Control)
    as_r = flag("bug_compatible", bug_compatible) or options.bug_compatible
    fixed: dict[str, Any] = {key: value for key, value in (("trials", trials), ("costs", costs)) if value is not None}
    for key in fixed:
        if key.replace("costs", "cost") in PARAMETERS[name]:
            raise ValueError(f"{name!r} tunes {key}, so give the values in tuneGrid")

    given = DataArguments.of("r.train", formula, data, x, y, weights=weights, subset=subset, na_action=na_action)
    table = Table(given.table, "data").frame
    observations = observations_of(given, as_r=as_r, expand=True)
    frame = model_frame(observations, na_action)
    _refuse_missing(frame, na_action)
    design = design_of(frame)
    classes, labels = declare_classes(frame.outcome, frame.outcome_name)
    outcome = pd.Categorical.from_codes(labels, pd.Index(list(classes)), is_ordered(frame.outcome))
    fixed["control"] = C5_0Control(seed=0, bug_compatible=as_r)
    coded = Formula(frame.outcome_name, None, {str(name): Column(str(name)) for name in design.table}, frozenset())
    columns = {str(name): column for name, column in design.table.items()}
    task = Task(Observations(coded, columns, pd.Series(outcome), frame.weights, as_r=as_r), None, fixed, n_jobs)
    task.x = design.table  # The same columns, but held in blocks, from which rows are quicker to take.
    resampling = _suited(resampling, task, name, has_costs=costs is not None)
    if tuneLength is None:
        length = 1 if resampling.method == "none" else 3
    else:
        length = whole("tuneLength", tuneLength, 1, 1e4)
    grid = None if tuneGrid is None else given_grid(name, tuneGrid)

    resampling = _with_resamples(resampling, task)
    grid = grid or default_grid(name, length, resampling.search)
    if not as_r:
        if "winnow" in PARAMETERS[name]:
            winnows = any(c.winnow for c in grid.candidates)
        else:
            winnows = options.winnow
        _warn_of_departures(task, grid, resampling, winnows=winnows)
    planner = Planner(task, name, resampling.sampling, control)
    if resampling.method == "none":
        scores = None
        names = _without_resampling(resampling, task, grid)
    else:
        groups = grid.groups(as_r=as_r)
        resampling = replace(resampling, seeds=_seeds(resampling, len(groups)))
        scores = Scores(try_groups(planner, groups, resampling, steps, n_jobs, progress), task, name, grid, resampling)
        names = scores.metrics
    if metric not in names:
        if not as_r and metric != "Accuracy":
            raise ValueError(
                f"metric={metric!r} is not among the figures of this summaryFunction, {listing(names)}, and caret "
                "would choose by the first. Name one of those, or give trainControl a summaryFunction that has it"
            )
        warn(f"the metric {metric!r} is not among {listing(names)}, so {names[0]!r} is used")
        metric = names[0]
    maximize = metric != "logLoss" if maximize is None else flag("maximize", maximize)
    best = grid.candidates[0] if scores is None else scores.best(metric, maximize)

    plan = planner.plan(np.arange(len(task.labels)), best, None if scores is None else resampling.seeds[-1])
    every_row = Resample(task, plan.rows, plan.rows, steps)
    final = every_row.fit_prepared(**plan.arguments)
    prepared = every_row.prepared
    schema = every_row.with_preparation(final).schema.with_columns(design.expressions.__getitem__, design.decoders)
    left_side = frame.outcome_name if observations.has_formula else None
    schema = replace(schema, named=observations.named, outcome=left_side, response=observations.response)
    return Train(
        method=name,
        metric=metric,
        maximize=maximize,
        perfNames=names,
        results=pd.DataFrame(columns=[*names, *PARAMETERS[name]]) if scores is None else scores.results(),
        bestTune=pd.DataFrame(best.values(PARAMETERS[name]), [1]),
        resample=None if scores is None else scores.resample(best),
        pred=None if scores is None else scores.pred(best),
        control=resampling,
        preProcess=None if prepared is None else prepared.columns,
        finalModel=Model(final),
        model=Model(replace(final, schema=schema)),
        trainingData=table.copy(),
        _predictors=len(observations.columns) + (frame.weights is not None),
        _confusion=None if scores is None or scores.is_pooled else scores.confusion(best),
    )


def _warn_if_drawn_early(control: Any, index: Any) -> None:
    """Python evaluates an argument before the call, and R within it. If it draws, every later draw shifts."""
    if control is not None and stream.last_made is control:
        warn(
            "C5_0Control() drew its seed just before train(). If the R script writes C5.0Control(...) within the call "
            "of train, R draws it later and so resamples differently; then pass control=dict(...)"
        )
    if index is not None and stream.last_made is index:
        warn(
            "index was drawn just before train(). If the R script draws it within the call of train, R draws it "
            "later and so gets other rows; then pass index=lambda: ..."
        )


def _refuse_missing(frame: ModelFrame, na_action: Any) -> None:
    gaps = [name for name, column in frame.columns.items() if column.hasnans]
    if frame.observations.has_formula and na_action is None and (gaps or frame.outcome.hasnans):
        raise ValueError(
            f"missing values in object: {listing(gaps or [frame.outcome_name])}. Pass na_action='na.pass' to keep "
            "those rows, as C5.0 can, or 'na.omit' to drop them"
        )
    if frame.outcome.hasnans:
        raise ValueError(f"the outcome {frame.outcome_name!r} has missing values; drop those rows first")


def _suited(control: TrainControl, task: Task, method: str, *, has_costs: bool) -> TrainControl:
    """Refuse what does not suit the classes or the method."""
    classes = list(map(text_of, task.classes.categories))
    if (task.labels < 0).any():
        raise ValueError("the class '?' means missing to C5.0; rename it, or drop its rows")
    if empty := [classes[place] for place in rows_other_than(task.labels.astype(np.intp), len(classes))]:
        raise ValueError(f"the class {listing(empty)} has no rows; drop it from the levels, as r.factor does")
    if len(classes) != 2 and (method == "C5.0Cost" or control.summaryFunction is twoClassSummary):
        needing = method if method == "C5.0Cost" else "twoClassSummary"
        raise ValueError(f"{needing} needs two classes, but there are {listing(classes)}")
    if control.classProbs and (method == "C5.0Cost" or has_costs):
        warn("a model with costs gives no probabilities, so classProbs is ignored")
        control = replace(control, classProbs=False)
    if control.classProbs and (odd := [name for name in classes if make_name(name) != name]):
        raise ValueError(f"with classProbs, as in caret, each class must be a valid name in R; rename {listing(odd)}")
    if control.summaryFunction in SCORERS and control.summaryFunction is not defaultSummary and not control.classProbs:
        raise ValueError(f"{control.summaryFunction.__name__} needs probabilities: classProbs=True, and no costs")
    if control.method == "LOOCV" and control.selectionFunction == "oneSE":
        raise ValueError("'LOOCV' gives no standard error, so selectionFunction cannot be 'oneSE'")
    return control


def _with_resamples(control: TrainControl, task: Task) -> TrainControl:
    size = len(task.labels)
    seed = int(sample(2**31 - 1, 1)[0])
    if control.index is None:
        with seeded_aside(seed):
            index = drawn_index(control, pd.Series(pd.Categorical.from_codes(task.labels, dtype=task.classes)))
    else:
        index = checked_index(control.index() if callable(control.index) else control.index, size, "index")
    if control.indexOut is None:
        held_out = {name: rows_other_than(rows - 1, size) + 1 for name, rows in index.items()}
    elif len(held_out := checked_index(control.indexOut, size, "indexOut")) != len(index):
        raise ValueError(f"indexOut has {len(held_out)} resamples, but index has {len(index)}")
    return replace(control, index=index, indexOut=held_out)


def _seeds(control: TrainControl, fits: int) -> list[Any]:
    resamples = len(control.index)
    if control.seeds is None:
        drawn = sample(1_000_000, resamples * fits + 1)
        return [*drawn[:-1].reshape(resamples, fits).tolist(), int(drawn[-1])]
    given = [np.ravel(seeds).tolist() for seeds in control.seeds]
    if len(given) != resamples + 1 or min(map(len, given[:-1])) < fits or not given[-1]:
        raise ValueError(f"seeds must be {resamples} lists of {fits} numbers, and then one number for the final fit")
    return [*given[:-1], given[-1][0]]


def _warn_of_departures(task: Task, grid: Grid, control: TrainControl, *, winnows: bool) -> None:
    if control.method != "none" and grid.groups(as_r=True) != grid.groups(as_r=False):
        warn_departure(
            "Each candidate is scored once. With several costs, caret scores each number of trials again for every "
            "cost, so its SDs are too small, or its results have rows that the grid did not ask for."
        )
    if any(0 < candidate.cost < 1 for candidate in grid.candidates):
        warn_departure("A cost below 1 makes the other error the dearer; R's C50 takes it as 1.")
    if control.method != "none" and task.weights is not None and np.ptp(task.weights) and winnows:
        warn_departure("Each fit winnows by its own weights; in caret it uses the mean weight of the fit before.")


def _without_resampling(control: TrainControl, task: Task, grid: Grid) -> list[str]:
    """The names of the metrics. caret finds them by scoring made-up rows, whose draws move the generator."""
    if len(grid.candidates) > 1:
        raise ValueError(f"with no resampling, tuneGrid must have one row, but there are {len(grid.candidates)}")
    size = len(task.labels)
    classes = task.classes.categories
    few = min(10, size)
    made_up = pd.DataFrame(
        {name: pd.Categorical.from_codes(task.labels[sample(few) - 1], dtype=task.classes) for name in ("pred", "obs")}
    )
    if control.classProbs:
        made_up[list(classes)] = runif(few * len(classes)).reshape(few, -1)
    if task.weights is not None:
        made_up["weights"] = task.weights[sample(size, few) - 1]
    made_up["rowIndex"] = sample(size, few)
    return list(map(str, control.summaryFunction(made_up, list(classes), None).keys()))
