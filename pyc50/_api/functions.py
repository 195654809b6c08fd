"""R's functions of a model."""

from os import PathLike
from typing import TYPE_CHECKING, Any

import pandas as pd

from pyc50._api.model import Model, Summary
from pyc50._files.json_model import load_model
from pyc50._files.rds_reader import read_r_model
from pyc50._frame.tables import describe
from pyc50._views.measures import importance
from pyc50._views.party import Party, party_of
from pyc50._views.plots.charts import plot_errors_by_trial, plot_importances

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def checked_model(model: object) -> Model:
    if not isinstance(model, Model):
        raise TypeError(f"model must be one that C5_0, ID3 or C4_5 returned, not {describe(model)}")
    return model


def summary(model: Model) -> Summary:
    """The full report: the trees or rules, their errors, the confusion matrix and attribute usage."""
    return checked_model(model).summary()


def predict(
    model: Model,
    newdata: Any,
    trials: int | None = None,
    type: str = "class",
    *,
    na_action: Any = None,
    unseen: str = "error",
    smoothing: Any = "prior",
    n_jobs: int | None = None,
) -> Any:
    """Predict each row's class, as a categorical Series, or with `type="prob"` a DataFrame of probabilities.

    Either has the index of `newdata`. As in R, the class is chosen before the probabilities are smoothed, so it is
    not always the most probable. A Dask DataFrame gives a lazy result, computed a partition at a time.

    Parameters
    ----------
    newdata
        A table with the predictors, matched by name, or an array with them in order. Values may be missing.
    trials
        Use only the first so many boosting trials. By default, all.
    na_action
        As for `C5_0`. Rows that it drops are absent from the result.
    unseen
        What to make of a level that the model was not fitted with: an `"error"`, or `"missing"`.
    smoothing
        For a single tree, what is added to a leaf's counts: `"prior"` (C5.0's: one case, shared as the training
        classes are), `"none"`, `"laplace"`, `"beta-binomial"` (two classes), or pseudo-counts, one or one a class.
    n_jobs
        The number of threads. By default, the cores that are free.

    Examples
    --------
    >>> from pyc50 import C5_0, data
    >>> iris = data("iris")
    >>> predict(C5_0("Species ~ .", data=iris), iris.loc[[130]], type="prob").round(3)
         setosa  versicolor  virginica
    130   0.048       0.333      0.619
    """
    return checked_model(model).predict(
        newdata, trials, type, na_action=na_action, unseen=unseen, smoothing=smoothing, n_jobs=n_jobs
    )


def C5imp(model: Model, metric: str = "usage", pct: bool = True) -> pd.DataFrame:
    """The importance of each predictor, greatest first, in the column `Overall`.

    `metric="usage"` is the percentage of training cases whose classification consults the predictor. `"splits"` is
    how many tests or conditions name it, as a percentage of all unless `pct` is false.
    """
    return importance(checked_model(model)._fit, metric, pct)


def as_party(model: Model, trial: int = 0) -> Party:
    """One trial's tree, its nodes numbered as by R's `as.party`. `party[k]` is the subtree at node k."""
    return party_of(checked_model(model)._fit, trial)


def plot(
    model: Model, trial: int = 0, subtree: int | None = None, ax: "Axes | None" = None, *, max_depth: int | None = None
) -> "Figure":
    """Draw one trial's tree, or the coverage and confidence of its rules, and return the matplotlib figure.

    Parameters
    ----------
    trial
        Counting from 0, as in R.
    subtree
        Draw only the node of this number, and what is below it.
    ax
        Axes to scale the drawing into. By default, a new figure of the size it needs.
    max_depth
        Fold the tree below this many tests. By default, as deep as shows at most 40 leaves.
    """
    return checked_model(model).plot(trial, subtree, ax, max_depth=max_depth)


def plot_importance(model: Model, metric: str = "usage", ax: "Axes | None" = None, *, top: int = 30) -> "Figure":
    """Draw `C5imp` as bars, for the `top` predictors."""
    return plot_importances(checked_model(model)._fit, metric, ax, top)


def plot_trials(model: Model, ax: "Axes | None" = None) -> "Figure":
    """Draw the error rate against the number of boosting trials: of the vote so far, and of each trial alone."""
    return plot_errors_by_trial(checked_model(model)._fit, ax)


def load(path: str | PathLike[str]) -> Model:
    """Read a model that `Model.save` wrote. No code from the file is run."""
    return Model(load_model(path))


def read_rds(path: str | PathLike[str]) -> Model:
    """Read a C50 model that R's `saveRDS` wrote."""
    return Model(read_r_model(path))
