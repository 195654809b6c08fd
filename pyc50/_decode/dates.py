"""Text that holds dates: whether a column does, in which order of day and month, and reading new cells by that."""

import datetime as dt
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyc50._columns.names import quoted_name
from pyc50._columns.numbers import ColumnKind, as_dates, kind_of
from pyc50._columns.source import Source
from pyc50._decode.decoder import Decoder, Learnt, like
from pyc50._decode.formats import ORDERS, Order, fields_of, formats_of, has_day, order_of, pattern_of
from pyc50._decode.shapes import Shape
from pyc50._decode.text import FEWEST_VALUES, TextColumn, Unreadable
from pyc50._support.caller import argument

_NO_DATE = np.datetime64("NaT", "us")
# A year of two digits between these has no agreed century.
LATEST_BY_POSIX = 2068
LATEST_BY_EXCEL = 2029


@dataclass(frozen=True)
class DateDecoder(Decoder):
    formats: tuple[str, ...] = ()  # The spellings that the fit met, the commonest first.
    order: Order | None = None  # The order of the fields in a date such as 01/02/03, if anything showed it.
    latest_year: int | None = None

    @property
    def kind(self) -> ColumnKind:
        return "date"

    def decode(self, column: "pd.Series[Any]", source: Source, unseen: str = "error") -> "pd.Series[Any]":
        """Text may be in the fit's spellings, or in any other that leaves no doubt."""
        if kind_of(column, self.name) == "date":
            return column
        text = TextColumn(self.name, column, source, self.missing)
        orders = _orders_allowed(source)
        if self.order in orders:
            orders = [self.order]
        declared = declared_format(source.overrides.types.get(str(column.name)))
        own = [declared] if declared else self.formats
        latest_year = source.overrides.latest_year or self.latest_year
        readings = _readings(text, list(text.shapes(text.typed_as(dt.date))), orders, own, latest_year)

        moments = readings[0].moments
        for rival in readings[1:]:
            if len(
                differing := np.flatnonzero(~np.isnat(moments) & ~np.isnat(rival.moments) & (moments != rival.moments))
            ):
                raise _either_order(text, differing[0])
            moments = np.where(np.isnat(moments), rival.moments, moments)
        if len(unread := text.unread(moments)):
            example = self.formats[0] if self.formats and "%" in self.formats[0] else "2024-01-31"
            raise text.refusal(unread, f"a date like {example}")
        for reading in readings:
            reading.require_century(text, latest_year)
        return like(column, text.by_row(moments, _NO_DATE))

    def described(self) -> dict[str, Any]:
        return super().described() | {"format": " or ".join(self.formats) or None}


def declared_format(kind: str | None) -> str | None:
    """The format that a value of `types` is, if it is one."""
    if kind in (None, "number", "category", "date", "ignore"):
        return None
    return kind


class _Reading:
    """The distinct cells as moments, where the fields of each are taken in one order."""

    def __init__(self, column: TextColumn, order: Order | None) -> None:
        self.order = order
        self.moments = np.full(len(column), _NO_DATE)
        self.formats = Counter[str]()
        self.has_short_year = np.zeros(len(column), bool)
        if typed := column.typed_as(dt.date):
            self.moments[list(typed)] = as_dates(pd.Series(list(typed.values()), dtype=object)).to_numpy()

    def read(self, shape: Shape, format: str, latest_year: int | None) -> None:
        fields = fields_of(shape, format)
        assert fields is not None
        self.moments[shape.places] = fields.moments(latest_year or LATEST_BY_POSIX)
        self.formats[format] += len(shape.places)
        self.has_short_year[shape.places] = "y" in fields.found

    @property
    def count(self) -> int:
        return int(np.count_nonzero(~np.isnat(self.moments)))

    @property
    def years_spanned(self) -> float:
        known = self.moments[~np.isnat(self.moments)]
        return float((known.max() - known.min()) / np.timedelta64(365, "D"))

    def require_century(self, column: TextColumn, latest_year: int | None) -> None:
        if latest_year is not None:
            return
        doubtful = np.flatnonzero(self.has_short_year & (self.moments >= np.datetime64(str(LATEST_BY_EXCEL + 1))))
        if len(doubtful):
            year = self.moments[doubtful[0]].item().year
            remedy = column.source.advice(argument("latest_year", LATEST_BY_EXCEL))
            raise Unreadable(
                f"{column.where(doubtful[:1])} could be in {year - 100} or in {year}; {remedy}, or whichever is the "
                "last year that a date can be in"
            )


def _orders_allowed(source: Source) -> list[Order]:
    if source.overrides.dayfirst is None:
        return list(ORDERS)
    return ["dmy"] if source.overrides.dayfirst else ["mdy", "ymd"]


def _formats_for(shape: Shape, own: Iterable[str]) -> list[str]:
    fitting = [format for format in own if pattern_of(format).fullmatch(shape.text)]
    return fitting + [format for format in formats_of(shape.text) if has_day(format)]


def _readings(
    column: TextColumn, shapes: Sequence[Shape], orders: Sequence[Order], own: Sequence[str], latest_year: int | None
) -> list[_Reading]:
    """One for each of the orders that some cell may be in; or just one, if no cell's order could be mistaken."""
    formats = [_formats_for(shape, own) for shape in shapes]
    possible = {order_of(format) for each in formats for format in each}
    readings = [_Reading(column, order) for order in orders if order in possible] or [_Reading(column, None)]
    for reading in readings:
        for shape, each in zip(shapes, formats, strict=True):
            if format := next((format for format in each if order_of(format) in (None, reading.order)), None):
                reading.read(shape, format, latest_year)
    return readings


def learn_dates(column: TextColumn, declared: str | None = None) -> Learnt | None:
    """None unless it is meant as dates. `declared` is the user's word that it is: `"date"`, or a format."""
    source = column.source
    format = declared_format(declared)
    if format:
        own = [format]
    else:
        own = ["%Y%m%d"] if declared else []
    typed = column.typed_as(dt.date)
    shapes = []
    others = 0
    for shape in column.shapes(typed):
        if _formats_for(shape, own):
            shapes.append(shape)
        elif (others := others + len(shape.places)) > column.most_strays and not declared:
            return None
    if not (shapes or typed or declared):
        return None

    orders = _orders_allowed(source)
    if format and (order := order_of(format)):
        orders = [order]
    readings = _readings(column, shapes, orders, own, source.overrides.latest_year)
    best = max(readings, key=lambda reading: reading.count)
    if len(strays := column.unread(best.moments)):
        unread_by_all = np.logical_and.reduce([np.isnat(reading.moments[strays]) for reading in readings])
        could_be_levels = best.count < FEWEST_VALUES and source.overrides.dayfirst is None
        if not declared and (could_be_levels or np.count_nonzero(unread_by_all) > column.most_strays):
            return None
        raise column.strays(strays, "dates with their days and months in one order" if best.order else "dates")

    order = best.order
    for rival in readings:
        if rival is best or rival.count < best.count or _is_far_fetched(rival, best):
            continue
        if len(differing := np.flatnonzero(column.is_known & (rival.moments != best.moments))):
            raise _either_order(column, differing[0], rival)
        order = None
    if order is None and source.overrides.dayfirst is not None:
        order = orders[0]
    formats = tuple(format for format, _ in best.formats.most_common())
    if not declared and _could_be_days(best):
        as_levels, as_months = (argument("types", {column.name: kind}) for kind in ("category", formats[0]))
        raise Unreadable(
            f"{column.where(np.flatnonzero(column.is_known)[:1])} could be a month with its day or with its year; "
            f"{source.advice(f'{as_levels} or {as_months}')}"
        )
    best.require_century(column, source.overrides.latest_year)
    decoder = DateDecoder(
        column.name, column.missing, formats=formats, order=order, latest_year=source.overrides.latest_year
    )
    return Learnt(decoder, column.by_row(best.moments, _NO_DATE))


def _could_be_days(reading: _Reading) -> bool:
    """As when `Jan-15` is among others from `Jan-01` to `Jan-31`."""
    if not all(format.startswith(("%b", "%B")) and "%d" not in format and "%y" in format for format in reading.formats):
        return False
    years = reading.moments[~np.isnat(reading.moments)].astype("datetime64[Y]").astype(int) + 1970
    return bool(reading.formats and reading.years_spanned >= 20 and years.min() > 2000 and years.max() <= 2031)


def _is_far_fetched(rival: _Reading, best: _Reading) -> bool:
    """Most dates such as 15/01/24 could have the year first, but days taken as years would spread them much wider."""
    if rival.order != "ymd":
        return False
    is_like_iso = any("%y-" in format for format in rival.formats)
    return rival.years_spanned >= best.years_spanned and not (is_like_iso and rival.years_spanned < 25)


def _either_order(column: TextColumn, place: int, rival: _Reading | None = None) -> Unreadable:
    if rival is not None and rival.order == "ymd":
        as_declared = argument("types", {column.name: rival.formats.most_common(1)[0][0]})
        doubt = "the year first or last"
        arguments = f"{as_declared} or {argument('dayfirst', True)}"
    else:
        doubt = "the day or the month first"
        arguments = f"{argument('dayfirst', True)} or {argument('dayfirst', False)}"
    return Unreadable(
        f"{column.where([place])} could have {doubt}; {column.source.advice(arguments)}, or write "
        f"as.Date({quoted_name(column.name)}, format = ...) in a formula"
    )
