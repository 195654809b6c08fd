"""The worth of each rule, in log odds: a logistic fit with a ridge.

Cases for which the same rules hold have the same probabilities, so the fit is to those *patterns*.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pyc50._engine.core.structures import Doubles, Ints, Mask

_BASE_RIDGE = 1e-4  # Without one, adding the same to every class's base would change nothing.
_MOST_VALUES = 1 << 17  # Worked on at a time.
_MOST_STEPS = 50
_CLOSE_ENOUGH = 1e-4  # A rise in the log likelihood.


@dataclass(frozen=True, eq=False)
class Patterns:
    labels: Ints  # Of the cases. Every class has some.
    weights: Doubles
    of_case: Ints  # Each case's pattern.
    holds: Mask  # For each pattern and rule.

    @classmethod
    def of(cls, labels: Ints, weights: Doubles) -> "Patterns":
        """With no rules."""
        return cls(labels, weights, np.zeros(len(labels), np.int32), np.zeros((1, 0), bool))

    @cached_property
    def n_classes(self) -> int:
        return int(self.labels.max()) + 1

    @cached_property
    def cell_of_case(self) -> Ints:
        """Its place in `counts`."""
        return self.of_case.astype(np.intp) * self.n_classes + self.labels

    @cached_property
    def counts(self) -> Doubles:
        """For each pattern and class."""
        counts = np.bincount(self.cell_of_case, self.weights, len(self.holds) * self.n_classes)
        return counts.reshape(-1, self.n_classes).astype(np.float64)

    def with_rule(self, holds: Mask) -> "Patterns":
        """`holds` is for each case."""
        halves = 2 * self.of_case + holds
        is_present = np.bincount(halves) > 0
        present = np.flatnonzero(is_present)
        of_case = (np.cumsum(is_present, dtype=np.int32) - 1)[halves]
        return replace(self, of_case=of_case, holds=np.column_stack([self.holds[present // 2], present % 2 == 1]))

    def without_rule(self, place: int) -> "Patterns":
        holds = np.delete(self.holds, place, axis=1)
        if holds.shape[1] == 0:
            return Patterns.of(self.labels, self.weights)
        packed = np.packbits(holds, axis=1)
        _, firsts, merged = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), True, True)
        return replace(self, of_case=merged.astype(np.int32)[self.of_case], holds=holds[firsts])


@dataclass(frozen=True, eq=False)
class Logistic:
    """Its *terms* are the base of each class, and then the rules."""

    patterns: Patterns
    labels: Ints  # The class of each rule.
    worths: Doubles  # Of each term.
    ridge: float

    @cached_property
    def term_labels(self) -> Ints:
        return np.append(np.arange(self.patterns.n_classes), self.labels).astype(np.int32)

    @cached_property
    def ridges(self) -> Doubles:
        return np.append(np.full(self.patterns.n_classes, _BASE_RIDGE), np.full(len(self.labels), self.ridge))

    @cached_property
    def _log_probabilities(self) -> Doubles:
        classes = self.patterns.n_classes
        by_class = np.zeros((len(self.labels), classes))
        by_class[np.arange(len(self.labels)), self.labels] = self.worths[classes:]
        scores = self.patterns.holds @ by_class + self.worths[:classes]
        scores -= scores.max(axis=1, keepdims=True)
        return np.asarray(scores - np.log(np.exp(scores).sum(axis=1, keepdims=True)))

    @cached_property
    def probabilities(self) -> Doubles:
        """For each pattern and class."""
        return np.exp(self._log_probabilities)

    @cached_property
    def merit(self) -> float:
        """The log likelihood, less the ridge's penalty."""
        return float((self.patterns.counts * self._log_probabilities).sum() - self.ridges @ self.worths**2 / 2)

    def _blocks(self) -> Iterator[tuple[slice, Doubles, Doubles]]:
        """For a few patterns at a time, and each term: 1 if it holds; and that times its class's probability."""
        step = _MOST_VALUES // len(self.worths) + 1
        for start in range(0, len(self.probabilities), step):
            block = slice(start, start + step)
            holds = self.patterns.holds[block]
            design = np.hstack([np.ones((len(holds), self.patterns.n_classes)), holds])
            yield block, design, design * self.probabilities[block][:, self.term_labels]

    @cached_property
    def _derivatives(self) -> tuple[Doubles, Doubles]:
        gradient = -self.ridges * self.worths
        curvature = np.diag(self.ridges)
        same_class = self.term_labels[:, None] == self.term_labels
        for block, design, slopes in self._blocks():
            counts = self.patterns.counts[block]
            expected = slopes.T * counts.sum(axis=1)
            gradient += np.einsum("pt,pt->t", design, counts[:, self.term_labels]) - expected.sum(axis=1)
            curvature += expected @ design * same_class - expected @ slopes
        return gradient, curvature

    @property
    def gradient(self) -> Doubles:
        """Of the merit, in each term."""
        return self._derivatives[0]

    @property
    def curvature(self) -> Doubles:
        """Of the merit, negated, for each pair of terms."""
        return self._derivatives[1]

    def losses(self) -> Doubles:
        """For each rule, how far the merit would fall without it, to the second order."""
        variances = np.linalg.inv(self.curvature).diagonal()
        return np.asarray(self.worths**2 / (2 * variances))[self.patterns.n_classes :]

    def derivatives_for(self, labels: Ints, covered: Doubles, observed: Doubles) -> tuple[Doubles, Doubles]:
        """The gradients and the curvatures of some more rules, if the other terms were fitted again beside each.

        `covered` has the weight that each covers of each pattern, and `observed` all that it covers of its class.
        """
        probabilities = self.probabilities.T[labels]
        expected = covered * probabilities
        same_class = labels[:, None] == self.term_labels
        shared = np.zeros(same_class.shape)
        for block, design, slopes in self._blocks():
            shared += expected[:, block] @ design * same_class - expected[:, block] @ slopes
        explained = (shared * np.linalg.solve(self.curvature, shared.T).T).sum(axis=1)
        return observed - expected.sum(axis=1), (expected * (1 - probabilities)).sum(axis=1) - explained + self.ridge

    def reordered(self, order: NDArray[np.intp]) -> "Logistic":
        """With its rules in another order."""
        classes = self.patterns.n_classes
        patterns = replace(self.patterns, holds=self.patterns.holds[:, order])
        return Logistic(
            patterns, self.labels[order], np.append(self.worths[:classes], self.worths[classes + order]), self.ridge
        )

    def fitted(self, signs: Ints) -> "Logistic":
        """By Newton's method, from the present worths. A rule's worth is 0 or has its sign, unless that sign is 0."""
        signs = np.append(np.zeros(self.patterns.n_classes), signs)
        current = self
        for _ in range(_MOST_STEPS):
            gradient = current.gradient
            is_free = (signs * current.worths > 0) | (signs * gradient >= 0)
            step = np.zeros(len(gradient))
            step[is_free] = np.linalg.solve(current.curvature[np.ix_(is_free, is_free)], gradient[is_free])
            if step @ gradient < _CLOSE_ENOUGH:
                break
            for length in 0.5 ** np.arange(30):
                worths = current.worths + length * step
                moved = replace(current, worths=np.where(signs * worths < 0, 0, worths))
                if moved.merit > current.merit:
                    current = moved
                    break
            else:
                break
        return current


def fitted_to(
    labels: Ints, weights: Doubles, covered: Sequence[Mask], rule_labels: Ints, signs: Ints, ridge: float
) -> Logistic:
    """`covered` says which cases each rule holds for."""
    patterns = Patterns.of(labels, weights)
    logs = np.log(patterns.counts[0])
    for holds in covered:
        patterns = patterns.with_rule(holds)
    return Logistic(patterns, rule_labels, np.append(logs - logs.mean(), np.zeros(len(covered))), ridge).fitted(signs)
