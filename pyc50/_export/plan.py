"""What an export must do: read the inputs, work out the predictors, test them, combine the results and decide."""

from dataclasses import dataclass
from typing import assert_never

from pyc50._engine.core.structures import FlatRules
from pyc50._export.tree_plan import TreePlan, tree_plan
from pyc50._fitted.calibration import Calibration
from pyc50._fitted.decision import Decision
from pyc50._fitted.fit import Fit
from pyc50._fitted.layout import Test, rules_of
from pyc50._frame.schema import Schema


@dataclass(frozen=True)
class PlannedRule:
    number: int
    tests: tuple[Test, ...]
    label: int
    worth: int  # Its vote, in thousandths; or its points.


@dataclass(frozen=True, eq=False)
class RulesetPlan:
    """It scores as `RuleScorer` says. If no rule holds, the confidence is a half, and all classes are as likely."""

    rules: tuple[PlannedRule, ...]  # The most specific first.
    default: int  # It wins a tie, and otherwise the first class does.


@dataclass(frozen=True, eq=False)
class VotePlan:
    """Each trial adds its confidence to its class's votes, in single precision. A probability is a share of them."""

    trials: tuple[TreePlan, ...] | tuple[RulesetPlan, ...]
    default: int  # It wins a tie, and otherwise the first class does.


@dataclass(frozen=True, eq=False)
class PointsPlan:
    """The most points win, and at a tie the first class. A probability is in proportion to `2 ** (points / 20)`."""

    rules: tuple[PlannedRule, ...]
    bases: tuple[int, ...]  # Of each class.


Combination = TreePlan | RulesetPlan | VotePlan | PointsPlan


@dataclass(frozen=True, eq=False)
class Plan:
    schema: Schema  # It has each input's decoder, and each predictor's expression.
    predictors: tuple[int, ...]  # Those that are tested.
    combination: Combination
    has_probabilities: bool
    calibration: Calibration | None
    decision: Decision | None  # Without one, the combination's own class stands.


def plan_of(fit: Fit) -> Plan:
    return Plan(
        schema=fit.schema,
        predictors=tuple(fit.tested_predictors),
        combination=_combination(fit),
        has_probabilities=fit.has_probabilities,
        calibration=fit.calibration,
        decision=fit.last_stage,
    )


def _combination(fit: Fit) -> Combination:
    trials: tuple[TreePlan, ...] | tuple[RulesetPlan, ...]
    match fit.kind:
        case "trees":
            trials = tuple(tree_plan(fit.trees, trial) for trial in range(fit.trials.kept))
        case "rules":
            trials = tuple(_ruleset_plan(fit, trial) for trial in range(fit.trials.kept))
        case "scorecard":
            return _points_plan(fit)
        case _:
            assert_never(fit.kind)
    if len(trials) == 1:
        return trials[0]
    return VotePlan(trials, fit.classifiers[0].default)


def _ruleset_plan(fit: Fit, trial: int) -> RulesetPlan:
    ruleset = fit.rulesets.rounded[trial]
    rules = _planned_rules(ruleset, fit.schema)
    return RulesetPlan(tuple(rules[place] for place in fit.rulesets.by_specificity(trial)), ruleset.default)


def _points_plan(fit: Fit) -> PointsPlan:
    rules = _planned_rules(fit.card.card, fit.schema)
    bases = [0] * len(fit.schema.classes)
    for rule in rules[fit.card.size(0) :]:
        bases[rule.label] += rule.worth
    return PointsPlan(tuple(rules[: fit.card.size(0)]), tuple(bases))


def _planned_rules(ruleset: FlatRules, schema: Schema) -> list[PlannedRule]:
    return [
        PlannedRule(number, tuple(tests), rule.label, rule.vote)
        for number, (rule, tests) in enumerate(rules_of(ruleset, schema), 1)
    ]
