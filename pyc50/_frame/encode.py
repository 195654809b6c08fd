"""From new rows to the engine's cells, by what the fit declared."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyc50._caller import RCompatWarning, argument, silenced
from pyc50._checks import listing
from pyc50._columns.factors import codes_and_labels
from pyc50._columns.labels import Label, spelling
from pyc50._columns.levels import LevelIndex
from pyc50._columns.numbers import as_days, as_doubles, is_plain_text, refuse_infinite
from pyc50._columns.tables import Record, Table
from pyc50._columns.text import NO_VALUE, Conventions
from pyc50._engine.core.structures import MISSING_CODE, NOT_APPLICABLE_NUMBER, Cells, Ints
from pyc50._formula.expressions import Column, columns_of, evaluate_column, texts_of
from pyc50._formula.named_columns import NamedColumns
from pyc50._frame.matching import as_fitted, as_numbers, marks_of_missing, match_levels
from pyc50._frame.schema import Input, Predictor, Schema

_COMPUTED, _UNKNOWN = Conventions(), Input("", "text")


def encode_new(schema: Schema, table: Table, wanted: Sequence[int], unseen: str) -> Cells:
    """Only the `wanted` predictors are read. The cells of the others are missing."""
    cells = schema.missing_cells.repeat(len(table), axis=1)
    if isinstance(table, Record) and not (wanted := _left_to_read(cells[:, 0], schema, table, wanted)):
        return cells
    predictors = [schema.predictors[place] for place in wanted]
    with np.errstate(over="ignore"):
        for place, values in zip(wanted, _values(schema, table, predictors, unseen), strict=True):
            _encode(cells[place], schema, schema.predictors[place], values, table, unseen)
    return cells


def _left_to_read(row: Cells, schema: Schema, record: Record, wanted: Sequence[int]) -> list[int]:
    """Fill in the cells whose values are just as the fit had them, since an array for each would take far longer."""
    left = []
    for place in wanted:
        name, predictor = schema.copied_columns[place], schema.predictors[place]
        if name not in record.position or (cell := _cell_of(predictor, record.values[record.position[name]])) is None:
            left.append(place)
        else:
            row[place] = cell
    return left


def _values(schema: Schema, table: Table, predictors: Sequence[Predictor], unseen: str) -> Iterator[Any]:
    """An array for each predictor."""
    if schema.is_plain:
        table.require(names := [predictor.name for predictor in predictors])
        yield from map(table.array, names)
        return
    table.require(list(dict.fromkeys(name for predictor in predictors for name in predictor.inputs)))
    texts: dict[str, list[str]] = {}
    for predictor in predictors:
        for name in () if isinstance(predictor.expression, Column) else predictor.inputs:
            texts.setdefault(name, []).extend(texts_of(predictor.expression))
    operands, unknown = table.columns(list(texts)), NamedColumns(table, as_r=True)
    for name, column in operands.items():
        if fitted := schema.input_named.get(name):
            operands[name] = as_fitted(fitted, column, table.conventions, unseen, texts[name])
        elif table.conventions.file:  # The model was not told what the column was.
            unknown.include([name])
            operands[name] = column.astype(object) if schema.kinds[name] == "text" else unknown[name]
    for predictor in predictors:
        if isinstance(predictor.expression, Column):
            yield table.array(predictor.expression.name)
            continue
        for factor, index in predictor.coded_factors.items():
            values = evaluate_column("a factor in the formula", factor, operands, len(table))
            match_levels(", ".join(columns_of(factor)), index, *codes_and_labels(values), unseen)
        yield evaluate_column(predictor.name, predictor.expression, operands, len(table)).array


def _encode(row: Cells, schema: Schema, predictor: Predictor, values: Any, table: Table, unseen: str) -> None:
    """Plain numbers and a few known levels are copied without making a Series, which would cost more than they do."""
    is_plain = isinstance(predictor.expression, Column)
    name, conventions = (predictor.inputs[0], table.conventions) if is_plain else (predictor.name, _COMPUTED)
    if predictor.arity:
        if len(row) <= 16 and not conventions.file and None not in (found := [_cell_of(predictor, v) for v in values]):
            row[:] = found
            return
        column = pd.Series(values, name=name)
        codes, labels = codes_and_labels(column.fillna("") if conventions.file else column)
        missing = marks_of_missing(schema.input_named.get(name) or _UNKNOWN, conventions)
        places, _ = match_levels(name, predictor.index, codes, labels, unseen, missing)
        row[:] = np.maximum(places, MISSING_CODE).astype(np.float32).take(codes)
        return
    not_applicable = None
    reading = (schema.input_named.get(name) or _UNKNOWN).reading
    if predictor.kind == "numeric" and values.dtype.kind in "iuf" and not (predictor.origin or reading.missing):
        row[:] = values if isinstance(values, np.ndarray) else values.to_numpy(np.float64, na_value=np.nan)
    else:
        column = pd.Series(values, name=name)
        fitted = Input(name, "date" if predictor.kind == "date" else "numeric", reading=reading)
        numbers = as_numbers(fitted, column, conventions)
        row[:] = (as_days(numbers) if predictor.kind == "date" else as_doubles(numbers)) - predictor.origin
        if column.dtype.kind in "OU" and reading.as_r:
            not_applicable = column.isin(["N/A"]).to_numpy()
    refuse_infinite(row, row, f"column {predictor.name!r}")
    if not_applicable is not None:
        row[not_applicable] = NOT_APPLICABLE_NUMBER


def _cell_of(predictor: Predictor, value: Any) -> float | None:
    """For a value that needs no matching: a level as it is spelled, a number, or none. For any other, None."""
    if type(value) is str:
        return predictor.codes.get(value) if predictor.arity else None
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return MISSING_CODE if predictor.arity else math.nan
    return value if not predictor.arity and isinstance(value, int | float) and abs(value) < 3.4e38 else None


def predictor_gaps(schema: Schema, table: Table) -> dict[str, "pd.Series[Any]"]:
    """For `na_action`: each predictor whose columns the table has, missing where it has no value."""
    present = [predictor for predictor in schema.predictors if all(name in table for name in predictor.inputs)]
    gaps = {"": pd.Series(np.zeros(len(table)))}
    for predictor, values in zip(present, _values(schema, table, present, "keep"), strict=True):
        column, fitted = pd.Series(values), schema.input_named.get(predictor.name)
        if fitted and is_plain_text(column):
            marks = marks_of_missing(fitted, table.conventions) if predictor.arity else NO_VALUE
            column = column.mask(column.astype(str).str.strip().isin(marks))
        gaps[predictor.name] = column
    return gaps


def true_classes(schema: Schema, table: Table, y: Any) -> Ints:
    """Each row's place among the classes, or -1: from `y`, or the column that it names, or as at the fit."""
    response = Column(y) if isinstance(y, str) else schema.response
    if y is not None and not isinstance(y, str):
        outcome = table.vector(y, "y")
    elif response is None:
        raise ValueError(f"the model does not know which column is its outcome; pass {argument('y')}")
    else:
        table.adopt(columns_of(response))
        columns = NamedColumns(table)
        columns.include(columns_of(response))
        with silenced(RCompatWarning):
            outcome = evaluate_column(schema.outcome or "y", response, columns.for_outcome(response), len(table))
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
    codes, labels = codes_and_labels(outcome)
    index = LevelIndex(classes)
    places = [None if spelling(label) == "?" else index.find(label) for label in labels]
    return np.array([-1 if place is None else place for place in (*places, None)], np.int32).take(codes)
