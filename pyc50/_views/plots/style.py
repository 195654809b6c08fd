"""What the plots share: figures, colours, and text that stays text."""

import textwrap
from functools import partial
from typing import TYPE_CHECKING, Any

from pyc50._support.checks import optional

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442", "#555555")
# In grey only the first two differ enough, so the others have a pattern too.
_HATCHES = ("", "", "////", "....", "xxxx", "||||", "\\" * 4)
_DASHES = ("solid", "dashed", "dashdot", "dotted", (0, (5, 1, 1, 1, 1, 1)))
GUIDE: dict[str, Any] = {"color": "grey", "linestyle": ":", "linewidth": 1, "zorder": 1, "gid": "guide"}
USUAL_FONT = 10.0  # Matplotlib's default size, which the sizes of the figures assume.
LITERAL: dict[str, Any] = {"parse_math": False, "usetex": False}
_MOST_PIXELS = 40e6


def class_style(place: int) -> dict[str, Any]:
    hatch = _HATCHES[place % len(_HATCHES)]
    return {"facecolor": COLOURS[place % len(COLOURS)], "hatch": hatch or None, "edgecolor": "white", "linewidth": 0}


def line_style(place: int) -> dict[str, Any]:
    return {"color": COLOURS[place % len(COLOURS)], "linestyle": _DASHES[place % len(_DASHES)]}


def font_scale() -> float:
    return float(optional("matplotlib", "plot").rcParams["font.size"]) / USUAL_FONT


def wrapped(text: str, columns: int, most_lines: int) -> str:
    shown = "".join(char if char.isprintable() else repr(char)[1:-1] for char in text[: 2 * columns * most_lines])
    lines = textwrap.wrap(shown, columns) or [f'"{shown}"']
    return "\n".join(lines[:most_lines]) + ("…" if len(lines) > most_lines else "")


def axes_for(ax: "Axes | None", width: float, height: float, *, framed: bool = True) -> "tuple[Figure, Axes]":
    """The caller's axes, or those of a new figure of this many inches, or more if the font is larger."""
    pyplot = optional("matplotlib.pyplot", "plot")
    if ax is not None:
        if not isinstance(ax, pyplot.Axes):
            raise TypeError(f"ax must be matplotlib axes, not {type(ax).__name__}")
        figure: Any = ax.figure
        return _shown_once(figure.figure), ax  # A subfigure's own figure, or else the figure itself.
    width *= font_scale()
    height *= font_scale()
    dpi = min(pyplot.rcParams["figure.dpi"], 60000 / max(width, height), (_MOST_PIXELS / (width * height)) ** 0.5)
    figure = pyplot.figure(figsize=(width, height), dpi=dpi, layout="constrained" if framed else "none")
    axes = figure.add_subplot() if framed else figure.add_axes((0, 0, 1, 1))
    axes.spines[["top", "right"]].set_visible(False)
    if figure.get_facecolor()[3] < 1:  # Some notebooks ask for no background, and may then put dark text on dark.
        figure.set_facecolor("white" if _is_dark(pyplot.rcParams["text.color"]) else "black")
    return _shown_once(figure), axes


def _shown_once(figure: Any) -> "Figure":
    """A notebook shows a cell's last value, and then every open figure. So being shown closes it."""
    if "inline" in optional("matplotlib", "plot").get_backend():
        figure._repr_mimebundle_ = partial(_close, figure)
    return figure  # type: ignore[no-any-return]


def _close(figure: "Figure", **_: Any) -> None:
    optional("matplotlib.pyplot", "plot").close(figure)


def _is_dark(colour: Any) -> bool:
    red, green, blue = optional("matplotlib.colors", "plot").to_rgb(colour)
    return bool(0.2 * red + 0.7 * green + 0.1 * blue < 0.5)


def ink_on(figure: Any) -> str:
    """A colour for text that can be read on the figure's background."""
    return "0.95" if _is_dark(figure.get_facecolor()) else "0.1"


def titled(figure: "Figure", ax: "Axes | None", main: str | None) -> "Figure":
    """R's `main`. A figure of our own grows to make room for it."""
    if main is None:
        return figure
    if ax is not None:
        ax.set_title(str(main), **LITERAL)
        return figure
    width, height = figure.get_size_inches()
    room = 0.25 + 0.25 * len(str(main).splitlines())
    figure.set_size_inches(width, height + room)
    if not figure.get_constrained_layout():
        figure.axes[0].set_position((0, 0, 1, height / (height + room)))
    figure.suptitle(str(main), fontweight="bold", y=1 - 0.12 / (height + room), **LITERAL)
    return figure
