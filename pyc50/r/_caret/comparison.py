"""caret's `resamples`: several models' figures side by side."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from pyc50._columns.collation import in_r_order
from pyc50._formula.intervals import quantiles
from pyc50._metrics.means import mean_of
from pyc50._model.protocols import Drawable
from pyc50._support.caller import warn
from pyc50._support.checks import describe, listing
from pyc50._text.console import matrix_text
from pyc50._views.plots.charts import plot_boxes
from pyc50.r._caret.partition import numbered
from pyc50.r._caret.result import Train

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_STATISTICS = ["Min.", "1st Qu.", "Median", "Mean", "3rd Qu.", "Max.", "NA's"]


@dataclass(frozen=True, eq=False, repr=False)
class ResamplesSummary:
    """The `summary` of a `Resamples`.

    Attributes
    ----------
    statistics
        For each metric, a table with a row for each model: its range, quartiles, mean and count of missing values.

    Examples
    --------
    >>> from pyc50 import data, r, summary
    >>> fitted = r.train("Species ~ .", data("iris"), "C5.0Tree", trControl=r.trainControl("cv", 3))
    >>> summary(r.resamples([fitted, fitted])).statistics["Kappa"].shape
    (2, 7)
    """

    statistics: dict[str, pd.DataFrame]
    _heading: str

    def __repr__(self) -> str:
        tables = (
            f"{metric} \n{matrix_text(table.to_numpy(), list(table.index), _STATISTICS)}"
            for metric, table in self.statistics.items()
        )
        return "\n".join([self._heading, "", *tables])


@dataclass(frozen=True, eq=False, repr=False)
class Resamples(Drawable):
    """What `resamples` returns.

    Attributes
    ----------
    values
        A row for each resample, and columns such as `tree~Accuracy`.
    models, metrics
        The names of the models, and of the figures that they all have.

    Examples
    --------
    >>> from pyc50 import data, r
    >>> fitted = r.train("Species ~ .", data("iris"), "C5.0Tree", trControl=r.trainControl("cv", 3))
    >>> r.resamples([fitted, fitted]).models
    ['Model1', 'Model2']
    """

    values: pd.DataFrame
    models: list[str]
    metrics: list[str]

    def __repr__(self) -> str:
        return f"{self._heading()}\nPerformance metrics: {', '.join(self.metrics)} "

    def _heading(self) -> str:
        return f"Models: {', '.join(self.models)} \nNumber of resamples: {len(self.values)} "

    def _figures(self, metric: str) -> dict[str, pd.Series[float]]:
        return {model: self.values[f"{model}~{metric}"] for model in self.models}

    def summary(self) -> ResamplesSummary:
        """The spread of each model's figures.

        Returns
        -------
        ResamplesSummary
            It prints as caret's does.

        Examples
        --------
        >>> from pyc50 import data, r
        >>> fitted = r.train("Species ~ .", data("iris"), "C5.0Tree", trControl=r.trainControl("cv", 3))
        >>> list(r.resamples([fitted, fitted]).summary().statistics)
        ['Accuracy', 'Kappa']
        """
        tables = {
            metric: pd.DataFrame(list(map(_statistics, self._figures(metric).values())), self.models, _STATISTICS)
            for metric in self.metrics
        }
        return ResamplesSummary(tables, self._heading())

    def plot(self, ax: Axes | None = None) -> Figure:
        """Draw a box for each model and metric, as caret's `bwplot` does.

        Parameters
        ----------
        ax
            Axes to draw into. By default, a new figure.

        Returns
        -------
        Figure
            The matplotlib figure.

        Examples
        --------
        >>> from pyc50 import data, r
        >>> fitted = r.train("Species ~ .", data("iris"), "C5.0Tree", trControl=r.trainControl("cv", 3))
        >>> r.resamples([fitted, fitted]).plot().savefig("boxes.png")
        """
        figures = {f"{metric}: {model}": v for metric in self.metrics for model, v in self._figures(metric).items()}
        return plot_boxes(figures, ax)


def _statistics(values: pd.Series[float]) -> list[float]:
    known = np.asarray(values.dropna(), np.float64)
    least, lower, median, upper, most = quantiles(known, 4) if len(known) else [np.nan] * 5
    return [least, lower, median, mean_of(known.tolist()), upper, most, len(values) - len(known)]


def resamples(x: Mapping[str, Train] | Sequence[Train]) -> Resamples:
    """caret's `resamples`: the figures of several results of `train`, resample by resample.

    Parameters
    ----------
    x
        The results, in a dict that names them or in a list. To compare like with like, set the same seed before each.

    Returns
    -------
    Resamples
        `summary` and `plot` take it.

    Examples
    --------
    >>> from pyc50 import data, r
    >>> fits = {}
    >>> for method in ("C5.0Tree", "C5.0Rules"):
    ...     r.set_seed(1)
    ...     fits[method] = r.train("Species ~ .", data("iris"), method, trControl=r.trainControl("cv", 3))
    >>> r.resamples(fits).values.shape
    (3, 5)
    """
    if not isinstance(x, Mapping | list | tuple) or len(x) < 2:
        raise TypeError(f"x must be a dict or list of at least two results of train, not {describe(x)}")
    if isinstance(x, Mapping):
        fits = dict(x)
    else:
        fits = dict(zip(numbered("Model", len(x)), x, strict=True))
    tables = {name: _chosen_figures(name, fitted) for name, fitted in fits.items()}
    first, *others = fits.values()
    if len({frozenset(table.index) for table in tables.values()}) > 1:
        raise ValueError(f"the models {listing(fits)} were not resampled in the same way")
    if not all(
        np.array_equal(rows, other.control.index[n]) for other in others for n, rows in first.control.index.items()
    ):
        warn(
            "The models were resampled on different rows, which caret does not check, so some of their difference is "
            "chance. Set the same seed before each train()."
        )
    metrics = in_r_order(set(first.perfNames).intersection(*(other.perfNames for other in others)))
    columns = {f"{name}~{metric}": table[metric] for name, table in tables.items() for metric in metrics}
    values = pd.DataFrame(columns).sort_index().reset_index()
    return Resamples(values.set_axis(pd.RangeIndex(1, len(values) + 1)), list(map(str, fits)), metrics)


def _chosen_figures(name: str, fitted: object) -> pd.DataFrame:
    if not isinstance(fitted, Train) or fitted.resample is None:
        raise ValueError(f"{name!r} must be a result of train that has figures for each resample")
    if fitted.control.returnResamp == "all":
        table = fitted.resample.merge(fitted.bestTune)
    else:
        table = fitted.resample
    return table.drop_duplicates("Resample").set_index("Resample")
