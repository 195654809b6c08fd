"""Reading a file of rows to predict, a batch at a time, by what the model was fitted with."""

import argparse
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import pandas as pd

from pyc50._caller import warn
from pyc50._checks import listing
from pyc50._cli.training_files import options_of, source_of
from pyc50._columns.names import make_name, make_names
from pyc50._columns.tables import Table
from pyc50._formula.expressions import Call, Column, columns_of
from pyc50._frame.matching import names_for
from pyc50._frame.schema import Schema
from pyc50._read.batches import read_batches
from pyc50._read.data import table_of
from pyc50._read.delimited import DelimitedText


@dataclass(frozen=True)
class NewRows:
    table: Any  # For `predict`.
    kept: dict[str, Any]  # Some of the file's columns, as they were written: each a Series, or an array of Arrow's.
    done: float | None


def new_rows(
    given: argparse.Namespace, schema: Schema, keep: Sequence[str] = (), outcomes: Sequence[str] = ()
) -> Iterator[NewRows]:
    """What the model knows as text or levels stays text, to be matched as `predict` does. So do `outcomes`."""
    marks = _DecimalMark(schema)

    def as_text(headers: Sequence[str]) -> list[bool]:
        return [
            schema.kinds.get(name, "text") not in ("numeric", None) for name in _model_names(schema, headers, outcomes)
        ]

    for batch in read_batches(source_of(given), options_of(given, missing=(), keep_blank=True)):
        rows = batch.rows
        if isinstance(rows, DelimitedText):
            table = written = marks.read(rows, as_text)
            if any(
                header in keep and not is_text
                for header, is_text in zip(rows.headers, as_text(rows.headers), strict=True)
            ):
                written = table_of(rows, lambda headers: [True] * len(headers), ".").table
        else:
            table = written = Table(rows, given.data).frame
        kept = Table(written, given.data).columns(keep)
        if hasattr(rows, "column_names"):
            kept = {name: rows.column(name) for name in kept}

        table = table.set_axis(_model_names(schema, list(map(str, table.columns)), outcomes), axis=1)
        for place, (name, column) in enumerate(table.items() if isinstance(rows, DelimitedText) else ()):
            if (name in schema.kinds or name in outcomes) and column.dtype.kind == "O":
                levels = [level for p in schema.predictors if p.name == name for level in p.levels]
                values = _with_blanks_missing(column, [*levels, *(schema.classes if name in outcomes else ())])
                # A model that does not know what its inputs were would take a factor's codes for its numbers.
                table.isetitem(place, values if schema.fitted_inputs else values.astype(object))
        by_position = given.no_header and not set(schema.inputs) <= set(table.columns)
        yield NewRows(table.to_numpy(object) if by_position else table, kept, batch.done)
    if isinstance(rows, DelimitedText) and rows.ends_with_separators:
        warn(f"{rows.name} ends with a row of only separators; each such row counts, with every value missing")


def labelled_rows(given: argparse.Namespace, schema: Schema) -> tuple[Any, str | None]:
    """A whole file, and the name of its column of classes, unless the model computes them."""
    response = schema.response
    while isinstance(response, Call) and response.function in ("factor", "as.factor") and not response.options:
        response = response.arguments[0]
    outcome = given.outcome or (response.name if isinstance(response, Column) else None)
    operands = [] if outcome or response is None else columns_of(response)
    parts = [rows.table for rows in new_rows(given, schema, outcomes=[outcome] if outcome else operands)]
    if not isinstance(parts[0], pd.DataFrame):
        raise ValueError(f"the model's columns, such as {schema.inputs[0]!r}, are not named in a file with no header")
    table = pd.concat(parts, ignore_index=True)
    for name in set(operands) & set(table.columns):
        with suppress(ValueError):  # It is text.
            table[name] = pd.to_numeric(table[name].astype(object))
    return table, outcome


def _with_blanks_missing(column: "pd.Series[Any]", levels: Sequence[Any]) -> pd.Categorical:
    codes, texts = pd.factorize(column)
    blanks = [text for text in texts if text.strip() in ("", "NA") and text not in levels]
    return pd.Categorical.from_codes(codes, texts).remove_categories(blanks)


class _DecimalMark:
    """A batch whose numbers do not show their decimal mark goes by the batch before, or else by the fit."""

    def __init__(self, schema: Schema) -> None:
        self._mark = next((fitted.decimal for fitted in schema.fitted_inputs if fitted.decimal), None)
        self._relied_on = False

    def read(self, text: DelimitedText, as_text: Any) -> pd.DataFrame:
        file = table_of(text, as_text, self._mark)
        if self._relied_on and file.mark != self._mark:
            raise ValueError(f"{text.name} has the decimal mark {file.mark!r} only in its later rows; pass dec=")
        marks = ".," if text.layout.dialect.separator != "," else "."
        self._relied_on = self._relied_on or re.search(rf"[{marks}](?<=\d.)\d".encode(), text.content) is not None
        self._mark = file.mark if self._relied_on else self._mark
        return file.table


def _model_names(schema: Schema, headers: Sequence[str], outcomes: Sequence[str]) -> list[str]:
    """A header is the column that had it at the fit, or the one of that name, or else the one of its R name."""
    names = names_for(schema, headers)
    wanted = {*schema.inputs, *outcomes} - set(names)
    for place, name in enumerate(make_names(headers)):
        if name in wanted and (names[place] not in schema.inputs or headers[place] in headers[:place]):
            alike = {header for header in headers if make_name(header) == make_name(headers[place])} - {*schema.inputs}
            if len(alike) > 1:
                raise ValueError(f"the model's column {name!r} could be any of {listing(sorted(alike))}; rename them")
            names[place] = name
    return names
