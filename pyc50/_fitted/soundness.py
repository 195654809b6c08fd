"""Checking a model that came from a file. Compiled code trusts every index, so none may reach it unchecked."""

from typing import Any

import numpy as np

from pyc50._engine.predict.evaluate import ErrorCounts
from pyc50._fitted.calibration import MOST_SLOPE
from pyc50._fitted.fit import Fit
from pyc50._fitted.kinds.scorer import Scorer
from pyc50._formula.expressions import columns_of
from pyc50._support.checks import require, within
from pyc50._support.limits import MAX_CLASSES, MAX_LEVELS, MAX_TRIALS


def check_fit(fit: Fit) -> Fit:
    schema = fit.schema
    trials = fit.trials
    classes = len(schema.classes)
    predictors = len(schema.predictors)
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
    scorer: Scorer[Any, Any] = fit.scorer
    for classifier in trials.built:
        scorer.check(classifier)
    if trials.winnowing is not None:
        require(trials.winnowing.removed.shape == trials.winnowing.importance.shape == (predictors,), "the winnowing")
    for costs in filter(None, (fit.costs, fit.error_costs)):
        require(sorted(costs.order) == list(range(classes)), "the order of the costs")
        require(costs.given.shape == (classes, classes) and (abs(costs.given) < 3.4e38).all(), "the cost matrix")
        require(0 < costs.unit <= 1 and abs(costs.given).max() < 3.4e38 * costs.unit, "the unit of cost")
    if (weights := fit.class_weights) is not None:
        require(weights.shape == (classes,) and within(weights, np.inf, 1e-300), "a class weight")
    if tally := fit.tally:
        shapes = [(len(scorer.entries(trial)), classes) for trial in range(trials.kept)]
        require([counts.shape for counts in tally.counts] == shapes, "the size of the tally")
        require(tally.sizes.shape == (classes,) and within(tally.sizes, np.inf) and tally.sizes.any(), "the tally")
        require([within(counts, np.inf) for counts in tally.counts], "a count in the tally")
    if calibration := fit.calibration:
        require(0 <= calibration.slope <= MOST_SLOPE, "the slope of the calibration")
        require(calibration.intercepts.shape == (classes,) and within(abs(calibration.intercepts), 51), "an intercept")
    if decision := fit.decision:
        require(
            fit.has_probabilities and (decision.label or 0) < classes and 0 <= decision.threshold <= 1, "the decision"
        )
    for evaluation in filter(None, (fit.training, fit.test)):
        _check_evaluation(evaluation, classes, predictors, trials.kept)
    return fit


def _check_evaluation(evaluation: ErrorCounts, classes: int, predictors: int, trials: int) -> None:
    shapes = (evaluation.confusion.shape, evaluation.usage.shape, len(evaluation.trials))
    require(
        shapes == ((classes, classes), (predictors,), trials) and len(evaluation.stages) in (0, trials), "an evaluation"
    )
    require(within(evaluation.confusion, 2**31) and within(evaluation.usage, 2**31), "a count of cases")
