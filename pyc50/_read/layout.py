"""Finding the table in delimited text, from its first rows: the separator, the header and the number of columns."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice

from pyc50._caller import warn
from pyc50._checks import listing
from pyc50._read.records import Dialect, Record, records_of
from pyc50._read.text import lines_of

LOOKAHEAD = 200
_SEPARATORS = ",;\t|"
_HINT = re.compile(rb'"?sep=(.)"?\r?\n')  # Excel's way of naming the separator.
_NUMBER = re.compile(r"\s*[-+]?[\d.,]*\d\s*")
_COMMA_NUMBER = re.compile(r"\s*([-+]?[\d.]+(,\d+)?([eE][-+]?\d+)?|NA|\?|)\s*")


@dataclass(frozen=True)
class Layout:
    dialect: Dialect
    header: list[str]  # Empty if there is none. One short of `width` if the rows begin with their labels.
    width: int
    lines_above: int  # Before the first row.
    sample: list[Record]  # The first rows that hold anything.


def find_layout(content: bytes, name: str, *, sep: str | None, skip: int | None, header: bool) -> Layout:
    if sep is not None and not (isinstance(sep, str) and len(sep) <= 1 and sep not in ('"', "\n", "\r")):
        raise ValueError(f"sep must be one character, or '' for any run of spaces, not {sep!r}")
    if hint := _HINT.match(content):
        sep = sep or hint[1].decode(errors="replace")
    top = _Top(content, max(skip or 0, bool(hint)), name)
    separator = top.separator(header) if sep is None else sep
    records = top.records(separator, strict=True)
    if not records:
        raise ValueError(f"{name} is empty")
    titles = _titles(records, header) if skip is None else 0
    above, records = records[titles - 1].line if titles else top.skipped, records[titles:]
    if not header:
        return Layout(top.dialect(separator), [], max(record.used for record in records), above, records)

    names, *rows = records
    if skip is None and _follows_a_gap(records) and _starts_with_header(rows):
        warn(f"line {names.line} of {name} was taken as the header; remove it if the header is line {rows[0].line}")
    width = names.used
    if rows and all(len(row.fields) > width for row in rows) and max(row.used for row in rows) > width:
        width = max(len(names.fields), width + 1)  # Unnamed columns, or row labels.
    if sep is None and width == 1:
        _refuse_rows_in_quotes(records, name)
    return Layout(top.dialect(separator), names.fields[:width], width, names.line, rows)


class _Top:
    """The first rows of a file, as each separator would divide them."""

    def __init__(self, content: bytes, skipped: int, name: str) -> None:
        self.content, self.skipped, self.name = content, skipped, name
        self.lines = [line for line in islice(lines_of(content), skipped, skipped + LOOKAHEAD) if line.strip()]

    def dialect(self, separator: str) -> Dialect:
        quoted_field = rf'(?m)(?:^|(?<={re.escape(separator)}))"(?:[^"]|"")*+"'
        return Dialect(separator, f'{separator} "' in re.sub(quoted_field, "", "".join(self.lines)))

    def records(self, separator: str, *, strict: bool = False) -> list[Record]:
        every = records_of(lines_of(self.content), self.dialect(separator), self.skipped, self.name if strict else None)
        return list(islice((record for record in every if not record.is_blank), LOOKAHEAD))

    def separator(self, header: bool) -> str:
        """The one that splits most of the first lines into the same number of fields."""
        names, rows = self.lines[:1], self.lines[1:]
        if header and rows and not set(names[0]) & set(_SEPARATORS) and all(map(_COMMA_NUMBER.fullmatch, rows)):
            return ";"  # One column of numbers. R would take what is before a decimal comma as the row's label.
        agreeing = {}
        for separator in _SEPARATORS:
            if not any(separator in line for line in self.lines):
                continue
            sample = [record.fields for record in self.records(separator)]
            widths = Counter(map(len, sample))
            if sample and 2 * widths.pop(1, 0) <= len(sample) and widths:
                stray_quotes = sum('"' in field for fields in sample for field in fields)
                agreeing[separator] = (max(widths.values()) / len(sample), -stray_quotes)
        best = [separator for separator, merit in agreeing.items() if merit == max(agreeing.values())]
        if len(best) > 1:
            raise ValueError(f"the separator of {self.name} could be any of {listing(best)}; pass sep=")
        return best[0] if best else "" if self._is_spaced() else ","

    def _is_spaced(self) -> bool:
        """Whether blanks divide every line alike, and it is not just one column of names such as `Ann Lee`."""
        first, *rows = [record.fields for record in self.records("")] or [[]]
        widths = set(map(len, rows))
        if len(first) < 2 or not rows:
            return False
        is_even = widths in ({len(first)}, {len(first) + 1})
        has_numbers = is_even and any(all(map(_NUMBER.fullmatch, column)) for column in zip(*rows, strict=True))
        if has_numbers or widths == {len(first)} != {2}:
            return True
        if is_even or 2 * sum(len(row) == len(first) for row in rows) >= len(rows):
            warn(f"{self.name} was read as one column; if blanks separate its columns, pass sep=''")
        return False


def _refuse_rows_in_quotes(records: list[Record], name: str) -> None:
    for separator in _SEPARATORS:
        if len(records) > 1 and all(separator in record.fields[0] for record in records):
            counts = Counter(record.fields[0].count(separator) for record in records)
            if counts.most_common(1)[0][0] == records[0].fields[0].count(separator):
                raise ValueError(
                    f"each line of {name} is wholly in quotes, as when a spreadsheet has a whole row in one cell; "
                    f"split it into columns there, or pass sep={separator!r} if it really is one column"
                )


def _titles(records: list[Record], header: bool) -> int:
    """How many records come before the table: those much too narrow for it, and part-filled ones above a header."""
    width = Counter(len(record.fields) for record in reversed(records)).most_common(1)[0][0]
    for place, record in enumerate(records[:-1]):
        filled = [bool(field.strip()) for field in record.fields]
        is_lone = width > 2 and not any(filled[1:])
        is_caption = filled[0] and sum(filled) < width and _starts_with_header(records[place + 1 :])
        if not (len(filled) < width - 1 or (header and (is_lone or is_caption))):
            return place
    return len(records) - 1


def _follows_a_gap(records: list[Record]) -> bool:
    """Whether blank lines set the second record apart from the first, but not from the third."""
    if len(records) < 3:
        return False
    first, second, third = (record.line for record in records[:3])
    return second > first + 1 and third == second + 1


def _starts_with_header(records: list[Record]) -> bool:
    """Whether the first record is all words, with numbers below it."""
    first, *rest = (record.fields for record in records)
    words = all(field.strip() not in ("", "NA", "?") and not _NUMBER.fullmatch(field) for field in first[1:])
    return words and not _NUMBER.fullmatch(first[0]) and any(_NUMBER.fullmatch(field) for row in rest for field in row)
