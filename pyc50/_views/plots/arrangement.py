"""Where each node of a tree goes, in points.

Every subtree gets a strip of its own, as broad as it needs, and every depth a band for its edge labels and another
for its tests. Nothing can then overlap. A tree runs down the page or across it, and is set tighter in a small space.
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


@dataclass(frozen=True)
class Layout:
    sideways: bool
    tight: bool
    simple: bool  # Whether the leaves go without a bar of class shares.

    @property
    def pad(self) -> float:
        return 3.0 if self.tight else PAD

    @property
    def gap(self) -> float:
        return 4.0 if self.tight else 9.0

    @property
    def bar(self) -> float:
        """The height that a leaf's bar takes, with the space below it."""
        if self.simple:
            return 0.0
        return self.pad + (7.0 if self.tight else 9.0)


@dataclass(frozen=True, eq=False)
class Arrangement:
    boxes: list[Box]  # Each after its parent.
    size: Point
    layout: Layout


def arrange(root: Party, limit: int, layout: Layout, width_of: Callable[[str], float]) -> Arrangement:
    shown = [(node, depth) for node, depth in root.walk() if depth <= limit]
    boxes = {node: _box(node, depth, depth == limit, layout, width_of) for node, depth in shown}
    for box in boxes.values():
        box.children = [] if box.is_end else [boxes[child] for child in box.node.children]
    return Arrangement(list(boxes.values()), _place(list(boxes.values()), layout), layout)


def layouts_for(root: Party, limit: int, simple: bool) -> list[Layout]:
    """From the one that reads best."""
    ends = sum(depth == limit or (depth < limit and not node.children) for node, depth in root.walk())
    directions = (True, False) if ends > _MOST_UPRIGHT else (False, True)
    return [Layout(sideways, tight, simple) for tight in (False, True) for sideways in directions]


def default_depth(root: Party) -> int:
    """The deepest that shows no more leaves than can be read."""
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
    return len(nodes) - 1


def _box(node: Party, depth: int, at_limit: bool, layout: Layout, width_of: Callable[[str], float]) -> Box:
    def size(text: str, pad: float) -> Point:
        lines = text.split("\n")
        return max(map(width_of, lines)) + 2 * pad, LINE * len(lines) + pad

    is_end = at_limit or not node.children
    text = _end_text(node, layout) if is_end else _test_text(node, layout)
    width, height = size(text, layout.pad)
    if is_end:
        height += layout.bar
    if not depth:
        return Box(node, depth, text, (width, height), "", (0, 0), is_end)
    edge = wrapped(", ".join(node.edge[:_MOST_LEVELS]), 14 if layout.tight else 24, 6)
    if len(node.edge) > _MOST_LEVELS:
        edge += f"\nand {len(node.edge) - _MOST_LEVELS} more"
    return Box(node, depth, text, (width, height), edge, size(edge, 2), is_end)


def _test_text(node: Party, layout: Layout) -> str:
    between = " " if layout.tight and not layout.sideways else "\n"
    return f"[{node.id}]{between}{wrapped(node.predictor or '', 22, 4)}"


def _end_text(node: Party, layout: Layout) -> str:
    count = f"n = {count_text(node.n)}"
    share = ""
    if node.n > 0:
        share = f"err = {node.error:.1%}" if layout.simple else f"{1 - node.error:.0%}"
    label = text_of(node.prediction)
    if not layout.tight:
        between = "\n" if layout.simple else " "
        lines = [f"Node {node.id} ({count})", f"{wrapped(label, 26, 2)}{between}{share}"]
    elif layout.sideways:
        lines = [f"[{node.id}] {wrapped(label, 26, 2)} ({count}) {share}"]
    elif layout.simple:
        lines = [f"[{node.id}]", wrapped(label, 12, 3), count, share]
    else:
        lines = [f"[{node.id}] {share}", wrapped(label, 12, 3), count]
    if node.children:
        leaves = sum(not below.children for below in node)
        lines.append(f"{leaves} folded" if layout.tight else f"{leaves} leaves folded")
    return "\n".join(line.rstrip() for line in lines if line)


def _place(boxes: list[Box], layout: Layout) -> Point:
    sideways = layout.sideways
    gap = layout.gap
    across, along = (1, 0) if sideways else (0, 1)

    def point(breadth: float, depth: float) -> Point:
        return (depth, breadth) if sideways else (breadth, depth)

    def own_breadth(box: Box) -> float:
        return max(box.size[across], box.edge_size[across]) + gap

    edge_bands = defaultdict[int, float](float)
    node_bands = defaultdict[int, float](float)
    breadth = dict[Box, float]()
    for box in reversed(boxes):
        breadth[box] = max(own_breadth(box), sum(breadth[child] for child in box.children))
        edge_bands[box.depth] = max(edge_bands[box.depth], box.edge_size[along])
        if not box.is_end:  # A leaf has its strip to itself, so it may reach past its band.
            node_bands[box.depth] = max(node_bands[box.depth], box.size[along])
    tops = [0.0]  # Where each depth's nodes begin.
    for depth in range(1, len(edge_bands)):
        tops.append(tops[-1] + node_bands[depth - 1] + 3 * gap + edge_bands[depth])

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
        box.edge_centre = point(middle, top - gap - edge_bands[box.depth] / 2)
        fork = top + node_bands[box.depth] + gap
        for child in box.children:
            child.route = [box.centre, point(middle, fork), point(child.centre[across], fork), child.centre]
    return point(breadth[boxes[0]], max(tops[box.depth] + box.size[along] for box in boxes))
