"""A model from the plain data of `state_writer`, with the type of every value checked."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, get_args

import numpy as np
import pandas as pd

from pyc50._columns.labels import Label
from pyc50._columns.numbers import ColumnKind
from pyc50._decode.dates import DateDecoder
from pyc50._decode.decoder import Decoder
from pyc50._decode.formats import ORDERS, pattern_of
from pyc50._decode.levels import LevelDecoder, TruthDecoder
from pyc50._decode.numbers import NumberDecoder
from pyc50._decode.times import TimeDecoder
from pyc50._engine.fit import Trials
from pyc50._engine.predict.evaluate import ErrorCounts, Score
from pyc50._engine.winnow import Winnowing
from pyc50._files.classifiers import form_of
from pyc50._files.format import FORMAT, VERSION
from pyc50._files.migrations import migrated
from pyc50._files.plain_data import array_from, count_from, optional_text, typed
from pyc50._fitted.calibration import Calibration
from pyc50._fitted.control import C4_5Control, C5_0Control, ID3Control, ScorecardControl
from pyc50._fitted.costs import Costs
from pyc50._fitted.decision import Decision
from pyc50._fitted.fit import Fit, Tally
from pyc50._fitted.kinds import Kind
from pyc50._fitted.soundness import check_fit
from pyc50._formula.expressions import Call, Column, Constant, Expression
from pyc50._formula.functions import FUNCTIONS
from pyc50._frame.schema import Predictor, PredictorKind, Schema
from pyc50._support.checks import require
from pyc50._support.limits import MAX_FORMULA_NESTING

_CONTROLS = {"C5.0": C5_0Control, "ID3": ID3Control, "C4.5": C4_5Control, "scorecard": ScorecardControl}


def check_format(state: Any, source: object) -> None:
    if not isinstance(state, dict) or state.get("format") != FORMAT or type(state.get("version")) is not int:
        raise ValueError(f"{source} is not a pyc50 model")
    if not 1 <= state["version"] <= VERSION:
        raise ValueError(
            f"{source} has format version {state['version']}, but this pyc50 reads 1 to {VERSION}; "
            "upgrade pyc50 to open a file from a newer release"
        )


def fit_from_state(state: Any, own_functions: Mapping[str, Any], source: object) -> Fit:
    check_format(state, source)
    try:
        return check_fit(_fit(migrated(state["model"], state["version"]), own_functions))
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError) as error:
        detail = f"{error} is missing" if isinstance(error, KeyError) else error
        raise ValueError(f"{source} is damaged: {detail}") from error


def with_beyond_r(fit: Fit, beyond: Any) -> Fit:
    """A model from R's object, with what `beyond_r` kept of it."""
    require(beyond["version"] <= VERSION, "a file from a newer pyc50")
    class_weights = beyond["class_weights"]
    return replace(
        fit,
        schema=replace(fit.schema, decoders=(*fit.schema.decoders, *map(_decoder, typed(beyond["inputs"], list)))),
        costs=fit.costs and replace(fit.costs, unit=typed(beyond["unit"], float)),
        class_weights=None if class_weights is None else array_from(class_weights, np.float64),
    )


def _fit(model: Any, own_functions: Mapping[str, Any]) -> Fit:
    schema = _schema(model["schema"], own_functions)
    learner = model["learner"]
    classes = len(schema.classes)
    winnowing = model["winnowing"]
    class_weights = model["class_weights"]
    calibration = model["calibration"]
    decision = model["decision"]
    require(model["stopped"] in (None, "accurate", "inaccurate"), "the reason for stopping")
    if learner == "C5.0":  # Without a seed, its control would draw one from R's generator.
        require(model["control"].get("seed") is not None, "the seed")
    require(model["kind"] in get_args(Kind), "the kind of model")
    require((model["kind"] == "scorecard") == (learner == "scorecard"), "the learner of this kind of model")
    read = form_of(model["kind"]).read
    built = tuple(read(part, classes, learner) for part in model["classifiers"])
    if winnowing is not None:
        winnowing = Winnowing(array_from(winnowing["removed"], bool), array_from(winnowing["importance"], np.float64))
    if calibration is not None:
        intercepts = array_from(calibration["intercepts"], np.float64)
        calibration = Calibration(typed(calibration["slope"], float), intercepts, count_from(calibration["rows"]))
    if decision is not None:
        label = None if decision["class"] is None else count_from(decision["class"])
        decision = Decision(_costs(decision["costs"], classes), label, typed(decision["threshold"], float))
    if (tally := model["tally"]) is not None:
        counts = tuple(array_from(each, np.float64).reshape(-1, classes) for each in typed(tally["counts"], list))
        tally = Tally(array_from(tally["sizes"], np.float64), counts)
    return Fit(
        kind=model["kind"],
        learner=learner,
        call=typed(model["call"], str),
        schema=schema,
        control=_CONTROLS[learner](**model["control"]),
        rows=count_from(model["rows"]),
        trials=Trials(built, count_from(model["kept"]), model["stopped"], winnowing),
        training=_evaluation(model["training"], classes),
        test=None if model["test"] is None else _evaluation(model["test"], classes),
        requested=count_from(model["requested"]),
        costs=_costs(model["costs"], classes),
        class_weights=None if class_weights is None else array_from(class_weights, np.float64),
        calibration=calibration,
        decision=decision,
        tally=tally,
        pruned_by=tuple(typed(method, str) for method in model["pruned_by"]),
        r_report=optional_text(model["r_report"]),
        weighted=typed(model["weighted"], bool),
        unlabelled_training=typed(model["unlabelled_training"], bool),
        unlabelled_test=typed(model["unlabelled_test"], bool),
        r_misreports=typed(model["r_misreports"], bool),
        approximate=typed(model["approximate"], bool),
    )


def _costs(part: Any, classes: int) -> Costs | None:
    if part is None:
        return None
    given = array_from(part["given"], np.float64).reshape(classes, -1)
    return Costs(given, tuple(map(count_from, part["order"])), typed(part["unit"], float))


def _evaluation(part: Any, classes: int) -> ErrorCounts:
    def score(pair: Any) -> Score:
        errors, cost = pair
        return Score(count_from(errors), float(cost))

    return ErrorCounts(
        cases=count_from(part["cases"]),
        trials=tuple(map(score, part["trials"])),
        overall=score(part["overall"]),
        confusion=array_from(part["confusion"], np.int64).reshape(-1, classes),
        usage=array_from(part["usage"], np.int64),
        bands=tuple((count_from(last), score(pair)) for last, pair in part["bands"]),
        stages=tuple(map(count_from, part["stages"])),
    )


def _schema(part: Any, own_functions: Mapping[str, Any]) -> Schema:
    def predictor(entry: Any) -> Predictor:
        require(entry["kind"] in get_args(PredictorKind), "a predictor's kind")
        return Predictor(
            name=typed(entry["name"], str),
            expression=_expression(entry["expression"], own_functions, 0),
            kind=entry["kind"],
            levels=_labels(entry["levels"]),
            ordered=typed(entry["ordered"], bool),
            from_text=typed(entry["from_text"], bool),
            origin=typed(entry["origin"], float),
            cuts=tuple(typed(cut, float) for cut in typed(entry["cuts"], list)),
        )

    return Schema(
        classes=_labels(part["classes"]),
        predictors=tuple(map(predictor, part["predictors"])),
        ordered=typed(part["ordered"], bool),
        named=typed(part["named"], bool),
        outcome=optional_text(part["outcome"]),
        response=None if part["response"] is None else _expression(part["response"], own_functions, 0),
        decoders=tuple(map(_decoder, typed(part["inputs"], list))),
        weights=None if part["weights"] is None else _expression(part["weights"], own_functions, 0),
    )


def _decoder(entry: Any) -> Decoder:
    kind = entry["kind"]
    require(kind in get_args(ColumnKind), "an input's kind")
    common: dict[str, Any] = {
        "name": typed(entry["name"], str),
        "missing": _texts(entry["missing"]),
        "verbatim": typed(entry["as_r"], bool),
        "left_out": optional_text(entry["left_out"]),
        "header": optional_text(entry["header"]),
    }
    if kind == "numeric":
        require(entry["decimal"] in (None, ".", ","), "a decimal mark")
        unit = typed(entry["unit"], str)
        signs = typed(entry["signs"], str)
        return NumberDecoder(**common, unit=unit, decimal=entry["decimal"], signs=signs)
    if kind == "date":
        latest_year = None if entry["latest_year"] is None else count_from(entry["latest_year"])
        require(entry["order"] in (None, *ORDERS) and (latest_year or 0) < 10_000, "the reading of a date")
        return DateDecoder(**common, formats=_formats(entry["formats"]), order=entry["order"], latest_year=latest_year)
    if kind in ("time", "duration"):
        return TimeDecoder(**common, formats=_formats(entry["formats"]), is_duration=kind == "duration")
    if kind == "logical":
        return TruthDecoder(**common)
    return LevelDecoder(
        **common,
        is_factor=kind == "factor",
        levels=_labels(entry["levels"]),
        ordered=typed(entry["ordered"], bool),
        closed=typed(entry["closed"], bool),
        case_matters=typed(entry["case_matters"], bool),
        are_codes=typed(entry["codes"], bool),
        merged=tuple((text, level) for text, level in map(_texts, typed(entry["merged"], list))),
    )


def _texts(values: Any) -> tuple[str, ...]:
    return tuple(typed(value, str) for value in typed(values, list))


def _formats(values: Any) -> tuple[str, ...]:
    for format in _texts(values):
        pattern_of(format)
    return tuple(values)


def _labels(values: Any) -> tuple[Label, ...]:
    return tuple(map(_label, typed(values, list)))


def _label(value: Any) -> Label:
    match value:
        case None | str() | int() | float():
            return value
        case {"float": str(text)}:
            return float(text)
        case {"date": str(text)}:
            return dt.date.fromisoformat(text)
        case {"timestamp": str(text)}:
            return pd.Timestamp(text)
        case {"interval": [left, right, closed]} if "interval" not in str(value["interval"]):
            return pd.Interval(_label(left), _label(right), closed)
    raise ValueError(f"the label {value!r:.40} is not valid")


def _expression(part: Any, own_functions: Mapping[str, Any], depth: int) -> Expression:
    require(depth <= 2 * MAX_FORMULA_NESTING + 2, "the nesting of an expression")  # `scale` becomes two calls.
    if "column" in part:
        return Column(typed(part["column"], str))
    if "constant" in part or "constants" in part:
        return Constant(_label(part["constant"]) if "constant" in part else _labels(part["constants"]))
    arguments = tuple(_expression(argument, own_functions, depth + 1) for argument in part["arguments"])
    options = tuple((name, _expression(value, own_functions, depth + 1)) for name, value in part["options"].items())
    if "own_function" in part:
        return Call(part["own_function"], arguments, options, own_functions[part["own_function"]])
    require(part["function"] in FUNCTIONS, f"the function {part['function']!r:.40}")
    return Call(part["function"], arguments, options)
