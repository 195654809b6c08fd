"""Holdout and cross-validation."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np
import pandas as pd

from pyc50._assess.folds import Fold, Folds, split_folds, split_once
from pyc50._assess.metrics import accuracy_of, confusion_of, kappa_of
from pyc50._assess.study import Learner, LearnerOptions, Predictions, Resample, Study, run_all
from pyc50._learn.c50 import C5_0
from pyc50._limits import MAX_TRIALS
from pyc50._types import (
    DataOrY,
    FormulaOrX,
    Splitter,
)


@dataclass(frozen=True, eq=False, repr=False)
class Assessment:
    """How a learner did on rows that it was not fitted to. The figures pool every prediction.

    Attributes
    ----------
    accuracy, kappa
        Correct predictions over all of them, and Cohen's kappa.
    cost
        The mean cost of a prediction. Without `costs`, each error costs 1.
    size
        The mean number of leaves or rules, per trial if boosted.
    folds
        Those four figures for each fold, with its numbers of training and test rows.
    confusion
        Counts, with a row for each predicted class and a column for each true one.
    predictions
        The `repeat`, `fold`, `actual` and `predicted` class of each row tested, under the row's own label.

    Examples
    --------
    >>> from pyc50 import cross_validate, data
    >>> iris = data("iris")
    >>> cross_validate("Species ~ .", iris, seed=1).confusion.shape
    (3, 3)
    """

    title: str
    accuracy: float
    kappa: float
    cost: float
    size: float
    folds: pd.DataFrame
    confusion: pd.DataFrame
    predictions: pd.DataFrame

    def __repr__(self) -> str:
        spread = f" (sd {self.folds['accuracy'].std():.4f} over {len(self.folds)} folds)" if len(self.folds) > 1 else ""
        figures = [f"Accuracy  {self.accuracy:.4f}{spread}", f"Kappa     {self.kappa:.4f}"]
        figures += [f"Cost      {self.cost:.4f}", f"Size      {self.size:.1f}"]
        return "\n".join([self.title, "", *figures, "", str(self.confusion)])


def holdout(
    formula: FormulaOrX | None = None,
    data: DataOrY | None = None,
    *,
    p: float = 2 / 3,
    learner: Learner = C5_0,
    seed: int | None = None,
    **options: Unpack[LearnerOptions],
) -> Assessment:
    """Fit to a share of each class's rows, and test on the rest.

    Parameters
    ----------
    formula, data, learner, seed, **options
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
    study = Study("holdout", formula, data, learner, options)
    (fold,) = split_once(study.labels, p, seed)
    title = f"{learner.__name__}, trained on {len(fold.train)} rows and tested on {len(fold.test)}"
    return assess(title, study, [fold], [_try(study, fold)])


def cross_validate(
    formula: FormulaOrX | None = None,
    data: DataOrY | None = None,
    *,
    folds: int | Folds | Splitter = 10,
    repeats: int = 1,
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
        A number of stratified folds, a scikit-learn splitter, or the result of `r.createFolds` or another of
        caret's splitters.
    repeats
        How many times to draw the folds.
    learner
        `C5_0`, `ID3` or `C4_5`.
    seed
        For drawing the folds. By default they follow `r.set_seed`.
    n_jobs
        How many folds joblib runs at once.
    progress
        Show a progress bar during a long run, in a terminal or notebook.
    **options
        For the learner, such as `trials` or `control`.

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
    study = Study("cross_validate", formula, data, learner, options)
    drawn = split_folds(folds, repeats, seed, study.x, study.labels)
    outcomes = run_all(_try, [(study, fold) for fold in drawn], n_jobs, progress)
    return assess(f"{learner.__name__}, {describe_folds(drawn)}", study, drawn, outcomes)


def describe_folds(folds: Sequence[Fold]) -> str:
    repeats, tested = folds[-1].repeat, np.concatenate([fold.test for fold in folds])
    if np.bincount(tested).max() > repeats or len(tested) < len(folds[0].train) + len(folds[0].test):
        return f"{len(folds)} resample{'s' * (len(folds) > 1)}"
    return f"{len(folds) // repeats}-fold cross-validation" + (f", repeated {repeats} times" if repeats > 1 else "")


def _try(study: Study, fold: Fold) -> Predictions:
    resample = Resample(study, fold.train, fold.test)
    return resample.test(resample.fit(), [MAX_TRIALS])[0]


def assess(title: str, study: Study, folds: Sequence[Fold], outcomes: Sequence[Predictions]) -> Assessment:
    classes = study.classes.categories
    count = len(classes)
    costs = 1 - np.eye(count) if study.costs is None else study.costs

    def figures(confusion: Any) -> dict[str, float]:
        return {
            "accuracy": accuracy_of(confusion),
            "kappa": kappa_of(confusion),
            "cost": float((confusion * costs).sum() / confusion.sum()),
        }

    pooled, rows = np.zeros((count, count), np.int64), []
    for fold, outcome in zip(folds, outcomes, strict=True):
        confusion = confusion_of(outcome.labels, study.labels[fold.test], count)
        pooled += confusion
        sizes = {"repeat": fold.repeat, "fold": fold.number, "train": len(fold.train), "test": len(fold.test)}
        rows.append(sizes | figures(confusion) | {"size": outcome.size})
    table = pd.DataFrame(rows)
    tested = np.concatenate([fold.test for fold in folds])
    predictions = pd.DataFrame(
        {
            **{name: np.repeat(table[name].to_numpy(), table["test"]) for name in ("repeat", "fold")},
            "actual": pd.Categorical.from_codes(study.labels[tested], dtype=study.classes),
            "predicted": pd.Categorical.from_codes(
                np.concatenate([outcome.labels for outcome in outcomes]), dtype=study.classes
            ),
        },
        study.index[tested],
    )
    return Assessment(
        title,
        **figures(pooled),
        size=float(table["size"].mean()),
        folds=table,
        confusion=pd.DataFrame(pooled, classes.rename("predicted"), classes.rename("actual")),
        predictions=predictions.iloc[np.lexsort((tested, predictions["repeat"]))],
    )
