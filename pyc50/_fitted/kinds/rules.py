"""C5.0's rulesets, boosted or not."""

from dataclasses import replace
from typing import Any

import numpy as np

from pyc50._engine.core.ruleset import Ruleset, ruleset_from_flat
from pyc50._engine.core.structures import Doubles, FlatRules, Ints, Records, Relation
from pyc50._engine.predict.batch import BatchClassifier
from pyc50._engine.predict.rounding import round_rules
from pyc50._fitted.kinds.scorer import Question, starts_of
from pyc50._fitted.kinds.voting import VotingScorer, with_cuts
from pyc50._fitted.scoring import probabilities
from pyc50._support.checks import require, within


class RuleScorer(VotingScorer[FlatRules, Ruleset]):
    """Every rule that holds votes for its class, and the most votes win.

    A class then weighs the vote of its most specific rule against its share of all the votes. The winner scores the
    greater of the two, and any other class the less. `rule_match` is the kernel that does this.
    """

    def compile(self, classifier: FlatRules) -> Ruleset:
        ruleset = ruleset_from_flat(classifier, self.n_classes)
        round_rules(ruleset, self.not_applicable_twins, self.has_exact_cuts)
        return ruleset

    def as_shown(self, trial: int) -> FlatRules:
        fitted = self.fitted[trial]
        return replace(fitted, conditions=with_cuts(fitted.conditions, self.rounded[trial].conditions))

    def entries(self, trial: int) -> Records:
        return self.fitted[trial].rules

    def class_sizes(self, confusion: Any, class_weights: Doubles | None) -> Doubles:
        """If R saved the model without its report, only their shares are known."""
        if confusion.any():
            return np.asarray(confusion.sum(axis=1), np.float64)
        rules = self.fitted[0].rules
        shares = np.full(self.n_classes, np.nan)
        shares[rules["label"]] = rules["prior"]
        has_no_rule = np.isnan(shares)
        rest = 1 - np.nansum(shares)
        if rest <= 1e-5:  # The shares have only about 6 digits.
            rest = 0
        shares[has_no_rule] = rest / max(has_no_rule.sum(), 1)
        return shares

    def scores_alone(self, batch: BatchClassifier) -> Doubles:
        return np.asarray(batch.scores)

    def by_specificity(self, trial: int) -> list[int]:
        """The places of the rules, from that of least cover. At a tie, the greater vote comes first."""
        rules = self.rounded[trial].rules
        return list(np.lexsort((-rules["vote"], rules["cover"])).tolist())

    def alone(self) -> Doubles:
        """For each rule of the first trial, the probabilities of a row that no other covers."""
        rules = self.rounded[0].rules
        return probabilities(np.eye(self.n_classes)[rules["label"]] * rules["vote"][:, None])

    def uncovered(self) -> Doubles:
        """The probabilities of one row that no rule covers."""
        return probabilities(np.zeros((1, self.n_classes)))

    def contributions(self, question: Question) -> tuple[Doubles, Doubles]:
        """A class's part of the scores is shared among its matching rules by their votes."""
        own = question.probabilities
        outputs = question.outputs
        is_boosted = len(self.fitted) > 1
        prior = question.priors @ outputs
        values = np.zeros((len(own), len(self.schema.players), outputs.shape[1]))
        batch = self.batch(question.cells)
        all_votes = np.zeros(len(own))
        for ruleset, flat in zip(self.compiled, self.rounded, strict=True):
            parts = own
            if is_boosted:
                batch.classify(ruleset)
                parts = np.zeros(own.shape)
                parts[np.arange(len(own)), batch.labels] = batch.confidence
                all_votes += batch.confidence
            votes = np.zeros(own.shape)
            matched = []
            for place, (label, vote, first, size, *_) in enumerate(flat.rules.tolist()):
                rows = np.flatnonzero(batch.covered(ruleset, place))
                if len(rows) and vote:
                    votes[rows, label] += vote
                    matched.append((label, vote, flat.conditions["predictor"][first : first + size], rows))
            for label, vote, predictors, rows in matched:
                players = np.unique(self.schema.player_of[predictors])
                share = parts[rows, label] * vote / votes[rows, label] / len(players)
                values[rows[:, None], players] += share[:, None, None] * (outputs[label] - prior)
        if is_boosted:
            values /= all_votes.clip(1e-300)[:, None, None]
        return values, own @ outputs - values.sum(axis=1)

    def check(self, classifier: FlatRules) -> None:
        rules = classifier.rules
        require(within(rules["vote"], 10**6 + 1), "a rule's vote")
        require(rules["size"] > 0, "a rule's size")
        require(classifier.conditions["relation"] <= Relation.AMONG, "a condition's type")
        check_rules(classifier, self.n_classes, self.schema.arity)


def check_rules(ruleset: FlatRules, classes: int, arity: Ints) -> None:
    rules = ruleset.rules
    conditions = ruleset.conditions
    require(0 <= ruleset.default < classes and within(rules["label"], classes), "a rule's class")
    require(
        within(rules["size"], len(conditions) + 1) and rules["size"].sum(dtype=np.int64) == len(conditions),
        "a rule's size",
    )
    require(rules["first"] == starts_of(rules["size"]), "a rule's first condition")
    require(within(conditions["relation"], Relation.MISSING + 1), "a condition's type")
    require(within(conditions["predictor"], len(arity)), "a condition's predictor")
    arities = arity[conditions["predictor"]]
    equal = conditions["relation"] == Relation.EQUALS
    among = conditions["relation"] == Relation.AMONG
    missing = conditions["relation"] == Relation.MISSING
    require(conditions["value"][missing] == arities[missing], "a condition on a missing value")
    require(missing | ((arities > 0) == (equal | among)), "the type of a condition's predictor")
    require(within(conditions["value"][equal], arities[equal] + 1, 1), "a condition's level")
    require(len(ruleset.members) == (arities[among] + 1).sum(dtype=np.int64), "the size of the sets")
    require(conditions["value"][among] == starts_of(arities[among] + 1), "the place of a condition's set")
    require(~ruleset.members[conditions["value"][among]], "a set holding the missing value")
