"""The kinds of model. Each has one module here, which says how it scores.

Read `scorer` first. Whatever differs by kind elsewhere matches on `Fit.kind` once, and ends in `assert_never`. So a
kind that is added to `Kind` is a type error wherever it is not yet known.
"""

from collections.abc import Callable
from typing import Literal, assert_never

from pyc50._fitted.kinds.points import PointScorer
from pyc50._fitted.kinds.rules import RuleScorer
from pyc50._fitted.kinds.trees import TreeScorer

Kind = Literal["trees", "rules", "scorecard"]  # As a saved model names it.
AnyScorer = TreeScorer | RuleScorer | PointScorer


def scorer_for(kind: Kind) -> Callable[..., AnyScorer]:
    match kind:
        case "trees":
            return TreeScorer
        case "rules":
            return RuleScorer
        case "scorecard":
            return PointScorer
        case _:
            assert_never(kind)
