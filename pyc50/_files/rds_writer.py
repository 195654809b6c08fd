"""Writing a model as the object that R's C50 would have made."""

import json
import re
from dataclasses import asdict, replace
from os import PathLike
from typing import Any

import pandas as pd

from pyc50._columns.labels import r_text, squeezed, text_of
from pyc50._columns.numbers import TEMPORAL
from pyc50._engine.core.structures import Classifier, FlatTree
from pyc50._files.disk import write_file
from pyc50._files.r_decoding import decoded_in_r
from pyc50._files.r_language import r_call, to_language
from pyc50._files.r_objects import Language, Symbol, Vector, serialized
from pyc50._files.state_writer import beyond_r
from pyc50._fitted.fit import Fit
from pyc50._formula.expressions import Call, Constant
from pyc50._frame.schema import Predictor, Schema
from pyc50._support.checks import listing
from pyc50._text.model_text import classifiers_text, cost_text, names_text
from pyc50._text.overview import sizes
from pyc50._text.report import report_text

_UNREADABLE_LEVEL = re.compile(r"[,:;|\\\r\n]|\.\s|^\s*$|^\s*\[ordered\]|[^\x01-\x7f]|.{990}")
_UNREADABLE_NAME = re.compile(r"[\r\n\0]|^\s*$|.{330}")
_RESERVED_NAMES = re.compile(r"attributes (ex|in)cluded$|case weight$|case_weight_pred$")


def write_rds(fit: Fit, path: str | PathLike[str], boost_results: pd.DataFrame | None) -> None:
    if fit.learner != "C5.0" or fit.kind not in ("trees", "rules"):
        raise ValueError(f"R's C50 holds only C5.0 models, not {fit.learner}; use save() instead")
    if fit.last_stage:
        stage = "a decision" if fit.calibration is None else "a calibration"
        raise ValueError(f"R's C50 cannot hold {stage}, so it would predict otherwise; use save() or to_sql() instead")
    written = _as_r_can_hold(fit)
    schema = written.schema
    control = asdict(fit.c50_control)
    text = classifiers_text(written, from_origin=True)
    del control["bug_compatible"], control["maxDepth"]  # R has neither.
    control["seed"] = control.pop("seed")
    has_rules = fit.kind == "rules"
    fields = {
        "names": names_text(written),
        "cost": cost_text(written),
        "costMatrix": _cost_matrix(fit),
        "caseWeights": fit.weighted,
        "control": Vector.named(control),
        "trials": Vector.named({"Requested": float(fit.requested), "Actual": float(fit.trials.kept)}, is_list=False),
        "rbm": has_rules,
        "boostResults": None if boost_results is None else _data_frame(boost_results),
        "size": Vector(sizes(fit)),
        "dims": Vector([fit.rows, len(fit.schema.predictors)]),
        "call": r_call("C5.0.default", x=Symbol("x"), y=Symbol("y")),
        "levels": Vector(list(map(r_text, schema.classes))),
        "output": report_text(fit),
        "tree": "" if has_rules else text,
        "predictors": Vector([predictor.name for predictor in schema.predictors]),
        "rules": text if has_rules else "",
    }
    tested = {name for place in fit.tested_predictors for name in fit.schema.predictors[place].inputs}
    decoders = [decoder for decoder in schema.decoders if decoder.name in tested]
    decoded = {decoder.name: code for decoder in decoders if (code := decoded_in_r(decoder))}
    if decoded or not schema.is_plain or any(p.origin or _has_two_spellings(p) for p in schema.predictors):
        fields |= {"Terms": _terms(schema, decoded), "xlevels": Vector([], is_list=True)}
    attributes = {"class": "C5.0"}
    if beyond := beyond_r(fit, [decoder for decoder in decoders if decoder.name in decoded]):
        attributes["pyc50"] = json.dumps(beyond)
    write_file(path, serialized(Vector.named(fields, True, **attributes)))


def _as_r_can_hold(fit: Fit) -> Fit:
    """Leave out the predictors with one level, which are never tested, and give the outcome a name that is free."""
    kept = [place for place, predictor in enumerate(fit.schema.predictors) if predictor.arity not in (1, 2)] or [0]
    schema = replace(fit.schema, predictors=tuple(fit.schema.predictors[place] for place in kept))
    names = [squeezed(predictor.name) for predictor in schema.predictors]
    for predictor, name in zip(schema.predictors, names, strict=True):
        _check_predictor(predictor, name, repeated=name != predictor.name and names.count(name) > 1)
    for name in map(r_text, schema.classes):
        if _UNREADABLE_NAME.search(name) or (fit.declares_costs and re.search(r"[,:;|\\]|\.\s", name)):
            raise ValueError(
                f"R's C50 cannot hold the class {name!r}{' with costs' if fit.declares_costs else ''}; rename it"
            )

    label = "outcome"
    while label in names:
        label += "X"
    if dated := [each.name for each in fit.schema.decoders if each.kind in TEMPORAL and not each.left_out]:
        raise ValueError(f"R's C50 cannot hold {listing(dated)}, which holds dates or times")
    renumbered = [kept.index(place) if place in kept else 0 for place in range(len(fit.schema.predictors))]
    built = tuple(_renumbered(classifier, renumbered) for classifier in fit.classifiers)
    return replace(
        fit, schema=schema, control=replace(fit.c50_control, label=label), trials=replace(fit.trials, built=built)
    )


def _check_predictor(predictor: Predictor, name: str, *, repeated: bool) -> None:
    if _UNREADABLE_NAME.search(name) or _RESERVED_NAMES.match(name) or repeated:
        raise ValueError(f"R's C50 cannot hold a predictor named {predictor.name!r}; rename it")
    if predictor.kind in TEMPORAL or predictor.arity in (1, 2):
        why = "is constant" if predictor.arity else "holds dates or times"
        raise ValueError(f"R's C50 cannot hold {predictor.name!r}, which {why}")
    for value in predictor.levels:
        level = r_text(value)
        if _UNREADABLE_LEVEL.search(level):
            raise ValueError(f"R's C50 cannot hold the level {level!r:.80} of {predictor.name!r}; rename it")


def _renumbered(classifier: Classifier, places: list[int]) -> Classifier:
    field = "nodes" if isinstance(classifier, FlatTree) else "conditions"
    records = getattr(classifier, field).copy()
    records["predictor"] = [places[old] for old in records["predictor"].tolist()]
    return replace(classifier, **{field: records})


def _cost_matrix(fit: Fit) -> Vector | None:
    if fit.costs is None:
        return None
    names = Vector([r_text(fit.schema.classes[place]) for place in fit.costs.order])
    attributes = {"dim": Vector(list(fit.costs.given.shape)), "dimnames": Vector([names, names], is_list=True)}
    return Vector(fit.costs.given.T.ravel().tolist(), attributes)


def _data_frame(table: pd.DataFrame) -> Vector:
    columns = {str(name): Vector(column.tolist()) for name, column in table.items()}
    return Vector.named(columns, True, **{"class": "data.frame", "row.names": Vector(table.index.tolist())})


def _has_two_spellings(predictor: Predictor) -> bool:
    """R writes the double 100000 as `1e+05`, but the integer as `100000`. Its data may hold either."""
    return any(r_text(level) != text_of(level) for level in predictor.levels)


def _terms(schema: Schema, decoded: dict[str, Any]) -> Language:
    """Just enough of a `terms` object for R's `model.frame` to compute each predictor under its name."""
    computed: list[Any] = []
    for predictor in schema.predictors:
        try:
            from_origin = Call("-", (predictor.expression, Constant(predictor.origin)))
            computed.append(to_language(from_origin if predictor.origin else predictor.expression, decoded))
            if _has_two_spellings(predictor):
                for function in ("as.character", "as.numeric", "as.character"):
                    computed[-1] = r_call(function, computed[-1])
        except ValueError as error:
            raise ValueError(f"R's C50 cannot hold the predictor {predictor.name!r}: {error}") from error
    terms = r_call("~", Symbol("."))
    terms.attributes = {
        "variables": r_call("list", *(Symbol(predictor.name) for predictor in schema.predictors)),
        "predvars": r_call("list", *computed),
        "term.labels": Vector([predictor.name for predictor in schema.predictors]),
        "intercept": 1,
        "response": 0,
        "class": Vector(["terms", "formula"]),
    }
    return terms
