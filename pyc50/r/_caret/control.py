"""caret's `trainControl`: how `train` resamples, scores and chooses."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Never, get_args

import numpy as np
import pandas as pd

from pyc50._assess.selection import Rule
from pyc50._assess.splits import Folds
from pyc50._columns.labels import number_text
from pyc50._columns.rows import chosen_rows
from pyc50._support.caller import silenced, warn
from pyc50._support.checks import describe, flag, number, one_of, refuse_unknown, whole
from pyc50._support.types import ColumnLike, Positions
from pyc50.r._caret.balancing import FOR_SYNTHETIC_ROWS
from pyc50.r._caret.partition import createDataPartition, createFolds, createMultiFolds, createResample, numbered
from pyc50.r._caret.summaries import SCORERS, SummaryFunction, defaultSummary

Resampling = Literal["boot", "cv", "repeatedcv", "LGOCV", "LOOCV", "none"]
RowSets = Mapping[str, ColumnLike] | Sequence[ColumnLike]
_ELSEWHERE = {"verboseIter": "progress", "allowParallel": "n_jobs"}


@dataclass(frozen=True, eq=False)
class TrainControl:
    """What `trainControl` returns: its arguments, checked. In a `Train`, it also has the `index` and `seeds` used.

    Examples
    --------
    >>> from pyc50 import r
    >>> r.trainControl("cv").number
    10
    """

    method: str
    number: int
    repeats: int
    p: float
    search: str
    returnResamp: str
    savePredictions: str
    classProbs: bool
    summaryFunction: SummaryFunction
    selectionFunction: Any
    sampling: str | None
    index: Any
    indexOut: Any
    seeds: Any


def trainControl(
    method: Resampling = "boot",
    number: int | None = None,
    repeats: int | None = None,
    p: float = 0.75,
    search: Literal["grid", "random"] = "grid",
    *,
    returnResamp: Literal["final", "all", "none"] = "final",
    savePredictions: bool | Literal["final", "all", "none"] = False,
    classProbs: bool = False,
    summaryFunction: SummaryFunction | str = defaultSummary,
    selectionFunction: Rule = "best",
    sampling: Literal["down", "up"] | None = None,
    index: RowSets | Callable[[], RowSets] | None = None,
    indexOut: RowSets | None = None,
    seeds: Sequence[int | ColumnLike] | None = None,
    **unknown: Never,
) -> TrainControl:
    """caret's `trainControl`: how `train` resamples, scores and chooses.

    Parameters
    ----------
    method
        `"boot"`, `"cv"`, `"repeatedcv"`, `"LGOCV"` (repeated holdout), `"LOOCV"` or `"none"`.
    number
        How many folds, by default 10; or how many resamples, by default 25.
    repeats
        For `"repeatedcv"`, how many times to draw the folds.
    p
        For `"LGOCV"`, the share of the rows to train on.
    search
        Whether the default candidates are a `"grid"`, or `"random"`.
    returnResamp, savePredictions
        Whose figures, and whose predictions, to keep for each resample: the `"final"` choice's, `"all"` or `"none"`.
    classProbs
        Predict probabilities too.
    summaryFunction
        `defaultSummary`, `twoClassSummary`, `mnLogLoss`, or a function of your own with their arguments.
    selectionFunction
        Choose the `"best"` candidate, or the simplest within `"oneSE"` or a `"tolerance"` of 1.5% of it.
    sampling
        Balance the classes of each fit's rows, by sampling `"down"` or `"up"`.
    index, indexOut
        For each resample, the rows to train on, and those to test on if not the rest, counting from 1. If the R
        script draws `index` within its call of `train`, pass a function that draws it, since R does so late.
    seeds
        For each resample, a seed for each fit; and then one for the final fit.

    Returns
    -------
    TrainControl
        For `train`.

    Examples
    --------
    >>> from pyc50 import r
    >>> r.trainControl("repeatedcv", 5, 3, selectionFunction="oneSE").repeats
    3
    """
    for name in unknown.keys() & _ELSEWHERE.keys():
        raise TypeError(
            f"trainControl() has no argument {name!r}; leave it out, or pass {_ELSEWHERE[name]}= to train()"
        )
    refuse_unknown("trainControl", unknown, TrainControl.__dataclass_fields__)
    one_of("method", method, get_args(Resampling))
    if str(sampling) in ("smote", "rose"):
        raise ValueError(f"sampling must be 'down' or 'up', not {sampling!r}; {FOR_SYNTHETIC_ROWS}")
    if repeats is not None and method != "repeatedcv":
        warn(f"repeats has no meaning for method={method!r}; for repeated folds, use 'repeatedcv'")
    if isinstance(summaryFunction, str):
        known = {function.__name__: function for function in SCORERS}
        summaryFunction = known[one_of("summaryFunction", summaryFunction, known)]
    if not callable(summaryFunction):
        raise TypeError(f"summaryFunction must be a function, not {describe(summaryFunction)}")
    if not isinstance(savePredictions, str):
        savePredictions = "all" if flag("savePredictions", savePredictions) else "none"
    is_cv = "cv" in method
    return TrainControl(
        method,
        (10 if is_cv else 25) if number is None else whole("number", number, 1 + is_cv, 1e6),
        1 if repeats is None else whole("repeats", repeats, 1, 10_000),
        _share(p),
        one_of("search", search, ("grid", "random")),
        one_of("returnResamp", returnResamp, ("final", "all", "none")),
        one_of("savePredictions", savePredictions, ("final", "all", "none")),
        flag("classProbs", classProbs),
        summaryFunction,
        one_of("selectionFunction", selectionFunction, get_args(Rule)),
        None if sampling is None else one_of("sampling", sampling, ("down", "up")),
        index,
        indexOut,
        seeds,
    )


def _share(p: float) -> float:
    return number("p", p, 0, 1)


def drawn_index(control: TrainControl, y: pd.Series[Any]) -> Mapping[str, Positions]:
    """The training rows of each resample, from 1."""
    every = np.arange(1, len(y) + 1)
    match control.method:
        case "boot":
            return dict(createResample(y, control.number))
        case "cv":
            return dict(createFolds(y, control.number, returnTrain=True))
        case "repeatedcv":
            return dict(createMultiFolds(y, control.number, control.repeats))
        case "LGOCV":
            with silenced(UserWarning):
                return dict(createDataPartition(y, p=control.p, times=control.number))
        case "LOOCV":
            return {name: np.delete(every, row) for row, name in enumerate(numbered("Fold", len(y)))}
    return {"Resample1": every}


def checked_index(given: Any, rows: int, argument: str) -> dict[str, Positions]:
    if (
        not isinstance(given, Mapping | list | tuple)
        or not len(given)
        or np.isscalar(next(iter(given))) != isinstance(given, Mapping)
    ):
        raise TypeError(f"{argument} must be a list or dict with the rows of each resample, not {describe(given)}")
    if argument == "index" and isinstance(given, Folds) and not given.returnTrain:
        warn(
            "index lists the rows to train on, but these folds list those held out, so as in R each model is fitted "
            "to one fold; pass returnTrain=True to createFolds"
        )
    if isinstance(given, Mapping):
        named = given
    else:
        named = dict(zip(numbered("Resample", len(given)), given, strict=True))
    return {str(name): chosen_rows(positions, rows, argument) + 1 for name, positions in named.items()}


def resampling_name(control: TrainControl) -> str:
    resamples = len(control.index)
    return {
        "boot": f"Bootstrapped ({resamples} reps)",
        "cv": f"Cross-Validated ({control.number} fold)",
        "repeatedcv": f"Cross-Validated ({control.number} fold, repeated {control.repeats} times)",
        "LGOCV": f"Repeated Train/Test Splits Estimated ({resamples} reps, {number_text(round(100 * control.p, 1))}%)",
        "LOOCV": "Leave-One-Out Cross-Validation",
        "none": "None",
    }[control.method]
