"""pROC's `roc` and `auc`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np

from pyc50._columns.factors import as_factor, is_ordered, with_own_levels
from pyc50._columns.labels import number_text, r_text
from pyc50._columns.numbers import as_doubles, kind_of
from pyc50._engine.core.structures import Doubles
from pyc50._metrics.by_threshold import ThresholdCounts
from pyc50._model.protocols import Drawable
from pyc50._support.checks import listing, one_of
from pyc50._support.types import ColumnLike, Label
from pyc50._views.plots.charts import plot_roc
from pyc50.r._vectors import aligned

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Direction = Literal["auto", "<", ">"]


class _Area(float):
    def __repr__(self) -> str:
        return f"Area under the curve: {number_text(float(self), 4)}"


@dataclass(frozen=True, eq=False, repr=False)
class Roc(Drawable):
    """What `roc` returns, under pROC's names. `plot` draws it.

    Attributes
    ----------
    auc
        The area under the curve.
    thresholds, sensitivities, specificities
        The points of the curve.
    levels, direction
        The class of the controls and that of the cases; and `"<"` if controls score less than cases, or else `">"`.
    controls, cases
        The scores of each.

    Examples
    --------
    >>> from pyc50 import r
    >>> r.roc(["no", "no", "yes"], [0.1, 0.5, 0.7]).thresholds.tolist()
    [-inf, 0.3, 0.6, inf]
    """

    auc: float
    thresholds: Doubles
    sensitivities: Doubles
    specificities: Doubles
    levels: list[Label]
    direction: str
    controls: Doubles
    cases: Doubles
    _names: tuple[object, object]

    def __repr__(self) -> str:
        response, predictor = self._names
        controls, cases = (f"({response} {r_text(level)})" for level in self.levels)
        sides = f"{len(self.controls)} controls {controls} {self.direction} {len(self.cases)} cases {cases}"
        return f"Data: {predictor} in {sides}.\n{self.auc}"

    def plot(self, ax: Axes | None = None, *, legacy_axes: bool = False) -> Figure:
        """Draw the curve.

        Parameters
        ----------
        ax
            Axes to draw into, such as those of another curve. By default, a new figure.
        legacy_axes
            Label the horizontal axis as 1 less the specificity.

        Returns
        -------
        Figure
            The matplotlib figure.

        Examples
        --------
        >>> from pyc50 import r
        >>> r.roc(["no", "no", "yes"], [0.1, 0.5, 0.7]).plot().savefig("roc.png")
        """
        return plot_roc(self.specificities, self.sensitivities, self.auc, ax, legacy_axes)


def roc(
    response: ColumnLike, predictor: ColumnLike, levels: Sequence[Label] | None = None, direction: Direction = "auto"
) -> Roc:
    """pROC's `roc`. Unlike in caret, the second class is the one to detect.

    Parameters
    ----------
    response, predictor
        The true classes, and a score or an ordered factor. Rows with a missing value are left out.
    levels
        The class of the controls, and that of the cases. By default, the first two.
    direction
        `"<"` if controls should score less than cases, or `">"`. `"auto"` goes by their medians, and so flatters
        a score that is no better than chance.

    Returns
    -------
    Roc
        The curve and its area.

    Examples
    --------
    >>> from pyc50 import data, r
    >>> credit = data("credit_data")
    >>> r.roc(credit["Status"], credit["Seniority"])
    Data: Seniority in 1254 controls (Status bad) < 3200 cases (Status good).
    Area under the curve: 0.6967
    """
    truth, scored = aligned([response, predictor], "roc")
    if is_ordered(scored):
        scores = np.where(scored.isna(), np.nan, with_own_levels(scored).codes + 1.0)
    elif kind_of(scored, "predictor") != "numeric" or np.isinf(scores := as_doubles(scored)).any():
        raise TypeError("predictor must be finite numbers, such as one class's probabilities, or an ordered factor")
    known = list(with_own_levels(truth).categories if levels is None else levels)
    if levels is None and len(known) > 2:
        known = list(as_factor(truth).categories)
    if len(known) != 2:
        raise ValueError(
            f"a ROC curve needs two levels, not {listing(known)}. Name two with levels=, where pROC would take the "
            "first two; or for one against the rest, pass response == level"
        )
    codes = as_factor(truth, known).codes
    controls, cases = (scores[(codes == code) & ~np.isnan(scores)] for code in (0, 1))
    if not (len(controls) and len(cases)):
        raise ValueError(f"response has no complete row of the level {known[len(controls) > 0]!r}")

    if one_of("direction", direction, ("auto", "<", ">")) == "auto":
        direction = "<" if np.median(controls) <= np.median(cases) else ">"
    sign = 1 if direction == "<" else -1
    is_case = np.arange(len(cases) + len(controls)) < len(cases)
    counts = ThresholdCounts.of(sign * np.append(cases, controls), is_case)
    thresholds = np.concatenate([[np.inf], (counts.scores[:-1] + counts.scores[1:]) / 2, [-np.inf]])
    points = sign * thresholds[::-1], counts.recall[::-1], counts.specificity[::-1]  # pROC starts by flagging all.
    names = truth.name or "response", scored.name or "predictor"
    return Roc(_Area(counts.auc), *points, known[:2], direction, controls, cases, names)


def auc(
    response: Roc | ColumnLike,
    predictor: ColumnLike | None = None,
    levels: Sequence[Label] | None = None,
    direction: Direction = "auto",
) -> float:
    """pROC's `auc`: the area under a ROC curve.

    Parameters
    ----------
    response, predictor, levels, direction
        The result of `roc` alone, or its arguments.

    Returns
    -------
    float
        A number that prints as pROC's does.

    Examples
    --------
    >>> from pyc50 import r
    >>> r.auc(["no", "yes", "no", "yes"], [1, 2, 3, 4])
    Area under the curve: 0.75
    """
    if isinstance(response, Roc):
        return response.auc
    if predictor is None:
        raise TypeError("auc() takes the result of roc(), or a response and a predictor")
    return roc(response, predictor, levels, direction).auc
