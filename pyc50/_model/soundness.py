"""Checking a model that came from a file. Compiled code trusts every index, so none may reach it unchecked."""

from typing import Any

import numpy as np

from pyc50._engine.core.structures import FlatRules, FlatTree, Ints, Kind, Relation
from pyc50._engine.predict.evaluate import ErrorCounts
from pyc50._formula.expressions import columns_of
from pyc50._limits import MAX_CLASSES, MAX_LEVELS, MAX_TRIALS
from pyc50._model.calibration import MOST_SLOPE
from pyc50._model.fit import Fit


def require(condition: Any, what: str) -> None:
    if not np.all(condition):
        raise ValueError(f"{what} is not valid")


def check_fit(fit: Fit) -> Fit:
    schema, trials = fit.schema, fit.trials
    classes, predictors = len(schema.classes), len(schema.predictors)
    require(2 <= classes <= MAX_CLASSES and len(schema.class_dtype.categories) == classes, "the list of classes")
    require(0 < predictors == len({predictor.name for predictor in schema.predictors}), "the list of predictors")
    for predictor in schema.predictors:
        require(abs(predictor.origin) < 3.5e38, f"the origin of {predictor.name!r}")
        require([abs(cut - predictor.origin) < 3.4e38 for cut in predictor.cuts], f"a cut of {predictor.name!r}")
        most = MAX_LEVELS + 1 if predictor.kind == "categorical" else 0
        require(
            len(predictor.levels) <= most and bool(columns_of(predictor.expression)), f"predictor {predictor.name!r}"
        )

    require(1 <= trials.kept <= len(trials.built) <= fit.requested <= MAX_TRIALS, "the number of trials")
    for classifier in trials.built:
        require(type(classifier) is type(trials.built[0]), "the mixture of trees and rules")
        if isinstance(classifier, FlatTree):
            _check_tree(classifier, classes, schema.arity)
        else:
            _check_rules(classifier, classes, schema.arity)
    if trials.winnowing is not None:
        require(trials.winnowing.removed.shape == trials.winnowing.importance.shape == (predictors,), "the winnowing")
    for costs in filter(None, (fit.costs, fit.error_costs)):
        require(sorted(costs.order) == list(range(classes)), "the order of the costs")
        require(costs.given.shape == (classes, classes) and (abs(costs.given) < 3.4e38).all(), "the cost matrix")
        require(0 < costs.unit <= 1 and abs(costs.given).max() < 3.4e38 * costs.unit, "the unit of cost")
    if (weights := fit.class_weights) is not None:
        require(weights.shape == (classes,) and _within(weights, np.inf, 1e-300), "a class weight")
    if tally := fit.tally:
        shapes = [(len(each.nodes if isinstance(each, FlatTree) else each.rules), classes) for each in fit.classifiers]
        require([counts.shape for counts in tally.counts] == shapes, "the size of the tally")
        require(tally.sizes.shape == (classes,) and _within(tally.sizes, np.inf) and tally.sizes.any(), "the tally")
        require([_within(counts, np.inf) for counts in tally.counts], "a count in the tally")
    if calibration := fit.calibration:
        require(0 <= calibration.slope <= MOST_SLOPE, "the slope of the calibration")
        require(calibration.intercepts.shape == (classes,) and _within(abs(calibration.intercepts), 51), "an intercept")
    if decision := fit.decision:
        require(
            fit.has_probabilities and (decision.label or 0) < classes and 0 <= decision.threshold <= 1, "the decision"
        )
    for evaluation in filter(None, (fit.training, fit.test)):
        _check_evaluation(evaluation, classes, predictors, trials.kept)
    return fit


def _within(values: Any, end: Any, start: Any = 0) -> bool:
    return bool(((start <= values) & (values < end)).all())


def _starts(sizes: Any) -> Any:
    return np.cumsum(sizes, dtype=np.int64) - sizes


def _check_tree(tree: FlatTree, classes: int, arity: Ints) -> None:
    nodes = tree.nodes
    require(len(nodes) > 0 and tree.dist.shape == (len(nodes), classes), "the size of a tree")
    require(_within(nodes["kind"], Kind.SUBSET + 1), "a node's type")
    require(_within(nodes["label"], classes), "a node's class")
    require(_within(nodes["predictor"], len(arity)), "a node's predictor")
    is_test = nodes["kind"] != Kind.LEAF
    require((nodes["forks"] > 0) == is_test, "a node's number of branches")
    require(_within(nodes["forks"], len(nodes)) and nodes["forks"].sum(dtype=np.int64) == len(nodes) - 1, "the tree")
    tests = nodes[is_test]
    require(
        (tests["first"] == 1 + _starts(tests["forks"])) & (tests["first"] > np.flatnonzero(is_test)),
        "a node's first branch",
    )
    require(nodes["first"][~is_test] == 0, "a leaf's first branch")

    numeric = tests["kind"] == Kind.THRESHOLD
    require((arity[tests["predictor"]] == 0) == numeric, "the type of a test's predictor")
    require(tests["forks"][numeric] == 3, "a threshold's number of branches")
    categorical = tests[~numeric]
    sizes = arity[categorical["predictor"]] + 1
    require(len(tree.routes) == sizes.sum(dtype=np.int64), "the number of routes")
    require(categorical["route"] == _starts(sizes), "the place of a test's routes")
    require(_within(tree.routes, np.repeat(categorical["forks"], sizes), -1), "the branch of a level")
    require(tree.routes[categorical["route"]] == -1, "the branch of a missing value")


def _check_rules(ruleset: FlatRules, classes: int, arity: Ints) -> None:
    rules, conditions = ruleset.rules, ruleset.conditions
    require(0 <= ruleset.default < classes and _within(rules["label"], classes), "a rule's class")
    require(_within(rules["vote"], 10**6 + 1), "a rule's vote")
    require(
        _within(rules["size"], len(conditions) + 1, 1) and rules["size"].sum(dtype=np.int64) == len(conditions),
        "a rule's size",
    )
    require(rules["first"] == _starts(rules["size"]), "a rule's first condition")
    require(_within(conditions["relation"], Relation.AMONG + 1), "a condition's type")
    require(_within(conditions["predictor"], len(arity)), "a condition's predictor")
    arities = arity[conditions["predictor"]]
    equal, among = conditions["relation"] == Relation.EQUALS, conditions["relation"] == Relation.AMONG
    require((arities > 0) == (equal | among), "the type of a condition's predictor")
    require(_within(conditions["value"][equal], arities[equal] + 1, 1), "a condition's level")
    require(len(ruleset.members) == (arities[among] + 1).sum(dtype=np.int64), "the size of the sets")
    require(conditions["value"][among] == _starts(arities[among] + 1), "the place of a condition's set")
    require(~ruleset.members[conditions["value"][among]], "a set holding the missing value")


def _check_evaluation(evaluation: ErrorCounts, classes: int, predictors: int, trials: int) -> None:
    shapes = (evaluation.confusion.shape, evaluation.usage.shape, len(evaluation.trials))
    require(
        shapes == ((classes, classes), (predictors,), trials) and len(evaluation.stages) in (0, trials), "an evaluation"
    )
    require(_within(evaluation.confusion, 2**31) and _within(evaluation.usage, 2**31), "a count of cases")
