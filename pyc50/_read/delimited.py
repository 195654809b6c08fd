"""The rows of delimited text, a block at a time. Arrow parses them, and every cell stays text."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyc50._columns.source import QUOTED_NA
from pyc50._read.opening import OpenFile
from pyc50._read.options import ReadOptions
from pyc50._read.records import Grammar, Record, count_lines, count_of, misplaced_quote
from pyc50._read.rows import Rows
from pyc50._read.separators import find_table
from pyc50._support.caller import argument
from pyc50._support.limits import MAX_LINE_BYTES
from pyc50._support.threads import in_threads, thread_count

_TOP = 1 << 18
_BLOCK = 1 << 21
_BYTES_A_COLUMN = 1000  # The least that a block gives each column, since Arrow has a cost for each.
_MOST_EMPTY = 50  # More empty columns than this at the right are cut off before they are parsed.


class DelimitedText:
    """Making one finds the `layout`. Going through it then gives the rows, and at least one batch of them.

    With `marks_quoted_na`, the cell `"NA"` is told from one without its quotes.
    """

    def __init__(self, file: OpenFile, options: ReadOptions, *, marks_quoted_na: bool = False) -> None:
        self.file = file
        self._marks_quoted_na = marks_quoted_na
        top, is_whole = self._first_lines((options.skip or 0) + (options.header_rows or 0))
        self._refuse_nul(top)
        self.grammar, self.layout = find_table(top if is_whole else top[: _last_line(top)], file.name, options)
        self._top = b"".join(top.splitlines(keepends=True)[self.layout.above :])
        self._width = self.layout.width
        self._cut_off = b""
        surplus = min((len(row.fields) for row in self.layout.sample), default=0) - self.layout.width
        if surplus > _MOST_EMPTY:
            self._cut_off = self.grammar.delimiter.encode() * surplus
        elif surplus > 0:
            self._width += surplus

    def _first_lines(self, skipped: int) -> tuple[bytes, bool]:
        """Enough to find the table in, and whether they are the whole file."""
        top = b""
        while block := self.file.utf8(_TOP):
            top += block
            lines = count_lines(top)
            self._require_short(top[_last_line(top) :], lines + 1)
            if lines > skipped + (20 if len(top) < MAX_LINE_BYTES else 1):
                break
        return top.removeprefix("\ufeff".encode()), not block

    def __iter__(self) -> Iterator[Rows]:
        blocks = self._whole_records()
        yield self._parse(next(blocks))
        yield from in_threads(self._parse, blocks, thread_count(None, np.inf, 8))

    def _require_short(self, rest: bytes, line: int) -> None:
        if len(rest) > MAX_LINE_BYTES:
            raise ValueError(
                f"{self.file.name}, line {line}: a row is longer than the limit, {MAX_LINE_BYTES >> 20} MiB; "
                "check the quotes and the line endings"
            )

    def _refuse_nul(self, text: bytes) -> None:
        if b"\0" in text:
            raise ValueError(
                f"{self.file.name} has a NUL byte; if it is UTF-16, pass {argument('encoding', 'utf-16-le')}"
            )

    def _whole_records(self) -> Iterator[tuple[bytes, int, int]]:
        """Blocks that end outside any quotes, each with its first line and how many it has."""
        line = self.layout.above + 1
        rest = b""
        size = max(_BLOCK, _BYTES_A_COLUMN * self.layout.width)
        first = self._top + self.file.utf8(size) if size > _BLOCK else self._top
        for block in chain([first], iter(lambda: self.file.utf8(size), b"")):
            if end := _last_line(block):
                text = b"".join([rest, memoryview(block)[:end]])
                rest = block[end:]
            else:
                text = b""
                rest += block
            if b'"' in text and count_of(b'"', text) % 2:
                end = self._end_of_whole_records(text)
                rest = text[end:] + rest
                text = text[:end]
            count = count_lines(text)
            yield text, line, count
            line += count
            self._require_short(rest, line)
        if rest := rest.removesuffix(b"\x1a"):
            yield rest, line, count_lines(rest) + (not rest.endswith((b"\n", b"\r")))

    def _end_of_whole_records(self, text: bytes) -> int:
        """Only plain CSV can be divided before it is parsed. Any other waits until its quotes are even."""
        if self.grammar != Grammar(self.grammar.delimiter):
            return 0
        *_, (_, _, end) = self.grammar.spans(text)
        return end

    def _parse(self, block: tuple[bytes, int, int]) -> Rows:
        import pyarrow.compute

        text, line, count = block
        text = self.grammar.plain(text)
        self._refuse_nul(text)
        if self._cut_off:
            text = text.replace(self._cut_off + b"\r", b"\r").replace(self._cut_off + b"\n", b"\n")
        if self._marks_quoted_na and _has_quoted_na(text):
            edge = rf"[^{re.escape(self.grammar.delimiter)}\r\n]"
            text = re.sub(rf'"NA"(?<!{edge}....)(?!{edge})'.encode(), QUOTED_NA.encode(), text)
        cells, ragged = self._by_arrow(text)
        lines = self._lines(text, line, count, len(cells) + len(ragged))
        width = self.layout.width
        sizes = np.full(len(cells), width, np.int32)
        if self._width > width and not self.layout.has_margin:
            for place in range(width, self._width):
                is_filled = pyarrow.compute.match_substring_regex(cells[place], r"\S")
                sizes[is_filled.fill_null(False).to_numpy()] = place + 1
            cells = cells.select(range(width))
        rows = Rows(cells, width, lines, sizes)
        return self._with_ragged(rows, ragged) if ragged else rows

    @cached_property
    def _schema(self) -> Any:
        import pyarrow

        text = pyarrow.string()
        return pyarrow.schema([pyarrow.field(str(place), text) for place in range(self._width)])

    def _by_arrow(self, text: bytes) -> tuple[Any, list[Any]]:
        """The rows that have the table's number of fields, and the others."""
        import pyarrow
        from pyarrow import csv

        ragged: list[Any] = []
        if not text:
            return self._schema.empty_table(), ragged

        def set_aside(row: Any) -> str:
            ragged.append(row)
            return "skip"

        reading = csv.ReadOptions(use_threads=False, block_size=len(text) + 1, column_names=self._schema.names)
        parsing = csv.ParseOptions(
            delimiter=self.grammar.delimiter,
            quote_char='"' if b'"' in text else False,
            newlines_in_values=True,
            ignore_empty_lines=self.layout.width > 1,  # In a table of one column, an empty line may be a row.
            invalid_row_handler=set_aside,
        )
        converting = csv.ConvertOptions(
            check_utf8=False,
            column_types=self._schema,
            null_values=[""],
            strings_can_be_null=True,
            quoted_strings_can_be_null=False,
        )
        return csv.read_csv(pyarrow.py_buffer(text), reading, parsing, converting), ragged

    def _lines(self, text: bytes, first: int, count: int, rows: int) -> NDArray[np.intp]:
        """The line of each row. Arrow takes any quote in its stride, so unless each line was a row they are checked."""
        grammar = self.grammar
        last = text.rfind(b"\n", 0, -1) + 1
        if rows == count and all(record is not None for _, record, _ in grammar.spans(text, start=last)):
            return np.arange(first, first + count)
        lines = []
        for line, record, _ in grammar.spans(text, first):
            if record is None:
                raise misplaced_quote(self.file.name, line)
            if record or self.layout.width == 1:
                lines.append(line)
        return np.array(lines, np.intp)

    def _with_ragged(self, rows: Rows, ragged: list[Any]) -> Rows:
        """Put back the rows that Arrow refused, since a title or a total is no fault. One of only blanks is no row."""
        import pyarrow

        fields = [self.grammar.fields(row.text) for row in ragged]
        sizes = [self._size_of(row) for row in fields]
        columns = [
            [row[place] or None if place < len(row) else None for row in fields]
            for place in range(rows.cells.num_columns)
        ]
        cells = pyarrow.concat_tables([rows.cells, pyarrow.table(columns, schema=rows.cells.schema)])
        places = np.array([row.number - 1 for row in ragged])
        order = np.argsort(np.append(np.delete(np.arange(len(cells)), places), places))
        every = Rows(cells.take(order), rows.width, rows.lines, np.append(rows.sizes, sizes)[order])
        return every[every.sizes > 0]

    def _size_of(self, fields: list[str]) -> int:
        """Empty fields beyond the table do not count, and a row of only blanks has none."""
        used = Record(0, 0, fields).used
        return max(used, min(len(fields), self.layout.width)) if used else 0


def _has_quoted_na(text: bytes) -> bool:
    """NumPy is much quicker than a search of the bytes, and lets other threads run."""
    if b'"' not in text:
        return False
    data = np.frombuffer(text, np.uint8)
    starts = np.flatnonzero(data[1:-2] == ord("N"))
    return bool(((data[starts] == ord('"')) & (data[starts + 2] == ord("A"))).any())


def _last_line(text: bytes) -> int:
    """Where the line starts that the next block may go on with."""
    return max(text.rfind(b"\n"), text.rfind(b"\r", 0, -1)) + 1
