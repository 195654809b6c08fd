"""R's graphical arguments, applied to the lines of a chart."""

import re
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass
from typing import TYPE_CHECKING, Any

from pyc50._support.checks import describe, flag, number, one_of, optional, whole
from pyc50._views.plots.style import GUIDE, LITERAL

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_PALETTE = ("black", "#DF536B", "#61D04F", "#2297E6", "#28E2E5", "#CD0BBC", "#F5C710", "0.62")
_DASHES: dict[str, Any] = {
    "blank": "None",
    "solid": "solid",
    "dashed": "dashed",
    "dotted": "dotted",
    "dotdash": "dashdot",
    "longdash": (0, (7, 3)),
    "twodash": (0, (2, 2, 6, 2)),
}
_POINTS_WIDE = 0.75  # R's unit of `lwd` is a 96th of an inch.


@dataclass(frozen=True)
class Graphics:
    col: str | int | None = None
    lwd: float | None = None
    lty: str | int | None = None
    xlab: str | None = None
    ylab: str | None = None
    xlim: Sequence[float] | None = None
    ylim: Sequence[float] | None = None
    add: bool | None = None

    def __bool__(self) -> bool:
        return any(value is not None for value in astuple(self))

    def drawn(self, draw: Callable[["Axes | None"], "Figure"], ax: "Axes | None") -> "Figure":
        """Only the lines that `draw` adds are styled. Axes that are added to keep their labels and limits, as in R."""
        style = self._line_style()
        frame = self._frame()
        if self.add is not None and flag("add", self.add):
            ax = ax or _last_axes()
            kept = {"xlim": ax.get_xlim(), "ylim": ax.get_ylim(), "xlabel": ax.get_xlabel(), "ylabel": ax.get_ylabel()}
            frame = kept | frame
        earlier = set(getattr(ax, "lines", ()))
        figure = draw(ax)
        axes = ax or figure.axes[0]
        for line in axes.lines:
            if line not in earlier and line.get_gid() != GUIDE["gid"]:
                line.set(**style)
        legend = axes.get_legend()
        if style and legend:
            for key, named in zip(legend.get_lines(), axes.get_legend_handles_labels()[0], strict=False):
                if named not in earlier:
                    key.set(**style)
        axes.set(**frame)
        axes.xaxis.label.set(**LITERAL)
        axes.yaxis.label.set(**LITERAL)
        return figure

    def _line_style(self) -> dict[str, Any]:
        style: dict[str, Any] = {}
        if self.col is not None:
            style["color"] = _colour(self.col)
        if self.lwd is not None:
            style["linewidth"] = _POINTS_WIDE * number("lwd", self.lwd, 0)
        if isinstance(self.lty, str):
            style["linestyle"] = _DASHES[one_of("lty", self.lty, _DASHES)]
        elif self.lty is not None:
            style["linestyle"] = list(_DASHES.values())[whole("lty", self.lty, 0, len(_DASHES) - 1)]
        return style

    def _frame(self) -> dict[str, Any]:
        frame: dict[str, Any] = {}
        for name, label in (("xlabel", self.xlab), ("ylabel", self.ylab)):
            if label is not None:
                frame[name] = str(label)
        for name, ends in (("xlim", self.xlim), ("ylim", self.ylim)):
            if ends is None:
                continue
            if not hasattr(ends, "__len__") or len(ends) != 2:
                raise ValueError(f"{name} must be two numbers, not {describe(ends)}")
            frame[name] = [number(name, end) for end in ends]
        return frame


def _colour(col: str | int) -> str:
    if not isinstance(col, str):
        return _PALETTE[(whole("col", col, 1) - 1) % len(_PALETTE)]
    if grey := re.fullmatch(r"gr[ae]y(\d\d?|100)", col):
        return str(int(grey[1]) / 100)
    if not optional("matplotlib.colors", "plot").is_color_like(col):
        raise ValueError(f"col must be a number, a colour that matplotlib knows, or such as '#1C61B6', not {col!r}")
    return col


def _last_axes() -> "Axes":
    pyplot = optional("matplotlib.pyplot", "plot")
    if not (pyplot.get_fignums() and pyplot.gcf().axes):
        raise ValueError("add=True needs an open plot to add to; draw one first, or pass ax=")
    axes: Axes = pyplot.gca()
    return axes
