"""The weight each case starts with: its own, relative to the average, times its class's multiplier for costs."""

from dataclasses import dataclass

import numpy as np

from pyc50._engine.core.structures import Cells, Doubles, Ints


@dataclass(frozen=True, eq=False)
class Weighting:
    labels: Ints
    given: Cells | None  # As singles. One that is missing or not positive counts as the average.
    multipliers: Doubles | None  # With two classes, costs are built into the weights.

    @classmethod
    def of(cls, labels: Ints, given: Cells | None, costs: Doubles | None) -> "Weighting":
        if costs is None or len(costs) != 2:
            return cls(labels, given, None)
        # R totals the classes by their raw weights, not their relative ones.
        totals = np.bincount(labels, None if given is None else np.where(given > 0, given, 1), minlength=2)
        missed = np.array([costs[1, 0], costs[0, 1]])
        mean = float(np.float32((totals[0] * missed[0] + totals[1] * missed[1]) / (totals[0] + totals[1])))
        return cls(labels, given, (missed / mean).astype(np.float32).astype(np.float64))

    @property
    def is_unit(self) -> bool:
        return self.given is None and self.multipliers is None

    def minimum(self, min_cases: int) -> float:
        """`minCases` on the scale of the weights."""
        scale = 1.0 if self.multipliers is None else self.multipliers.min()
        return float(np.float32(float(np.float32(min_cases)) * scale))

    def initial(self, *, winnowing: bool = False, average: float | None = None) -> Cells:
        weights = np.ones(len(self.labels))
        if self.given is not None and (valid := self.given > 0).any():
            given = self.given[valid].astype(np.float64)
            # While winnowing with two-class costs, R takes the average to be 1.
            raw = winnowing and self.multipliers is not None
            weights[valid] = given if raw else given / (average or average_weight(given))
        if self.multipliers is not None:
            weights *= self.multipliers[self.labels]
        with np.errstate(over="ignore"):
            return weights.astype(np.float32)


def average_weight(given: Cells | Doubles) -> float:
    valid = given[given > 0].astype(np.float32).astype(np.float64)
    return float(valid.cumsum()[-1] / len(valid)) if len(valid) else 1.0
