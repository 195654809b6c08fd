"""From columns to the engine's cells. Fitting declares each predictor first; new data must match what it declared."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyc50._caller import warn, warn_departure
from pyc50._checks import listing
from pyc50._columns.factors import as_factor, codes_and_labels, is_ordered
from pyc50._columns.labels import Label, as_label, spelling
from pyc50._columns.levels import LevelIndex, first_places
from pyc50._columns.numbers import as_days, as_doubles, kind_of, plain_singles, refuse_infinite, training_singles
from pyc50._columns.origins import loses_distinctions, origin_for
from pyc50._columns.tables import Table
from pyc50._engine.core.structures import MISSING_CODE, NOT_APPLICABLE_NUMBER, Cells, Ints, Sample
from pyc50._formula.expressions import Column, Expression, columns_of, evaluate_column, texts_of
from pyc50._frame.matching import as_fitted, match_levels, read_numbers, table_for
from pyc50._frame.mistakes import (
    refuse_an_amount,
    warn_if_a_class_is_spelled_two_ways,
    warn_if_numbers_are_text,
)
from pyc50._frame.schema import Input, Predictor, Schema
from pyc50._limits import MAX_CLASSES, MAX_LEVELS
from pyc50._rows import complete_rows


def declare_predictor(
    name: str, expression: Expression, column: "pd.Series[Any]", *, as_r: bool
) -> tuple[Predictor, Cells]:
    kind = kind_of(column, name)
    if kind == "numeric" or kind == "date":
        values = as_doubles(column) if kind == "numeric" else as_days(column)
        singles = training_singles(values, f"column {name!r}")
        if (as_r and kind == "numeric") or not loses_distinctions(values):
            return Predictor(name, expression, kind), singles
        if not (origin := origin_for(values)):
            warn(
                f"{name!r} spans so wide a range that some of its values, which differ only after about 7 digits, "
                "count as equal. If such differences matter, give them a column of their own"
            )
            return Predictor(name, expression, kind), singles
        if kind == "numeric":
            warn_departure(f"Values of {name!r} that differ only after 7 digits are kept apart; R's C50 merges them.")
        return Predictor(name, expression, kind, origin=origin), plain_singles(values - origin)

    codes, labels = codes_and_labels(column)
    if len(labels) > MAX_LEVELS:
        raise ValueError(
            f"column {name!r} has {len(labels):,} distinct values, and the limit for a categorical predictor is "
            f"{MAX_LEVELS:,}. If it is an identifier, leave it out; if it is numbers held as text, convert it; "
            "otherwise group its rare values"
        )
    levels = [False, True] if kind == "logical" else [as_label(label) for label in labels]
    _warn_if_merged(levels, f"levels of {name!r}")
    if isinstance(expression, Column):
        warn_if_numbers_are_text(name, levels, are_levels=kind == "factor")
    if kind == "text" and (codes < 0).any():
        # R declares a level `NA` where a text column's first missing value is. It is unused, but shapes the tree.
        levels.insert(codes[: np.argmax(codes < 0)].max(initial=-1) + 1, None)
    predictor = Predictor(name, expression, "categorical", tuple(levels), is_ordered(column), kind == "text")
    return predictor, _recode(predictor, codes, labels, "error")


def declare_input(name: str, column: "pd.Series[Any]", *, in_expression: bool) -> Input | None:
    """None for a column that only the caller's own function can use."""
    try:
        kind = kind_of(column, name)
    except TypeError:
        return None
    if kind != "factor" or not in_expression:
        return Input(name, kind)
    return Input(name, kind, tuple(map(as_label, codes_and_labels(column)[1])), is_ordered(column))


def declare_classes(outcome: "pd.Series[Any]", name: str) -> tuple[tuple[Label, ...], Ints]:
    """The classes, and each row's place among them, or -1 if it has none."""
    kind = kind_of(outcome, name)
    codes, labels = codes_and_labels(outcome)
    if kind in ("numeric", "text"):
        refuse_an_amount(name, list(map(float if kind == "numeric" else as_label, labels[: MAX_CLASSES + 1])))
    if len(labels) > MAX_CLASSES:
        raise ValueError(f"the outcome {name!r} has {len(labels):,} classes, and the limit is {MAX_CLASSES:,}")
    if kind != "factor":
        codes, labels = codes_and_labels(pd.Series(as_factor(outcome)))
    classes = tuple(map(as_label, labels))
    places = first_places(classes)
    if len(places) < 2:
        raise ValueError(f"the outcome {name!r} needs at least two classes, but has {listing(classes) or 'none'}")
    _warn_if_merged(classes, f"classes of {name!r}")
    warn_if_a_class_is_spelled_two_ways(name, classes)
    if "?" in places:
        warn(f"the class '?' of {name!r} means missing to C5.0, so its rows are left out")
        places["?"] = -1
    return classes, np.array([*(places[spelling(label)] for label in classes), -1], np.int32)[codes]


def _warn_if_merged(labels: "list[Label] | tuple[Label, ...]", what: str) -> None:
    places = first_places(labels)
    if len(places) < len(labels):
        later = next(label for i, label in enumerate(labels) if places[spelling(label)] != i)
        warn(f"the {what} {labels[places[spelling(later)]]!r} and {later!r} read alike to C5.0, and are merged")


def encode_new(schema: Schema, newdata: Any, na_action: Any, unseen: str) -> tuple[Cells, "pd.Index[Any]"]:
    """The cells of new data, and the labels of its rows."""
    table = table_for(schema, newdata)
    index = table.frame.index
    if schema.is_plain and na_action is None:
        return _encode_arrays(schema, table.arrays(schema.inputs), unseen), index
    columns = table.columns(schema.inputs)
    computed = [p for p in schema.predictors if not isinstance(p.expression, Column)]
    texts: dict[str, list[str]] = {}
    for p in computed:
        mentioned = texts_of(p.expression)
        for name in columns_of(p.expression):
            texts.setdefault(name, []).extend(mentioned)
    operands = {name: as_fitted(schema.input_named.get(name), columns[name], unseen, texts[name]) for name in texts}
    for factor, index_of_levels in schema.coded_factors.items():
        values = evaluate_column("a factor in the formula", factor, operands, len(table))
        match_levels(", ".join(columns_of(factor)), index_of_levels, *codes_and_labels(values), unseen)
    columns = {
        p.name: evaluate_column(
            p.name, p.expression, columns if isinstance(p.expression, Column) else operands, len(table)
        )
        for p in schema.predictors
    }
    if (rows := complete_rows(columns, na_action)) is not None:
        columns, index = {name: column.iloc[rows] for name, column in columns.items()}, index[rows]
    return _encode_arrays(schema, [column.array for column in columns.values()], unseen), index


def encode_labelled(schema: Schema, data: Any) -> Sample:
    """The rows that have a class, from a table that includes the outcome or from a pair `(x, y)`."""
    x, y = data if isinstance(data, tuple) and len(data) == 2 else (data, None)
    classes = true_classes(schema, Table(x, "data"), y, "data=(x, y)")
    return Sample(encode_new(schema, x, None, "missing")[0], classes).take(np.flatnonzero(classes >= 0))


def true_classes(schema: Schema, table: Table, y: Any, remedy: str) -> Ints:
    """Each row's place among the classes, or -1: from `y`, or the column that it names, or as at the fit."""
    if y is not None:
        outcome = table.columns([y])[y] if isinstance(y, str) else table.vector(y, "y")
    elif schema.response is not None:
        columns = table.columns(columns_of(schema.response))
        outcome = evaluate_column(schema.outcome or "y", schema.response, columns, len(table))
    else:
        raise ValueError(f"the model does not know which column is its outcome; pass {remedy}")
    classes = places_among(schema.classes, outcome)
    if strangers := [label for label in outcome[classes < 0].dropna().unique() if spelling(label) != "?"]:
        raise ValueError(
            f"the outcome in {table.argument} has {listing(strangers)}, but the classes are {listing(schema.classes)}"
        )
    if not (classes >= 0).any():
        raise ValueError(f"{table.argument} has no rows with a class")
    return classes


def places_among(classes: Sequence[Label], outcome: "pd.Series[Any]") -> Ints:
    """Each row's class, or -1 if it has none of these."""
    (codes, labels), known = codes_and_labels(outcome), LevelIndex(classes)
    places = [None if spelling(label) == "?" else known.find(as_label(label)) for label in labels]
    return np.array([-1 if place is None else place for place in (*places, None)], np.int32).take(codes)


def _encode_arrays(schema: Schema, arrays: Sequence[Any], unseen: str) -> Cells:
    """Plain numbers and a few known levels are copied without making a Series, which would cost more than they do."""
    size = len(arrays[0])
    cells = np.empty((len(arrays), size), np.float32)
    not_applicable = []
    with np.errstate(over="ignore"):
        for row, predictor, values in zip(cells, schema.predictors, arrays, strict=True):
            if size == 1 and not predictor.origin and (cell := _only_cell(predictor, values)) is not None:
                row[0] = cell
            elif predictor.kind == "numeric" and values.dtype.kind in "iuf" and not predictor.origin:
                row[:] = values if isinstance(values, np.ndarray) else values.to_numpy(np.float64, na_value=np.nan)
            elif predictor.arity and isinstance(values, pd.Categorical):
                row[:] = _recode(predictor, values.codes, values.categories, unseen)
            elif predictor.arity and size <= 16 and all(type(v) is str and v in predictor.codes for v in values):
                row[:] = [predictor.codes[value] for value in values]
            elif predictor.arity:
                row[:] = _recode(predictor, *codes_and_labels(pd.Series(values, name=predictor.name)), unseen)
            else:
                decimal = getattr(schema.input_named.get(predictor.name), "decimal", None)
                fitted = Input(predictor.name, "date" if predictor.kind == "date" else "numeric", decimal=decimal)
                numbers, marked = read_numbers(fitted, pd.Series(values, name=predictor.name))
                row[:] = numbers - predictor.origin
                not_applicable.append((row, marked))
    if np.isinf(cells).any():
        for row, predictor in zip(cells, schema.predictors, strict=True):
            refuse_infinite(row, row.astype(np.float64), f"column {predictor.name!r}")
    for row, marked in not_applicable:
        row[marked] = NOT_APPLICABLE_NUMBER
    return cells


def _only_cell(predictor: Predictor, values: Any) -> Any:
    """A single row's number or known level, without the cost of array operations; None for anything else."""
    if predictor.arity:
        level = values[0]
        return predictor.codes.get(level) if type(level) is str else None
    if predictor.kind != "numeric" or values.dtype.kind not in "iuf":
        return None
    number = values[0]
    return number if isinstance(values, np.ndarray) else np.nan if number is pd.NA else float(number)


def _recode(predictor: Predictor, codes: NDArray[np.intp], labels: Any, unseen: str) -> Cells:
    """Match levels by their labels, never by their codes."""
    places, _ = match_levels(predictor.name, predictor.index, codes, labels, unseen)
    return np.maximum(places, MISSING_CODE).astype(np.float32).take(codes)
