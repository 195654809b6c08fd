"""tune's functions, which fit a specification to resamples and gather its metrics."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyc50._assess.folds import Fold, split_folds
from pyc50._assess.grid import Search, Setting
from pyc50._assess.resample import FoldResult
from pyc50._assess.selection import choose, refuse_large_grid
from pyc50._assess.splits import Split
from pyc50._assess.task import Task
from pyc50._fitted.predict import predict_rows
from pyc50._frame.encode import true_classes
from pyc50._frame.matching import table_for
from pyc50._metrics.means import mean_of, spread_of
from pyc50._model.model import Model
from pyc50._support.caller import warn
from pyc50._support.checks import describe, flag, listing, one_of
from pyc50.r._random import get_state, set_state
from pyc50.r._rsample import testing, training
from pyc50.r._tidymodels.metrics import LESS_IS_BETTER, OF_PROBABILITIES, checked_metrics, estimate_of, estimator_of
from pyc50.r._tidymodels.models import Specification, checked, finalize_model, fitted, molded

_FIGURES = [".metric", ".estimator"]


@dataclass(frozen=True, eq=False, repr=False)
class Results:
    estimates: pd.DataFrame  # For each candidate, resample and metric.
    parameters: list[str]
    metrics: list[str]
    model: Model | None = None  # From `last_fit`.

    def __repr__(self) -> str:
        return str(collect_metrics(self))


def tune_grid(
    object: Specification,
    preprocessor: str,
    resamples: pd.DataFrame,
    *,
    grid: pd.DataFrame,
    metrics: Sequence[str] | None = None,
) -> Results:
    """tune's `tune_grid`. As there, smaller numbers of `trees` are scored from the fit with the most.

    Parameters
    ----------
    object
        A specification, in which some arguments are `r.tune()`.
    preprocessor
        A formula. Recipes are not supported.
    resamples
        From `r.vfold_cv` or `r.bootstraps`.
    grid
        A table with a column for each argument to tune, as from `r.expand_grid`.
    metrics
        Some of `"accuracy"`, `"kap"`, `"roc_auc"`, `"brier_class"`, `"mn_log_loss"`, `"sens"`, `"spec"`, `"precision"`,
        `"recall"` and `"f_meas"`. By default `"roc_auc"`, `"accuracy"` and `"brier_class"`.

    Returns
    -------
    results
        For `collect_metrics` and `select_best`.

    Examples
    --------
    >>> from pyc50 import data, r
    >>> iris = data("iris")
    >>> model, grid = r.boost_tree(trees=r.tune()), r.expand_grid(trees=[1, 5])
    >>> r.collect_metrics(r.tune_grid(model, "Species ~ .", r.vfold_cv(iris, 3), grid=grid)).shape
    (6, 7)
    """
    tuned = checked(object).tuned
    if not isinstance(grid, pd.DataFrame):
        raise TypeError(
            f"grid must be a table, as from r.expand_grid, not {describe(grid)}; generated grids are not supported"
        )
    if not tuned or sorted(map(str, grid)) != sorted(tuned) or grid.empty:
        raise ValueError(
            f"grid must have rows, and a column for each argument that is tune(): {listing(tuned) or 'none is'}"
        )
    refuse_large_grid("grid", len(grid))
    return _resampled(
        object, preprocessor, resamples, grid[tuned].drop_duplicates().sort_values(tuned).to_dict("records"), metrics
    )


def fit_resamples(
    object: Specification, preprocessor: str, resamples: pd.DataFrame, *, metrics: Sequence[str] | None = None
) -> Results:
    """tune's `fit_resamples`: one model, judged on each resample.

    Parameters
    ----------
    object, preprocessor, resamples, metrics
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
    checked(object).options(1, 0)
    return _resampled(object, preprocessor, resamples, [{}], metrics)


def _resampled(model: Specification, formula: str, resamples: Any, points: list[Any], metrics: Any) -> Results:
    if not (isinstance(resamples, pd.DataFrame) and "splits" in resamples and len(resamples)):
        raise TypeError(f"resamples must come from r.vfold_cv or r.bootstraps, not {describe(resamples)}")
    candidates = [finalize_model(model, point) for point in points]
    names = checked_metrics(metrics)
    observations = molded(model, formula, resamples["splits"].iloc[0].data, in_workflow=True)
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
    classes = len(task.classes.categories)
    rows = []
    for place, point in enumerate(points):
        config = f"pre0_mod{place + bool(point):0{len(str(len(points)))}}_post0"
        for own, fold, answers in zip(ids, folds, made, strict=True):
            rows += [
                own | point | row
                for row in _rows(sorted(names), answers[place], task.labels[fold.test], classes, config)
            ]
    return Results(pd.DataFrame(rows), model.tuned, names)


def _setting(candidate: Specification, fold: Fold) -> Setting:
    options = candidate.options(len(fold.train), fold.number)
    return Setting(fold.train, options, (options["control"], options["rules"]))


def _rows(names: list[str], made: FoldResult, truth: Any, classes: int, config: str) -> list[dict[Any, Any]]:
    return [
        {
            ".metric": name,
            ".estimator": estimator_of(name, classes),
            ".estimate": estimate_of(name, made, truth, classes),
            ".config": config,
        }
        for name in names
    ]


def last_fit(
    object: Specification, preprocessor: str, split: Split, *, metrics: Sequence[str] | None = None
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
        For `collect_metrics`. Its `model` is the fitted `Model`, which R gets by `extract_fit_engine`.

    Examples
    --------
    >>> from pyc50 import data, r
    >>> iris = data("iris")
    >>> r.last_fit(r.decision_tree(), "Species ~ .", r.initial_split(iris)).model.dims
    (112, 4)
    """
    names = sorted(checked_metrics(metrics), key=OF_PROBABILITIES.__contains__)
    model = fitted(checked(object), preprocessor, training(split), in_workflow=True)
    table = table_for(model._fit.schema, testing(split))
    truth = true_classes(model._fit.schema, table, None)
    made = predict_rows(model._fit, table, unseen="missing").take(np.flatnonzero(truth >= 0))
    answers = FoldResult(made.labels(), made.probabilities() if names[-1] in OF_PROBABILITIES else None, 0)
    return Results(
        pd.DataFrame(_rows(names, answers, truth[truth >= 0], len(model.levels), "pre0_mod0_post0")), [], names, model
    )


def collect_metrics(x: Results, *, summarize: bool = True) -> pd.DataFrame:
    """tune's `collect_metrics`.

    Parameters
    ----------
    x
        From `tune_grid`, `fit_resamples` or `last_fit`.
    summarize
        Whether to take the mean over the resamples.

    Returns
    -------
    DataFrame
        For each candidate and `.metric`: its `mean`, `n` and `std_err`; or else each `.estimate`.

    Examples
    --------
    >>> from pyc50 import data, r
    >>> iris = data("iris")
    >>> list(r.collect_metrics(r.last_fit(r.decision_tree(), "Species ~ .", r.initial_split(iris))))
    ['.metric', '.estimator', '.estimate', '.config']
    """
    if not isinstance(x, Results):
        raise TypeError(f"x must come from tune_grid, fit_resamples or last_fit, not {describe(x)}")
    table = x.estimates
    if flag("summarize", summarize) and x.model is None:
        groups = table.groupby([".config", *x.parameters, *_FIGURES], sort=False)[".estimate"]
        means: Any = groups.agg(
            mean=mean_of, n="count", std_err=lambda each: spread_of(each) / math.sqrt(each.count() or 1)
        )
        table = means.reset_index()[[*x.parameters, *_FIGURES, "mean", "n", "std_err", ".config"]]
    return table.set_axis(pd.RangeIndex(1, len(table) + 1))


def select_best(x: Results, *, metric: str | None = None) -> pd.DataFrame:
    """tune's `select_best`. A tie goes to the earlier candidate.

    Parameters
    ----------
    x
        From `tune_grid`.
    metric
        What to choose by. By default, the first of its metrics.

    Returns
    -------
    DataFrame
        One row, with the tuned arguments, for `finalize_model`.

    Examples
    --------
    >>> from pyc50 import data, r
    >>> iris = data("iris")
    >>> model, grid = r.decision_tree(min_n=r.tune()), r.expand_grid(min_n=[2, 60])
    >>> r.select_best(r.tune_grid(model, "Species ~ .", r.vfold_cv(iris, 3), grid=grid))["min_n"].tolist()
    [2]
    """
    table = collect_metrics(x)
    name = one_of("metric", x.metrics[0] if metric is None else metric, x.metrics)
    own = table[table[".metric"] == name]
    if not x.parameters or own["mean"].isna().all():
        raise ValueError(f"x must come from tune_grid, and have a value of {name!r}")
    best = choose(own["mean"].to_numpy(), maximize=name not in LESS_IS_BETTER)
    return own.iloc[[best]][[*x.parameters, ".config"]].set_axis([1])
