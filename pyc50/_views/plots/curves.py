"""ROC, precision-recall, calibration and gain curves."""

from typing import TYPE_CHECKING

from pyc50._columns.labels import text_of
from pyc50._metrics.curves import CURVES
from pyc50._metrics.performance import Performance
from pyc50._views.plots.style import COLOURS, axes_for, wrapped

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def plot_curves(performance: Performance, kind: str, ax: "Axes | None") -> "Figure":
    """Drawing into the same axes again adds to them."""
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
            color=COLOURS[place % len(COLOURS)],
            label=f"Class {name}",
            marker="o" if kind == "calibration" else None,
            drawstyle="steps-pre" if kind == "precision-recall" else "default",
        )
    for baseline in {curve.baseline for curve in curves.values()}:
        axes.plot([0, 1], baseline, color="grey", linestyle=":", linewidth=1, zorder=1)
    title, across, up = CURVES[kind]
    axes.set(title=title, xlabel=across, ylabel=up, xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), aspect="equal")
    corner = {"calibration": "upper left", "precision-recall": "lower left"}.get(kind, "lower right")
    for text in axes.legend(frameon=False, loc=corner, fontsize=9).get_texts():  # type: ignore[call-overload,unused-ignore]
        text.set(parse_math=False, usetex=False)
    return figure
