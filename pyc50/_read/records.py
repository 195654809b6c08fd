"""Finding the table in a text file: its encoding, its separator, its header and its rows."""

import codecs
import csv
import gzip
import io
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from pyc50._caller import warn
from pyc50._checks import listing

_SEPARATORS = ",;\t|"
_MARKS = {codecs.BOM_UTF32_LE: "utf-32", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}
_HINT = re.compile(r'"?sep=(.)"?\r?\n')  # Excel's way of naming the separator.
_NUMBER = re.compile(r"\s*[-+]?[\d.,]*\d\s*")
_LOOKAHEAD = 200

Record = tuple[int, list[str]]  # The line on which it ends, and its fields.


@dataclass(frozen=True)
class Records:
    separator: str
    header: list[str]
    columns: list[tuple[str, ...]]
    lines: list[int]


def read_records(
    path: Any,
    *,
    sep: str | None,
    encoding: str | None,
    skip: int | None,
    nrows: int | None,
    keep_blank: bool,
    header: bool,
    fill: bool,
) -> Records:
    if sep is not None and not (isinstance(sep, str) and len(sep) <= 1 and sep not in ('"', "\n", "\r")):
        raise ValueError(f"sep must be one character, or '' for any run of spaces, not {sep!r}")
    name = getattr(path, "name", "the file") if hasattr(path, "read") else path
    text = _decoded(path.read() if hasattr(path, "read") else Path(path).expanduser().read_bytes(), encoding, name)
    if hint := _HINT.match(text):
        sep = sep or hint[1]
    lines = io.StringIO(text, newline="").readlines()
    start = max(skip or 0, bool(hint))
    lines[:start] = ["\n"] * min(start, len(lines))
    separator = _separator(lines, name) if sep is None else sep
    try:
        records = list(_parse(lines, separator, strict=True))
    except csv.Error as error:
        raise ValueError(f"{name}, {error}; check the quotes") from error
    if not records:
        raise ValueError(f"{name} is empty")
    if skip is None:
        records = records[_titles(records[:_LOOKAHEAD], header) :]
    first_line, names = records.pop(0) if header else (start, [])
    if keep_blank and records:
        records = _with_blank_rows(records, first_line, lines, separator, len(names))
    return _squared(separator, names, records[:nrows], fill, name)


def _decoded(content: bytes | str, encoding: str | None, name: object) -> str:
    if isinstance(content, bytes):
        if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            raise ValueError(f"{name} is a spreadsheet or an archive, not text; save it as CSV")
        marked = next((known for mark, known in _MARKS.items() if content.startswith(mark)), None)
        try:
            content = gzip.decompress(content) if content.startswith(b"\x1f\x8b") else content
            content = content.decode("utf-8" if encoding == "UTF-8-BOM" else encoding or marked or "utf-8")
        except (LookupError, OSError, EOFError, zlib.error) as error:
            raise ValueError(f"cannot read {name}: {error}") from error
        except UnicodeError as error:
            if encoding or marked:
                raise ValueError(f"{name} is not in {encoding or marked} ({error}); pass fileEncoding=") from error
            content = _decoded(content, "cp1252", name)
            warn(f"{name} is not UTF-8, so was read as Windows-1252; if its accents look wrong, pass fileEncoding=")
    if "\0" in content:
        raise ValueError(f"{name} is not text, or is UTF-16 with no byte-order mark; pass fileEncoding='utf-16-le'")
    return content.removeprefix("\ufeff").removesuffix("\x1a")


def _parse(lines: list[str], separator: str, *, strict: bool) -> Iterator[Record]:
    """The records that hold anything."""
    source = lines if separator else (line.replace("\t", " ").strip() + "\n" for line in lines)
    spaced = not separator or any(f'{separator} "' in line for line in lines[:_LOOKAHEAD])  # As in: a, "b, c"
    reader = csv.reader(source, delimiter=separator or " ", skipinitialspace=spaced, strict=strict)
    last = 0
    try:
        for fields in reader:
            last = reader.line_num
            if any(map(str.strip, fields)) or lines[last - 1].strip() == '""':
                yield last, fields
    except csv.Error as error:
        if strict:
            raise csv.Error(f"line {last + 1}: {error}") from error


def _separator(lines: list[str], name: object) -> str:
    """The one that splits most of the first lines into the same number of fields."""
    agreeing = {}
    for separator in _SEPARATORS:
        sample = [fields for _, fields in islice(_parse(lines, separator, strict=False), _LOOKAHEAD)]
        widths = Counter(map(len, sample))
        if sample and 2 * widths.pop(1, 0) <= len(sample) and widths:
            count = max(widths.values())
            stray_quotes = sum('"' in field for fields in sample for field in fields)
            agreeing[separator] = (count / len(sample), -stray_quotes)
    best = [separator for separator, merit in agreeing.items() if merit == max(agreeing.values())]
    if len(best) > 1:
        raise ValueError(f"the separator of {name} could be any of {listing(best)}; pass sep=")
    return best[0] if best else ","


def _titles(records: list[Record], header: bool) -> int:
    """How many records come before the table: those much too narrow for it, and part-filled ones above a header."""
    width = Counter(len(fields) for _, fields in reversed(records)).most_common(1)[0][0]
    for place, (_, fields) in enumerate(records[:-1]):
        filled = [bool(field.strip()) for field in fields]
        is_lone = width > 2 and not any(filled[1:])
        is_caption = filled[0] and sum(filled) < width and _starts_with_header(records[place + 1 :])
        if not (len(fields) < width - 1 or (header and (is_lone or is_caption))):
            return place
    return len(records) - 1


def _starts_with_header(records: list[Record]) -> bool:
    """Whether the first record is all words, with numbers below it."""
    (_, first), *rest = records
    words = all(field.strip() not in ("", "NA", "?") and not _NUMBER.fullmatch(field) for field in first[1:])
    return (
        words and not _NUMBER.fullmatch(first[0]) and any(_NUMBER.fullmatch(field) for _, row in rest for field in row)
    )


def _with_blank_rows(records: list[Record], after: int, lines: list[str], separator: str, width: int) -> list[Record]:
    """Put back the rows whose fields are all blank. An empty line is one only in a table of one column."""
    every = csv.reader(lines, delimiter=separator or " ")
    size, taken = max(width, len(records[0][1])), {line for line, _ in records}
    blank = [(every.line_num, [""] * size) for fields in every if max(len(fields), 1) == size]
    return sorted(records + [row for row in blank if row[0] > after and row[0] not in taken])


def _squared(separator: str, header: list[str], records: list[Record], fill: bool, name: object) -> Records:
    """Make every row as wide as the table. Separators that trail with nothing after them are not columns."""

    def used(fields: list[str]) -> int:
        return next((len(fields) - i for i, field in enumerate(reversed(fields)) if field.strip()), 1)

    widths = [used(fields) for _, fields in records]
    width = max(used(header), 1) if header else max(widths)
    if header and records and all(len(fields) > width for _, fields in records) and max(widths) > width:
        width = max(len(header), width + 1)  # Unnamed columns, or row labels.
    for (line, fields), needed in zip(records, widths, strict=True):
        if needed > width or (len(fields) < width and not fill):
            remedy = "check the separator and the quotes" if needed > width else "pass fill=True if the rest are blank"
            raise ValueError(f"{name}, line {line}: the table has {width} fields, but this row {len(fields)}; {remedy}")
        fields[width:] = [""] * (width - len(fields))
    columns = list(zip(*(fields for _, fields in records), strict=True)) or [()] * width
    return Records(separator, header[:width], columns, [line for line, _ in records])
