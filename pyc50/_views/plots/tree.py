"""Drawing a tree: in a figure of the size that it needs, or as large as it can be in given axes."""

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from pyc50._columns.labels import text_of
from pyc50._support.checks import optional
from pyc50._views.party import Party
from pyc50._views.plots.arrangement import FONT, LINE, PAD, Arrangement, Box, Point, arrange, default_depth, layouts_for
from pyc50._views.plots.style import LITERAL, axes_for, class_style, font_scale, ink_on, wrapped

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MARGIN = 4.0
_MOST_IN_KEY = 40
_LEAST_FONT = 7.0
_MOST_STRETCH = 3.0
_ROW = LINE + PAD


def plot_tree(party: Party, max_depth: int | None, simple: bool, ax: "Axes | None", caption: str) -> "Figure":
    tree = _Tree(party, simple, caption)
    depth = default_depth(party) if max_depth is None else max_depth
    if ax is None:
        arranged = tree.arrangements(depth)[0]
        width = max(arranged.size[0], tree.footer.least_width) + 2 * _MARGIN
        height = arranged.size[1] + tree.footer.height(width - 2 * _MARGIN) + 2 * _MARGIN
        figure, axes = axes_for(None, width / 72, height / 72, framed=False)
        _Canvas(axes, arranged, tree.footer, font_scale()).draw()
        return figure

    figure, axes = axes_for(ax, 0, 0)
    legible = min(_LEAST_FONT / FONT, font_scale())
    arranged, scale = tree.largest_in(_room(axes), depth)
    while scale < legible and max_depth is None and depth > 1:
        depth -= 1
        arranged, scale = tree.largest_in(_room(axes), depth)
    _Canvas(axes, arranged, tree.footer, scale).draw()
    return figure


def _room(axes: "Axes") -> Point:
    extent = axes.get_window_extent()
    return 72 * extent.width / axes.figure.dpi, 72 * extent.height / axes.figure.dpi


@dataclass(frozen=True)
class _Footer:
    """The key to the classes, in as many columns as fit, and a caption."""

    key: list[tuple[int, str]]
    column: float
    caption: str
    least_width: float

    def columns(self, width: float) -> int:
        return max(int(width // self.column), 1)

    def rows(self, width: float) -> int:
        return -(-len(self.key) // self.columns(width))

    def height(self, width: float) -> float:
        return _ROW * (self.rows(width) + bool(self.caption)) + PAD


class _Tree:
    def __init__(self, party: Party, simple: bool, caption: str) -> None:
        ruler = optional("matplotlib.textpath", "plot").TextToPath()
        font = optional("matplotlib.font_manager", "plot").FontProperties(size=FONT)

        @cache
        def width_of(line: str) -> float:
            if not line:
                return 0.0
            width = ruler.get_text_width_height_descent(line, font, ismath=False)[0]
            return 1.1 * float(width)  # Hinting widens small text.

        self.party = party
        self.simple = simple
        self.width_of = width_of
        counts = party.counts.items()
        key = [(place, wrapped(text_of(label), 30, 1)) for place, (label, count) in enumerate(counts) if count > 0]
        if simple or len(key) > _MOST_IN_KEY:
            key = []
        column = max((width_of(name) for _, name in key), default=0) + 3 * LINE
        self.footer = _Footer(key, column, caption, max(column, width_of(caption)))

    def arrangements(self, depth: int) -> list[Arrangement]:
        layouts = layouts_for(self.party, depth, self.simple)
        return [arrange(self.party, depth, layout, self.width_of) for layout in layouts]

    def largest_in(self, room: Point, depth: int) -> tuple[Arrangement, float]:
        """The arrangement that allows the largest text, up to the usual size; and its scale."""
        scaled = [(arranged, self._scale(arranged, room)) for arranged in self.arrangements(depth)]
        return max(scaled, key=lambda pair: pair[1])

    def _scale(self, arranged: Arrangement, room: Point) -> float:
        width, height = arranged.size
        scale = min(font_scale(), room[0] / (max(width, self.footer.least_width) + 2 * _MARGIN))
        footer = self.footer.height(room[0] / scale - 2 * _MARGIN)
        return min(scale, room[1] / (height + footer + 2 * _MARGIN))


class _Canvas:
    """Axes measured in the arrangement's points, y downwards. The boxes move apart to fill any room that is left."""

    def __init__(self, axes: "Axes", arranged: Arrangement, footer: _Footer, scale: float) -> None:
        self.axes = axes
        self.arranged = arranged
        self.footer = footer
        self.scale = scale
        self.patches = optional("matplotlib.patches", "plot")
        self.width, height = (side / scale - 2 * _MARGIN for side in _room(axes))
        self.height = height - footer.height(self.width + 1e-6)
        self.stretch = (
            min(self.width / arranged.size[0], _MOST_STRETCH),
            min(self.height / arranged.size[1], _MOST_STRETCH),
        )
        axes.set_xlim(-_MARGIN, self.width + _MARGIN)
        axes.set_ylim(height + _MARGIN, -_MARGIN)
        axes.set_axis_off()

    def draw(self) -> None:
        for box in self.arranged.boxes:
            self._draw_box(box)
        ink = ink_on(self.axes.figure)
        columns = self.footer.columns(self.width + 1e-6)
        top = self.height + 2 * PAD
        for count, (place, name) in enumerate(self.footer.key):
            x = self.footer.column * (count % columns)
            y = top + _ROW * (count // columns)
            self._bar((x, y), 1.5 * LINE, LINE, place)
            self._write((x + 1.5 * LINE + PAD, y + LINE / 2), name, ha="left", color=ink)
        if self.footer.caption:
            y = top + _ROW * self.footer.rows(self.width + 1e-6) + LINE / 2
            self._write((0, y), self.footer.caption, ha="left", color=ink)

    def _spread(self, point: Point) -> Point:
        width, height = self.arranged.size
        x = self.width / 2 + (point[0] - width / 2) * self.stretch[0]
        y = self.height / 2 + (point[1] - height / 2) * self.stretch[1]
        return x, y

    def _write(self, at: Point, text: str, ha: str = "center", color: str = "0.1", **style: Any) -> None:
        style |= LITERAL | {"fontsize": max(FONT * self.scale, 1), "linespacing": 1.2, "zorder": 4}
        self.axes.text(at[0], at[1], text, ha=ha, va="center", color=color, **style)

    def _bar(self, corner: Point, width: float, height: float, place: int) -> None:
        self.axes.add_artist(self.patches.Rectangle(corner, width, height, zorder=3, **class_style(place)))

    def _draw_box(self, box: Box) -> None:
        layout = self.arranged.layout
        if box.route:
            xs, ys = zip(*map(self._spread, box.route), strict=True)
            self.axes.plot(xs, ys, color="0.55", linewidth=self.scale, zorder=1, scalex=False, scaley=False)
            backing = {"facecolor": "white", "linewidth": 0, "pad": self.scale}
            self._write(self._spread(box.edge_centre), box.edge_text, bbox=backing)
        x, y = self._spread(box.centre)
        width, height = box.size
        outline = self.patches.FancyBboxPatch(
            (x - width / 2, y - height / 2),
            width,
            height,
            boxstyle=f"round,pad=0,rounding_size={2 if box.is_end else 7}",
            facecolor="white" if box.is_end else "#EEF2F6",
            edgecolor="0.35",
            linewidth=0.8 * self.scale,
            linestyle="--" if box.is_end and box.node.children else "-",
            zorder=2,
        )
        self.axes.add_artist(outline)
        bar = layout.bar if box.is_end else 0
        self._write((x, y - bar / 2), box.text)
        if not bar:
            return
        left = x - width / 2 + layout.pad
        total = sum(count for count in box.node.counts.values() if count > 0)
        for place, count in enumerate(box.node.counts.values()):
            if count > 0:
                length = (width - 2 * layout.pad) * count / total
                self._bar((left, y + height / 2 - bar), length, bar - layout.pad, place)
                left += length
