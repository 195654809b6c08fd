"""Learning a column's decoder. `learn` has the steps in order, and docs/reading.md has the same as a table."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyc50._columns.numbers import ColumnKind, as_days, as_doubles, is_decimal, is_plain_text, kind_of
from pyc50._columns.source import FRAME_POLICY, IN_MEMORY, QUOTED_NA, Source
from pyc50._decode.dates import DateDecoder, declared_format, learn_dates
from pyc50._decode.decoder import Decoder, Learnt
from pyc50._decode.formats import has_day
from pyc50._decode.levels import LevelDecoder, TruthDecoder, learn_levels, learn_truths
from pyc50._decode.numbers import NumberDecoder, learn_numbers
from pyc50._decode.text import TextColumn
from pyc50._decode.times import TimeDecoder, learn_times


def decoder_of_kind(name: str, kind: ColumnKind, *, verbatim: bool = False) -> Decoder:
    """For a column of which nothing is known but its type."""
    if kind == "numeric":
        return NumberDecoder(name, verbatim=verbatim)
    if kind == "date":
        return DateDecoder(name, verbatim=verbatim)
    if kind in ("time", "duration"):
        return TimeDecoder(name, verbatim=verbatim, is_duration=kind == "duration")
    if kind == "logical":
        return TruthDecoder(name, verbatim=verbatim)
    missing = () if verbatim else FRAME_POLICY.blanks
    return LevelDecoder(name, missing, verbatim, is_factor=kind == "factor")


def days_in(text: str, kind: Any) -> float:
    """One date, time or duration that the user wrote, in days."""
    column = pd.Series([text], dtype=object, name="the condition")
    return float(as_days(decoder_of_kind("the condition", kind).decode(column, IN_MEMORY))[0])


def learn(name: str, cells: Any, source: Source, earlier: Decoder | None = None) -> Learnt:
    """For a Series, or a file's column of Arrow's. `earlier` is how `read_data` read it, if it did."""
    if (declared := source.overrides.types.get(name)) is not None:
        return _as_declared(TextColumn(name, cells, source), declared)
    if not source.policy.untyped and not (source.policy.interprets and is_plain_text(cells)):
        return as_typed(name, cells, source, earlier)

    column = TextColumn(name, cells, source)
    if not isinstance(earlier, LevelDecoder):
        return _interpreted(column)
    if earlier.are_codes:
        decoder, values = learn_levels(column, are_codes=True)
    else:
        decoder, values = _interpreted(column, earlier)
    if isinstance(decoder, LevelDecoder):
        decoder = replace(decoder, missing=earlier.missing, merged=earlier.merged + decoder.merged)
    return Learnt(decoder, values)


def _interpreted(column: TextColumn, earlier: LevelDecoder | None = None) -> Learnt:
    if column.typed_as(bool) and (learnt := learn_truths(column)):
        return learnt
    if column.may_hold_values:
        for step in (learn_numbers, learn_dates, learn_times):
            if learnt := step(column):
                return learnt
    if column.source.policy.untyped:
        if column.count and (learnt := learn_truths(column)):
            return learnt
        if not column.count and {"-", "None", ".", QUOTED_NA}.isdisjoint(column.texts):  # These marks can be levels.
            return Learnt(NumberDecoder(column.name, column.missing), np.full(len(column.codes), np.nan))
    return learn_levels(column, case_matters=earlier is not None and earlier.case_matters)


def as_typed(name: str, column: "pd.Series[Any]", source: Source, earlier: Decoder | None = None) -> Learnt:
    """A column that is taken as its type says. A type that C5.0 cannot use is a `TypeError`."""
    if is_decimal(column):
        column = pd.Series(as_doubles(column), column.index, name=column.name)
    kind = kind_of(column, name)
    verbatim = not source.policy.interprets
    decoder = decoder_of_kind(name, kind, verbatim=verbatim)
    if earlier is not None and earlier.kind == kind and not isinstance(earlier, LevelDecoder):
        if isinstance(earlier, NumberDecoder):
            decoder = earlier.without_marks_in(column)
        else:
            decoder = earlier
    elif earlier is not None:
        decoder = replace(decoder, missing=earlier.missing)
    if marks := source.overrides.missing:
        decoder = replace(decoder, missing=(*decoder.missing, *marks))
        if kind == "numeric":
            column = decoder.decode(column, source)
        elif kind == "factor":
            column = column.cat.remove_categories([level for level in column.cat.categories if str(level) in marks])
    return Learnt(decoder, column)


def _as_declared(column: TextColumn, declared: str) -> Learnt:
    """By a value of `types`."""
    format = declared_format(declared)
    if declared == "category":
        return _as_category(column)
    if declared == "number":
        learnt = learn_numbers(column, declared=True)
    elif format is None or has_day(format):
        learnt = learn_dates(column, declared)
    else:
        learnt = learn_times(column, format)
    assert learnt is not None
    return learnt


def _as_category(column: TextColumn) -> Learnt:
    """Every cell as it is written, but a blank or one of the user's own marks."""
    missing = ("", *column.source.overrides.missing)
    texts = [None if text.strip() in missing else text.replace(QUOTED_NA, "NA") for text in column.texts]
    places, levels = pd.factorize(np.array(texts, object))
    values = pd.Categorical.from_codes(column.by_row(places, -1), pd.Index(levels.tolist()))
    return Learnt(LevelDecoder(column.name, missing, is_factor=True), values)
