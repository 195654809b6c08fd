"""Trees in ONNX.

ONNX's own trees take each row to a leaf, or to the first test that would divide it. They cannot divide a row, so from
there a loop moves all the *parts* of such rows down one level at a time. It rounds them as the engine does.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from pyc50._engine.core.structures import Doubles
from pyc50._export.onnx.forest import Features, Step, forest
from pyc50._export.onnx.graph import DOUBLE, SINGLE, WHOLE, Graph, Tensor
from pyc50._export.tree_plan import LEAST_PART, Band, Branch, TreePlan

_MOST_NODES = 2**24  # ONNX's trees give singles, which hold every whole number only so far.


class _Fork(NamedTuple):
    """How the loop moves a part on from one node. Every node has two ways on, a lower and an upper."""

    column: int = 0
    route: int = 0  # Where its lower ways are listed. A test of levels has one for each value.
    upper: int = 0
    has_levels: bool = False
    always_divides: bool = False
    weight: float = 1.0  # A part with no value is multiplied by each way's weight, and divided by this.
    lower_weight: float = 0.0
    upper_weight: float = 0.0
    low: float = np.inf  # The lower way takes all of a value up to this,
    high: float = np.inf  # and the upper one all from this.
    cut: float = 0.0
    run_below: float = 1.0
    run_above: float = 1.0


class TreesWriter:
    def __init__(self, plans: Sequence[TreePlan], features: Features) -> None:
        self.plans = plans
        self.features = features
        self.classes = len(features.schema.classes)
        self.nodes = [branch for plan in plans for branch in plan.branches]
        if len(self.nodes) > _MOST_NODES:
            raise ValueError(f"this model has {len(self.nodes):,} nodes, and ONNX can number only {_MOST_NODES:,}")
        self.numbers = {branch: number for number, branch in enumerate(self.nodes)}
        self.trial_of = np.repeat(np.arange(len(plans)), [len(plan.branches) for plan in plans])
        self.priors = np.array([plan.priors for plan in plans])
        self.labels = np.array([node.label for node in self.nodes], np.int64)
        self.cases = np.array([node.cases or 1 for node in self.nodes], np.float32)
        self.counts = np.zeros((len(self.nodes), self.classes), np.float32)
        for counts, node in zip(self.counts, self.nodes, strict=True):
            counts[list(node.counts)] = list(node.counts.values())
        self.roots = [self._steps(plan, trial) for trial, plan in enumerate(plans)]

        self.routes = [0]
        self.forks = [_Fork()] * len(self.nodes)  # Those that divide a part among more than two ways come after these.
        for number, node in enumerate(self.nodes):
            if node.branches:
                self.forks[number] = self._fork(node)

    @property
    def width(self) -> int:
        """About how many values it takes to score a row that has no values, and so reaches every leaf."""
        return self.features.width + len(self.nodes) * (2 + self.classes) // 4

    def alone(self, graph: Graph, cells: Tensor) -> tuple[Tensor, Tensor]:
        """Each row's class, and what its probabilities are in proportion to."""
        return self._scored(graph, cells, self._smoothed_at_leaves())

    def ballots(self, graph: Graph, cells: Tensor) -> tuple[Tensor, Tensor]:
        """For each row and trial, its class and its confidence."""
        confidences = self._smoothed_at_leaves()[np.arange(len(self.nodes)), self.labels]
        labels, confidences_of_rows = self._scored(graph, cells, confidences)
        shape = [-1, len(self.plans)]
        return graph("Reshape", labels, shape), graph("Reshape", confidences_of_rows, shape)

    def _smoothed_at_leaves(self) -> Doubles:
        cases = self.cases[:, None].astype(np.float64)
        return np.asarray((cases * (self.counts / self.cases[:, None]) + self.priors[self.trial_of]) / (cases + 1))

    def _scored(self, graph: Graph, cells: Tensor, at_leaves: Doubles) -> tuple[Tensor, Tensor]:
        """For each row, and within it each trial: the class, and the smoothed score of every class or only of that."""
        ends = forest(graph, self.features.of(graph, cells), self.roots, len(self.plans))
        ends = graph("Reshape", graph.cast(ends, WHOLE), [-1])
        labels = graph("Gather", np.where([bool(node.branches) for node in self.nodes], -1, self.labels), ends)
        values = graph("Gather", at_leaves, ends)
        divided = graph("NonZero", graph("Less", labels, 0))

        def with_divided_rows(graph: Graph) -> list[Tensor]:
            places = graph("Squeeze", divided, [0])
            own_labels, smoothed = self._of_divided(graph, cells, places, graph("Gather", ends, places))
            if at_leaves.ndim == 1:
                smoothed = graph.picked(smoothed, own_labels)
            places = graph("Unsqueeze", places, [1])
            return [graph("ScatterND", labels, places, own_labels), graph("ScatterND", values, places, smoothed)]

        are_any = graph("Greater", graph("Size", divided), 0)
        all_labels, all_values = graph.either(are_any, with_divided_rows, {labels: WHOLE, values: DOUBLE})
        return all_labels, all_values

    def _of_divided(self, graph: Graph, cells: Tensor, places: Tensor, starts: Tensor) -> tuple[Tensor, Tensor]:
        """A *pair* is a row and a trial. From their places among all, and their nodes: their classes and scores."""
        first_cells = graph("Mul", graph("Div", places, len(self.plans)), graph("Shape", cells, start=1))
        step = partial(self._one_level_down, cells=graph("Reshape", cells, [-1]), first_cells=first_cells)
        start: dict[Tensor, int] = {
            graph("Range", 0, graph("Size", places), 1): WHOLE,
            starts: WHOLE,
            graph.filled(places, [], np.float32(1)): SINGLE,
            graph.filled(places, [self.classes + 1], 0.0): DOUBLE,
        }
        sums = graph.repeated(step, start)[-1]
        scores, support = graph.several("Split", [graph.name(), graph.name()], sums, [self.classes, 1], axis=1)
        trials = graph("Mod", places, len(self.plans))
        merits = scores
        if (costs := self.plans[0].costs) is not None:
            merits = graph("Where", graph("Equal", scores, 0.0), -np.inf, graph("MatMul", scores, -costs.T))
        labels = graph.winner(merits, graph("Gather", [plan.preferred for plan in self.plans], trials))
        amounts = graph("Add", graph("Mul", support, scores), graph("Gather", self.priors, trials))
        return labels, graph("Div", amounts, graph("Add", support, 1.0))

    def _one_level_down(
        self,
        graph: Graph,
        pairs: Tensor,
        nodes: Tensor,
        parts: Tensor,
        sums: Tensor,
        cells: Tensor,
        first_cells: Tensor,
    ) -> tuple[Tensor, list[Tensor]]:
        """Each part goes down both ways. One that comes to a leaf is added to its pair's sums, and goes no further."""
        tables = dict(zip(_Fork._fields, zip(*self.forks, strict=True), strict=True))

        def own(field: str, dtype: type = np.float32) -> Tensor:
            return graph("Gather", np.array(tables[field], dtype), nodes)

        x = graph("Gather", cells, graph("Add", graph("Gather", first_cells, pairs), own("column", np.int64)))
        has_levels = own("has_levels", bool)
        route = graph("Add", own("route", np.int64), graph.cast(graph("Where", has_levels, x, np.float32(0)), WHOLE))
        ways = graph("Concat", graph("Gather", self.routes, route), own("upper", np.int64), axis=0)

        lower_share = graph.cast(graph("LessOrEqual", x, own("low")), SINGLE)
        if any(node.band for node in self.nodes):
            lower_share = _within_bands(graph, x, own, lower_share)
        is_missing = graph("Or", graph("IsNaN", x), own("always_divides", bool))
        least = graph("Where", has_levels, np.float32(0), np.float32(LEAST_PART))
        both = []
        for way, share in (("lower_weight", lower_share), ("upper_weight", graph("Sub", np.float32(1), lower_share))):
            if_missing = graph("Div", graph("Mul", parts, own(way)), own("weight"))
            if_known = graph("Mul", parts, share)
            if_known = graph("Where", graph("Less", if_known, least), np.float32(0), if_known)
            both.append(graph("Where", is_missing, if_missing, if_known))
        moved = graph("Concat", pairs, pairs, axis=0), ways, graph("Concat", *both, axis=0)

        is_leaf = np.zeros(len(self.forks), bool)
        is_leaf[: len(self.nodes)] = [not node.branches for node in self.nodes]
        has_ended = graph("Gather", is_leaf, ways)
        is_left = graph("Greater", moved[2], np.float32(0))
        ended = [graph("Compress", each, graph("And", is_left, has_ended)) for each in moved]
        going = [graph("Compress", each, graph("And", is_left, graph("Not", has_ended))) for each in moved]
        return graph("Greater", graph("Size", going[0]), 0), [*going, self._added(graph, sums, *ended)]

    def _added(self, graph: Graph, sums: Tensor, pairs: Tensor, leaves: Tensor, parts: Tensor) -> Tensor:
        parts = graph("Unsqueeze", parts, [1])
        cases = graph("Gather", self.cases[:, None], leaves)
        scores = graph("Div", graph("Mul", parts, graph("Gather", self.counts, leaves)), cases)
        more = graph.cast(graph("Concat", scores, graph("Mul", parts, cases), axis=1), DOUBLE)
        rows = graph("Expand", graph("Unsqueeze", pairs, [1]), [1, self.classes + 1])
        return graph("ScatterElements", sums, rows, more, reduction="add")

    # The tables.

    def _steps(self, plan: TreePlan, trial: int) -> Step:
        """ONNX's tree, which gives the number of the node at which a row stops."""
        steps: dict[Branch, Step] = {}
        for node in reversed(plan.branches):
            step = Step(adds={trial: self.numbers[node]})
            tests = [branch.taken for branch in node.branches if branch.taken]
            below = [steps.pop(branch) for branch in node.branches]
            if tests and self.features.schema.arity[node.predictor]:
                feature = self.features.of_groups(node.predictor, [test.values for test in tests])
                step = _search(feature, [*below, step], 0)
            else:
                for test, passed in zip(tests, below, strict=True):
                    step = self.features.step(test, passed, step)
            steps[node] = step
        return steps[plan.branches[0]]

    def _fork(self, node: Branch) -> _Fork:
        column = self.features.column_of[node.predictor]
        arity = self.features.schema.arity[node.predictor]
        if arity:
            ways = [self._among([branch for branch in node.branches if branch.weight], node)] * (arity + 1)
            for branch in node.branches:
                for value in branch.taken.values if branch.taken else ():
                    ways[value] = self.numbers[branch]
            return _Fork(column, self._listed(ways), has_levels=True)
        lower, upper = node.branches
        assert lower.taken is not None
        band = lower.band or Band(lower.taken.cut, lower.taken.cut, lower.taken.cut)
        return _Fork(
            column=column,
            route=self._listed([self.numbers[lower]]),
            upper=self.numbers[upper],
            weight=node.weight or 1.0,
            lower_weight=lower.weight,
            upper_weight=upper.weight,
            low=band.low,
            high=band.high,
            cut=band.cut,
            run_below=band.run_below,
            run_above=band.run_above,
        )

    def _among(self, branches: list[Branch], parent: Branch) -> int:
        """A new node that divides a part among some of the branches of a test."""
        fork = _Fork(always_divides=True)
        if len(branches) > 2:
            lower, upper = (self._among(half, parent) for half in (branches[::2], branches[1::2]))
            fork = fork._replace(route=self._listed([lower]), upper=upper, lower_weight=1.0, upper_weight=1.0)
        elif branches:
            fork = fork._replace(
                route=self._listed([self.numbers[branches[0]]]),
                upper=self.numbers[branches[-1]],
                weight=parent.weight,
                lower_weight=branches[0].weight,
                upper_weight=branches[1].weight if len(branches) == 2 else 0.0,
            )
        self.forks.append(fork)
        return len(self.forks) - 1

    def _listed(self, ways: list[int]) -> int:
        self.routes += ways
        return len(self.routes) - len(ways)


def _search(feature: int, steps: list[Step], first: int) -> Step:
    """To the step whose place is the feature's value, counting from `first`. NaN goes to the last."""
    if len(steps) == 1:
        return steps[0]
    half = len(steps) // 2
    lower = _search(feature, steps[:half], first)
    return Step("BRANCH_LEQ", feature, first + half - 1, lower, _search(feature, steps[half:], first + half))


def _within_bands(graph: Graph, x: Tensor, own: Callable[..., Tensor], outside: Tensor) -> Tensor:
    """The lower way's share of each value, which is `outside` unless the value lies within a soft threshold."""

    def run_from(end: str, run: str) -> Tensor:
        distance = graph.cast(graph("Sub", x, own(end)), DOUBLE)
        return graph("Div", graph("Mul", distance, 0.5), own(run, np.float64))

    below = graph("Sub", 1.0, run_from("low", "run_below"))
    share = graph("Where", graph("LessOrEqual", x, own("cut")), below, run_from("high", "run_above"))
    is_within = graph("And", graph("Greater", x, own("low")), graph("Less", x, own("high")))
    return graph("Where", is_within, graph.cast(share, SINGLE), outside)
