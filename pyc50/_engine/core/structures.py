"""What the engine takes and gives: plain arrays and numbers.

Cells
    A float32 array with one row per predictor and one column per case. A number is itself, NaN when missing
    and -inf when not applicable. A categorical value is 0 when missing, 1 when not applicable, and 2 onwards
    for the levels. A predictor's *arity* is its greatest value, or 0 if it is numeric.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyc50._engine.core.constants import holds_cases

Cells = NDArray[np.float32]
Doubles = NDArray[np.float64]
Ints = NDArray[np.int32]
Mask = NDArray[np.bool_]
Records = NDArray[Any]

MISSING_CODE = 0
NOT_APPLICABLE_CODE = 1
FIRST_LEVEL_CODE = 2
NOT_APPLICABLE_NUMBER = -np.inf


# These two are not enums: comparing an array with one runs Python code, in which NumPy would drop a Ctrl-C.
class NodeKind:
    """The kinds of node, numbered as in the model text."""

    LEAF = 0
    MULTIWAY = 1
    THRESHOLD = 2
    SUBSET = 3


class Relation:
    """The kinds of condition in a rule."""

    EQUALS = 0
    AT_MOST = 1
    ABOVE = 2
    AMONG = 3
    MISSING = 4  # Only a scorecard has it.


def _record(integers: str, reals: str) -> np.dtype[np.void]:
    fields = [(name, "i4") for name in integers.split()] + [(name, "f8") for name in reals.split()]
    return np.dtype(fields, align=True)


# These mirror the structs of tree.pxd, ruleset.pxd and predict/tree_walk.pxd, where each field is explained.
NODE = _record("kind predictor label first forks route", "cases errors cut low mid high")
RULE = _record("label vote first size", "cover ok prior")
CONDITION = _record("relation predictor value", "cut")
ARRIVAL = _record("row node source", "fraction")


@dataclass(frozen=True, eq=False)
class FlatTree:
    """A finished tree. Node 0 is the root; a test's branches are adjacent and come after it."""

    nodes: Records
    dist: Doubles  # The weight of each class at each node.
    routes: Ints  # For a categorical test, routes[node.route + value] is the value's branch, or -1.
    classic: bool = False  # An ID3 or C4.5 tree, used as it is: nothing is rounded, and ties go to the first class.

    @property
    def default(self) -> int:
        return int(self.nodes["label"][0])

    @property
    def parents(self) -> NDArray[np.intp]:
        """Each node's parent; the root is its own."""
        return np.concatenate([[0], np.repeat(np.arange(len(self.nodes)), self.nodes["forks"])])

    @property
    def depths(self) -> list[slice]:
        """Nodes are stored breadth first, so each depth is a slice."""
        depths = [slice(0, 1)]
        while (end := depths[-1].stop) < len(self.nodes):
            depths.append(slice(end, end + int(self.nodes["forks"][depths[-1]].sum())))
        return depths

    def summed_up(self, values: Doubles) -> Doubles:
        """For each node, its own value plus those of all the nodes below it."""
        totals = values.copy()
        parents = self.parents
        for depth in reversed(self.depths[1:]):
            np.add.at(totals, parents[depth], totals[depth])
        return totals

    @property
    def size(self) -> int:
        """The number of leaves that hold any cases."""
        return int(np.count_nonzero((self.nodes["kind"] == NodeKind.LEAF) & holds_cases(self.nodes["cases"])))


@dataclass(frozen=True, eq=False)
class FlatRules:
    """A finished ruleset, in its final order."""

    rules: Records
    conditions: Records
    members: Mask  # For a set, members[condition.value + value] says whether the value is in it.
    default: int

    @property
    def size(self) -> int:
        return len(self.rules)


Classifier = FlatTree | FlatRules


def tests_of(classifier: Classifier) -> Records:
    """A tree's tests or a ruleset's conditions. Each has a `predictor` and a `cut`."""
    if isinstance(classifier, FlatTree):
        return classifier.nodes[classifier.nodes["forks"] > 0]
    return classifier.conditions


@dataclass(frozen=True, eq=False)
class Sample:
    """Encoded cases with known classes."""

    cells: Cells
    labels: Ints

    def take(self, rows: NDArray[Any]) -> "Sample":
        return Sample(self.cells.take(rows, axis=1), self.labels[rows])


@dataclass(frozen=True, eq=False)
class Domain:
    """What is fixed about the classes and the predictors, whichever rows are drawn for training."""

    n_classes: int
    arity: Ints
    ordered: Mask
    usable: Mask  # False for a predictor with fewer than two levels.
    has_missing: Mask
    has_not_applicable: Mask


@dataclass(frozen=True)
class Shortcuts:
    """What the engine does only for speed. The tests switch each off, to show that it changes no model."""

    kept_orders: bool = True  # Keep the sorted order of a column of few values too, unless the table is large.
    histograms: bool = True  # Count a numeric predictor with few values, instead of keeping it sorted.
    subtraction: bool = True  # Find the largest branch's totals and histograms from its parent's, less the others'.
    rough_scores: bool = True  # Score exactly only the cuts and merges that a rough score leaves in the running.
    segment_bounds: bool = True  # Between two classes, skip the parts of a sorted list that cannot hold the best cut.
    kept_totals: bool = True  # In pruning, do not send a branch's own cases down it again.
    stable_order: bool = True  # Keep the cases in an order of our own, wherever R's cannot matter.
    subtree_threads: bool = True  # Grow and prune small subtrees on other threads.


@dataclass(frozen=True)
class FitOptions:
    """The settings of a C5.0 fit."""

    trials: int
    rules: bool
    subset: bool
    bands: int
    winnow: bool
    global_pruning: bool
    confidence: float
    min_cases: int
    soft_thresholds: bool
    early_stopping: bool
    max_depth: int | None = None  # The most tests on a path.
    earlier_average: float | None = None  # What winnowing takes the mean case weight to be, if not the true one.
    shortcuts: Shortcuts = Shortcuts()
