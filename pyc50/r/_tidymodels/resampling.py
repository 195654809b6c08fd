"""tune's functions, which fit a specification to resamples and gather its metrics."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyc50._assess.folds import Fold, split_folds
from pyc50._assess.grid import Search, Setting
from pyc50._assess.resample import FoldResult
from pyc50._assess.selection import refuse_large_grid
from pyc50._assess.splits import Split
from pyc50._assess.task import Task
from pyc50._columns.labels import text_of
from pyc50._engine.core.structures import Doubles, Ints
from pyc50._fitted.predict import counted_rows, predict_rows
from pyc50._frame.encode import true_classes
from pyc50._frame.matching import table_for
from pyc50._support.caller import warn
from pyc50._support.checks import describe, flag, listing
from pyc50._support.types import Positions
from pyc50.r._random import get_state, set_state
from pyc50.r._rsample import testing, training
from pyc50.r._tidymodels.metrics import OF_PROBABILITIES, checked_metrics, estimate_of, estimator_of
from pyc50.r._tidymodels.models import Specification, finalize_model
from pyc50.r._tidymodels.results import Results
from pyc50.r._tidymodels.workflows import Workflow, fit, workflow_and_rows


@dataclass(frozen=True)
class Control:
    save_pred: bool = False


def control_grid(*, save_pred: bool = False, verbose: bool = False, allow_par: bool = True) -> Control:
    """tune's `control_grid`, which is also its `control_resamples`.

    Parameters
    ----------
    save_pred
        Keep the held-out predictions, for `collect_predictions`.
    verbose, allow_par
        These change nothing. A long run shows a progress bar, and each fit uses the free cores.

    Returns
    -------
    control
        For `tune_grid` and `fit_resamples`.

    Examples
    --------
    >>> from pyc50 import r
    >>> r.control_grid(save_pred=True).save_pred
    True
    """
    return Control(flag("save_pred", save_pred))


control_resamples = control_grid


def tune_grid(
    object: Specification | Workflow,
    preprocessor: str | pd.DataFrame | None = None,
    resamples: pd.DataFrame | None = None,
    *,
    grid: pd.DataFrame,
    metrics: Sequence[str] | None = None,
    control: Control | None = None,
) -> Results:
    """tune's `tune_grid`. As there, smaller numbers of `trees` are scored from the fit with the most.

    Parameters
    ----------
    object
        A specification, or a workflow with one, in which some arguments are `r.tune()`.
    preprocessor
        A formula. Recipes are not supported. A workflow has its own, so its resamples may come second.
    resamples
        From `r.vfold_cv` or `r.bootstraps`.
    grid
        A table with a column for each argument to tune, as from `r.expand_grid`.
    metrics
        Some of `"accuracy"`, `"kap"`, `"roc_auc"`, `"brier_class"`, `"mn_log_loss"`, `"mcc"`, `"bal_accuracy"`,
        `"sens"` or `"sensitivity"`, `"spec"` or `"specificity"`, `"precision"`, `"recall"` and `"f_meas"`. By default
        `"roc_auc"`, `"accuracy"` and `"brier_class"`.
    control
        From `control_grid`.

    Returns
    -------
    results
        For `collect_metrics`, `collect_predictions`, `show_best`, `select_best` and `plot`.

    Examples
    --------
    >>> from pyc50 import data, r
    >>> iris = data("iris")
    >>> model, grid = r.boost_tree(trees=r.tune()), r.expand_grid(trees=[1, 5])
    >>> r.collect_metrics(r.tune_grid(model, "Species ~ .", r.vfold_cv(iris, 3), grid=grid)).shape
    (6, 7)
    """
    flow, resamples = workflow_and_rows(object, preprocessor, resamples)
    tuned = flow.model.tuned
    if not isinstance(grid, pd.DataFrame):
        raise TypeError(
            f"grid must be a table, as from r.expand_grid, not {describe(grid)}; generated grids are not supported"
        )
    if not tuned or sorted(map(str, grid)) != sorted(tuned) or grid.empty:
        raise ValueError(
            f"grid must have rows, and a column for each argument that is tune(): {listing(tuned) or 'none is'}"
        )
    refuse_large_grid("grid", len(grid))
    points = grid[tuned].drop_duplicates().sort_values(tuned).to_dict("records")
    return _resampled(flow, resamples, points, metrics, control)


def fit_resamples(
    object: Specification | Workflow,
    preprocessor: str | pd.DataFrame | None = None,
    resamples: pd.DataFrame | None = None,
    *,
    metrics: Sequence[str] | None = None,
    control: Control | None = None,
) -> Results:
    """tune's `fit_resamples`: one model, judged on each resample.

    Parameters
    ----------
    object, preprocessor, resamples, metrics, control
        As for `tune_grid`, but with nothing to tune.

    Returns
    -------
    results
        For `collect_metrics`.

    Examples
    --------
    >>> from pyc50 import data, r
    >>> iris = data("iris")
    >>> r.collect_metrics(r.fit_resamples(r.decision_tree(), "Species ~ .", r.vfold_cv(iris, 3)))["n"].tolist()
    [3, 3, 3]
    """
    flow, resamples = workflow_and_rows(object, preprocessor, resamples)
    flow.model.options(1, 0)
    return _resampled(flow, resamples, [{}], metrics, control)


def _resampled(flow: Workflow, resamples: Any, points: list[Any], metrics: Any, control: Any) -> Results:
    if not (isinstance(resamples, pd.DataFrame) and "splits" in resamples and len(resamples)):
        raise TypeError(f"resamples must come from r.vfold_cv or r.bootstraps, not {describe(resamples)}")
    if not isinstance(control, Control | None):
        raise TypeError(f"control must come from r.control_grid or r.control_resamples, not {describe(control)}")
    candidates = [finalize_model(flow.model, point) for point in points]
    names = checked_metrics(metrics)
    observations = flow.molded(flow.arguments(resamples["splits"].iloc[0].data))
    task = Task(observations, None, candidates[0].options(len(observations), 0), None)
    state = get_state()
    if any(candidate.arguments.get("sample_size") for candidate in candidates):
        warn("in resamples, sample_size draws other rows than R does, so the figures differ from R's by chance")
    folds = split_folds(task, resamples, 1, None)
    needs_shares = not set(names).isdisjoint(OF_PROBABILITIES)
    try:
        jobs = [(fold.test, [_setting(candidate, fold) for candidate in candidates]) for fold in folds]
        made = Search(task, probabilities=needs_shares).run(jobs, None, True, "Resamples")
    finally:
        set_state(state)  # As tune leaves it.

    ids = resamples.drop(columns="splits").to_dict("records")
    outcome = observations.formula.outcome_name
    estimates = []
    predictions = []
    for own, fold, results in zip(ids, folds, made, strict=True):
        weights = task.weights[fold.test] if flow.frequency and task.weights is not None else None
        held_out = _HeldOut(own, fold.test, outcome, task.classes, task.labels[fold.test], weights)
        for place, (point, result) in enumerate(zip(points, results, strict=True)):
            number = place + 1 if point else 0
            candidate = point | {".config": f"pre0_mod{number:0{len(str(len(points)))}}_post0"}
            estimates += [own | point | row | candidate for row in held_out.estimates(sorted(names), result, flow.as_r)]
            if control is not None and control.save_pred:
                predictions.append(held_out.predictions(names, result, candidate))
    kept = _by_candidate(pd.concat(predictions)) if predictions else None
    return Results(_by_candidate(pd.DataFrame(estimates)), kept, flow.model.tuned, names)


def _by_candidate(table: pd.DataFrame) -> pd.DataFrame:
    return table.sort_values(".config", kind="stable")


def _setting(candidate: Specification, fold: Fold) -> Setting:
    options = candidate.options(len(fold.train), fold.number)
    return Setting(fold.train, options, (options["control"], options["rules"]))


@dataclass(frozen=True, eq=False)
class _HeldOut:
    """The test rows of one resample."""

    ids: dict[Any, Any]
    rows: Positions
    outcome: str
    classes: pd.CategoricalDtype
    truth: Ints
    weights: Doubles | None

    def estimates(self, metrics: list[str], made: FoldResult, as_r: bool) -> list[dict[Any, Any]]:
        classes = len(self.classes.categories)
        return [
            {
                ".metric": name,
                ".estimator": estimator_of(name, classes, self.weights),
                ".estimate": estimate_of(name, made, self.truth, classes, self.weights, as_r=as_r),
            }
            for name in metrics
        ]

    def predictions(self, metrics: list[str], made: FoldResult, candidate: dict[Any, Any]) -> pd.DataFrame:
        columns: dict[Any, Any] = {}
        if not set(metrics) <= set(OF_PROBABILITIES):
            columns[".pred_class"] = pd.Categorical.from_codes(made.labels, dtype=self.classes)
        if made.probabilities is not None:
            for label, shares in zip(self.classes.categories, made.probabilities.T, strict=True):
                columns[f".pred_{text_of(label)}"] = shares
        columns |= self.ids
        columns[self.outcome] = pd.Categorical.from_codes(self.truth, dtype=self.classes)
        columns[".row"] = self.rows + 1
        if self.weights is not None:
            columns[".case_weights"] = self.weights
        return pd.DataFrame(columns | candidate)


def last_fit(
    object: Specification | Workflow,
    preprocessor: str | Split | None = None,
    split: Split | None = None,
    *,
    metrics: Sequence[str] | None = None,
) -> Results:
    """tune's `last_fit`: fit to a split's training rows, and judge on its test rows.

    Parameters
    ----------
    object, preprocessor, metrics
        As for `fit_resamples`.
    split
        From `r.initial_split`.

    Returns
    -------
    results
        For `collect_metrics` and `collect_predictions`. Its `model` is the fitted `Model`, which R gets by
        `extract_fit_engine`.

    Examples
    --------
    >>> from pyc50 import data, r
    >>> iris = data("iris")
    >>> r.last_fit(r.decision_tree(), "Species ~ .", r.initial_split(iris)).model.dims
    (112, 4)
    """
    flow, given = workflow_and_rows(object, preprocessor, split)
    names = sorted(checked_metrics(metrics), key=OF_PROBABILITIES.__contains__)
    model = fit(flow, training(given))
    schema = model._fit.schema
    table = table_for(schema, testing(given))
    truth = true_classes(schema, table, None)
    kept, weights = counted_rows(table, truth, flow.weights if flow.frequency else None)
    made = predict_rows(model._fit, table, unseen="missing").take(kept)
    result = FoldResult(made.labels(), made.probabilities() if names[-1] in OF_PROBABILITIES else None, 0)
    rows = np.asarray(given.out_id)[kept] - 1
    held_out = _HeldOut({"id": "train/test split"}, rows, str(schema.outcome), schema.class_dtype, truth[kept], weights)
    candidate = {".config": "pre0_mod0_post0"}
    estimates = pd.DataFrame([row | candidate for row in held_out.estimates(names, result, flow.as_r)])
    return Results(estimates, held_out.predictions(names, result, candidate), [], names, model)
