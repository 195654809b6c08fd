"""The kinds of model. Each has one module here, which says how it scores.

Read `scorer` first. Whatever differs by kind elsewhere matches on `Fit.scorer` once, and ends in `assert_never`. So a
kind that is added to `AnyScorer` is a type error wherever it is not yet known.
"""

from collections.abc import Callable
from typing import Literal

from pyc50._fitted.kinds.rules import RuleScorer
from pyc50._fitted.kinds.trees import TreeScorer

Kind = Literal["trees", "rules"]  # As a saved model names it.
AnyScorer = TreeScorer | RuleScorer
SCORERS: dict[Kind, Callable[..., AnyScorer]] = {"trees": TreeScorer, "rules": RuleScorer}
