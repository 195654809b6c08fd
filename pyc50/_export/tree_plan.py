"""One tree, as an export must score it."""

from dataclasses import dataclass, field

import numpy as np

from pyc50._engine.core.constants import is_weightless
from pyc50._engine.core.structures import MISSING_CODE, Doubles, NodeKind, Relation
from pyc50._fitted.kinds.trees import TreeScorer
from pyc50._fitted.layout import Node, Test, TreeLayout
from pyc50._fitted.scoring import root_shares
from pyc50._fitted.single_precision import single

LEAST_PART = 1e-6  # R drops a smaller part of a row at any threshold that it has a value for.


@dataclass(frozen=True)
class Band:
    """A soft threshold. The lower branch's share falls in two straight lines: from 1 to a half, and from that to 0."""

    low: float
    cut: float
    high: float

    @property
    def run_below(self) -> float:
        return single(self.cut - self.low) + 1e-10

    @property
    def run_above(self) -> float:
        return single(self.cut - self.high) + 1e-10

    @property
    def is_narrow(self) -> bool:
        """R's 1e-10 can then make a share negative, and R drops such a branch."""
        return self.high - self.cut <= 1e-9


@dataclass(eq=False)
class Branch:
    """A node, with the way to it from its parent."""

    node: int
    parent: "Branch | None" = None
    taken: Test | None = None  # On which a row comes here whole. With no levels, none does.
    missed: Test | None = None  # The test under which no part of a row takes this branch. Levels need none.
    weight: float = 0.0  # Its training cases, or 0 if they are too few to take any part of a row.
    band: Band | None = None
    branches: list["Branch"] = field(default_factory=list)

    # At a leaf:
    label: int = 0  # The class of a row that ends here whole.
    counts: dict[int, float] = field(default_factory=dict)  # Cases by class. An empty leaf has its parent's.
    cases: float = 0.0  # Their sum.

    # At a test where classes tie, so that rounding decides: the class of a row with no value for these predictors.
    if_blank: tuple[tuple[int, ...], int] | None = None

    @property
    def share(self) -> float:
        """Of a row that has no value for its parent's test."""
        return self.weight / self.parent.weight if self.parent and self.weight else 0.0

    @property
    def predictor(self) -> int:
        """That of its own test."""
        taken = self.branches[0].taken
        assert taken is not None
        return taken.predictor

    @property
    def path(self) -> list["Branch"]:
        """From the root's branch down to itself."""
        path = []
        branch = self
        while branch.parent is not None:
            path.append(branch)
            branch = branch.parent
        return path[::-1]


@dataclass(frozen=True, eq=False)
class TreePlan:
    """A divided row's *scores* and *support* are the sums of its leaves' class shares and cases, each times its part.

    Its class is that of the greatest score, or with costs that of least expected cost among those that have a score.
    A class's confidence is `(support * score + prior) / (support + 1)`.
    """

    branches: tuple[Branch, ...]  # The root, and then each after its parent.
    priors: Doubles
    costs: Doubles | None
    preferred: int  # It wins a tie, and otherwise the first class does.


def tree_plan(trees: TreeScorer, trial: int) -> TreePlan:
    tree = trees.rounded[trial]
    layout = TreeLayout(tree, trees.schema)
    labels, _ = trees.at_nodes(trial)
    parents = tree.parents
    branches = [Branch(0, weight=layout.nodes[0].cases)]
    possible: dict[Branch, dict[int, set[int]]] = {branches[0]: {}}  # The levels that can come, where the path says.
    for branch in branches:
        node = layout.nodes[branch.node]
        ends_at_its_parent = branch.parent is not None and branch.node == branch.parent.node
        if node.forks and not ends_at_its_parent:
            if node.kind == NodeKind.THRESHOLD:
                branch.branches = _sides(branch, node, layout)
            else:
                branch.branches = _groups(branch, node, layout, possible[branch].get(node.predictor))
            for each in branch.branches:
                assert each.taken is not None
                possible[each] = possible[branch] | {node.predictor: set(each.taken.values)}
            branches += branch.branches
            continue
        source = parents[branch.node] if is_weightless(node.cases) else branch.node
        branch.label = int(labels[branch.node])
        branch.cases = layout.nodes[source].cases
        branch.counts = {int(c): float(tree.dist[source, c]) for c in np.flatnonzero(tree.dist[source])}
    for branch in branches:
        if branch.branches and _is_tied(tree.dist[branch.node], trees.costs):
            tested = _tested_from(branch)
            if not any(step.parent.predictor in tested for step in branch.path if step.parent):
                branch.if_blank = tested, trees.label_from(trial, branch.node)
    preferred = 0 if tree.classic or trees.costs is not None else tree.default
    return TreePlan(tuple(branches), root_shares(tree), trees.costs, preferred)


def _weights(node: Node, layout: TreeLayout) -> list[float]:
    children = layout.nodes[node.first : node.first + node.forks]
    return [0.0 if is_weightless(child.cases) else child.cases for child in children]


def _sides(parent: Branch, node: Node, layout: TreeLayout) -> list[Branch]:
    band = None
    below_high = node.low
    if node.high > node.low:
        band = Band(node.low, node.cut, node.high)
        below_high = float(np.nextafter(np.float32(node.high), np.float32(-np.inf)))
    low = Test(node.predictor, Relation.AT_MOST, node.low)
    high = Test(node.predictor, Relation.ABOVE, below_high)
    _, lower, upper = _weights(node, layout)
    return [
        Branch(node.first + 1, parent, low, high, lower, band),
        Branch(node.first + 2, parent, high, low, upper, band),
    ]


def _groups(parent: Branch, node: Node, layout: TreeLayout, possible: set[int] | None) -> list[Branch]:
    if possible is None:
        possible = set(layout.schema.predictors[node.predictor].codes.values()) - {MISSING_CODE}
    groups = [possible.intersection(group) for group in layout.groups(parent.node)]
    ways = list(zip(range(node.first, node.first + node.forks), groups, _weights(node, layout), strict=True))
    ways.append((parent.node, possible.difference(*groups), 0.0))  # A level that no branch holds ends at the test.
    return [
        Branch(child, parent, Test(node.predictor, Relation.AMONG, values=tuple(sorted(values))), weight=weight)
        for child, values, weight in ways
        if values or weight
    ]


def _is_tied(counts: Doubles, costs: Doubles | None) -> bool:
    merits = np.sort(counts if costs is None else -(costs @ counts)[counts != 0])
    return len(merits) > 1 and bool(merits[-1] - merits[-2] <= 1e-5 * abs(merits[-1]))


def _tested_from(branch: Branch) -> tuple[int, ...]:
    below = [branch]
    for each in below:
        below += each.branches
    return tuple(dict.fromkeys(each.predictor for each in below if each.branches))
