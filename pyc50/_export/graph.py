"""Trees and rules as rows: the branches that a case can take, and the ends at which it scores.

A rule is a chain of branches from its trial's root, which a missing value cannot take. A set of levels is one
branch for each run of consecutive codes.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from pyc50._columns.numbers import date_text
from pyc50._engine.core.constants import is_weightless
from pyc50._engine.core.structures import FlatRules, FlatTree, Kind, Relation
from pyc50._export.dialects import real
from pyc50._model.fit import Fit
from pyc50._model.layout import Layout, Test, rules_of
from pyc50._model.scoring import root_shares

_FAR = 1e300


class Branch(NamedTuple):
    node: int
    child: int
    next_test: int  # The predictor that the child tests, or -1.
    above: Any  # The range of values that take it.
    up_to: Any
    cases: float = 0.0  # A missing value takes it with this share of the node's cases.
    node_cases: float = 1.0
    side: int = 0  # At a tree's threshold: 1 for the lower branch and -1 for the upper.
    low: float = 0.0  # A soft threshold's bounds; all three are equal for any other test.
    cut: float = 0.0
    high: float = 0.0


class End(NamedTuple):
    node: int
    trial: int
    label: int
    amount: float  # A leaf's weight of this class, or a rule's vote.
    cases: float  # A leaf's weight in all, or a rule's rank by specificity.
    counted: int  # 1 for one row of each leaf or rule.


class Graph:
    """Node 0 leads to the root of each trial, where the default class scores nothing, so that it always has a row."""

    def __init__(self, fit: Fit) -> None:
        self.schema = fit.schema
        self.branches: list[Branch] = []
        self.ends: list[End] = []
        self.priors: list[tuple[int, int, float, int]] = []  # Trial, class, its prior, and whether it wins ties.
        self._nodes = 1
        for trial, (fitted, flat) in enumerate(zip(fit.classifiers, fit.rounded, strict=True)):
            is_tree = isinstance(fitted, FlatTree)
            root = self._add_tree(flat, trial) if is_tree else self._add_rules(flat, trial)
            preferred = 0 if is_tree and flat.classic else flat.default
            self.ends.append(End(root, trial, preferred, 0.0, 1.0, 0))
            shares = root_shares(flat) if is_tree else np.zeros(len(self.schema.classes))
            self.priors += [
                (trial, label, share, int(label == preferred)) for label, share in enumerate(shares.tolist())
            ]

    def _new_nodes(self, count: int) -> int:
        self._nodes += count
        return self._nodes - count

    def _ranges(self, test: Test) -> Iterator[tuple[Any, Any]]:
        if test.relation in (Relation.EQUALS, Relation.AMONG):
            for _, run in groupby(enumerate(test.values), lambda pair: pair[1] - pair[0]):
                values = [value for _, value in run]
                yield values[0] - 1.0, float(values[-1])
            return
        # Halfway to the next single: a database that reads the literal slightly wrong still cuts in the same place.
        with np.errstate(over="ignore"):
            bound = real((test.cut + float(np.nextafter(np.float32(test.cut), np.float32(np.inf)))) / 2)
        if self.schema.predictors[test.predictor].kind == "date":
            bound += f" /* {date_text(test.cut)} */"
        yield (-_FAR, bound) if test.relation == Relation.AT_MOST else (bound, _FAR)

    def _add_tree(self, tree: FlatTree, trial: int) -> int:
        layout = Layout(tree, self.schema)
        nodes, root = layout.nodes, self._new_nodes(len(layout.nodes))
        next_tests = [node.predictor if node.forks else -1 for node in nodes]
        self.branches.append(Branch(0, root, next_tests[0], -_FAR, _FAR))
        if not nodes[0].forks:
            self._add_ends(root, trial, tree.dist[0].tolist(), nodes[0].cases)
        for index, node in enumerate(nodes):
            tests = layout.tests(index)
            for branch, test in enumerate(tests):
                if node.kind == Kind.THRESHOLD and branch == 0:
                    continue
                child = node.first + branch
                row = Branch(root + index, root + child, next_tests[child], 0.0, 0.0, nodes[child].cases, node.cases)
                ranges = list(self._ranges(test)) or [(0.0, 0.0)]
                if node.kind == Kind.THRESHOLD:
                    row = row._replace(side=1 if branch == 1 else -1)
                    if node.high > node.low:
                        row, ranges = row._replace(low=node.low, cut=node.cut, high=node.high), [(-_FAR, _FAR)]
                for i, (above, up_to) in enumerate(ranges):
                    self.branches.append(row._replace(above=above, up_to=up_to, cases=0.0 if i else row.cases))
                if not nodes[child].forks:
                    source = index if is_weightless(nodes[child].cases) else child
                    self._add_ends(root + child, trial, tree.dist[source].tolist(), nodes[source].cases)
            if node.kind == Kind.SUBSET:  # A value that no branch holds scores as if the test were a leaf.
                held = {value for test in tests for value in test.values}
                values = tuple(v for v in range(1, self.schema.predictors[node.predictor].arity + 1) if v not in held)
                if values:
                    end = self._new_nodes(1)
                    stray = Test(node.predictor, Relation.AMONG, values=values)
                    self.branches += [Branch(root + index, end, -1, *bounds) for bounds in self._ranges(stray)]
                    self._add_ends(end, trial, tree.dist[index].tolist(), node.cases)
        return root

    def _add_ends(self, node: int, trial: int, counts: Sequence[float], cases: float) -> None:
        present = [label for label, count in enumerate(counts) if count and cases]
        self.ends += [End(node, trial, label, counts[label], cases, int(label == present[0])) for label in present]

    def _add_rules(self, ruleset: FlatRules, trial: int) -> int:
        rules, root = rules_of(ruleset, self.schema), self._new_nodes(1)
        self.branches.append(Branch(0, root, -1, -_FAR, _FAR))
        by_specificity = sorted(rules, key=lambda pair: (pair[0].cover, -pair[0].vote))
        for rank, (rule, tests) in enumerate(by_specificity):
            first = self._new_nodes(len(tests) + 1)
            self.branches.append(Branch(0, first, tests[0].predictor, -_FAR, _FAR))
            for i, test in enumerate(tests):
                next_test = tests[i + 1].predictor if i + 1 < len(tests) else -1
                self.branches += [Branch(first + i, first + i + 1, next_test, *bounds) for bounds in self._ranges(test)]
            self.ends.append(End(first + len(tests), trial, rule.label, float(rule.vote), float(rank), 1))
        return root
