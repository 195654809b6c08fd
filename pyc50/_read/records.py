"""Going through delimited text a record at a time. It is slow, so serves for the first rows, and to explain a fault."""

import csv
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

# A field may be as long as R allows. Raising this limit harms no other user of the module.
csv.field_size_limit(max(csv.field_size_limit(), 2**31 - 1))


@dataclass(frozen=True)
class Dialect:
    separator: str  # Empty for any run of blanks.
    spaced: bool = False  # Whether blanks after a separator are passed over, as in: a, "b, c"


class Record(NamedTuple):
    line: int  # The one on which it ends, from 1.
    fields: list[str]
    is_blank: bool

    @property
    def used(self) -> int:
        """How many fields it has, apart from empty ones at its end."""
        return next((len(self.fields) - i for i, field in enumerate(reversed(self.fields)) if field.strip()), 1)


def records_of(
    lines: Iterable[str], dialect: Dialect, skipped: int, name: str | None, before: int = 0
) -> Iterator[Record]:
    """The records after the first `skipped` lines. Without the file's `name`, a misplaced quote is no error.

    The lines may be a later part of the file, with so many `before` them.
    """
    latest = ""

    def prepared() -> Iterator[str]:
        nonlocal latest
        for number, latest in enumerate(lines):
            if number >= skipped:
                yield latest if dialect.separator else latest.replace("\t", " ").strip() + "\n"

    spaced = dialect.spaced or not dialect.separator
    reader = csv.reader(prepared(), delimiter=dialect.separator or " ", skipinitialspace=spaced, strict=bool(name))
    line = before + skipped
    try:
        for fields in reader:
            line = before + skipped + reader.line_num
            yield Record(line, fields, not "".join(fields).strip() and latest.strip() != '""')
    except csv.Error as error:
        if name:
            raise ValueError(f"{name}, line {line + 1}: {error}; check the quotes") from error


def check_width(record: Record, width: int, name: str, *, fill: bool) -> None:
    size = len(record.fields)
    too_long = size > width and record.used > width
    if too_long or (size < width and not fill):
        remedy = "check the separator and the quotes" if too_long else "to fill it out, give r.read_csv fill=True"
        raise ValueError(f"{name}, line {record.line}: the table has {width} fields, but this row {size}; {remedy}")
