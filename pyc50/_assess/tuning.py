"""Choosing a learner's options by cross-validation over a grid."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from itertools import product
from statistics import fmean
from typing import TYPE_CHECKING, Any, Unpack

import pandas as pd

from pyc50._assess.assessment import Assessment, assess, describe_folds, with_size
from pyc50._assess.folds import split_folds
from pyc50._assess.grid import Search, Setting
from pyc50._assess.learners import Learner
from pyc50._assess.selection import choose, refuse_large_grid
from pyc50._assess.splits import FoldsLike
from pyc50._assess.task import LearnerOptions, Task, learner_arguments
from pyc50._columns.labels import as_label
from pyc50._fitted.fit import Fit
from pyc50._learn.c50 import C5_0
from pyc50._metrics.performance import GREATER_IS_BETTER, METRICS, OF_PROBABILITIES
from pyc50._model.model import Model
from pyc50._model.protocols import Selection
from pyc50._support.checks import flag, listing, number, one_of, suggestion, whole
from pyc50._support.limits import MAX_TRIALS
from pyc50._support.types import (
    ColumnLike,
    CurveKind,
    DataOrY,
    FormulaOrX,
    Metric,
)
from pyc50._views.plots.charts import plot_grid

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False, repr=False)
class Tuning(Selection):
    """What `tune` found. `predict`, `summary` and the other functions of a model take it.

    Attributes
    ----------
    results
        A row for each point of the grid, with the figures of its `Assessment`; and if any is boosted, the mean number
        of trials that the folds' models `kept`. If the grid has a scorecard's `size`, the figure is `mean_size`.
    best
        The best point.
    model
        The model fitted with it to all the rows.
    metric
        The figure by which it was chosen.
    assessment
        The best point's `Assessment`, with the probabilities that each row got while it was held out.

    Examples
    --------
    >>> from pyc50 import data, tune
    >>> iris = data("iris")
    >>> tune("Species ~ .", iris, grid={"minCases": [2, 60]}, seed=1).best
    {'minCases': 2}
    """

    title: str
    results: pd.DataFrame
    best: dict[str, Any]
    model: Model
    metric: str
    assessment: Assessment

    def __repr__(self) -> str:
        asked, kept = self.model.trials.values()
        best = ", ".join(f"{name} = {value}" for name, value in self.best.items())
        if kept < asked:
            best += f" (boosting stopped early, and its model kept {kept} of {asked} trials)"
        table = self.results.dropna(axis=1, how="all").to_string(index=False, float_format="{:.4g}".format)
        return f"{self.title}\n\n{table}\n\nBest: {best}"

    def plot(self, kind: CurveKind | None = None, ax: Axes | None = None) -> Figure:
        """Draw the metric against the grid's first option, with a line for each setting of the others.

        In place of a cost that only counts the errors, it draws the accuracy.

        Parameters
        ----------
        kind
            Draw instead this curve of the best point's, as `Assessment.plot` does.
        ax
            Axes to draw into. By default, a new figure.

        Returns
        -------
        Figure
            The matplotlib figure.

        Examples
        --------
        >>> from pyc50 import data, tune
        >>> iris = data("iris")
        >>> tune("Species ~ .", iris, grid={"trials": [1, 5]}, seed=1).plot().savefig("tuning.png")
        """
        if kind is not None:
            return self.assessment.plot(kind, ax)
        if self.metric == "cost" and self.model.costMatrix is None:
            shown = "accuracy"
        else:
            shown = self.metric
        return plot_grid(self.results, list(self.best), shown, f"{METRICS.get(shown, shown)}, cross-validated", ax)


def tune(
    formula: FormulaOrX | None = None,
    data: DataOrY | None = None,
    *,
    grid: Mapping[str, Any] | Sequence[Mapping[str, Any]] | pd.DataFrame | None = None,
    folds: FoldsLike = 10,
    repeats: int = 1,
    groups: str | ColumnLike | None = None,
    metric: Metric | Callable[[Assessment], float] = "cost",
    learner: Learner = C5_0,
    seed: int | None = None,
    n_jobs: int | None = None,
    progress: bool = True,
    **options: Unpack[LearnerOptions],
) -> Tuning:
    """Cross-validate each point of a grid on the same folds, and refit with the best.

    A tie goes to the earlier point.

    Parameters
    ----------
    formula, data, folds, repeats, groups, learner, seed, n_jobs, progress, **options
        As for `cross_validate`.
    grid
        A mapping from options to the values to cross, or a list or DataFrame of points. The options may be
        `trials`, `rules` (or caret's `model`, `"tree"` or `"rules"`), `class_weight`, `calibrate` and any of the
        learner's control. The default for `C5_0` is 1, 10 and 20 trials, rules or a tree, with and without winnowing.
        For `scorecard` they are `size`, `max_conditions` and `monotone`.
    metric
        What to choose by: `"accuracy"`, `"balanced_accuracy"`, `"kappa"`, `"f1"`, `"mcc"`, `"auc"`,
        `"average_precision"`, `"brier"`, `"log_loss"` or `"cost"`, which without `costs` is the error rate. Or a
        function of a point's `Assessment`, of which more is better.

    Returns
    -------
    Tuning
        The figures for each point, the best point, and its model.

    Examples
    --------
    >>> from pyc50 import data, tune
    >>> iris = data("iris")
    >>> tune("Species ~ .", iris, grid={"trials": [1, 5], "CF": [0.1, 0.25]}, seed=1).results.shape
    (4, 15)
    """
    given, others = learner_arguments("tune", formula, data, learner, options, groups)
    task = Task.of(given, others, n_jobs)
    points = _points(task.method.grid if grid is None else grid)
    settings = [_settings(task, point, options) for point in points]
    name = "score" if callable(metric) else one_of("metric", metric, METRICS)
    if name in OF_PROBABILITIES and not (task.has_probabilities or all(setting["calibrate"] for setting in settings)):
        raise ValueError(
            f"metric={name!r} needs probabilities, which a model with costs gives only with calibrate=True"
        )
    drawn = split_folds(task, folds, repeats, seed)

    jobs = [(fold.test, [Setting(fold.train, each, _family(each)) for each in settings]) for fold in drawn]
    by_fold = Search(task, _trials_serving).run(jobs, n_jobs, progress, "Folds")
    title = f"{learner.__name__}, {describe_folds(drawn)}"
    assessed = [assess(title, task, drawn, each) for each in zip(*by_fold, strict=True)]
    table = pd.DataFrame(map(_row, points, assessed))
    if any(setting.get("trials", 1) > 1 for setting in settings):
        table["kept"] = [fmean(result.trials for result in each) for each in zip(*by_fold, strict=True)]
    if callable(metric):
        table[name] = [number("what metric gives", metric(assessment)) for assessment in assessed]
    if table[name].isna().all():
        raise ValueError(
            f"metric={metric!r} has no value here, since the rows that each fold tests are all of one class"
        )
    best = choose(table[name].round(12).to_numpy(), maximize=callable(metric) or name in GREATER_IS_BETTER)
    fit = task.fit(given, settings[best], progress=progress)
    task.method.hint(fit)
    return Tuning(title, table, points[best], Model(fit), name, assessed[best])


def _row(point: dict[str, Any], assessment: Assessment) -> dict[str, Any]:
    figures = {"accuracy": assessment.accuracy, "accuracy_sd": assessment.folds["accuracy"].std()}
    figures |= with_size({name: getattr(assessment, name) for name in METRICS}, assessment.size)
    return point | {f"mean_{name}" if name in point else name: value for name, value in figures.items()}


def _points(grid: Any) -> list[dict[str, Any]]:
    if isinstance(grid, Mapping):
        choices = [
            [v] if isinstance(v, str | Mapping) or not isinstance(v, Iterable) else list(v) for v in grid.values()
        ]
        refuse_large_grid("grid", math.prod(map(len, choices)))
        grid = [dict(zip(grid, values, strict=True)) for values in product(*choices)]
    elif isinstance(grid, pd.DataFrame):
        grid = grid.astype(object).where(grid.notna(), None).to_dict("records")
    if not (isinstance(grid, list | tuple) and grid and all(isinstance(point, Mapping) and point for point in grid)):
        raise ValueError(
            "grid must map options to lists of values, or be a list or DataFrame of points, and not be empty"
        )
    refuse_large_grid("grid", len(grid))
    return [
        {name: value if isinstance(value, Mapping | None) else as_label(value) for name, value in point.items()}
        for point in grid
    ]


def _settings(task: Task, point: dict[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """The learner's arguments for a point of the grid, beside those that were `given`."""
    control = task.options["control"]
    point = dict(point)
    settings = {}
    known = [field.name for field in fields(control)]
    if task.is_c50:
        known += ["trials", "rules", "model", "class_weight", "calibrate"]
    if unknown := [name for name in point if name not in known]:
        hint = suggestion(str(unknown[0]), known) or f"; it may have {listing(known, 20)}"
        if unknown[0] == "sampling":
            hint = "; for a rare class, try class_weight"
        raise ValueError(f"grid has no option {unknown[0]!r}{hint}")
    if "bug_compatible" in point:
        raise ValueError("bug_compatible changes what the rows mean, so it cannot be in the grid; give it in control")
    if "model" in point:
        point["rules"] = one_of("model", point.pop("model"), ("tree", "rules")) == "rules"
    if twice := point.keys() & given.keys():
        raise ValueError(f"{listing(twice)} is both in the grid and an argument; give it once")
    if task.is_c50:
        settings["trials"] = whole("trials", point.pop("trials", task.options.get("trials", 1)), 1, MAX_TRIALS)
        settings["rules"] = flag("rules", point.pop("rules", task.options.get("rules", False)))
        settings["calibrate"] = flag("calibrate", point.pop("calibrate", task.options.get("calibrate", False)))
        settings["class_weight"] = point.pop("class_weight", task.options.get("class_weight"))
    return settings | {"control": replace(control, **point)}


def _family(options: dict[str, Any]) -> Hashable:
    return repr({name: value for name, value in options.items() if name != "trials"})


def _trials_serving(fit: Fit, wanted: int) -> int | None:
    """How many of a longer fit's trials make the model that asking for `wanted` would, or None if none do.

    From half-way through the trials asked for, C5.0 drops cases it cannot win, so later trials depend on that number.
    """
    if fit.calibration is not None:  # It is for all the trials.
        return None
    if wanted <= 2:
        return 1 if fit.c50_control.earlyStopping else wanted
    stopped_before_dropping = fit.trials.stopped and 2 * len(fit.trials.built) <= wanted
    if stopped_before_dropping or wanted == fit.requested:
        return fit.trials.kept
    return None
