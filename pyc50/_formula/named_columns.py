"""The columns that a formula names. One of plain text is interpreted when it is first used."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyc50._caller import warn_departure
from pyc50._columns.labels import squeezed, text_of
from pyc50._columns.numbers import is_decimal, is_plain_text, plain_numeric
from pyc50._columns.readings import Reading, interpret, levels_of
from pyc50._columns.tables import Table
from pyc50._columns.text import TextColumn, Unreadable
from pyc50._columns.whole_columns import as_text, typed_column
from pyc50._formula.expressions import Call, Column, Expression

FACTOR_FUNCTIONS = ("factor", "as.factor", "ordered")
_OF_TEXT = (None, "as.Date", "as.character")  # None stands for the caller's own.


class NamedColumns(Mapping[str, "pd.Series[Any]"]):
    """The values as they are interpreted. With `as_r`, the text of a table in memory stays as it is."""

    def __init__(self, table: Table, *, as_r: bool = False) -> None:
        self.table, self.as_r = table, as_r
        self.as_written: dict[str, pd.Series[Any]] = {}  # Also any vectors of the caller's.
        self.readings: dict[str, Reading] = {}
        self._values: dict[str, pd.Series[Any]] = {}
        self._uses: dict[str, set[str | None]] = {}

    def include(self, names: Sequence[str]) -> None:
        self.as_written |= self.table.columns([name for name in names if name not in self.as_written])

    def note_use(self, function: str | None, arguments: Iterable[Expression]) -> None:
        """Some functions are the user's own word on what a column of text is."""
        for argument in arguments:
            if isinstance(argument, Column):
                self._uses.setdefault(argument.name, set()).add(function)

    def __iter__(self) -> Iterator[str]:
        return iter(self.as_written)

    def __len__(self) -> int:
        return len(self.as_written)

    def __getitem__(self, name: str) -> "pd.Series[Any]":
        if name not in self._values:
            column = self.as_written[name]
            self.readings[name], values = self._read(name, column)
            self._values[name] = column if values is column else pd.Series(values, column.index, name=column.name)
        return self._values[name]

    def _read(self, name: str, column: "pd.Series[Any]") -> tuple[Reading, Any]:
        conventions, uses = self.table.conventions, self._uses.get(name, set())
        is_text, is_declared = is_plain_text(column), not uses.isdisjoint(FACTOR_FUNCTIONS)
        if not is_text and is_decimal(column):
            column = plain_numeric(column)
        if not conventions.file and (self.as_r or (is_text and (is_declared or not uses.isdisjoint(_OF_TEXT)))):
            return Reading(as_r=True), column
        if not is_text:
            return self.table.readings.get(name, Reading()), column
        try:
            if conventions.file and "as.Date" not in uses:
                return typed_column(name, column.array.__arrow_array__(), conventions)
            text = TextColumn(name, column, conventions)
            reading, values = (Reading(), levels_of(text)) if conventions.file else interpret(text)
        except Unreadable:
            if not is_declared and "as.numeric" not in uses:
                raise
            text = TextColumn(name, column, conventions)
            reading, values = Reading(missing=conventions.missing), levels_of(text)
        if isinstance(values, pd.Categorical):
            return self.table.readings.get(name, reading), self._as_text(text, values, column)
        kind = "dates" if reading.format else "numbers"
        warn_departure(f"The text of {name!r} is read as {kind}; R's C50 makes each value a level.")
        return reading, values

    def _as_text(self, text: TextColumn, levels: pd.Categorical, column: "pd.Series[Any]") -> Any:
        if text.conventions.file:
            return as_text(levels)
        if levels.categories.tolist() == text.texts:
            return column
        if len(levels.categories) < len({squeezed(each.strip() or each) for each in text.texts} - {"?"}):
            warn_departure(f"Words in {text.name!r} that differ only in case are one; R's C50 keeps them apart.")
        return as_text(levels)

    def classes(self, column: "pd.Series[Any]") -> "pd.Series[Any]":
        """An outcome's text, which comes out as it is written unless that would split a class."""
        conventions = self.table.conventions
        if not is_plain_text(column) or (self.as_r and not conventions.file):
            return column
        text = TextColumn("y" if column.name is None else str(column.name), column, conventions)
        values: Any = levels_of(text)
        if not conventions.file and len(values.categories) == len(set(text.texts) - {"?"}):
            return column
        values, written = self._as_text(text, values, column), values.categories.tolist()
        if conventions.file and all(map(_is_plain_label, written)):
            values = typed_column(text.name, column.array.__arrow_array__(), conventions)[1]
        return pd.Series(values, column.index, name=column.name)

    def for_outcome(self, outcome: Expression) -> Mapping[str, "pd.Series[Any]"]:
        """The columns by which to evaluate it."""
        is_factor = isinstance(outcome, Call) and outcome.function in FACTOR_FUNCTIONS and outcome.own is None
        column = outcome.arguments[0] if isinstance(outcome, Call) and is_factor and outcome.arguments else outcome
        if not isinstance(column, Column):
            return self
        written = self.as_written[column.name]
        return {
            **self.as_written,
            column.name: written if is_factor and not self.table.conventions.file else self.classes(written),
        }


def _is_plain_label(text: str) -> bool:
    """Whether, as a whole number or a truth, it would be written just so again."""
    return text in ("TRUE", "FALSE") or (text.removeprefix("-").isdecimal() and text_of(np.float64(text)) == text)
