"""The cases, with each predictor's values in a few bins; and the conditions and the rules that test those."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyc50._engine.core.structures import Ints, Mask, Relation

MISSING_BIN = 0
RARE_BIN = 1  # Of levels that no condition may name. The bins of values follow it.
FIRST_BIN = 2
MOST_BINS = 254  # Of values, so that a bin is one byte.


class Condition(NamedTuple):
    predictor: int
    relation: int  # A `Relation`, but never EQUALS.
    bins: tuple[int, ...] = ()  # For a threshold, the last bin of its lower side. For AMONG, those that satisfy it.


Conjunction = tuple[Condition, ...]  # Sorted, with at most one for each predictor and relation.


class Candidate(NamedTuple):
    conditions: Conjunction
    label: int


@dataclass(frozen=True, eq=False)
class BinnedCases:
    bins: NDArray[np.uint8]  # A row for each predictor.
    has_order: Mask  # For each predictor.
    directions: Ints  # For each predictor: 1 if more of it may only add points, -1 if only take them, and else 0.

    @cached_property
    def n_bins(self) -> int:
        return max(int(self.bins.max()), FIRST_BIN) + 1

    @cached_property
    def every_row(self) -> Ints:
        return np.arange(self.bins.shape[1], dtype=np.int32)

    def holds(self, conditions: Conjunction) -> Mask:
        """For each case."""
        holds = np.ones(self.bins.shape[1], bool)
        for predictor, relation, bins in conditions:
            values = self.bins[predictor]
            if relation == Relation.AT_MOST:
                holds &= (values >= FIRST_BIN) & (values <= bins[0])
            elif relation == Relation.ABOVE:
                holds &= values > bins[0]
            elif relation == Relation.MISSING:
                holds &= values == MISSING_BIN
            else:
                holds &= np.logical_or.reduce([values == each for each in bins])
        return holds

    def sign_of(self, conditions: Conjunction) -> int:
        """That which the points of a rule must have for the directions' sake, or 0 if they may have either."""
        for predictor, relation, _ in conditions:
            if self.directions[predictor] and relation != Relation.MISSING:
                return int(self.directions[predictor]) * (1 if relation == Relation.ABOVE else -1)
        return 0


def with_condition(conditions: Conjunction, added: Condition) -> Conjunction:
    """It takes the place of a looser one."""
    others = [each for each in conditions if each[:2] != added[:2]]
    return tuple(sorted([*others, added]))
