"""A model as plain data, for JSON and for pickle. docs/format.md describes the format.

Every key is spelled out here or in `format`, so that renaming a field in the code cannot change the format.
"""

import datetime as dt
import math
from typing import Any

import pandas as pd

from pyc50._columns.labels import Label, as_label
from pyc50._decode.dates import DateDecoder
from pyc50._decode.decoder import Decoder
from pyc50._decode.levels import LevelDecoder
from pyc50._decode.numbers import NumberDecoder
from pyc50._decode.times import TimeDecoder
from pyc50._engine.predict.evaluate import ErrorCounts, Score
from pyc50._files.classifiers import form_of
from pyc50._files.format import CONTROL_KEYS, FORMAT, VERSION
from pyc50._files.plain_data import plain_numbers
from pyc50._fitted.costs import Costs
from pyc50._fitted.fit import Fit
from pyc50._formula.expressions import Column, Constant, Expression
from pyc50._frame.schema import Schema


def state_of(fit: Fit, own_functions: dict[str, Any]) -> dict[str, Any]:
    """Any functions of the caller's that the formula uses are put in `own_functions`, under their names."""
    winnowing = fit.trials.winnowing
    calibration = fit.calibration
    decision = fit.decision
    write = form_of(fit.kind).write
    model = {
        "kind": fit.kind,
        "learner": fit.learner,
        "call": fit.call,
        "control": {key: getattr(fit.control, key) for key in CONTROL_KEYS[fit.learner]},
        "schema": _schema(fit.schema, own_functions),
        "rows": fit.rows,
        "weighted": fit.weighted,
        "costs": _costs(fit.costs),
        "winnowing": winnowing
        and {"removed": plain_numbers(winnowing.removed), "importance": plain_numbers(winnowing.importance)},
        "requested": fit.requested,
        "kept": fit.trials.kept,
        "stopped": fit.trials.stopped,
        "classifiers": [write(classifier) for classifier in fit.trials.built],
        "training": _evaluation(fit.training),
        "test": fit.test and _evaluation(fit.test),
        "unlabelled_training": fit.unlabelled_training,
        "unlabelled_test": fit.unlabelled_test,
        "r_misreports": fit.r_misreports,
        "pruned_by": list(fit.pruned_by),
        "approximate": fit.approximate,
        "r_report": fit.r_report,
        "class_weights": None if fit.class_weights is None else plain_numbers(fit.class_weights),
        "calibration": calibration
        and {"slope": calibration.slope, "intercepts": plain_numbers(calibration.intercepts), "rows": calibration.rows},
        "decision": decision
        and {"costs": _costs(decision.costs), "class": decision.label, "threshold": decision.threshold},
        "tally": fit.tally
        and {"sizes": plain_numbers(fit.tally.sizes), "counts": list(map(plain_numbers, fit.tally.counts))},
    }
    return {"format": FORMAT, "version": VERSION, "model": model}


def beyond_r(fit: Fit, decoders: list[Decoder]) -> dict[str, Any] | None:
    """What R's object has no field for, if there is any such thing."""
    unit = 1.0 if fit.costs is None else fit.costs.unit
    if not decoders and unit == 1 and fit.class_weights is None:
        return None
    class_weights = None if fit.class_weights is None else plain_numbers(fit.class_weights)
    return {"version": VERSION, "inputs": list(map(_decoder, decoders)), "unit": unit, "class_weights": class_weights}


def _costs(costs: Costs | None) -> dict[str, Any] | None:
    if costs is None:
        return None
    return {"order": list(costs.order), "given": plain_numbers(costs.given), "unit": costs.unit}


def _evaluation(evaluation: ErrorCounts) -> dict[str, Any]:
    def score(score: Score) -> list[float]:
        return [score.errors, score.cost]

    return {
        "cases": evaluation.cases,
        "trials": list(map(score, evaluation.trials)),
        "overall": score(evaluation.overall),
        "confusion": plain_numbers(evaluation.confusion),
        "usage": plain_numbers(evaluation.usage),
        "bands": [[last, score(result)] for last, result in evaluation.bands],
        "stages": list(evaluation.stages),
    }


def _schema(schema: Schema, own_functions: dict[str, Any]) -> dict[str, Any]:
    predictors = [
        {
            "name": predictor.name,
            "expression": _expression(predictor.expression, own_functions),
            "kind": predictor.kind,
            "levels": list(map(_label, predictor.levels)),
            "ordered": predictor.ordered,
            "from_text": predictor.from_text,
            "origin": predictor.origin,
            "cuts": list(predictor.cuts),
        }
        for predictor in schema.predictors
    ]
    return {
        "classes": list(map(_label, schema.classes)),
        "ordered": schema.ordered,
        "named": schema.named,
        "outcome": schema.outcome,
        "response": schema.response and _expression(schema.response, own_functions),
        "predictors": predictors,
        "inputs": list(map(_decoder, schema.decoders)),
        "weights": schema.weights and _expression(schema.weights, own_functions),
    }


def _decoder(decoder: Decoder) -> dict[str, Any]:
    state: dict[str, Any] = {
        "name": decoder.name,
        "kind": decoder.kind,
        "missing": list(decoder.missing),
        "as_r": decoder.verbatim,
        "left_out": decoder.left_out,
        "header": decoder.header,
    }
    if isinstance(decoder, NumberDecoder):
        state |= {"unit": decoder.unit, "decimal": decoder.decimal, "signs": decoder.signs}
    elif isinstance(decoder, DateDecoder):
        state |= {"formats": list(decoder.formats), "order": decoder.order, "latest_year": decoder.latest_year}
    elif isinstance(decoder, TimeDecoder):
        state |= {"formats": list(decoder.formats)}
    elif isinstance(decoder, LevelDecoder) and decoder.kind != "logical":
        state |= {
            "levels": list(map(_label, decoder.levels)),
            "ordered": decoder.ordered,
            "closed": decoder.closed,
            "case_matters": decoder.case_matters,
            "codes": decoder.are_codes,
            "merged": [list(pair) for pair in decoder.merged],
        }
    return state


def _label(label: Label) -> Any:
    if isinstance(label, pd.Interval):
        return {"interval": [_label(as_label(label.left)), _label(as_label(label.right)), label.closed]}
    if isinstance(label, dt.date):
        return {"timestamp" if isinstance(label, dt.datetime) else "date": label.isoformat()}
    if isinstance(label, float) and not math.isfinite(label):
        return {"float": str(label)}
    return label


def _expression(expression: Expression, own_functions: dict[str, Any]) -> dict[str, Any]:
    if isinstance(expression, Column):
        return {"column": expression.name}
    if isinstance(expression, Constant):
        value = expression.value
        if isinstance(value, tuple):
            return {"constants": list(map(_label, value))}
        return {"constant": _label(value)}
    if expression.own is not None:
        own_functions[expression.function] = expression.own
    return {
        "function" if expression.own is None else "own_function": expression.function,
        "arguments": [_expression(argument, own_functions) for argument in expression.arguments],
        "options": {name: _expression(value, own_functions) for name, value in expression.options},
    }
