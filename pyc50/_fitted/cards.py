"""Making a scorecard of given rules, with its points fitted to some rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from pyc50._engine.core.structures import Doubles, FlatRules, Ints, Mask, Sample
from pyc50._engine.fit import Trials
from pyc50._engine.predict.evaluate import ErrorCounts, Score
from pyc50._engine.scorecard.points import Logistic, fitted_to
from pyc50._fitted.control import ScorecardControl
from pyc50._fitted.decision import rarer_of_two
from pyc50._fitted.fit import Fit
from pyc50._fitted.kinds.points import LOG_ODDS_A_POINT, MOST_POINTS, NEVER, PointScorer
from pyc50._fitted.monotone import directions_of, sign_of
from pyc50._fitted.predict import labelled_sample
from pyc50._fitted.rulesets import Statement, flat_rules
from pyc50._fitted.tally import tallied
from pyc50._frame.schema import Schema
from pyc50._frame.weights import is_a_table_of_counts
from pyc50._support.checks import listing
from pyc50._support.limits import MAX_CARD_RULES

_RIDGE = 2.0  # On the scale of log odds.

_MOST_COPIES = 10  # Whole weights whose mean is greater are more likely amounts, such as of money, than counts.


@dataclass(frozen=True, eq=False)
class CardRows:
    """The rows that a scorecard learns from."""

    schema: Schema
    control: ScorecardControl
    rows: Sample
    weights: Doubles | None

    @cached_property
    def evidence(self) -> Doubles:
        """How many rows each stands for, which decides how far the ridge lets the points go. Weights are relative."""
        weights = self.weights
        if weights is None:
            return np.ones(len(self.rows.labels))
        if is_a_table_of_counts(self.rows, weights):
            return weights
        multiples = weights / weights.min()
        if multiples.mean() <= _MOST_COPIES and np.allclose(multiples, multiples.round(), rtol=3e-7, atol=0):
            return np.asarray(multiples.round())
        shares = weights / weights.sum()
        return np.asarray(shares / (shares**2).sum())  # They add up to Kish's effective number.

    @cached_property
    def present(self) -> Ints:
        """The classes that have rows. The engine knows only those, by their places in this list."""
        present = np.flatnonzero(np.bincount(self.rows.labels))
        if len(present) < 2:
            only = listing([self.schema.classes[present[0]]])
            raise ValueError(f"a scorecard needs rows of at least two classes, but these are all {only}")
        return present.astype(np.int32)

    @cached_property
    def labels(self) -> Ints:
        return self.places(self.rows.labels)

    def places(self, classes: Sequence[int] | Ints) -> Ints:
        return np.searchsorted(self.present, classes).astype(np.int32)

    @cached_property
    def scored(self) -> list[int]:
        """The classes that get points."""
        rarer = rarer_of_two(np.bincount(self.rows.labels, self.evidence))
        return list(self.present.tolist()) if rarer is None else [rarer]

    @cached_property
    def directions(self) -> Ints:
        return directions_of(self.control.monotone, self.schema, self.scored)

    def covered(self, rules: Sequence[Statement]) -> list[Mask]:
        flat = flat_rules(rules, self.schema)
        scorer = PointScorer((flat,), self.schema, None, False)
        batch = scorer.batch(self.rows.cells)
        return [batch.covered(scorer.compiled[0], place) for place in range(len(rules))]

    def logistic(self, rules: Sequence[Statement]) -> Logistic:
        signs = np.array([sign_of(tests, self.schema, self.directions) for _, tests in rules], np.int32)
        labels = self.places([label for label, _ in rules])
        return fitted_to(self.labels, self.evidence, self.covered(rules), labels, signs, _RIDGE)

    def points(self, logistic: Logistic) -> tuple[Ints, Ints]:
        """Those of each rule, and the base points of each class."""
        worths = logistic.worths / LOG_ODDS_A_POINT
        count = len(self.present)
        bases = np.full(len(self.schema.classes), float(NEVER))
        unscored = np.setdiff1d(self.present, self.scored)
        zero = self.places(unscored)[0] if len(unscored) else logistic.patterns.counts.sum(axis=0).round(6).argmax()
        bases[self.present] = worths[:count] - worths[zero]
        return _whole(worths[count:]), _whole(bases)

    def card(self, call: str, rules: Sequence[Statement], logistic: Logistic, table_rows: int) -> Fit:
        """`logistic` is the fit of these rules."""
        points, bases = self.points(logistic)
        based = [c for c in range(len(bases)) if c in self.scored or c not in self.present]
        statements = [*rules, *((label, ()) for label in based)]
        covered = self.covered(statements)
        flat = flat_rules(statements, self.schema)
        flat.rules["vote"] = np.append(points, bases[based])
        flat.rules["cover"] = [holds.sum() if self.weights is None else self.weights[holds].sum() for holds in covered]
        return Fit(
            kind="scorecard",
            learner="scorecard",
            call=call,
            schema=self.schema,
            control=self.control,
            rows=table_rows,
            trials=Trials((flat,), 1),
            training=self._error_counts(flat, covered),
            weighted=self.weights is not None,
            unlabelled_training=table_rows > len(self.labels),
        )

    def _error_counts(self, card: FlatRules, covered: list[Mask]) -> ErrorCounts:
        """As for C5.0's rules, a row uses the predictors of the rules that hold for it."""
        classes = len(self.schema.classes)
        truth = self.rows.labels
        predicted = PointScorer((card,), self.schema, None, False).points(self.rows.cells).argmax(axis=1)
        rule_of = np.repeat(np.arange(len(card.rules)), card.rules["size"])
        usage = np.zeros(len(self.schema.predictors), np.int64)
        for predictor in np.unique(card.conditions["predictor"]):
            own = rule_of[card.conditions["predictor"] == predictor]
            usage[predictor] = np.count_nonzero(np.logical_or.reduce([covered[rule] for rule in own]))
        score = Score(int(np.count_nonzero(predicted != truth)), 0.0)
        confusion = np.bincount(truth * classes + predicted, minlength=classes**2).reshape(classes, classes)
        return ErrorCounts(len(truth), (score,), score, confusion, usage)


def edited_card(fit: Fit, call: str, rules: Sequence[Statement], data: Any, y: Any, weights: Any) -> Fit:
    """It has the schema and the `monotone` of the card that it comes from, and every one of these rules."""
    assert isinstance(fit.control, ScorecardControl)
    if len(rules) > MAX_CARD_RULES:
        raise ValueError(f"rules has {len(rules):,} rows, and the limit for a scorecard is {MAX_CARD_RULES}")
    draft = replace(fit, trials=Trials((flat_rules(rules, fit.schema),), 1))
    rows = CardRows(fit.schema, fit.control, *labelled_sample(draft, data, y, weights))
    is_absent = fit.trained_classes.copy()
    is_absent[[label for label, _ in rules]] = True
    is_absent[rows.rows.labels] = False
    if is_absent.any():
        absent = [fit.schema.classes[label] for label in np.flatnonzero(is_absent)]
        raise ValueError(f"data has no rows of {listing(absent)}, so the points cannot be fitted; give it some")
    if len(rows.scored) == 1:
        rules = [(rows.scored[0], tests) for _, tests in rules]
    for number, (_, tests) in enumerate(rules, 1):
        if sign_of(tests, fit.schema, rows.directions) is None:
            names = [fit.schema.predictors[test.predictor].name for test in tests if rows.directions[test.predictor]]
            raise ValueError(
                f"rule {number} would break monotone whatever its points, since its conditions on "
                f"{listing(dict.fromkeys(names))} pull both ways; make two rules of it"
            )
    return tallied(rows.card(call, rules, rows.logistic(rules), len(rows.labels)), rows.rows, rows.weights)


def _whole(points: Doubles) -> Ints:
    return points.round(6).round().clip(-MOST_POINTS, MOST_POINTS).astype(np.int32)
