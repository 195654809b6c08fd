"""Rules in ONNX. Each is a tree with one path, at whose end it adds its vote or its points."""

from collections.abc import Mapping, Sequence

import numpy as np

from pyc50._export.onnx.forest import Features, Step, forest
from pyc50._export.onnx.graph import DOUBLE, WHOLE, Graph, Tensor
from pyc50._export.plan import PlannedRule, PointsPlan, RulesetPlan
from pyc50._fitted.kinds.points import LOG_ODDS_A_POINT


class RulesWriter:
    def __init__(self, plans: Sequence[RulesetPlan], features: Features) -> None:
        self.plans = plans
        self.features = features
        self.classes = classes = len(features.schema.classes)
        # The targets are each trial's classes, and then its count of the rules that hold.
        self.counting = []
        # A rule's place in `votes` is the greater, the more specific it is.
        self.ranking = []
        self.votes = [0]
        for trial, plan in enumerate(plans):
            first = trial * (classes + 1)
            for rule in reversed(plan.rules):
                self.counting.append(_path(rule, features, {first + rule.label: rule.worth, first + classes: 1}))
                self.ranking.append(_path(rule, features, {trial * classes + rule.label: len(self.votes)}))
                self.votes.append(rule.worth)

    @property
    def width(self) -> int:
        """About how many values it takes to score a row."""
        return self.features.width + 10 * len(self.plans) * self.classes

    def alone(self, graph: Graph, cells: Tensor) -> tuple[Tensor, Tensor]:
        """Each row's class, and what its probabilities are in proportion to."""
        labels, scores, _ = self._scores(graph, cells)
        scores = graph("Squeeze", scores, [1])
        has_none = graph("Equal", graph("ReduceSum", scores, [1]), 0.0)
        return graph("Squeeze", labels, [1, 2]), graph("Where", has_none, 1.0, scores)

    def ballots(self, graph: Graph, cells: Tensor) -> tuple[Tensor, Tensor]:
        """For each row and trial, its class and its confidence."""
        labels, scores, matches = self._scores(graph, cells)
        confidences = graph("Where", graph("Equal", matches, 0.0), 0.5, graph("GatherElements", scores, labels, axis=2))
        return graph("Squeeze", labels, [2]), graph("Squeeze", confidences, [2])

    def _scores(self, graph: Graph, cells: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """For each row and trial: its class, each class's score, and how many rules hold."""
        trials = len(self.plans)
        classes = self.classes
        features = self.features.of(graph, cells)
        counts = graph.cast(forest(graph, features, self.counting, trials * (classes + 1)), DOUBLE)
        counts = graph("Reshape", counts, [-1, trials, classes + 1])
        votes, matches = graph.several("Split", [graph.name(), graph.name()], counts, [classes, 1], axis=2)
        places = graph.cast(forest(graph, features, self.ranking, trials * classes, "MAX"), WHOLE)
        specific = graph("Reshape", graph("Gather", np.array(self.votes) / 1000, places), [-1, trials, classes])

        at_a_tie = 0.5 * np.eye(classes)[[plan.default for plan in self.plans]]
        labels = graph("ArgMax", graph("Add", votes, at_a_tie), axis=2)
        shares = graph("Div", votes, graph("Mul", matches, 1000.0))
        has_won = graph("Equal", labels, np.arange(classes))
        scores = graph("Where", has_won, graph("Max", specific, shares), graph("Min", specific, shares))
        return labels, graph("Where", graph("Greater", votes, 0.0), scores, 0.0), matches


class PointsWriter:
    def __init__(self, plan: PointsPlan, features: Features) -> None:
        self.plan = plan
        self.features = features
        self.paths = [_path(rule, features, {rule.label: rule.worth}) for rule in plan.rules]

    @property
    def width(self) -> int:
        return self.features.width + 5 * len(self.plan.bases)

    def alone(self, graph: Graph, cells: Tensor) -> tuple[Tensor, Tensor]:
        points = forest(graph, self.features.of(graph, cells), self.paths, len(self.plan.bases))
        points = graph("Add", graph.cast(points, DOUBLE), np.array(self.plan.bases, np.float64))
        behind = graph("Sub", points, graph("ReduceMax", points, [1]))
        return graph.winner(points), graph("Exp", graph("Mul", behind, LOG_ODDS_A_POINT))


def _path(rule: PlannedRule, features: Features, adds: Mapping[int, float]) -> Step:
    step = Step(adds=adds)
    for test in reversed(rule.tests):
        step = features.step(test, step, Step())
    return step
