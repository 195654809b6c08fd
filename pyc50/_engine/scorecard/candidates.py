"""Finding the rules that may gain most, by a beam search: the best few are each narrowed by one more condition.

A rule's gain is the second-order rise in the log likelihood. Here it is rough, since it leaves the other rules' points
as they are. `search` then works it out for the best of them.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pyc50._engine.core.structures import Doubles, Ints, Relation
from pyc50._engine.core.thread_pool import ThreadPool
from pyc50._engine.scorecard.bins import (
    FIRST_BIN,
    MISSING_BIN,
    BinnedCases,
    Candidate,
    Condition,
    Conjunction,
    with_condition,
)
from pyc50._engine.scorecard.histograms import histograms
from pyc50._engine.scorecard.points import Logistic

# What a rule must gain, in log likelihood. The more ways there are to write it, the more it may gain by chance.
_RULE_CHARGE = 0.2
_CONDITION_CHARGE = 3.0  # For each condition after its first.
_LEVEL_CHARGE = 0.5  # For each level of a set after its first.

_MOST_LEVELS = 8  # In a set, so that it can be read.
_BEAM = 3
_MOST_CLASSES = 6  # For which one search looks.
_BEST_OF_EACH = 6  # Of the ways to narrow one rule.


class Found(NamedTuple):
    gain: float
    candidate: Candidate


def charge_for(conditions: Conjunction) -> float:
    extra_levels = sum(len(each.bins) - 1 for each in conditions if each.relation == Relation.AMONG)
    return _RULE_CHARGE + _CONDITION_CHARGE * (len(conditions) - 1) + _LEVEL_CHARGE * extra_levels


class BeamSearch:
    def __init__(self, cases: BinnedCases, fit: Logistic, pool: ThreadPool) -> None:
        self.cases = cases
        self.fit = fit
        self.pool = pool
        self._pairs: dict[int, Doubles] = {}

    def best(self, labels: Sequence[int], starts: Sequence[Candidate], most_conditions: int) -> list[Candidate]:
        """For these classes, from the greatest gain. The search goes from no conditions, and from the `starts`."""
        found = self._narrowed([Candidate((), label) for label in self._neediest(labels)])
        latest = found
        for _ in range(1, most_conditions):
            latest = self._narrowed([each.candidate for each in _distinct(latest)[:_BEAM]])
            found = found + latest
        return [each.candidate for each in _distinct(found + self._narrowed(starts))]

    def _neediest(self, labels: Sequence[int]) -> list[int]:
        """The classes whose cases the card explains least."""
        unexplained = (self.fit.patterns.counts * (1 - self.fit.probabilities)).sum(axis=0).round(6)
        return sorted(labels, key=lambda label: -unexplained[label])[:_MOST_CLASSES]

    def _pairs_for(self, label: int) -> Doubles:
        """Each case's gradient and curvature, for more points for this class."""
        if label not in self._pairs:
            patterns = self.fit.patterns
            probability = self.fit.probabilities[:, label][patterns.of_case]
            pairs = self._pairs[label] = np.empty((len(probability), 2))
            pairs[:, 0] = patterns.weights * ((patterns.labels == label) - probability)
            pairs[:, 1] = patterns.weights * probability * (1 - probability)
        return self._pairs[label]

    def _narrowed(self, parents: Sequence[Candidate]) -> list[Found]:
        return [found for parent in parents for found in self._ways_to_narrow(parent)]

    def _ways_to_narrow(self, parent: Candidate) -> Iterator[Found]:
        cases = self.cases
        pairs = self._pairs_for(parent.label)
        rows = np.flatnonzero(cases.holds(parent.conditions)).astype(np.int32)
        sums = histograms(cases.bins, cases.n_bins, rows, pairs.take(rows, axis=0), self.pool)
        sides = _Sides(cases, sums, self.fit.ridge)
        gains = sides.gains(self._total_curvature(parent.label), cases.sign_of(parent.conditions))
        places = gains.argmax(axis=2)
        best = gains.max(axis=2).round(9)
        for flat in np.argsort(-best, axis=None, kind="stable")[:_BEST_OF_EACH].tolist():
            side, predictor = divmod(flat, best.shape[1])
            if best[side, predictor] > -np.inf:
                conditions = with_condition(
                    parent.conditions, sides.condition(side, predictor, places[side, predictor])
                )
                gain = best[side, predictor] - charge_for(parent.conditions) - _CONDITION_CHARGE
                yield Found(gain, Candidate(conditions, parent.label))

    def _total_curvature(self, label: int) -> float:
        return float(self.fit.curvature[label, label])


_LOW, _HIGH, _MISSING = range(3)


class _Sides:
    """For each predictor, the sums over its lowest bins, over its highest, and over its missing values.

    Levels with no order are put in that of the points which each would get alone.
    """

    def __init__(self, cases: BinnedCases, sums: Doubles, ridge: float) -> None:
        self.ridge = ridge
        self.cases = cases
        values = sums[:, FIRST_BIN:]
        self.whole = sums[0, :, 1].sum()
        self.is_present = values[..., 1] > 0
        alone = values[..., 0] / (values[..., 1] + ridge)
        keys = np.where(cases.has_order[:, None], np.arange(values.shape[1]), alone.round(9))
        low = np.argsort(np.where(self.is_present, keys, np.inf), kind="stable")
        high = np.argsort(np.where(self.is_present, -keys, np.inf), kind="stable")
        self.orders = low, high
        predictors = np.arange(len(values))[:, None]
        self.sums = np.zeros((3, *values.shape))
        self.sums[_LOW] = values[predictors, low].cumsum(axis=1)
        self.sums[_HIGH] = values[predictors, high].cumsum(axis=1)
        self.sums[_MISSING, :, 0] = sums[:, MISSING_BIN]

    def gains(self, total_curvature: float, sign: int) -> Doubles:
        """For each side, predictor and number of bins less one. `sign` is that which the parent's points must have."""
        gradients = self.sums[..., 0]
        curvatures = self.sums[..., 1]
        gains = gradients**2 / (2 * (curvatures * (1 - curvatures / total_curvature) + self.ridge))
        counts = np.arange(gains.shape[2])
        has_order = self.cases.has_order[:, None]
        gains[:_MISSING] -= np.where(has_order, 0, np.where(counts < _MOST_LEVELS, _LEVEL_CHARGE * counts, np.inf))
        is_allowed = (curvatures > 0) & (curvatures < self.whole * (1 - 1e-9))
        is_allowed[:_MISSING] &= counts < self.is_present.sum(axis=1, keepdims=True) - 1
        is_allowed &= sign * gradients >= 0
        directions = self.cases.directions[:, None]
        is_allowed[_LOW] &= directions * gradients[_LOW] <= 0
        is_allowed[_HIGH] &= directions * gradients[_HIGH] >= 0
        return np.where(is_allowed, gains, -np.inf)

    def condition(self, side: int, predictor: int, last: int) -> Condition:
        if side == _MISSING:
            return Condition(predictor, Relation.MISSING)
        bins: Ints = self.orders[side][predictor] + FIRST_BIN
        if not self.cases.has_order[predictor]:
            return Condition(predictor, Relation.AMONG, tuple(sorted(bins[: last + 1].tolist())))
        between = (int(bins[last]) + int(bins[last + 1]) - 1) // 2  # Midway across any bins that these rows lack.
        return Condition(predictor, Relation.AT_MOST if side == _LOW else Relation.ABOVE, (between,))


def _distinct(found: list[Found]) -> list[Found]:
    """From the greatest gain."""
    firsts: dict[Candidate, Found] = {}
    for each in sorted(found, key=lambda each: -each.gain):
        firsts.setdefault(each.candidate, each)
    return list(firsts.values())
