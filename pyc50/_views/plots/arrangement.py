"""Where each node of a tree goes, in points.

Every subtree gets a strip of its own, as broad as it needs, and every depth a band for its edge labels and another
for its nodes. Nothing can then overlap. A tree runs down the page, or across it when it has many leaves.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from pyc50._columns.labels import text_of
from pyc50._views.party import Party
from pyc50._views.plots.style import wrapped
from pyc50._views.wording import count_text

FONT = 9.0
LINE = 12.0
PAD = 5.0
BAR = 9.0  # The height of the bar of class shares.
_GAP = 9.0
_MOST_LEAVES = 120
_MOST_UPRIGHT = 10
_MOST_LEVELS = 24

Point = tuple[float, float]


@dataclass(eq=False)
class Box:
    node: Party
    depth: int
    text: str
    size: Point
    edge_text: str
    edge_size: Point
    is_end: bool  # A leaf, or a folded subtree: it shows its class shares.
    children: list["Box"] = field(default_factory=list)
    centre: Point = (0, 0)
    edge_centre: Point = (0, 0)
    route: list[Point] = field(default_factory=list)  # The line from its parent.


def arrange(root: Party, max_depth: int | None, width_of: Callable[[str], float]) -> tuple[list[Box], Point]:
    """The boxes, each after its parent, and the size of the whole."""
    limit = _fitting_depth(root) if max_depth is None else max_depth
    shown = [(node, depth) for node, depth in root.walk() if depth <= limit]
    sideways = sum(not node.children or depth == limit for node, depth in shown) > _MOST_UPRIGHT
    boxes = {node: _box(node, depth, depth == limit, width_of) for node, depth in shown}
    for box in boxes.values():
        box.children = [] if box.is_end else [boxes[child] for child in box.node.children]
    return list(boxes.values()), _place(list(boxes.values()), sideways)


def _fitting_depth(root: Party) -> int:
    nodes = Counter[int]()
    leaves = Counter[int]()
    for node, depth in root.walk():
        nodes[depth] += 1
        leaves[depth] += not node.children
    above = 0
    for depth in range(len(nodes)):
        if above + nodes[depth] > _MOST_LEAVES:
            return max(depth - 1, 1)
        above += leaves[depth]
    return len(nodes)


def _box(node: Party, depth: int, at_limit: bool, width_of: Callable[[str], float]) -> Box:
    is_end = at_limit or not node.children
    if is_end:
        share = f" {1 - node.error:.0%}" if node.n > 0 else ""
        text = f"Node {node.id} (n = {count_text(node.n)})\n{wrapped(text_of(node.prediction), 26, 2)}{share}"
        if node.children:
            text += f"\n{sum(not below.children for below in node)} leaves folded"
    else:
        text = f"[{node.id}]\n{wrapped(node.predictor or '', 22, 4)}"
    more = len(node.edge) - _MOST_LEVELS
    if depth:
        edge = wrapped(", ".join(node.edge[:_MOST_LEVELS]), 24, 6) + (f"\nand {more} more" if more > 0 else "")
    else:
        edge = ""

    def size(text: str, pad: float) -> Point:
        lines = text.split("\n")
        return max(map(width_of, lines)) + 2 * pad, LINE * len(lines) + pad

    width, height = size(text, PAD)
    return Box(
        node, depth, text, (width, height + (BAR + PAD) * is_end), edge, size(edge, 2) if edge else (0, 0), is_end
    )


def _place(boxes: list[Box], sideways: bool) -> Point:
    across, along = (1, 0) if sideways else (0, 1)

    def point(breadth: float, depth: float) -> Point:
        return (depth, breadth) if sideways else (breadth, depth)

    def own_breadth(box: Box) -> float:
        return max(box.size[across], box.edge_size[across]) + _GAP

    edge_bands = defaultdict[int, float](float)
    node_bands = defaultdict[int, float](float)
    breadth = dict[Box, float]()
    for box in reversed(boxes):
        breadth[box] = max(own_breadth(box), sum(breadth[child] for child in box.children))
        edge_bands[box.depth] = max(edge_bands[box.depth], box.edge_size[along])
        node_bands[box.depth] = max(node_bands[box.depth], box.size[along])
    tops = [0.0]  # Where each depth's nodes begin.
    for depth in range(1, len(node_bands)):
        tops.append(tops[-1] + node_bands[depth - 1] + 3 * _GAP + edge_bands[depth])

    start = {boxes[0]: 0.0}
    for box in boxes:
        offset = start[box] + (breadth[box] - sum(breadth[child] for child in box.children)) / 2
        for child in box.children:
            start[child] = offset
            offset = offset + breadth[child]
    for box in reversed(boxes):
        ends = [child.centre[across] for child in box.children[:1] + box.children[-1:]]
        middle = sum(ends) / 2 if ends else start[box] + breadth[box] / 2
        middle = min(max(middle, start[box] + own_breadth(box) / 2), start[box] + breadth[box] - own_breadth(box) / 2)
        top = tops[box.depth]
        box.centre = point(middle, top + box.size[along] / 2)
        box.edge_centre = point(middle, top - _GAP - edge_bands[box.depth] / 2)
        fork = top + node_bands[box.depth] + _GAP
        for child in box.children:
            child.route = [box.centre, point(middle, fork), point(child.centre[across], fork), child.centre]
    return point(breadth[boxes[0]], tops[-1] + node_bands[len(tops) - 1])
