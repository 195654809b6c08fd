"""What a model remembers of its table: the classes, and each predictor's type, levels and expression."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from pyc50._columns.labels import Label, in_r_order, spelling, squeezed
from pyc50._engine.core.structures import FIRST_LEVEL_CODE, MISSING_CODE, NOT_APPLICABLE_CODE, Ints
from pyc50._formula.expressions import Column, Expression, columns_of
from pyc50._formula.tokens import quoted_name


def first_places(labels: Iterable[Label], start: int = 0) -> dict[str, int]:
    """Each spelling's place among the labels. Labels spelled alike share the first one's."""
    places: dict[str, int] = {}
    for place, label in enumerate(labels, start):
        places.setdefault(spelling(label), place)
    return places


@dataclass(frozen=True)
class Predictor:
    name: str
    expression: Expression
    kind: Literal["numeric", "date", "categorical"]
    levels: tuple[Label, ...] = ()
    ordered: bool = False
    from_text: bool = False  # Whether the levels are just the values of a text column, as they first appeared.

    @property
    def arity(self) -> int:
        return len(self.levels) + 1 if self.kind == "categorical" else 0

    @property
    def has_order(self) -> bool:
        """An ordered factor of two levels is treated as a plain one."""
        return self.ordered and len(self.levels) > 2

    def declared_levels(self) -> list[Label]:
        """As R's `xlevels`: a factor's own, or a text column's sorted."""
        levels = [level for level in self.levels if level is not None]
        return in_r_order(levels) if self.from_text else levels

    @cached_property
    def codes(self) -> dict[str, int]:
        """The engine's value for each spelling. `?` and `N/A` are reserved, even when they are levels."""
        codes = first_places(self.levels, FIRST_LEVEL_CODE)
        python_words = {str(level): codes[spelling(level)] for level in self.levels if isinstance(level, bool)}
        return python_words | codes | {"?": MISSING_CODE, "N/A": NOT_APPLICABLE_CODE}

    @cached_property
    def spellings(self) -> tuple[str, ...]:
        """The text of each of the engine's values."""
        return ("?", "N/A", *map(spelling, self.levels))

    @property
    def not_applicable_twin(self) -> int:
        """The value of a level that the model text cannot tell from N/A, or else that of N/A itself."""
        levels = self.spellings[FIRST_LEVEL_CODE:]
        return FIRST_LEVEL_CODE + levels.index("N/A") if "N/A" in levels else NOT_APPLICABLE_CODE


@dataclass(frozen=True)
class Schema:
    classes: tuple[Label, ...]
    predictors: tuple[Predictor, ...]
    ordered: bool = False  # Whether the outcome was an ordered factor, which the fit ignores.
    named: bool = True  # False if the columns came without names, and so are matched by position.
    outcome: str | None = None  # The left side of the formula, if there was one.
    response: Expression | None = None  # How to get the outcome from a table, if that is known.

    def formula(self) -> str | None:
        if self.outcome is None:
            return None
        terms = (quoted_name(p.name) if isinstance(p.expression, Column) else p.name for p in self.predictors)
        return f"{self.outcome} ~ {' + '.join(terms)}"

    @cached_property
    def inputs(self) -> list[str]:
        """The columns that new data must have."""
        return list(dict.fromkeys(name for predictor in self.predictors for name in columns_of(predictor.expression)))

    @cached_property
    def is_plain(self) -> bool:
        """Whether each predictor is just the column of its name."""
        return all(predictor.expression == Column(predictor.name) for predictor in self.predictors)

    @cached_property
    def arity(self) -> Ints:
        return np.array([predictor.arity for predictor in self.predictors], np.int32)

    @cached_property
    def class_dtype(self) -> pd.CategoricalDtype:
        return pd.CategoricalDtype(pd.Index(list(self.classes)), self.ordered)  # So that it compares with the outcome.

    @cached_property
    def class_spellings(self) -> tuple[str, ...]:
        return tuple(map(spelling, self.classes))

    @cached_property
    def name_spellings(self) -> tuple[str, ...]:
        """The predictors' names as the report shows them: squeezed, unless two would then be the same."""
        counts = Counter(squeezed(predictor.name) for predictor in self.predictors)
        return tuple(squeezed(p.name) if counts[squeezed(p.name)] == 1 else p.name for p in self.predictors)
