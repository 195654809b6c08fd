"""From probabilities to a class: the most probable, that of least expected cost, or one from a threshold up."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from pyc50._columns.labels import Label
from pyc50._columns.levels import place_of_class
from pyc50._engine.core.structures import Doubles, Ints, Mask
from pyc50._fitted.costs import Costs, read_costs
from pyc50._support.caller import RCompatWarning, silenced
from pyc50._support.checks import describe, number


@dataclass(frozen=True, eq=False)
class Decision:
    """It has costs, or a threshold for one class, or neither. A tie goes to the first class."""

    costs: Costs | None = None
    label: int | None = None
    threshold: float = 0.0

    def labels(self, probabilities: Doubles) -> Ints:
        if self.costs is not None:
            return np.asarray(self.expected_costs(probabilities).argmin(axis=1), np.int32)
        if self.label is None:
            return np.asarray(probabilities.argmax(axis=1), np.int32)
        otherwise = likeliest_other(probabilities, self.label)
        return np.asarray(np.where(probabilities[:, self.label] >= self.threshold, self.label, otherwise), np.int32)

    def threshold_for(self, label: int, trained: Mask) -> float | None:
        """The least probability at which a row gets this class, if the decision comes to that, as it does with two."""
        if self.label == label:
            return self.threshold
        others = [place for place in np.flatnonzero(trained).tolist() if place != label]
        if len(others) != 1:
            return None
        if self.costs is None:
            return 0.5 if self.label is None else 1 - self.threshold
        false_alarm = self.costs.of_errors[label, others[0]]
        miss = self.costs.of_errors[others[0], label]
        tie = float(false_alarm / (false_alarm + miss))
        return tie if label < others[0] else math.nextafter(tie, 1)

    def expected_costs(self, probabilities: Doubles) -> Doubles:
        """For each row and predicted class. `einsum` adds in one order, so that a row's batch cannot matter."""
        assert self.costs is not None
        return np.asarray(np.einsum("rt,pt->rp", probabilities, self.costs.of_errors))


def likeliest_other(probabilities: Doubles, label: int) -> Ints:
    return np.asarray(np.where(np.arange(probabilities.shape[1]) == label, -np.inf, probabilities).argmax(axis=1))


def rarer_of_two(sizes: Any) -> int | None:
    """The positive class, unless one is named: of just two that have rows, the rarer, or at a tie the first."""
    present = np.flatnonzero(sizes)
    if len(present) == 2:
        return int(present[np.argmin((sizes[present] / sizes.sum()).round(6))])
    return None


def decision_costs(costs: Any, classes: tuple[Label, ...]) -> Costs:
    """Costs that R never sees, so that there is no difference from it to tell of."""
    with silenced(RCompatWarning):
        read = read_costs(costs, classes, bug_compatible=False)
    if read.given.diagonal().any():
        raise ValueError("costs must be 0 for a right prediction; take that cost from each entry of its column")
    return read


def read_decision(costs: Any, threshold: Any, classes: tuple[Label, ...]) -> Decision | None:
    if costs is not None and threshold is not None:
        raise ValueError("give costs or threshold, not both")
    if threshold is None:
        if costs is None:
            return None
        return Decision(decision_costs(costs, classes))
    if not isinstance(threshold, Mapping) or len(threshold) != 1:
        raise TypeError(f"threshold must name one class, as in {{{classes[0]!r}: 0.2}}, not {describe(threshold)}")
    ((label, least),) = threshold.items()
    return Decision(None, place_of_class(classes, label, "threshold"), float(number("threshold", least, 0, 1)))
