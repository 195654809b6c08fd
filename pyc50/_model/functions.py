"""R's functions of a model."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeVar, overload

import pandas as pd

from pyc50._files.json_model import load_model
from pyc50._files.rds_reader import read_r_model
from pyc50._model.model import Model, Summary
from pyc50._model.protocols import Drawable, Estimator, ModelLike, Selection, Summarisable
from pyc50._support.checks import describe
from pyc50._support.types import (
    DaskTable,
    FilePath,
    Importance,
    NaAction,
    Series,
    Smoothing,
    TableLike,
    Unseen,
)
from pyc50._views.measures import importance
from pyc50._views.party import Party, party_of
from pyc50._views.plots.r_arguments import Graphics
from pyc50._views.plots.style import titled

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_T = TypeVar("_T")


def checked_model(model: object) -> Model:
    if isinstance(model, Selection):
        return model.model
    if any(kind.__module__ == "pyc50.sklearn" for kind in type(model).__mro__):
        if not hasattr(model, "model_"):
            raise ValueError(f"this {type(model).__name__} is not fitted yet; call its fit first")
        model = model.model_
    if not isinstance(model, Model):
        raise TypeError(f"model must be one that C5_0, ID3, C4_5 or scorecard returned, not {describe(model)}")
    return model


@overload
def summary(model: Selection | Estimator) -> Summary: ...
@overload
def summary(model: pd.Series[Any]) -> pd.Series[int]: ...
@overload
def summary(model: Summarisable[_T]) -> _T: ...
def summary(model: Selection | Estimator | Summarisable[Any] | Series) -> Any:
    """The full report: the trees or rules, their errors, the confusion matrix and attribute usage.

    Parameters
    ----------
    model
        A fitted model, or the result of `tune`, `r.train` or `r.resamples`.

    Returns
    -------
    Summary
        It prints as R's text.

    Examples
    --------
    >>> from pyc50 import C5_0, data, summary
    >>> iris = data("iris")
    >>> model = C5_0("Species ~ .", iris)
    >>> "Petal.Length <= 1.9: setosa (50)" in str(summary(model))
    True
    """
    if isinstance(model, pd.Series) and isinstance(model.dtype, pd.CategoricalDtype):  # Such as predicted classes.
        counts = model.value_counts(sort=False, dropna=False)
        return pd.Series(counts.to_numpy(), counts.index.astype(object).fillna("NA's").rename(None))
    return (model if isinstance(model, Summarisable) else checked_model(model)).summary()


@overload
def predict(
    model: ModelLike,
    newdata: DaskTable,
    trials: int | None = ...,
    type: Literal["class", "prob"] = ...,
    *,
    na_action: NaAction | None = ...,
    unseen: Unseen = ...,
    smoothing: Smoothing = ...,
    n_jobs: int | None = ...,
) -> Any: ...
@overload
def predict(
    model: ModelLike,
    newdata: TableLike,
    trials: int | None = ...,
    type: Literal["class", "raw"] = ...,
    *,
    na_action: NaAction | None = ...,
    unseen: Unseen = ...,
    smoothing: Smoothing = ...,
    n_jobs: int | None = ...,
) -> pd.Series[Any]: ...
@overload
def predict(
    model: ModelLike,
    newdata: TableLike,
    trials: int | None = ...,
    *,
    type: Literal["prob"],
    na_action: NaAction | None = ...,
    unseen: Unseen = ...,
    smoothing: Smoothing = ...,
    n_jobs: int | None = ...,
) -> pd.DataFrame: ...
@overload
def predict(
    model: ModelLike,
    newdata: TableLike,
    trials: int | None,
    type: Literal["prob"],
    *,
    na_action: NaAction | None = ...,
    unseen: Unseen = ...,
    smoothing: Smoothing = ...,
    n_jobs: int | None = ...,
) -> pd.DataFrame: ...
@overload
def predict(model: Selection, *, type: Literal["class", "raw", "prob"] = ...) -> Any: ...
@overload
def predict(
    *,
    object: ModelLike,
    newdata: TableLike | DaskTable | None = ...,
    trials: int | None = ...,
    type: Literal["class", "raw", "prob"] = ...,
    na_action: NaAction | None = ...,
    unseen: Unseen = ...,
    smoothing: Smoothing = ...,
    n_jobs: int | None = ...,
) -> Any: ...
def predict(
    model: ModelLike | None = None,
    newdata: TableLike | DaskTable | None = None,
    trials: int | None = None,
    type: Literal["class", "raw", "prob"] = "class",
    *,
    object: ModelLike | None = None,
    na_action: NaAction | None = None,
    unseen: Unseen = "error",
    smoothing: Smoothing = "prior",
    n_jobs: int | None = None,
) -> Any:
    """Predict each row's class, or the probability of every class.

    As in R, the class is chosen before the probabilities are smoothed, so it is not always the most probable.

    Parameters
    ----------
    model, object
        A fitted model, or the result of `tune` or `r.train`. `object` is R's name for it.
    newdata
        A table with the predictors, matched by name, or an array with them in order. Values may be missing.
    trials
        Use only the first so many boosting trials. By default, all.
    type
        `"class"` for each row's class, or `"prob"` for the probability of every class. For the result of
        `r.train`, caret's `"raw"` is `"class"`.
    na_action
        `"na.omit"` leaves the rows with a missing value out of the result, `"na.exclude"` gives them a missing
        prediction, and `"na.fail"` refuses them. By default they are predicted.
    unseen
        What to make of a level that the model was not fitted with: an `"error"`, or `"missing"`.
    smoothing
        For a single tree, what is added to a leaf's counts: `"prior"` (C5.0's: one case, shared as the training
        classes are), `"none"`, `"laplace"`, `"beta-binomial"` (two classes), or pseudo-counts, one or one a
        class.
    n_jobs
        The number of threads. By default, the cores that are free.

    Returns
    -------
    Series or DataFrame
        The classes as a categorical Series, or a DataFrame with a column for each class. Either has the index
        of `newdata`. A Dask DataFrame gives a lazy result, computed a partition at a time.

    Examples
    --------
    >>> from pyc50 import C5_0, data, predict
    >>> iris = data("iris")
    >>> model = C5_0("Species ~ .", iris)
    >>> predict(model, iris.loc[[130]], type="prob").round(3)
         setosa  versicolor  virginica
    130   0.048       0.333      0.619
    """
    if (model is None) == (object is None):
        raise TypeError("predict() takes one model: first, or as model= or object=")
    given = object if model is None else model
    method: Callable[..., Any] = given._predict if isinstance(given, Selection) else checked_model(given).predict
    return method(newdata, trials, type, na_action=na_action, unseen=unseen, smoothing=smoothing, n_jobs=n_jobs)


def C5imp(
    model: ModelLike | None = None, metric: Importance = "usage", pct: bool = True, *, object: ModelLike | None = None
) -> pd.DataFrame:
    """The importance of each predictor.

    Parameters
    ----------
    model
        A fitted model.
    metric
        `"usage"` is the percentage of training cases whose classification consults the predictor. `"splits"` is
        how many tests or conditions name it.
    pct
        Give `"splits"` as percentages of all the tests, and not as counts.
    object
        R's name for `model`.

    Returns
    -------
    DataFrame
        A row for each predictor, the greatest first, and the one column `Overall`.

    Examples
    --------
    >>> from pyc50 import C5_0, C5imp, data
    >>> iris = data("iris")
    >>> model = C5_0("Species ~ .", iris)
    >>> C5imp(model).head(2)
                  Overall
    Petal.Length   100.00
    Petal.Width     66.67
    """
    if (model is None) == (object is None):
        raise TypeError("C5imp() takes one model, as its first argument or as object=")
    return importance(checked_model(object if model is None else model)._fit, metric, pct)


def as_party(model: ModelLike, trial: int = 0) -> Party:
    """One trial's tree, with its nodes numbered as by R's `as.party`.

    Parameters
    ----------
    model
        A fitted tree, boosted or not.
    trial
        Which boosting trial, counting from 0.

    Returns
    -------
    Party
        The root. `party[k]` is the subtree at node k.

    Examples
    --------
    >>> from pyc50 import C5_0, as_party, data
    >>> iris = data("iris")
    >>> model = C5_0("Species ~ .", iris)
    >>> as_party(model)[2].condition
    'Petal.Length <= 1.9'
    """
    return party_of(checked_model(model)._fit, trial)


def plot(
    model: Model | Estimator | Drawable,
    trial: int = 0,
    subtree: int | None = None,
    ax: Axes | None = None,
    *,
    max_depth: int | None = None,
    main: str | None = None,
    type: Literal["extended", "simple"] = "extended",
    legacy_axes: bool = False,
    col: str | int | None = None,
    lwd: float | None = None,
    lty: str | int | None = None,
    xlab: str | None = None,
    ylab: str | None = None,
    xlim: Sequence[float] | None = None,
    ylim: Sequence[float] | None = None,
    add: bool | None = None,
) -> Figure:
    """Draw one trial's tree, the cover and confidence of its rules, or a scorecard's points.

    Parameters
    ----------
    model
        A fitted model. The result of `tune` or `r.train` draws its tuning profile, that of `evaluate`,
        `cross_validate` or `r.roc` its ROC curve, and that of `r.varImp` its bars.
    trial
        Which boosting trial to draw, counting from 0 as in R.
    subtree
        Draw only the node of this number, and what is below it.
    ax
        Axes to fit the drawing into. By default, a new figure of the size that it needs.
    max_depth
        Fold the tree below this many tests. By default, it is drawn as deep as shows at most 120 leaves, and
        as fits `ax` with text of 7 points.
    main
        A title.
    type
        For a tree, `"simple"` gives each leaf its class, cases and error, and no bar.
    legacy_axes
        For the result of `r.roc`, label the horizontal axis as 1 less the specificity.
    col, lwd, lty, xlab, ylab, xlim, ylim
        For a curve, as in R: its colour, width and dashes, and the labels and limits of its axes.
    add
        Draw the curve into the last plot.

    Returns
    -------
    Figure
        The matplotlib figure.

    Examples
    --------
    >>> from pyc50 import C5_0, data, plot
    >>> iris = data("iris")
    >>> model = C5_0("Species ~ .", iris)
    >>> plot(model).savefig("tree.png")
    """
    if legacy_axes and not hasattr(model, "specificities"):
        raise ValueError("legacy_axes applies only to the result of r.roc")
    graphics = Graphics(col, lwd, lty, xlab, ylab, xlim, ylim, add)
    if not isinstance(model, Drawable):
        if graphics:
            raise ValueError("col, lwd, lty, xlab, ylab, xlim, ylim and add apply to a curve, not to a model")
        return checked_model(model).plot(trial, subtree, ax, max_depth=max_depth, main=main, type=type)
    if (trial, subtree, max_depth, type) != (0, None, None, "extended"):
        raise ValueError(
            "trial, subtree, max_depth and type apply to a model; to draw the one that was chosen, pass its .model"
        )
    options = {"legacy_axes": True} if legacy_axes else {}
    return titled(graphics.drawn(lambda axes: model.plot(ax=axes, **options), ax), ax, main)


def load(path: FilePath) -> Model:
    """Read a model that `Model.save` wrote. No code from the file is run.

    Parameters
    ----------
    path
        The file, from this release of pyc50 or any earlier one.

    Returns
    -------
    Model
        The model, as it was saved.

    Examples
    --------
    >>> from pyc50 import C5_0, data, load
    >>> iris = data("iris")
    >>> model = C5_0("Species ~ .", iris)
    >>> model.save("iris.json")
    >>> load("iris.json").size
    4
    """
    return Model(load_model(path))


def read_rds(path: FilePath, name: str | None = None) -> Model:
    """Read a C50 model that R's `saveRDS` or `save` wrote. It needs the `rds` extra. No code from the file is run.

    The model may be bare, in a list, or within a fit of caret's, parsnip's or a workflow.

    Parameters
    ----------
    path
        The file.
    name
        Which model, if the file has several. The error for none lists them. caret's `finalModel`, which takes rows
        that are already coded and pre-processed, is read only if this is `"finalModel"`.

    Returns
    -------
    Model
        A model that takes the rows that R's `predict` does, and predicts the same.

    Examples
    --------
    >>> from pyc50 import C5_0, data, read_rds
    >>> iris = data("iris")
    >>> model = C5_0("Species ~ .", iris)
    >>> model.to_rds("iris.rds")
    >>> read_rds("iris.rds").size
    4
    """
    return Model(read_r_model(path, name))
