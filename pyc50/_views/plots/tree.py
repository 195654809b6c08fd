"""Drawing an arranged tree."""

from functools import cache
from typing import TYPE_CHECKING, Any

from pyc50._columns.labels import text_of
from pyc50._support.checks import optional
from pyc50._views.party import Party
from pyc50._views.plots.arrangement import BAR, FONT, LINE, PAD, Box, Point, arrange
from pyc50._views.plots.style import LITERAL, axes_for, class_style, ink_on, wrapped

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MARGIN = 10.0
_MOST_IN_KEY = 40


def plot_tree(party: Party, max_depth: int | None, ax: "Axes | None", caption: str) -> "Figure":
    ruler = optional("matplotlib.textpath", "plot").TextToPath()
    font = optional("matplotlib.font_manager", "plot").FontProperties(size=FONT)

    @cache
    def width_of(line: str) -> float:
        # A tenth more, as hinting widens small text.
        if line:
            return 1.1 * float(ruler.get_text_width_height_descent(line, font, ismath=False)[0])
        return 0.0

    boxes, (width, height) = arrange(party, max_depth, width_of)
    key = [
        (place, wrapped(text_of(label), 30, 1))
        for place, (label, count) in enumerate(party.counts.items())
        if count > 0
    ]
    if not (len(key) <= _MOST_IN_KEY):
        key = []
    column = max((width_of(name) for _, name in key), default=0) + 3 * LINE
    width = max(width, column, width_of(caption))
    columns = int(width // column)
    rows = -(-len(key) // columns)
    size = (width + 2 * _MARGIN, height + 2 * _MARGIN + (LINE + PAD) * (rows + bool(caption)) + PAD)

    figure, axes = axes_for(ax, size[0] / 72, size[1] / 72, framed=False)
    canvas = _Canvas(axes, size)
    for box in boxes:
        canvas.draw(box)
    for i, (place, name) in enumerate(key):
        x = column * (i % columns)
        y = height + _MARGIN + (LINE + PAD) * (i // columns)
        canvas.bar((x, y), 1.5 * LINE, LINE, place)
        canvas.write((x + 1.5 * LINE + PAD, y + LINE / 2), name, ha="left", color=ink_on(figure))
    if caption:
        canvas.write((0, height + _MARGIN + (LINE + PAD) * rows + LINE / 2), caption, ha="left", color=ink_on(figure))
    return figure


class _Canvas:
    """Axes measured in the arrangement's points, y downwards. Text is scaled with the drawing to fit them."""

    def __init__(self, axes: "Axes", size: Point) -> None:
        self.axes = axes
        self.patches = optional("matplotlib.patches", "plot")
        room = axes.get_window_extent()
        room_x, room_y = (72 * pixels / axes.figure.dpi for pixels in (room.width, room.height))
        self.scale = min(room_x / size[0], room_y / size[1], 1.5)
        spare_x = (room_x / self.scale - size[0]) / 2
        spare_y = (room_y / self.scale - size[1]) / 2
        axes.set_xlim(-_MARGIN - spare_x, size[0] - _MARGIN + spare_x)
        axes.set_ylim(size[1] - _MARGIN + spare_y, -_MARGIN - spare_y)
        axes.set_axis_off()

    def write(self, at: Point, text: str, ha: str = "center", color: str = "0.1", **style: Any) -> None:
        size = max(FONT * self.scale, 1)
        self.axes.text(
            at[0],
            at[1],
            text,
            ha=ha,
            va="center",
            fontsize=size,
            linespacing=1.2,
            color=color,
            zorder=4,
            **LITERAL,
            **style,
        )

    def bar(self, corner: Point, width: float, height: float, place: int) -> None:
        self.axes.add_artist(self.patches.Rectangle(corner, width, height, zorder=3, **class_style(place)))

    def draw(self, box: Box) -> None:
        if box.route:
            self.axes.plot(
                *zip(*box.route, strict=True), color="0.55", linewidth=self.scale, zorder=1, scalex=False, scaley=False
            )
            self.write(box.edge_centre, box.edge_text, bbox={"facecolor": "white", "linewidth": 0, "pad": self.scale})
        (x, y) = box.centre
        (width, height) = box.size
        outline = self.patches.FancyBboxPatch(
            (x - width / 2, y - height / 2),
            width,
            height,
            boxstyle=f"round,pad=0,rounding_size={2 if box.is_end else 10}",
            facecolor="white" if box.is_end else "#EEF2F6",
            edgecolor="0.35",
            linewidth=0.8 * self.scale,
            linestyle="--" if box.is_end and box.node.children else "-",
            zorder=2,
        )
        self.axes.add_artist(outline)
        self.write((x, y - (BAR + PAD) / 2 * box.is_end), box.text)
        left = x - width / 2 + PAD
        total = sum(count for count in box.node.counts.values() if count > 0)
        for place, count in enumerate(box.node.counts.values() if box.is_end else ()):
            if count > 0:
                length = (width - 2 * PAD) * count / total
                self.bar((left, y + height / 2 - PAD - BAR), length, BAR, place)
                left += length
