"""Finding the table among the first rows of a file or a sheet: its titles, its header, and where its data begins."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from pyc50._columns.numerals import amount_of
from pyc50._decode.formats import formats_of
from pyc50._decode.text import NO_VALUE
from pyc50._read.options import ReadOptions
from pyc50._read.records import Record
from pyc50._support.caller import argument
from pyc50._support.checks import listing

_MOST_HEADER_ROWS = 5  # A longer header is not noticed unless `header_rows` tells of it.
_MOST_COLUMNS = 200  # Only so many columns are looked at.


@dataclass(frozen=True)
class TableLayout:
    header: list[str]  # Empty if there is none.
    width: int
    above: int  # The lines before the first row.
    sample: list[Record]  # The first rows that hold anything.
    has_labels: bool = False  # Whether the rows begin with labels that the header has no field for.
    has_margin: bool = False  # Whether the header has blank fields beyond the table.

    @cached_property
    def names(self) -> list[str]:
        return [name.strip(" \t") for name in self.header] or [f"V{place + 1}" for place in range(self.width)]

    @cached_property
    def numeric(self) -> list[int]:
        """The columns that begin as numbers."""
        columns = (_column(self.sample, place) for place in range(self.width))
        return [place for place, cells in enumerate(columns) if any(map(amount_of, cells[:3]))]


def layout_of(records: list[Record], options: ReadOptions, skipped: int) -> TableLayout:
    """From the first records that hold anything, after so many lines that were skipped."""
    has_header = options.header
    if has_header is None:
        has_header = len(records) > 1 and len(records[0].fields) == len(records[1].fields) - 1
    elif options.skip is None:
        records = records[_titles(records, options) :]
    if not has_header:
        above = skipped if options.skip is not None else records[0].line - 1
        return TableLayout([], max(record.used for record in records), above, records)

    count = options.header_rows or 1
    names = records[0]
    last = records[:count][-1]
    rows = records[count:]
    header = names.fields[: names.used]
    has_labels = False
    used = max((row.used for row in rows), default=0)
    if used > len(header) and all(len(row.fields) > len(header) for row in rows):
        has_labels = len(names.fields) == len(header)  # As R's `write.table` saves row labels.
        header = ["", *header] if has_labels else names.fields[:used]
    return TableLayout(header, len(header), last.end, rows, has_labels, len(names.fields) > len(header))


def _titles(records: list[Record], options: ReadOptions) -> int:
    """How many records come before the table: those much too narrow for it, and part-filled ones above a header."""
    width = Counter(len(record.fields) for record in reversed(records)).most_common(1)[0][0]
    filled_width = max(record.filled for record in records)
    for place, record in enumerate(records[:-1]):
        if len(record.fields) < width - 1:
            continue
        if not options.header:
            return place
        if record.filled == 1 and filled_width > 2:
            continue
        is_labelled = record.filled == filled_width - 1 > 1 and not record.fields[0].strip()
        may_be_caption = record.filled < filled_width and not is_labelled and options.header_rows in (None, 1)
        if not (may_be_caption and _is_whole_header(records[place + 1], records[place + 2 :])):
            return place
    return len(records) - 1


def _is_whole_header(record: Record, below: Sequence[Record]) -> bool:
    """Whether it names every column from its first on, and some of those are numbers."""
    if record.used:
        first = next(place for place, field in enumerate(record.fields) if field.strip())
    else:
        first = 0
    names = _new_words(record, below, ())
    if names is None or len(names) < min(record.used, _MOST_COLUMNS) - first:
        return False
    return any(_are_values(_column(below, place)) for place in names)


def refuse_second_header(layout: TableLayout, name: str, missing: Collection[str]) -> None:
    """A row of words over the values, such as their units or a survey's questions, would be taken for one of them."""
    if not layout.header:
        return
    for count in range(min(_MOST_HEADER_ROWS, len(layout.sample)) - 1, 0, -1):
        rows = layout.sample[:count]
        below = layout.sample[count:]
        if all(_is_like_a_header(row, below, missing, layout.above) for row in rows):
            words = [field for field in rows[0].fields if field.strip()]
            remedy = f"To pass over it, and keep the names above, pass {argument('header_rows', count + 1)}"
            if rows[-1].filled >= layout.width - 1 and rows[-1].used == layout.width:
                remedy += f"; to take the names from line {rows[-1].line}, {argument('skip', rows[-1].line - 1)}"
            raise ValueError(
                f"{name}, line {rows[0].line}: this looks like a second header, with {listing(words, 3)}. {remedy}; "
                f"or if it is data, {argument('header_rows', 1)}"
            )


def _is_like_a_header(row: Record, below: Sequence[Record], missing: Collection[str], above: int) -> bool:
    words = _new_words(row, below, missing)
    if not words:
        return False
    over_values = [place for place in words if _are_values(_column(below, place))]
    if over_values:
        cells_below = {field.strip() for other in below for field in other.fields}
        return len(over_values) > 1 or len(words) == 1 or len(cells_below) > 10 or row.line > above + 1
    over_levels = [place for place in words if _are_few_levels(_column(below, place))]
    return len(over_levels) > 1 or (len(over_levels) == len(words) == row.filled and len(row.fields) > 1)


def _new_words(row: Record, below: Sequence[Record], missing: Collection[str]) -> list[int] | None:
    """The places of its words. None if it has a number or a date, or a word that its column has again."""
    places = []
    for place, field in enumerate(row.fields[:_MOST_COLUMNS]):
        cell = field.strip()
        if cell in NO_VALUE or cell in missing:
            continue
        if _is_value(cell) or cell in _column(below, place):
            return None
        places.append(place)
    return places


def _column(records: Sequence[Record], place: int) -> list[str]:
    cells = (record.fields[place].strip() for record in records if place < len(record.fields))
    return [cell for cell in cells if cell not in NO_VALUE]


def _is_value(cell: str) -> bool:
    return amount_of(cell) is not None or bool(formats_of(re.sub("[0-9]", "9", cell)))


def _are_values(cells: list[str]) -> bool:
    """Whether they are numbers or dates, but perhaps for one in ten."""
    distinct = list(dict.fromkeys(cells))[:20]
    return 10 * sum(map(_is_value, distinct)) > 9 * len(distinct)


def _are_few_levels(cells: list[str]) -> bool:
    """Whether each comes so often that another would be a surprise."""
    return len(cells) >= 10 and min(Counter(cells).values()) > 1 and 4 * len(set(cells)) <= len(cells)
