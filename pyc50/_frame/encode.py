"""From new rows to the engine's cells, by what the fit declared."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyc50._columns.factors import codes_and_labels
from pyc50._columns.labels import Label, spelling
from pyc50._columns.levels import LevelIndex
from pyc50._columns.numbers import TEMPORAL, as_days, as_doubles, refuse_infinite
from pyc50._columns.source import IN_MEMORY, Source
from pyc50._columns.tables import DECODERS_KEY, Record, Table
from pyc50._decode.levels import LevelDecoder
from pyc50._engine.core.structures import MISSING_CODE, NOT_APPLICABLE_NUMBER, Cells, Ints
from pyc50._formula.expressions import Column, columns_of, evaluate_column
from pyc50._formula.named_columns import NamedColumns
from pyc50._frame.other_readings import refuse_other_readings
from pyc50._frame.schema import Predictor, Schema
from pyc50._support.caller import RCompatWarning, argument, silenced
from pyc50._support.checks import listing

_FEW_ROWS = 16  # Up to so many rows are looked up one by one, since a Series would cost more than they do.


def encode_new(schema: Schema, table: Table, wanted: Sequence[int], unseen: str) -> Cells:
    """Only the `wanted` predictors are read. The cells of the others are missing."""
    cells = schema.missing_cells.repeat(len(table), axis=1)
    if isinstance(table, Record):
        wanted = _left_to_read(cells[:, 0], schema, table, wanted)
        if not wanted:
            return cells
    with np.errstate(over="ignore"):
        for place, values in zip(wanted, _values(schema, table, wanted, unseen), strict=True):
            row = cells[place]
            predictor = schema.predictors[place]
            if not _copy(row, schema, place, values, table.source):
                _decode(row, schema, place, _as_series(values, predictor, table), _source_of(predictor, table), unseen)
    return cells


def _values(schema: Schema, table: Table, wanted: Sequence[int], unseen: str) -> Iterator[Any]:
    """An array for each predictor: its column as it is, or what its expression makes of the decoded columns."""
    predictors = [schema.predictors[place] for place in wanted]
    names = list(dict.fromkeys(name for predictor in predictors for name in predictor.inputs))
    table.require(names)
    if DECODERS_KEY in table.attrs:
        refuse_other_readings(schema, table, wanted)
    if schema.is_plain:
        yield from map(table.array, names)
        return
    computed = [predictor for predictor in predictors if not isinstance(predictor.expression, Column)]
    operands = table.columns(list(dict.fromkeys(name for predictor in computed for name in predictor.inputs)))
    operands = {name: schema.decoder_of[name].decode(column, table.source, unseen) for name, column in operands.items()}
    for predictor in predictors:
        if isinstance(predictor.expression, Column):
            yield table.array(predictor.expression.name)
            continue
        for factor, index in predictor.coded_factors.items():
            values = evaluate_column("a factor in the formula", factor, operands, len(table))
            LevelDecoder(", ".join(columns_of(factor))).places(values, index, IN_MEMORY, unseen)
        yield evaluate_column(predictor.name, predictor.expression, operands, len(table)).array


def _source_of(predictor: Predictor, table: Table) -> Source:
    if isinstance(predictor.expression, Column):
        return table.source
    return IN_MEMORY


def _as_series(values: Any, predictor: Predictor, table: Table) -> "pd.Series[Any]":
    if isinstance(predictor.expression, Column):
        name = table.own_name(predictor.inputs[0])
    else:
        name = predictor.name
    return pd.Series(values, name=name)


def _decode(row: Cells, schema: Schema, place: int, column: "pd.Series[Any]", source: Source, unseen: str) -> None:
    predictor = schema.predictors[place]
    decoder = schema.predictor_decoders[place]
    if isinstance(decoder, LevelDecoder):
        np.maximum(decoder.places(column, predictor.index, source, unseen), MISSING_CODE, out=row, casting="unsafe")
        return
    decoded = decoder.decode(column, source)
    row[:] = (as_days(decoded) if decoder.kind in TEMPORAL else as_doubles(decoded)) - predictor.origin
    refuse_infinite(row, row, f"column {predictor.name!r}")
    if decoder.verbatim and column.dtype.kind in "OU":
        row[column.isin(["N/A"]).to_numpy()] = NOT_APPLICABLE_NUMBER


def _copy(row: Cells, schema: Schema, place: int, values: Any, source: Source) -> bool:
    """A shortcut for values that their decoder would leave as they are, or has in its table. False for any others."""
    predictor = schema.predictors[place]
    if schema.copied_columns[place] is None or source.file:
        return False
    if not predictor.arity and values.dtype.kind in "iuf":
        if isinstance(values, np.ndarray):
            row[:] = values
        else:
            row[:] = values.to_numpy(np.float64, na_value=np.nan)
        refuse_infinite(row, row, f"column {predictor.name!r}")
        return True
    if not predictor.arity or len(row) > _FEW_ROWS:
        return False
    cells = [_cell_of(schema, place, value) for value in values]
    if None not in cells:
        row[:] = cells
    return None not in cells


def _left_to_read(row: Cells, schema: Schema, record: Record, wanted: Sequence[int]) -> list[int]:
    """The same shortcut for a record, whose values are not even made arrays. It gives the predictors that are left."""
    left = []
    for place in wanted:
        position = record.position.get(schema.copied_columns[place])  # type: ignore[arg-type]
        cell = None if position is None else _cell_of(schema, place, record.values[position])
        if cell is None:
            left.append(place)
        else:
            row[place] = cell
    return left


def _cell_of(schema: Schema, place: int, value: Any) -> float | None:
    """For a level or a mark as it is spelled, a number, or no value. For any other, None."""
    if type(value) is str:
        return schema.known_cells[place].get(value)
    has_levels = schema.predictors[place].arity > 0
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return MISSING_CODE if has_levels else math.nan
    if not has_levels and isinstance(value, int | float) and abs(value) < 3.4e38:
        return value
    return None


def predictor_gaps(schema: Schema, table: Table) -> dict[str, "pd.Series[Any]"]:
    """For `na_action`: each predictor whose columns the table has, missing where it has no value."""
    present = [place for place, each in enumerate(schema.predictors) if all(name in table for name in each.inputs)]
    gaps = {"": pd.Series(np.zeros(len(table)))}
    for place, values in zip(present, _values(schema, table, present, "keep"), strict=True):
        predictor = schema.predictors[place]
        column = pd.Series(values)
        codes, labels = codes_and_labels(column)
        decoder = schema.predictor_decoders[place]
        source = _source_of(predictor, table)
        gaps[predictor.name] = column.mask(np.append(decoder.are_missing(labels, source, predictor.index), True)[codes])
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
