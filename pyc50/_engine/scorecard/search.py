"""Choosing a scorecard's rules, for the greatest log likelihood less the ridge and a charge for each rule."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pyc50._engine.core.structures import Doubles, Ints
from pyc50._engine.core.thread_pool import ThreadPool
from pyc50._engine.scorecard.bins import BinnedCases, Candidate
from pyc50._engine.scorecard.candidates import BeamSearch, charge_for
from pyc50._engine.scorecard.points import Logistic, fitted_to

_SHORTLIST = 20
_RIDGE = 6.0  # Stronger than that of the final points, so that the search prefers rules which cover many cases.


@dataclass(frozen=True, eq=False)
class Card:
    rules: tuple[Candidate, ...]
    fit: Logistic

    @property
    def merit(self) -> float:
        return round(self.fit.merit - sum(charge_for(rule.conditions) for rule in self.rules), 6)


class RuleSearch:
    """`scored` are the classes that a rule may be for."""

    def __init__(self, cases: BinnedCases, scored: Sequence[int], most_conditions: int, pool: ThreadPool) -> None:
        self.cases = cases
        self.scored = scored
        self.most_conditions = most_conditions
        self.pool = pool

    def rules(self, labels: Ints, weights: Doubles, size: int) -> list[Candidate]:
        nothing = np.zeros(0, np.int32)
        card = Card((), fitted_to(labels, weights, [], nothing, nothing, _RIDGE))
        card = self._filled(card, size)
        for rule in card.rules:
            card = self._bettered(card, rule)
            self.pool.progress += 0.5 / size
        return list(self._filled(card, size).rules)

    def _filled(self, card: Card, size: int) -> Card:
        while len(card.rules) < size and (longer := self._extended(card, [])).merit > card.merit:
            card = longer
            self.pool.progress += 0.5 / size
        return card

    def _bettered(self, card: Card, rule: Candidate) -> Card:
        """The best of the card as it is, without this rule, and with another in its place.

        The search for that other starts from the rule's own conditions too, less one, and so may move a cut.
        """
        shorter = self._without(card, card.rules.index(rule))
        conditions = rule.conditions
        looser = [Candidate(conditions[:i] + conditions[i + 1 :], rule.label) for i in range(len(conditions))]
        return max(card, shorter, self._extended(shorter, looser), key=lambda each: each.merit)

    def _extended(self, card: Card, starts: list[Candidate]) -> Card:
        """With the rule that gains most, if there is any."""
        found = BeamSearch(self.cases, card.fit, self.pool).best(self.scored, starts, self.most_conditions)
        candidates = [each for each in dict.fromkeys(starts + found) if self._is_new(each, card)]
        shortlist = candidates[:_SHORTLIST]
        if not shortlist:
            return card
        rule = shortlist[int(self._gains(card.fit, shortlist).round(6).argmax())]
        patterns = card.fit.patterns.with_rule(self.cases.holds(rule.conditions))
        labels = np.append(card.fit.labels, np.int32(rule.label))
        return self._fitted((*card.rules, rule), Logistic(patterns, labels, np.append(card.fit.worths, 0), _RIDGE))

    def _is_new(self, candidate: Candidate, card: Card) -> bool:
        """The mere opposite of a rule would only halve its ridge."""
        if not candidate.conditions or candidate in card.rules:
            return False
        if len(candidate.conditions) > 1:
            return True
        return not any(
            rule.label == candidate.label
            and [each.predictor for each in rule.conditions] == [candidate.conditions[0].predictor]
            and (self.cases.holds(rule.conditions) != self.cases.holds(candidate.conditions)).all()
            for rule in card.rules
        )

    def _without(self, card: Card, place: int) -> Card:
        fit = card.fit
        worths = np.delete(fit.worths, fit.patterns.n_classes + place)
        start = Logistic(fit.patterns.without_rule(place), np.delete(fit.labels, place), worths, _RIDGE)
        return self._fitted(card.rules[:place] + card.rules[place + 1 :], start)

    def _fitted(self, rules: tuple[Candidate, ...], start: Logistic) -> Card:
        signs = np.array([self.cases.sign_of(rule.conditions) for rule in rules], np.int32)
        return Card(rules, start.fitted(signs))

    def _gains(self, fit: Logistic, candidates: list[Candidate]) -> Doubles:
        """To the second order, once the points of the card's own rules have been fitted again."""
        patterns = fit.patterns
        labels = np.array([candidate.label for candidate in candidates])
        observed = np.empty(len(candidates))
        covered = np.empty((len(candidates), len(patterns.holds)))
        for place, candidate in enumerate(candidates):
            weights = patterns.weights * self.cases.holds(candidate.conditions)
            observed[place] = weights[patterns.labels == candidate.label].sum()
            covered[place] = np.bincount(patterns.of_case, weights, len(patterns.holds))
        gradients, curvatures = fit.derivatives_for(labels, covered, observed)
        signs = np.array([self.cases.sign_of(candidate.conditions) for candidate in candidates])
        gains = np.where(signs * gradients < 0, 0, gradients**2 / (2 * curvatures))
        return np.asarray(gains - [charge_for(candidate.conditions) for candidate in candidates])
