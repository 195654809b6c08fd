"""Scorecards."""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from pyc50._engine.core.ruleset import Ruleset, ruleset_from_flat
from pyc50._engine.core.structures import Cells, Doubles, FlatRules, Ints, Mask, Records
from pyc50._engine.core.thread_pool import ThreadPool
from pyc50._fitted.kinds.rules import check_rules
from pyc50._fitted.kinds.scorer import Question, Scorer
from pyc50._fitted.scoring import probabilities
from pyc50._fitted.softmax import mean_slopes, softmax
from pyc50._support.checks import require, within
from pyc50._support.limits import MAX_CARD_RULES

DOUBLING = 20  # So many points double the odds.
LOG_ODDS_A_POINT = math.log(2) / DOUBLING
MOST_POINTS = 10_000  # Of one rule.
NEVER = -1000  # The base points of a class that had no rows.
_ODDS = np.array([2 ** (points / DOUBLING) for points in range(DOUBLING)])


class Credit(NamedTuple):
    """How far one rule moves some rows from the average row."""

    rule: int
    label: int
    player_of: Ints  # For each of its conditions.
    met: Mask  # For each of its conditions, and each row.
    players: list[int]
    points: Doubles  # For each of those players, and each row.


class PointScorer(Scorer[FlatRules, Ruleset]):
    """Each rule that holds adds its points to its class's. The most points win, and at a tie the first class.

    A rule's `vote` is its points. The last rules have no conditions, and give the classes their base points.
    """

    @property
    def card(self) -> FlatRules:
        return self.fitted[0]

    def size(self, trial: int) -> int:
        return int(np.count_nonzero(self.card.rules["size"]))

    def compile(self, classifier: FlatRules) -> Ruleset:
        return ruleset_from_flat(classifier, self.n_classes)

    def as_shown(self, trial: int) -> FlatRules:
        return self.card

    def entries(self, trial: int) -> Records:
        return self.card.rules

    def class_sizes(self, confusion: Any, class_weights: Doubles | None) -> Doubles:
        return np.asarray(confusion.sum(axis=1), np.float64)

    def points(self, cells: Cells, pool: ThreadPool | None = None) -> Ints:
        """For each row and class."""
        return self.batch(cells, pool).points(self.compiled[0])

    def log_odds(self, cells: Cells) -> Doubles:
        return np.asarray(self.points(cells) * LOG_ODDS_A_POINT)

    def labels(self, cells: Cells, trials: int, pool: ThreadPool) -> Ints:
        return np.asarray(self.points(cells, pool).argmax(axis=1), np.int32)

    def probabilities(self, cells: Cells, trials: int, pool: ThreadPool) -> Doubles:
        """By a table of powers, since the last bit of NumPy's `exp` depends on the processor."""
        points = self.points(cells, pool)
        doublings, rest = np.divmod(points - points.max(axis=1, keepdims=True), DOUBLING)
        return probabilities(np.ldexp(_ODDS[rest], doublings))

    def stages(self, cells: Cells, trials: int, pool: ThreadPool) -> Iterator[tuple[Ints, Doubles]]:
        yield self.labels(cells, trials, pool), self.probabilities(cells, trials, pool)

    @cached_property
    def shares(self) -> Doubles:
        """For each rule, the share of the training rows that it holds for."""
        cover = self.card.rules["cover"]
        return np.asarray(cover / cover[-1])

    @cached_property
    def _conditions_alone(self) -> Ruleset:
        """A rule for each condition."""
        rules = np.zeros(len(self.card.conditions), self.card.rules.dtype)
        rules["first"] = np.arange(len(rules))
        rules["size"] = 1
        return self.compile(FlatRules(rules, self.card.conditions, self.card.members, 0))

    def average_points(self) -> Doubles:
        """Of each class, over the training rows."""
        rules = self.card.rules
        return np.asarray(np.bincount(rules["label"], rules["vote"] * self.shares, self.n_classes), np.float64)

    def credits(self, cells: Cells) -> Iterator[Credit]:
        """A rule moves a row by `points * (holds - share)`, where `share` is its part of the training rows.

        That goes equally to its columns, or if it fails to those that fail.
        """
        batch = self.batch(cells)
        for rule, (label, points, first, size, *_) in enumerate(self.card.rules[: self.size(0)].tolist()):
            met = np.array([batch.covered(self._conditions_alone, place) for place in range(first, first + size)])
            player_of = self.schema.player_of[self.card.conditions["predictor"][first : first + size]]
            players = sorted(set(player_of.tolist()))
            holds = met.all(axis=0)
            is_credited = np.array([holds | ~met[player_of == player].all(axis=0) for player in players])
            each = points * (holds - self.shares[rule]) / is_credited.sum(axis=0)
            yield Credit(rule, label, player_of, met, players, is_credited * each)

    def contributions(self, question: Question) -> tuple[Doubles, Doubles]:
        """The credits, at the mean slope of the probability on the way from the average row's points to the row's."""
        average = self.average_points() * LOG_ODDS_A_POINT
        scores = self.log_odds(question.cells)
        labels = np.unique(self.card.rules["label"][: self.size(0)])
        slopes = mean_slopes(average, scores, question.outputs, labels) * LOG_ODDS_A_POINT
        points = np.zeros((len(labels), len(self.schema.players), len(scores)))
        for credit in self.credits(question.cells):
            points[np.searchsorted(labels, credit.label), credit.players] += credit.points
        base = softmax(average[None]) @ question.outputs
        return np.einsum("cpr,cro->rpo", points, slopes), np.tile(base, (len(scores), 1))

    def check(self, classifier: FlatRules) -> None:
        rules = classifier.rules
        size = self.size(0)
        require(len(self.fitted) == 1 and self.costs is None and not self.is_from_text, "the scorecard")
        require(size <= MAX_CARD_RULES and size < len(rules) <= size + self.n_classes, "the number of rules")
        require(rules["size"][size:] == 0, "the place of the base points")
        require(within(rules["vote"], MOST_POINTS + 1, -MOST_POINTS), "a rule's points")
        require(within(rules["cover"], np.inf) and rules["cover"][-1] > 0, "a rule's cover")
        check_rules(classifier, self.n_classes, self.schema.arity)
