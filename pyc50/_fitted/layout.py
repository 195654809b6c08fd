"""The tree as it is shown: which branches appear, in what order, and the number of each node."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pyc50._engine.core.structures import FlatRules, FlatTree, NodeKind, Relation
from pyc50._frame.schema import Schema
from pyc50._support.types import Positions


class Node(NamedTuple):
    kind: int
    predictor: int
    label: int
    first: int
    forks: int
    route: int
    cases: float
    errors: float
    cut: float
    low: float
    mid: float
    high: float


class Rule(NamedTuple):
    label: int
    vote: int
    first: int
    size: int
    cover: float
    ok: float
    prior: float


@dataclass(frozen=True)
class Test:
    """What a case must satisfy to take a branch, or as one condition of a rule."""

    predictor: int
    relation: int  # A `Relation`.
    cut: float = 0.0  # A single, measured from the predictor's origin.
    values: tuple[int, ...] = ()  # The codes of levels, as in the predictor's `codes`.

    @classmethod
    def among(cls, predictor: int, values: Iterable[int]) -> "Test":
        listed = tuple(sorted(values))
        return cls(predictor, Relation.EQUALS if len(listed) == 1 else Relation.AMONG, values=listed)


class TreeLayout:
    def __init__(self, tree: FlatTree, schema: Schema) -> None:
        self.schema = schema
        self.nodes = [Node(*fields) for fields in tree.nodes.tolist()]
        self.dist = tree.dist
        self._routes = tree.routes

    def groups(self, index: int) -> list[list[int]]:
        """The values in each branch of a categorical test."""
        node = self.nodes[index]
        groups: list[list[int]] = [[] for _ in range(node.forks)]
        route = self._routes[node.route : node.route + self.schema.predictors[node.predictor].arity + 1]
        for value, branch in enumerate(route.tolist()):
            if branch >= 0:
                groups[branch].append(value)
        return groups

    def tests(self, index: int) -> list[Test]:
        """What leads down each branch."""
        node = self.nodes[index]
        if node.kind == NodeKind.THRESHOLD:
            sides = [Test(node.predictor, relation, node.cut) for relation in (Relation.AT_MOST, Relation.ABOVE)]
            return [Test(node.predictor, Relation.EQUALS, values=(1,)), *sides]
        return [Test.among(node.predictor, group) for group in (self.groups(index) if node.forks else ())]

    @cached_property
    def heights(self) -> list[int]:
        heights = [1] * len(self.nodes)
        for index in reversed(range(len(self.nodes))):
            if (node := self.nodes[index]).forks:
                heights[index] += max(heights[node.first : node.first + node.forks])
        return heights

    def display_order(self, index: int) -> list[int]:
        """The report's order of branches: empty leaves, last first, and then the lowest subtrees first."""
        node = self.nodes[index]
        children = self.nodes[node.first : node.first + node.forks]
        shown = list(range(node.forks))
        if children and children[0].cases < 0.01:  # Usually the branch for N/A, which no case took.
            shown.remove(0)
        return sorted(
            shown,
            key=lambda b: (
                (0, -b)
                if children[b].kind == NodeKind.LEAF and children[b].cases == 0
                else (self.heights[node.first + b], b)
            ),
        )

    def branches(self, index: int) -> list[tuple[int, Test]]:
        """The children that are drawn, in the order in which they are numbered, each with its test."""
        node = self.nodes[index]
        tests = self.tests(index)
        order = self.display_order(index)
        if node.kind == NodeKind.THRESHOLD:
            return [(node.first + b, tests[b]) for b in sorted(order)]
        return [(node.first + b, self._as_taken(tests, b)) for b in order if tests[b].values]

    def _as_taken(self, tests: list[Test], branch: int) -> Test:
        """A level spelled N/A is listed in some branch, though its rows take the first that says N/A."""
        test = tests[branch]
        twin = self.schema.predictors[test.predictor].not_applicable_twin
        if twin not in test.values or len(test.values) == 1 or not any(1 in other.values for other in tests[:branch]):
            return test
        return Test.among(test.predictor, (value for value in test.values if value != twin))

    def walk(self) -> Iterator[tuple[int, int, Test | None]]:
        """Each drawn node, depth first, with its parent (-1 for the root) and the test that leads to it."""
        pending: list[tuple[int, int, Test | None]] = [(0, -1, None)]
        while pending:
            yield (step := pending.pop())
            pending += [(child, step[0], test) for child, test in reversed(self.branches(step[0]))]

    @cached_property
    def numbers(self) -> dict[int, int]:
        """The number of each drawn node, from 1, as in R's `as.party`."""
        return {index: number for number, (index, _, _) in enumerate(self.walk(), 1)}

    def shown_as(self) -> Positions:
        """A number for every node. A branch that is not drawn has its parent's."""
        numbers = [1]
        for index, node in enumerate(self.nodes):
            for branch in range(node.first, node.first + node.forks):
                numbers.append(self.numbers.get(branch, numbers[index]))
        return np.array(numbers)

    @property
    def drawn_leaves(self) -> int:
        return sum(self.nodes[index].kind == NodeKind.LEAF for index in self.numbers)


def rules_of(ruleset: FlatRules, schema: Schema) -> list[tuple[Rule, list[Test]]]:
    tests = []
    for relation, predictor, value, cut in ruleset.conditions.tolist():
        values: tuple[int, ...] = (value,) if relation == Relation.EQUALS else ()
        if relation == Relation.AMONG:
            members = ruleset.members[value : value + schema.predictors[predictor].arity + 1]
            values = tuple(members.nonzero()[0].tolist())
        tests.append(Test(predictor, relation, cut, values))
    rules = [Rule(*fields) for fields in ruleset.rules.tolist()]
    return [(rule, tests[rule.first : rule.first + rule.size]) for rule in rules]
