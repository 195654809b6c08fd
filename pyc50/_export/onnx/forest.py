"""ONNX's own trees, which send each row down one path, and add up what they find at its end."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pyc50._engine.core.structures import MISSING_CODE, Relation
from pyc50._export.onnx.graph import WHOLE, Graph, Tensor
from pyc50._fitted.layout import Test
from pyc50._frame.schema import Schema


@dataclass(eq=False)
class Step:
    """A node of such a tree. A missing value fails its test, unless it says otherwise."""

    mode: str = "LEAF"
    feature: int = 0
    limit: float = 0.0
    passed: "Step | None" = None
    failed: "Step | None" = None
    passes_missing: bool = False
    adds: Mapping[int, float] | None = None  # To some of the targets.


class Features:
    """What the trees test: the cells of the predictors, and then one more column for each way of grouping levels.

    The operator that could test a set of levels itself is not yet in every runtime.
    """

    def __init__(self, schema: Schema, predictors: Sequence[int]) -> None:
        self.schema = schema
        self.column_of = {predictor: column for column, predictor in enumerate(predictors)}
        self._groupings: dict[tuple[int, tuple[tuple[int, ...], ...]], int] = {}

    @property
    def width(self) -> int:
        return max(len(self.column_of), 1) + len(self._groupings)

    def of_groups(self, predictor: int, groups: Sequence[tuple[int, ...]]) -> int:
        """The feature that is the number of a value's group, or NaN if it is in none."""
        return self._groupings.setdefault((predictor, tuple(groups)), self.width)

    def step(self, test: Test, passed: Step, failed: Step) -> Step:
        column = self.column_of[test.predictor]
        if test.relation in (Relation.AT_MOST, Relation.ABOVE):
            mode = "BRANCH_LEQ" if test.relation == Relation.AT_MOST else "BRANCH_GT"
            return Step(mode, column, test.cut, passed, failed)
        if test.relation != Relation.MISSING:
            return Step("BRANCH_LEQ", self.of_groups(test.predictor, [test.values]), 0, passed, failed)
        if self.schema.arity[test.predictor]:
            return Step("BRANCH_LEQ", column, MISSING_CODE, passed, failed)
        return Step("BRANCH_LEQ", column, -np.inf, passed, failed, passes_missing=True)

    def of(self, graph: Graph, cells: Tensor) -> Tensor:
        if not self._groupings:
            return cells
        tables = []
        for predictor, groups in self._groupings:
            tables.append(np.full(self.schema.arity[predictor] + 1, np.nan, np.float32))
            for number, values in enumerate(groups):
                tables[-1][list(values)] = number
        starts = np.cumsum([0, *map(len, tables[:-1])], dtype=np.int64)
        columns = [self.column_of[predictor] for predictor, _ in self._groupings]
        codes = graph.cast(graph("Gather", cells, columns, axis=1), WHOLE)
        return graph("Concat", cells, graph("Gather", np.concatenate(tables), graph("Add", codes, starts)), axis=1)


def forest(graph: Graph, features: Tensor, roots: Sequence[Step], targets: int, aggregate: str = "SUM") -> Tensor:
    """For each row and target, a single. It is 0 if no tree adds anything."""
    lists: defaultdict[str, list[Any]] = defaultdict(list)
    for tree, root in enumerate(roots or [Step()]):
        steps = [root]
        for number, step in enumerate(steps):
            lists["nodes_treeids"].append(tree)
            lists["nodes_nodeids"].append(number)
            lists["nodes_modes"].append(step.mode)
            lists["nodes_featureids"].append(step.feature)
            lists["nodes_values"].append(float(step.limit))
            lists["nodes_missing_value_tracks_true"].append(int(step.passes_missing))
            if step.passed and step.failed:
                lists["nodes_truenodeids"].append(len(steps))
                lists["nodes_falsenodeids"].append(len(steps) + 1)
                steps += [step.passed, step.failed]
                continue
            lists["nodes_truenodeids"].append(0)
            lists["nodes_falsenodeids"].append(0)
            for target, amount in (step.adds or {0: 0}).items():
                lists["target_treeids"].append(tree)
                lists["target_nodeids"].append(number)
                lists["target_ids"].append(target)
                lists["target_weights"].append(float(amount))
    return graph("TreeEnsembleRegressor", features, n_targets=targets, aggregate_function=aggregate, **lists)
