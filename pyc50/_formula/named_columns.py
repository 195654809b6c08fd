"""The columns that a formula names. Each one's decoder is learnt when it is first used."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyc50._columns.labels import squeezed, text_of
from pyc50._columns.numbers import is_plain_text
from pyc50._columns.source import R_POLICY
from pyc50._columns.tables import Table
from pyc50._decode.decoder import Decoder, Learnt, like
from pyc50._decode.learning import learn
from pyc50._decode.levels import LevelDecoder, learn_levels
from pyc50._decode.remembering import earlier_decoder
from pyc50._decode.text import TextColumn, Unreadable
from pyc50._decode.whole_tables import learn_column
from pyc50._formula.expressions import Call, Column, Expression
from pyc50._support.caller import warn_departure

FACTOR_FUNCTIONS = ("factor", "as.factor", "ordered")
_OF_TEXT = (None, "as.Date", "as.character")  # The functions that take text. None stands for the caller's own.
_PLURALS = {"numeric": "numbers", "date": "dates", "time": "times of day", "duration": "durations"}


class NamedColumns(Mapping[str, "pd.Series[Any]"]):
    """The values as they are decoded."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.source = table.source
        self.as_written: dict[str, pd.Series[Any]] = {}  # The columns before decoding, and any vectors of the caller's.
        self.decoders: dict[str, Decoder] = {}  # A column of a type that C5.0 cannot use has none.
        self._values: dict[str, pd.Series[Any]] = {}
        self._uses: dict[str, set[str | None]] = {}
        self._counted: NDArray[np.bool_] | None = None

    def include(self, names: Sequence[str]) -> None:
        self.as_written |= self.table.columns([name for name in names if name not in self.as_written])

    def note_use(self, function: str | None, arguments: Iterable[Expression]) -> None:
        """Some functions are the user's own word on what a column of text is."""
        for argument in arguments:
            if isinstance(argument, Column):
                self._uses.setdefault(argument.name, set()).add(function)

    def count_only(self, rows: NDArray[np.bool_]) -> None:
        """From now on the text of the other rows is missing, so that it plays no part in how a column is read."""
        self._counted = rows
        self._values.clear()

    def __iter__(self) -> Iterator[str]:
        return iter(self.as_written)

    def __len__(self) -> int:
        return len(self.as_written)

    def __getitem__(self, name: str) -> "pd.Series[Any]":
        if name not in self._values:
            self._values[name] = column = self._of_counted_rows(self.as_written[name])
            with suppress(TypeError):  # The caller's own function may yet make use of it.
                self.decoders[name], values = self._learn(name, column)
                self._values[name] = like(column, values)
        return self._values[name]

    def _of_counted_rows(self, column: "pd.Series[Any]") -> "pd.Series[Any]":
        if self._counted is not None and (self.source.policy.untyped or is_plain_text(column)):
            return column.where(self._counted)
        return column

    def _learn(self, name: str, column: "pd.Series[Any]") -> Learnt:
        uses = self._uses.get(name, set())
        try:
            if self.source.file is None:
                return self._of_frame(name, column, uses)
            if "as.Date" in uses and is_plain_text(column) and name not in self.source.overrides.types:
                return learn_levels(TextColumn(name, column, self.source))
            return learn_column(name, column, self.source)
        except Unreadable:
            if uses.isdisjoint((*FACTOR_FUNCTIONS, "as.numeric")):
                raise
            return learn_levels(TextColumn(name, column, self.source))

    def _of_frame(self, name: str, column: "pd.Series[Any]", uses: set[str | None]) -> Learnt:
        source = self.source
        earlier = earlier_decoder(self.table, name)
        if not is_plain_text(column):
            return learn(name, column, source, earlier)
        if not uses.isdisjoint((*FACTOR_FUNCTIONS, *_OF_TEXT)):
            source = replace(source, policy=R_POLICY)
        if isinstance(earlier, LevelDecoder) and self._counted is not None:  # It has levels of uncounted rows.
            earlier = replace(earlier, are_codes=False, case_matters=False)
        decoder, values = learn(name, column, source, earlier)
        if isinstance(decoder, LevelDecoder):
            _warn_if_merged(decoder, earlier.merged if isinstance(earlier, LevelDecoder) else ())
        else:
            warn_departure(
                f"The text of {name!r} is read as {_PLURALS[decoder.kind]}; R's C50 makes each value a level."
            )
        return Learnt(decoder, values)

    def classes(self, column: "pd.Series[Any]") -> "pd.Series[Any]":
        """An outcome's text, which comes out as it is written unless that would split a class."""
        source = self.source
        name = "y" if column.name is None else str(column.name)
        if name in source.overrides.types:
            return like(column, learn_column(name, self._of_counted_rows(column), source).values)
        if not (source.policy.untyped or (source.policy.interprets and is_plain_text(column))):
            return column
        column = self._of_counted_rows(column)
        text = TextColumn(name, column, source)
        decoder, values = learn_levels(text)
        assert isinstance(decoder, LevelDecoder)
        if source.policy.untyped:
            if all(map(_is_plain_label, pd.Series(values).dropna().unique())):
                values = learn_column(name, column, source).values
        elif decoder.merged or source.overrides.missing:
            _warn_if_merged(decoder, ())
        else:
            return column
        return like(column, values)

    def for_outcome(self, outcome: Expression) -> Mapping[str, "pd.Series[Any]"]:
        """The columns by which to evaluate it."""
        is_factor = isinstance(outcome, Call) and outcome.function in FACTOR_FUNCTIONS and outcome.own is None
        column = outcome
        if is_factor and isinstance(outcome, Call) and outcome.arguments:
            column = outcome.arguments[0]
        if not isinstance(column, Column):
            return self
        if is_factor and not self.source.policy.untyped:
            return self.as_written
        return self.as_written | {column.name: self.classes(self.as_written[column.name])}


def _warn_if_merged(decoder: LevelDecoder, already: Sequence[tuple[str, str]]) -> None:
    """R merges what differs only in blanks too."""
    if any(squeezed(text.strip()) != squeezed(level) for text, level in decoder.merged if (text, level) not in already):
        warn_departure(
            f"Words in {decoder.name!r} that differ only in case or width are one; R's C50 keeps them apart."
        )


def _is_plain_label(text: str) -> bool:
    """Whether, as a whole number or a truth, it would be written just so again."""
    return text in ("TRUE", "FALSE") or (text.removeprefix("-").isdecimal() and text_of(np.float64(text)) == text)
