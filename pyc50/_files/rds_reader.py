"""Reading a model that R's C50 fitted."""

import json
import re
from contextlib import suppress
from dataclasses import fields, replace
from functools import partial
from os import PathLike
from typing import Any

import numpy as np

from pyc50._columns.labels import squeezed
from pyc50._engine.fit import Trials
from pyc50._engine.predict.evaluate import ErrorCounts, Score
from pyc50._files.model_parser import parse_classifiers
from pyc50._files.r_language import deparse, to_expressions
from pyc50._files.r_objects import Vector, classes_of, member
from pyc50._files.r_unserialize import read_object
from pyc50._files.r_wrappers import inner_model, models_in, preparation_of
from pyc50._files.state_reader import with_beyond_r
from pyc50._fitted.control import C5_0Control
from pyc50._fitted.costs import Costs
from pyc50._fitted.fit import Fit
from pyc50._fitted.kinds import Kind
from pyc50._fitted.soundness import check_fit
from pyc50._formula.expressions import Column, Expression
from pyc50._frame.schema import Predictor, Schema
from pyc50._support.checks import listing, require

_DECLARATION = re.compile(rb"((?:\\.|[^:\\])*): (.*)\.")
_EVALUATION = re.compile(r"^Evaluation on (?:training|test|pruning) data \((\d+) cases.*$", re.MULTILINE)
_SCORE = re.compile(r"^(?: *\d+|boost)?\t[ \d]*?(\d+)\( *[\d.]+%\) *([\d.]*)(?: *<<)?$", re.MULTILINE)
_USAGE = re.compile(r"^\t *([\d.]+)%\t(.*)$", re.MULTILINE)
_NO_REPORT = "R saved this model without its report, as butcher and caret's trim = TRUE do.\n"


def read_r_model(path: str | PathLike[str], name: str | None) -> Fit:
    saved = read_object(path)
    try:
        value = _chosen(dict(models_in(saved)), name, saved)
        fit = _fit(inner_model(value).by_name())
        prepared = preparation_of(value)
        factors = {predictor.name for predictor in fit.schema.predictors if predictor.arity}
        schema = fit.schema.with_columns(partial(prepared.of, factors=factors), prepared.inputs.values())
        if prepared.outcome is not None:
            schema = replace(schema, outcome=deparse(prepared.outcome), response=_response(prepared.outcome))
        fit = replace(fit, schema=schema)
        beyond = inner_model(value).attributes.get("pyc50")
        return check_fit(fit if beyond is None else with_beyond_r(fit, json.loads(beyond.texts()[0])))
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError) as error:
        if isinstance(error, ValueError):
            detail = str(error)
        else:
            detail = f"it is not laid out as expected ({error!r})"
        raise ValueError(f"cannot read the model in {path}: {detail}") from error


def _chosen(models: dict[str, Any], name: str | None, saved: Any) -> Any:
    if not models:
        kinds = [*classes_of(saved)[:1], *classes_of(inner_model(saved))[:1]]
        raise ValueError("it does not hold a C5.0 model" + (f", but {kinds[-1]!r}" if kinds else ""))
    owner, _, last = (name or "").rpartition("$")
    wants_final = last == "finalModel"
    if wants_final and name not in models:
        name = owner or None
    if name is None and len(models) == 1:
        (name,) = models
    if name not in models:
        problem = "it holds several models" if name is None else f"it has no model {name!r}"
        raise ValueError(f"{problem}; pass name= with one of {listing(models, 30)}")
    value = models[name]
    if member(value, "tuneValue") is not None and not wants_final:
        if len(models) == 1:
            final = "finalModel"
        else:
            final = f"{name.removesuffix('$finalModel')}$finalModel"
        raise ValueError(
            "it is the finalModel of a caret fit, which has lost caret's dummy coding and pre-processing, and so is "
            "wrong on raw rows. Save the whole of what train() returned; or if your rows are already as caret makes "
            f"them, pass name={final!r}"
        )
    if wants_final and "train" in classes_of(value):
        return inner_model(value)
    return value


def _fit(model: dict[str, Any]) -> Fit:
    text = model["tree"].texts()[0] + model["rules"].texts()[0]
    if not text:
        raise ValueError("it is empty, because R's fit failed")
    weighted = bool(model["caseWeights"].values[0])
    classes = tuple(model["levels"].texts())
    _, outcome, *declarations = [line for line in model["names"].values[0].split(b"\n") if line and line[:1] != b"|"]
    class_list = _declared(outcome)[1]
    shown_classes = [_read(name) for name in re.findall(rb"(?:\\.|[^,\\])+", class_list.removeprefix(b"[ordered]"))]
    declared = [_declared(line) for line in declarations[: len(declarations) - weighted]]
    shown_names = [_read(name) for name, _ in declared]
    expressions, left_side = _variables(model)
    require(len(expressions) == len(declared) and len(shown_classes) == len(classes), "its list of attributes")
    predictors = tuple(
        _predictor(name, expressions[name], values) for name, (_, values) in zip(expressions, declared, strict=True)
    )

    kind: Kind = "rules" if model["rules"].texts()[0] else "trees"
    built = parse_classifiers(text, kind, shown_classes, shown_names, predictors)
    if getattr(model.get("output"), "values", None):
        report = model["output"].values[0].decode(errors="replace")
    else:
        report = _NO_REPORT
    _, *sections = _EVALUATION.split(report)
    training, *test = [
        _evaluation(int(cases), section, len(built), len(classes), shown_names)
        for cases, section in zip(sections[::2], sections[1::2], strict=True)
    ] or [_no_evaluation(len(built), len(classes), len(predictors))]
    control = model["control"].by_name() if "names" in model["control"].attributes else {}  # butcher empties it.
    options = {name: value.texts()[0] for name, value in control.items()}
    if not (options.get("sample")):
        options["seed"] = 0
    return Fit(
        kind=kind,
        learner="C5.0",
        call=deparse(model["call"]) if "call" in model else "C5.0()",
        schema=Schema(
            classes,
            predictors,
            class_list.startswith(b"[ordered]"),
            outcome=left_side and deparse(left_side),
            response=_response(left_side),
        ),
        control=C5_0Control(
            **{option.name: options[option.name] for option in fields(C5_0Control) if option.name in options}
        ),
        rows=abs(int(model["dims"].values[0])),
        trials=Trials(built, len(built)),
        training=training,
        test=test[0] if test else None,
        requested=int(model["trials"].values[0]),
        costs=_costs(model.get("costMatrix"), classes),
        weighted=weighted,
        r_report=report,
    )


def _response(left_side: Any) -> Expression | None:
    with suppress(ValueError):  # A prediction does not need it.
        return None if left_side is None else to_expressions(left_side)[0]
    return None


def _declared(line: bytes) -> tuple[bytes, bytes]:
    match = _DECLARATION.fullmatch(line)
    if match is None:
        raise ValueError(f"the declaration {line[:60]!r} is not valid")
    return match[1], match[2]


def _read(escaped: bytes) -> str:
    """A name as C5.0 reads it. R escapes single bytes, even within a character."""
    return squeezed(re.sub(rb"\\(.)", rb"\1", escaped).decode())


def _variables(model: dict[str, Any]) -> tuple[dict[str, Expression], Any]:
    """How to compute each predictor, and the left side of the formula."""
    names = model["predictors"].texts()
    if model.get("Terms") is None:
        return {name: Column(name) for name in names}, None
    terms = model["Terms"].attributes
    variables = [variable for _, variable in terms["predvars"].arguments]
    left_side = variables.pop(0) if terms["response"].values[0] else None
    expressions: dict[str, Expression] = {}
    for name, variable in zip(names, variables, strict=True):
        columns = to_expressions(variable)
        expressions |= {name if len(columns) == 1 else f"{name}.{i}": part for i, part in enumerate(columns, 1)}
    return expressions, left_side


def _predictor(name: str, expression: Expression, declaration: bytes) -> Predictor:
    if declaration == b"continuous":
        return Predictor(name, expression, "numeric")
    levels = tuple(declaration.removeprefix(b"[ordered]").decode().split(","))
    return Predictor(name, expression, "categorical", levels, declaration.startswith(b"[ordered]"))


def _costs(matrix: Vector | None, classes: tuple[str, ...]) -> Costs | None:
    """As R read them: by the column names alone."""
    if matrix is None:
        return None
    given = np.array(matrix.values, np.float64).reshape(len(classes), len(classes)).T
    columns = matrix.attributes["dimnames"].values[1].texts()
    if set(columns) == set(classes):
        return Costs(given, tuple(map(classes.index, columns)))
    return None


def _evaluation(cases: int, section: str, trials: int, classes: int, names: list[str]) -> ErrorCounts:
    """R keeps these figures only in its report. That is shown as it is, so the confusion matrix is not needed."""
    scores = [Score(int(errors), float(cost or 0) * cases) for errors, cost in _SCORE.findall(section)]
    percents = {name: float(percent) for percent, name in _USAGE.findall(section)}
    usage = np.array([round(percents.get(name, 0) * cases / 100) for name in names], np.int64)
    overall = scores[trials if trials > 1 else 0]
    return ErrorCounts(cases, tuple(scores[:trials]), overall, np.zeros((classes, classes), np.int64), usage)


def _no_evaluation(trials: int, classes: int, predictors: int) -> ErrorCounts:
    nothing = Score(0, 0.0)
    return ErrorCounts(
        0, (nothing,) * trials, nothing, np.zeros((classes, classes), np.int64), np.zeros(predictors, np.int64)
    )
