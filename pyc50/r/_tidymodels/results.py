"""The result of resampling, and tune's functions that read it."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from pyc50._metrics.means import mean_of, spread_of
from pyc50._model.model import Model
from pyc50._model.protocols import Drawable
from pyc50._support.checks import describe, flag, listing, one_of, whole
from pyc50._views.plots.charts import plot_grid
from pyc50.r._tidymodels.metrics import LESS_IS_BETTER

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_FIGURES = [".metric", ".estimator"]


@dataclass(frozen=True, eq=False, repr=False)
class Results(Drawable):
    estimates: pd.DataFrame  # For each candidate, resample and metric.
    predictions: pd.DataFrame | None
    parameters: list[str]
    metrics: list[str]
    model: Model | None = None  # From `last_fit`.

    def __repr__(self) -> str:
        return str(collect_metrics(self))

    def plot(self, ax: Axes | None = None, *, metric: str | None = None) -> Figure:
        """Draw a metric, by default the first, against one tuned argument, with a line for each value of the others."""
        if not self.parameters:
            raise ValueError("nothing was tuned, so there is no profile to draw; see collect_metrics")
        name, means = self.means_of(metric)
        return plot_grid(means, self.parameters, "mean", name, ax)

    def means_of(self, metric: str | None) -> tuple[str, pd.DataFrame]:
        if self.model is not None:
            raise ValueError("x must come from tune_grid or fit_resamples, not from last_fit")
        name = one_of("metric", self.metrics[0] if metric is None else metric, self.metrics)
        table = collect_metrics(self)
        return name, table[table[".metric"] == name]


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
    table = _checked(x).estimates
    if flag("summarize", summarize) and x.model is None:
        groups = table.groupby([".config", *x.parameters, *_FIGURES], sort=False)[".estimate"]
        means: Any = groups.agg(
            mean=mean_of, n="count", std_err=lambda each: spread_of(each) / math.sqrt(each.count() or 1)
        )
        table = means.reset_index()[[*x.parameters, *_FIGURES, "mean", "n", "std_err", ".config"]]
    return _numbered(table)


def collect_predictions(x: Results, *, parameters: pd.DataFrame | None = None) -> pd.DataFrame:
    """tune's `collect_predictions`: what each candidate made of each held-out row.

    Parameters
    ----------
    x
        From `last_fit`; or from `tune_grid` or `fit_resamples`, with a `control` that has `save_pred=True`.
    parameters
        Keep only these candidates, such as the one from `select_best`.

    Returns
    -------
    DataFrame
        `.pred_class` and `.pred_<class>`, as far as the metrics needed them; the resample's `id`; the outcome; the
        `.row`, counting from 1; and the candidate.

    Examples
    --------
    >>> from pyc50 import data, r
    >>> final = r.last_fit(r.decision_tree(), "Species ~ .", r.initial_split(data("iris")), metrics=["accuracy"])
    >>> list(r.collect_predictions(final))
    ['.pred_class', 'id', 'Species', '.row', '.config']
    """
    table = _checked(x).predictions
    if table is None:
        raise ValueError("the predictions were not kept; pass control=r.control_grid(save_pred=True)")
    if parameters is None:
        return _numbered(table)
    if not (isinstance(parameters, pd.DataFrame) and x.parameters and set(x.parameters) <= set(parameters)):
        raise ValueError(f"parameters must be a table of the tuned arguments: {listing(x.parameters) or 'none is'}")
    return _numbered(table.merge(parameters[x.parameters].drop_duplicates()))


def show_best(x: Results, *, metric: str | None = None, n: int = 5) -> pd.DataFrame:
    """tune's `show_best`: the best candidates, from the first.

    Parameters
    ----------
    x
        From `tune_grid` or `fit_resamples`.
    metric
        What to rank by. By default, the first of its metrics.
    n
        How many to show.

    Returns
    -------
    DataFrame
        Their rows of `collect_metrics`.

    Examples
    --------
    >>> from pyc50 import data, r
    >>> model, grid = r.decision_tree(min_n=r.tune()), r.expand_grid(min_n=[60, 2])
    >>> r.show_best(r.tune_grid(model, "Species ~ .", r.vfold_cv(data("iris"), 3), grid=grid))["min_n"].tolist()
    [2, 60]
    """
    name, means = _checked(x).means_of(metric)
    ranked = means.sort_values("mean", ascending=name in LESS_IS_BETTER, kind="stable")
    return _numbered(ranked.head(whole("n", n, 1)))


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
    best = show_best(x, metric=metric, n=1)
    if not x.parameters or best["mean"].isna().all():
        raise ValueError(f"x must come from tune_grid, and have a value of {best['.metric'].iloc[0]!r}")
    return best[[*x.parameters, ".config"]]


def _checked(x: object) -> Results:
    if not isinstance(x, Results):
        raise TypeError(f"x must come from tune_grid, fit_resamples or last_fit, not {describe(x)}")
    return x


def _numbered(table: pd.DataFrame) -> pd.DataFrame:
    return table.set_axis(pd.RangeIndex(1, len(table) + 1))
