"""What the user says of a file."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from pyc50._columns.labels import text_of
from pyc50._columns.source import Overrides
from pyc50._decode.dates import declared_format
from pyc50._decode.formats import has_day, pattern_of
from pyc50._support.checks import describe, flag, one_of, whole


@dataclass(frozen=True)
class ReadOptions:
    """These find the table. The `overrides` are for its cells."""

    sep: str | None = None
    encoding: str | None = None
    header: bool | None = True  # With None, there is one if it is a field short, as in R's `read.table`.
    header_rows: int | None = None
    skip: int | None = None
    sheet: str | int | None = None
    comment: str = ""
    single_quotes: bool = False
    overrides: Overrides = field(default_factory=Overrides)

    def __post_init__(self) -> None:
        if self.sep is not None and not (isinstance(self.sep, str) and re.fullmatch(r'[^"\r\n]?', self.sep)):
            raise ValueError(f"sep must be one character, or '' for any run of spaces, not {self.sep!r}")
        if self.header is not None:
            flag("header", self.header)
        if self.skip is not None:
            object.__setattr__(self, "skip", whole("skip", self.skip, 0))
        if self.header_rows is not None:
            object.__setattr__(self, "header_rows", whole("header_rows", self.header_rows, 1, 100))
            if not self.header:
                raise ValueError("header_rows counts the rows of a header, so it cannot go with having none")


def overrides_of(
    dec: str | None = None, na_values: Any = (), dayfirst: Any = None, latest_year: Any = None, types: Any = None
) -> Overrides:
    """From the arguments of `read_data`."""
    if isinstance(na_values, Mapping):
        raise TypeError("na_values must be a list of cells, which applies to every column, not a dict")
    if isinstance(na_values, str) or not isinstance(na_values, Iterable):
        na_values = [] if na_values is None else [na_values]
    return Overrides(
        decimal=None if dec is None else one_of("dec", dec, (".", ",")),
        dayfirst=None if dayfirst is None else flag("dayfirst", dayfirst),
        latest_year=None if latest_year is None else whole("latest_year", latest_year, 1000, 9999),
        missing=tuple(dict.fromkeys(text_of(mark).strip() for mark in na_values)),
        types={} if types is None else _checked_types(types),
    )


def _checked_types(types: Any) -> dict[str, str]:
    if not isinstance(types, Mapping):
        raise TypeError(f"types must map the names of columns to their kinds, not {describe(types)}")
    for name, kind in types.items():
        if not isinstance(kind, str) or not _is_kind(kind):
            raise ValueError(
                f"the type of {name!r} must be 'number', 'category', 'date', 'ignore', or the format of a date with "
                f"its year or of a time, such as '%d/%m/%Y' or '%H:%M'; not {kind!r}"
            )
    return {str(name): kind for name, kind in types.items()}


def _is_kind(kind: str) -> bool:
    format = declared_format(kind)
    if format is None:
        return True
    fields = set(pattern_of(format).groupindex)
    return has_day(format) or (not fields.isdisjoint("HIMS") and fields.isdisjoint(("d", "j", "m", "month")))
