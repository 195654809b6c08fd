"""Holdout and cross-validation."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Unpack

import numpy as np
import pandas as pd

from pyc50._assess.folds import Fold, split_folds, split_once
from pyc50._assess.grid import Search, Setting
from pyc50._assess.learners import Learner
from pyc50._assess.resample import FoldResult
from pyc50._assess.splits import FoldsLike
from pyc50._assess.task import LearnerOptions, Task, learner_arguments
from pyc50._columns.levels import place_of_class
from pyc50._engine.weighting import average_weight
from pyc50._learn.c50 import C5_0
from pyc50._metrics.bootstrap import bootstrap_intervals
from pyc50._metrics.performance import OF_PROBABILITIES, Performance, figure_lines, tables_text
from pyc50._model.protocols import Drawable
from pyc50._support.types import (
    ColumnLike,
    CurveKind,
    DataOrY,
    FormulaOrX,
    Label,
    Positions,
)
from pyc50._views.plots.curves import plot_curves
from pyc50._views.wording import counted

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False, repr=False)
class Assessment(Drawable):
    """How a learner did on rows that it was not fitted to. The figures pool every prediction, but for `auc`.

    Attributes
    ----------
    accuracy, baseline, balanced_accuracy, kappa, f1, mcc, cost, auc, average_precision, brier, log_loss
        As in an `Evaluation`. `auc` and `average_precision` are means over the folds that have one.
    accuracy_interval, confusion, by_class, by_group
        As in an `Evaluation`. The interval counts each row once, however often it was tested, and with `groups`
        goes by how those vary.
    size
        The mean number of leaves or rules, per trial if boosted.
    folds
        The figures for each fold, with its numbers of training and test rows.
    predictions
        The `repeat`, `fold`, `actual` and `predicted` class of each row tested, and `prob_<class>` for each class,
        under the row's own label.

    Examples
    --------
    >>> from pyc50 import cross_validate, data
    >>> iris = data("iris")
    >>> cross_validate("Species ~ .", iris, seed=1).confusion.shape
    (3, 3)
    """

    title: str
    accuracy: float
    balanced_accuracy: float
    kappa: float
    f1: float
    mcc: float
    cost: float
    size: float
    folds: pd.DataFrame
    confusion: pd.DataFrame
    predictions: pd.DataFrame
    accuracy_interval: tuple[float, float]
    baseline: float
    by_class: pd.DataFrame
    auc: float
    average_precision: float
    brier: float
    log_loss: float
    by_group: pd.DataFrame | None
    _performance: Performance
    _rows: Positions  # For each prediction.
    _groups: Positions | None

    def __repr__(self) -> str:
        if len(self.folds) > 1:
            spread = f" (sd {self.folds['accuracy'].std():.4f} over {len(self.folds)} folds)"
        else:
            spread = ""
        figures = [*figure_lines(self._performance, spread), f"{'Size':<9} {self.size:.1f}"]
        return "\n".join([self.title, "", *figures, "", tables_text(self._performance, self.by_group)])

    def intervals(self, level: float = 0.95, *, resamples: int = 1000, seed: int = 0) -> pd.DataFrame:
        """An interval for each figure, by a bootstrap of the held-out predictions. Nothing is fitted again.

        Parameters
        ----------
        level
            The confidence level.
        resamples, seed
            How many times to draw the rows, or with `groups` whole groups; and the seed for that.

        Returns
        -------
        DataFrame
            The `estimate`, `low` and `high` of each figure.

        Examples
        --------
        >>> from pyc50 import cross_validate, data
        >>> result = cross_validate("Species ~ .", data("iris"), folds=3, seed=1)
        >>> result.intervals(resamples=200).columns.tolist()
        ['estimate', 'low', 'high']
        """
        units = self._rows if self._groups is None else self._groups
        return bootstrap_intervals(self._performance, units, self._groups is not None, level, resamples, seed)

    def plot(self, kind: CurveKind = "roc", ax: Axes | None = None, *, positive: Label | None = None) -> Figure:
        """Draw a curve from the probabilities that each row got while it was held out.

        But for the calibration curve, it is the mean of the folds' own curves.

        Parameters
        ----------
        kind, ax
            As for `Evaluation.plot`.
        positive
            As for `evaluate`.

        Returns
        -------
        Figure
            The matplotlib figure.

        Examples
        --------
        >>> from pyc50 import cross_validate, data
        >>> cross_validate("Species ~ .", data("iris"), seed=1).plot("gain").savefig("gain.png")
        """
        classes = list(self._performance.classes.categories)
        place = self._performance.positive
        if positive is not None:
            place = place_of_class(classes, positive, "positive")
        return plot_curves(replace(self._performance, positive=place), kind, ax)


def holdout(
    formula: FormulaOrX | None = None,
    data: DataOrY | None = None,
    *,
    p: float = 2 / 3,
    groups: str | ColumnLike | None = None,
    by: str | ColumnLike | None = None,
    learner: Learner = C5_0,
    seed: int | None = None,
    **options: Unpack[LearnerOptions],
) -> Assessment:
    """Fit to a share of each class's rows, and test on the rest.

    Parameters
    ----------
    formula, data, groups, by, learner, seed, **options
        As for `cross_validate`.
    p
        The share of the rows to train on.

    Returns
    -------
    Assessment
        The figures on the rows held out.

    Examples
    --------
    >>> from pyc50 import data, holdout
    >>> iris = data("iris")
    >>> len(holdout("Species ~ .", iris, p=0.8, seed=1).predictions)
    30
    """
    task = Task.of(*learner_arguments("holdout", formula, data, learner, options, groups, by))
    (fold,) = split_once(task, p, seed)
    title = f"{learner.__name__}, trained on {len(fold.train)} rows and tested on {len(fold.test)}"
    return assess(title, task, [fold], _tested(task, [fold], None, False))


def cross_validate(
    formula: FormulaOrX | None = None,
    data: DataOrY | None = None,
    *,
    folds: FoldsLike = 10,
    repeats: int = 1,
    groups: str | ColumnLike | None = None,
    by: str | ColumnLike | None = None,
    learner: Learner = C5_0,
    seed: int | None = None,
    n_jobs: int | None = None,
    progress: bool = True,
    **options: Unpack[LearnerOptions],
) -> Assessment:
    """Test on each fold in turn a model fitted to the others. A level that a model never saw counts as missing.

    Parameters
    ----------
    formula, data
        As for `C5_0`; they may also be `x` and `y`.
    folds
        A number of stratified folds, a scikit-learn splitter, or the result of `r.createFolds`, `r.vfold_cv` or
        their kin. Their rows are those of the table as it is given, before `subset` and `na_action`.
    repeats
        How many times to draw the folds.
    groups
        A column's name, or a value for each row. The rows of one group, such as a patient's visits, stay on one side.
    by
        A column's name, or a value for each row, for the figures `by_group`. It changes no fold and no model.
    learner
        `C5_0`, `ID3`, `C4_5` or `scorecard`.
    seed
        For drawing the folds. By default they follow `r.set_seed`.
    n_jobs
        How many folds joblib runs at once.
    progress
        Show a progress bar during a long run, in a terminal or notebook.
    **options
        For the learner, such as `trials` or `control`. Its `weights` weigh the figures too.

    Returns
    -------
    Assessment
        The figures over all the folds, and for each.

    Examples
    --------
    >>> from pyc50 import cross_validate, data
    >>> iris = data("iris")
    >>> cross_validate("Species ~ .", iris, trials=5, seed=1).accuracy > 0.9
    True
    """
    task = Task.of(*learner_arguments("cross_validate", formula, data, learner, options, groups, by), n_jobs)
    drawn = split_folds(task, folds, repeats, seed)
    made = _tested(task, drawn, n_jobs, progress)
    return assess(f"{learner.__name__}, {describe_folds(drawn)}", task, drawn, made)


def describe_folds(folds: Sequence[Fold]) -> str:
    repeats = folds[-1].repeat
    tested = np.concatenate([fold.test for fold in folds])
    if np.bincount(tested).max() > repeats or len(tested) < len(folds[0].train) + len(folds[0].test):
        return counted(len(folds), "resample")
    return f"{len(folds) // repeats}-fold cross-validation" + (f", repeated {repeats} times" if repeats > 1 else "")


def _tested(task: Task, folds: Sequence[Fold], n_jobs: int | None, progress: bool) -> list[FoldResult]:
    jobs = [(fold.test, [Setting(fold.train, {})]) for fold in folds]
    return [result for (result,) in Search(task).run(jobs, n_jobs, progress, "Folds")]


def assess(title: str, task: Task, folds: Sequence[Fold], made: Sequence[FoldResult]) -> Assessment:
    pooled = Performance.pooled([_performance(task, fold, one) for fold, one in zip(folds, made, strict=True)])
    table = pd.DataFrame(
        {"repeat": fold.repeat, "fold": fold.number, "train": len(fold.train), "test": len(fold.test)}
        | with_size(performance.figures, one.size)
        for fold, one, performance in zip(folds, made, pooled.folds, strict=True)
    )
    tested = np.concatenate([fold.test for fold in folds])
    groups = None if task.groups is None else task.groups[tested]
    by = task.observations.by
    places = {name: np.repeat(table[name].to_numpy(), table["test"]) for name in ("repeat", "fold")}
    predictions = pd.DataFrame(places | pooled.columns(), task.observations.outcome.index[tested])
    return Assessment(
        title,
        **with_size(pooled.figures, float(table["size"].mean())),
        folds=table,
        confusion=pooled.confusion(),
        baseline=pooled.counts.baseline,
        by_class=pooled.by_class(),
        predictions=predictions.iloc[np.lexsort((tested, predictions["repeat"]))],
        accuracy_interval=pooled.accuracy_interval(np.unique(tested, return_index=True)[1], groups),
        by_group=None if by is None else pooled.by_group(by.iloc[tested]),
        _performance=pooled,
        _rows=tested,
        _groups=groups,
    )


def _performance(task: Task, fold: Fold, made: FoldResult) -> Performance:
    trained = np.bincount(task.labels[fold.train], minlength=len(task.classes.categories)) > 0
    weights = None if task.weights is None else task.weights[fold.test]
    if weights is not None and task.as_r:  # R gives the average weight to a row that has none.
        weights = np.where(weights > 0, weights, average_weight(np.asarray(task.weights)))
    costs = task.costs.of_errors if task.costs else None
    return Performance(
        task.classes, task.labels[fold.test], made.labels, made.probabilities, costs, weights, trained, task.positive
    )


def with_size(figures: dict[str, float], size: float) -> dict[str, float]:
    """The size comes between the figures for the classes and those for the probabilities."""
    return {name: value for name, value in figures.items() if name not in OF_PROBABILITIES} | {"size": size} | figures
