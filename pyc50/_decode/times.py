"""Text that holds times of day, such as `6:30 PM`, or durations, such as `26:15:00` and `1 days 02:15:00`."""

import datetime as dt
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyc50._columns.numbers import ColumnKind, as_elapsed, as_times, kind_of
from pyc50._columns.source import Source
from pyc50._decode.dates import declared_format
from pyc50._decode.decoder import Decoder, Learnt, like
from pyc50._decode.formats import Fields, fields_of, formats_of, has_day
from pyc50._decode.shapes import Shape
from pyc50._decode.text import FEWEST_VALUES, TextColumn

_NO_TIME = np.timedelta64("NaT", "us")
_DAY = np.timedelta64(1, "D")
_DURATION = re.compile(
    r"(?:(?P<minus>-)?(?P<days>\d{1,6}) days?(?:,? (?=.)|$))?"
    r"(?:(?P<sign>[-+])?(?P<H>\d{1,7}):(?P<M>\d\d)(?::(?P<S>\d\d)(?:[.](?P<f>\d{1,9}))?)?)?"
)


@dataclass(frozen=True)
class TimeDecoder(Decoder):
    formats: tuple[str, ...] = ()  # The spellings that the fit met, the commonest first.
    is_duration: bool = False  # If False, the column holds times of day.

    @property
    def kind(self) -> ColumnKind:
        return "duration" if self.is_duration else "time"

    def decode(self, column: "pd.Series[Any]", source: Source, unseen: str = "error") -> "pd.Series[Any]":
        """Either kind may come as the other, since `02:15:00` does not say which it is."""
        if kind_of(column, self.name) == self.kind:
            return column
        text = TextColumn(self.name, column, source, self.missing)
        declared = declared_format(source.overrides.types.get(str(column.name)))
        elapsed = _Elapsed(text, [declared] if declared else self.formats, text.count).values
        if not self.is_duration:
            elapsed[~_are_within_a_day(elapsed)] = _NO_TIME
        if len(unread := text.unread(elapsed)):
            raise text.refusal(unread, "a duration like 26:15:00" if self.is_duration else "a time of day like 18:30")
        return like(column, self.as_array(text.by_row(elapsed, _NO_TIME)))

    def as_array(self, elapsed: NDArray[np.timedelta64]) -> Any:
        return elapsed if self.is_duration else as_times(elapsed)

    def described(self) -> dict[str, Any]:
        return super().described() | {"format": " or ".join(self.formats) or None}


class _Elapsed:
    """The distinct cells as the time since midnight, or since their start. It stops once too many are neither."""

    def __init__(self, column: TextColumn, own: Sequence[str], most_strays: int) -> None:
        self.values = np.full(len(column), _NO_TIME)
        self.formats = Counter[str]()
        self.has_days = bool(column.typed_as(dt.timedelta))
        self.has_seconds: set[bool] = set()
        self.typed = column.typed_as(dt.time | dt.timedelta)
        for place, cell in self.typed.items():
            self.values[place] = as_elapsed(pd.Series([cell]))[0] if isinstance(cell, dt.time) else cell
        strays = 0
        for shape in column.shapes(self.typed):
            self._read(shape, own)
            strays += int(np.isnat(self.values[shape.places]).sum())
            if strays > most_strays:
                return

    def _read(self, shape: Shape, own: Sequence[str]) -> None:
        for format in (*own, *formats_of(shape.text)):
            if not has_day(format) and (fields := fields_of(shape, format)):
                self.values[shape.places] = fields.times()
                self.formats[format] += len(shape.places)
                break
        if shape.text and (match := _DURATION.fullmatch(shape.text)):
            self.has_days |= match["days"] is not None
            if match["H"]:
                self.has_seconds.add(match["S"] is not None)
            read = self.values[shape.places]
            self.values[shape.places] = np.where(np.isnat(read), _durations(Fields(shape, match)), read)


def _durations(fields: Fields) -> NDArray[np.timedelta64]:
    """As Python writes them, the days and the rest each have their own sign."""
    rest, is_valid = fields.within_the_hour()
    rest += fields.integers("H") * 3_600_000_000
    if fields.found.get("sign") == "-":
        rest = -rest
    days = -fields.integers("days") if "minus" in fields.found else fields.integers("days")
    return np.where(is_valid, rest.view("timedelta64[us]") + days * _DAY, _NO_TIME)


def _are_within_a_day(elapsed: NDArray[np.timedelta64]) -> NDArray[np.bool_]:
    return (elapsed >= np.timedelta64(0, "D")) & (elapsed < _DAY)


def seconds_in(column: TextColumn) -> NDArray[np.float64]:
    """Of each distinct cell that is a duration, and NaN for any other."""
    return np.asarray(_Elapsed(column, [], column.most_strays).values / np.timedelta64(1, "s"))


def learn_times(column: TextColumn, declared: str | None = None) -> Learnt | None:
    """None unless it is meant as times of day or durations. `declared` is the format, if the user gave one."""
    read = _Elapsed(column, [declared] if declared else [], column.count if declared else column.most_strays)
    known = read.values[~np.isnat(read.values)]
    strays = column.unread(read.values)
    is_duration = read.has_days or not _are_within_a_day(known).all()
    if not declared:
        is_all_typed = len(read.typed) == column.count
        if len(strays) > column.most_strays or (len(known) < FEWEST_VALUES and not is_all_typed):
            return None
    if len(strays):
        raise column.strays(strays, "durations" if is_duration else "times of day")
    if is_duration and len(read.has_seconds) > 1:  # Beside 1:02:10, 59:30 is more likely minutes than hours.
        return None
    formats = tuple(format for format, _ in read.formats.most_common() if declared or not is_duration)
    decoder = TimeDecoder(column.name, column.missing, formats=formats, is_duration=is_duration)
    return Learnt(decoder, decoder.as_array(column.by_row(read.values, _NO_TIME)))
