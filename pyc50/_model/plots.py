"""The plots of a model other than `plot` itself."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyc50._model.evaluation import Evaluation
from pyc50._model.functions import checked_model
from pyc50._model.protocols import ModelLike
from pyc50._support.types import Importance, Label, TableLike
from pyc50._views.plots.charts import plot_errors_by_trial, plot_importances, plot_shuffled
from pyc50._views.plots.contributions import plot_attribution
from pyc50._views.reasons import Attribution

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def plot_importance(
    model: ModelLike | Evaluation, metric: Importance = "usage", ax: Axes | None = None, *, top: int = 30
) -> Figure:
    """Draw `C5imp` as bars.

    Parameters
    ----------
    model
        A fitted model.
        An `Evaluation` draws its own `importance()`, which is the better guide.
    metric
        As for `C5imp`.
    ax
        Axes to draw into. By default, a new figure.
    top
        How many predictors to show.

    Returns
    -------
    Figure
        The matplotlib figure.

    Examples
    --------
    >>> from pyc50 import C5_0, data, plot_importance
    >>> iris = data("iris")
    >>> model = C5_0("Species ~ .", iris)
    >>> plot_importance(model, top=3).savefig("importance.png")
    """
    if isinstance(model, Evaluation):
        return plot_shuffled(model.importance(), ax, top)
    return plot_importances(checked_model(model)._fit, metric, ax, top)


def plot_trials(model: ModelLike, ax: Axes | None = None) -> Figure:
    """Draw the error rate against the number of boosting trials: of the vote so far, and of each trial alone.

    Parameters
    ----------
    model
        A boosted model.
    ax
        Axes to draw into. By default, a new figure.

    Returns
    -------
    Figure
        The matplotlib figure.

    Examples
    --------
    >>> from pyc50 import C5_0, data, plot_trials
    >>> iris = data("iris")
    >>> plot_trials(C5_0("Species ~ .", iris, trials=10)).savefig("trials.png")
    """
    return plot_errors_by_trial(checked_model(model)._fit, ax)


def plot_contributions(
    model: ModelLike, newdata: TableLike, target: Label | None = None, ax: Axes | None = None
) -> Figure:
    """Draw what moves the probability of a class: for one row as a waterfall, and for many as a dot for each.

    Parameters
    ----------
    model
        A fitted model that has probabilities.
    newdata, target
        As for `Model.contributions`.
    ax
        Axes to draw into. By default, a new figure.

    Returns
    -------
    Figure
        The matplotlib figure.

    Examples
    --------
    >>> from pyc50 import C5_0, data, plot_contributions
    >>> credit = data("credit_data")
    >>> plot_contributions(C5_0("Status ~ .", credit), credit.loc[[3]]).savefig("why.png")
    """
    return plot_attribution(Attribution(checked_model(model)._fit, newdata, target, "error"), ax)
