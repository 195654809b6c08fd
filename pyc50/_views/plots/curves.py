"""ROC, precision-recall, calibration and gain curves, and the confusion matrix."""

from typing import TYPE_CHECKING

import numpy as np

from pyc50._columns.labels import text_of
from pyc50._metrics.curves import CURVES
from pyc50._metrics.performance import Performance
from pyc50._support.checks import one_of
from pyc50._views.plots.style import GUIDE, LITERAL, axes_for, line_style, wrapped
from pyc50._views.wording import count_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_NAMED = 40
_MOST_COUNTED = 20


def plot_curves(performance: Performance, kind: str, ax: "Axes | None") -> "Figure":
    """Drawing into the same axes again adds to them."""
    if not isinstance(kind, str):
        raise TypeError(f"kind must be the name of a curve, not a {type(kind).__name__}; pass axes as ax=")
    if one_of("kind", kind, [*CURVES, "confusion"]) == "confusion":
        return _plot_confusion(performance, ax)
    curves = performance.curves(kind)
    if performance.probabilities is None:
        raise ValueError("a model fitted with costs gives no class probabilities, so it has no curves")
    if not curves:
        raise ValueError(f"the {kind} curve needs rows both of the positive class and of another, tested together")
    figure, axes = axes_for(ax, 5, 5)
    drawn = len(axes.get_legend_handles_labels()[0])
    for place, (label, curve) in enumerate(curves.items(), drawn):
        name = wrapped(text_of(performance.classes.categories[label]), 30, 1) + (
            f": {curve.note}" if curve.note else ""
        )
        axes.plot(
            curve.x,
            curve.y,
            **line_style(place),
            label=f"Class {name}",
            marker="o" if kind == "calibration" else None,
            drawstyle="steps-pre" if kind == "precision-recall" else "default",
        )
    for baseline in {curve.baseline for curve in curves.values()}:
        axes.plot([0, 1], baseline, **GUIDE)
    title, across, up = CURVES[kind]
    axes.set(title=title, xlabel=across, ylabel=up, xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), aspect="equal")
    corner = {"calibration": "upper left", "precision-recall": "lower left"}.get(kind, "lower right")
    for text in axes.legend(frameon=False, loc=corner, fontsize="small").get_texts():  # type: ignore[call-overload,unused-ignore]
        text.set(parse_math=False, usetex=False)
    return figure


def _plot_confusion(performance: Performance, ax: "Axes | None") -> "Figure":
    """Each cell is shaded by its share of its true class, so that a rare class shows as well as a common one."""
    counts = performance.counts
    shown = np.flatnonzero((counts.actual > 0) | (counts.predicted > 0))
    matrix = counts.matrix[np.ix_(shown, shown)]
    shares = matrix / np.where(counts.actual[shown] > 0, counts.actual[shown], 1)
    side = min(3 + 0.4 * len(shown), 11)
    figure, axes = axes_for(ax, side + 1, side)
    image = axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    figure.colorbar(image, ax=axes, label="Share of the actual class", shrink=0.8)
    axes.set(xlabel="Actual", ylabel="Predicted", xticks=[], yticks=[])
    axes.spines[:].set_visible(True)
    if len(shown) <= _MOST_NAMED:
        names = [wrapped(text_of(label), 20, 1) for label in performance.classes.categories[shown]]
        axes.set_yticks(range(len(shown)), names, **LITERAL)
        axes.set_xticks(range(len(shown)), names, rotation=45, ha="right", rotation_mode="anchor", **LITERAL)
    if len(shown) <= _MOST_COUNTED:
        for (row, column), count in np.ndenumerate(matrix):
            colour = "white" if shares[row, column] > 0.6 else "0.1"
            axes.text(column, row, count_text(count), ha="center", va="center", color=colour, fontsize="small")
    return figure
