"""The rows of delimited text, a block at a time. Arrow parses them, and every cell stays text."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyc50._caller import argument
from pyc50._limits import MAX_LINE_BYTES
from pyc50._read.layout import ReadOptions, find_layout
from pyc50._read.opening import OpenFile
from pyc50._read.records import Grammar, count_lines, count_of, misplaced_quote
from pyc50._threads import in_threads, thread_count

_TOP, _BLOCK = 1 << 18, 1 << 21
_BYTES_A_COLUMN = 1000  # At least, since Arrow has a cost for each column of each block.
_MOST_EMPTY = 50  # More empty columns than this at the right are cut off before they are parsed.


@dataclass(frozen=True, eq=False)
class Rows:
    cells: Any  # A table of Arrow's. A cell with nothing in it, not even quotes, is missing.
    lines: NDArray[np.intp]
    sizes: NDArray[np.int32]  # How many fields each row had, but for empty ones beyond the table.

    @classmethod
    def joined(cls, parts: list["Rows"]) -> "Rows":
        import pyarrow

        lines, sizes = np.concatenate([part.lines for part in parts]), np.concatenate([part.sizes for part in parts])
        return parts[0] if len(parts) == 1 else cls(pyarrow.concat_tables([part.cells for part in parts]), lines, sizes)

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, rows: slice | NDArray[np.bool_]) -> "Rows":
        if len(lines := self.lines[rows]) == len(self):
            return self
        return Rows(self.cells[rows] if isinstance(rows, slice) else self.cells.filter(rows), lines, self.sizes[rows])

    def are_blank(self) -> NDArray[np.bool_]:
        blank = np.ones(len(self), bool)
        for column in self.cells.itercolumns():
            if not (blank := blank & (column.is_null().to_numpy() if column.null_count else False)).any():
                break
        return blank

    def require_whole(self, name: str, *, fill: bool | None = None) -> "Rows":
        """`fill` is None for a caller that has no such argument."""
        width = self.cells.num_columns
        for row in np.flatnonzero(self.sizes > width if fill else self.sizes != width)[:1]:
            is_fillable = fill is not None and self.sizes[row] < width
            remedy = "to fill it out, pass fill=True" if is_fillable else "check the separator and the quotes"
            fault = f"the table has {width} fields, but this row {self.sizes[row]}"
            raise ValueError(f"{name}, line {self.lines[row]}: {fault}; {remedy}")
        return self


class DelimitedText:
    """Making one finds the `layout`. Going through it then gives the rows, and at least one batch of them."""

    def __init__(self, file: OpenFile, options: ReadOptions) -> None:
        self.file, top, skip = file, b"", options.skip or 0
        while count_lines(top) <= skip + (20 if len(top) < MAX_LINE_BYTES else 1) and (block := file.utf8(_TOP)):
            top += block
            self._require_short(top[_last_line(top) :], count_lines(top) + 1)
        top = top.removeprefix("\ufeff".encode())
        self._refuse_nul(top)
        self.layout = layout = find_layout(top[: _last_line(top)] if block else top, file.name, options)
        self._top = b"".join(top.splitlines(keepends=True)[layout.above :])
        surplus = min((len(row.fields) for row in layout.sample), default=0) - layout.width
        self._cut_off = layout.grammar.delimiter.encode() * surplus * (surplus > _MOST_EMPTY)
        self._width = layout.width + surplus * (0 < surplus <= _MOST_EMPTY)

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
        grammar, line, rest = self.layout.grammar, self.layout.above + 1, b""
        size = max(_BLOCK, _BYTES_A_COLUMN * self.layout.width)
        for block in chain([self._top], iter(lambda: self.file.utf8(size), b"")):
            end = _last_line(block)
            text, rest = (b"".join([rest, memoryview(block)[:end]]), block[end:]) if end else (b"", rest + block)
            if b'"' in text and count_of(b'"', text) % 2:
                *_, (_, _, closed) = grammar.spans(text)
                end = closed if grammar == Grammar(grammar.delimiter) else 0
                text, rest = text[:end], text[end:] + rest
            yield text, line, (count := count_lines(text))
            self._require_short(rest, line := line + count)
        if rest := rest.removesuffix(b"\x1a"):
            yield rest, line, count_lines(rest) + (not rest.endswith((b"\n", b"\r")))

    def _parse(self, block: tuple[bytes, int, int]) -> Rows:
        import pyarrow.compute

        (text, line, count), width = block, self.layout.width
        self._refuse_nul(text := self.layout.grammar.plain(text))
        for ending in (b"\r", b"\n") if self._cut_off else ():
            text = text.replace(self._cut_off + ending, ending)
        cells, ragged = self._by_arrow(text)
        lines, sizes = self._lines(text, line, count, len(cells) + len(ragged)), np.full(len(cells), width, np.int32)
        for place in range(width, self._width):
            is_filled = pyarrow.compute.match_substring_regex(cells[place], r"\S")
            sizes[is_filled.fill_null(False).to_numpy()] = place + 1
        rows = Rows(cells.select(range(width)) if width < self._width else cells, lines, sizes)
        return self._with_ragged(rows, ragged) if ragged else rows

    def _by_arrow(self, text: bytes) -> tuple[Any, list[Any]]:
        """The rows that have the table's number of fields, and the others."""
        import pyarrow
        from pyarrow import csv

        schema, ragged = pyarrow.schema([(str(place), pyarrow.string()) for place in range(self._width)]), list[Any]()
        if not text:
            return schema.empty_table(), ragged
        reading = csv.ReadOptions(use_threads=False, block_size=len(text) + 1, column_names=schema.names)
        parsing = csv.ParseOptions(delimiter=self.layout.grammar.delimiter, newlines_in_values=True)
        parsing.quote_char = b'"' in text and '"'
        parsing.ignore_empty_lines = self.layout.width > 1  # In a table of one column, an empty line may be a row.
        parsing.invalid_row_handler = lambda row: ragged.append(row) or "skip"  # type: ignore[func-returns-value]
        converting = csv.ConvertOptions(check_utf8=False, column_types=schema, null_values=[""])
        converting.strings_can_be_null, converting.quoted_strings_can_be_null = True, False
        return csv.read_csv(pyarrow.py_buffer(text), reading, parsing, converting), ragged

    def _lines(self, text: bytes, first: int, count: int, rows: int) -> NDArray[np.intp]:
        """The line of each row. Arrow takes any quote in its stride, so unless each line was a row they are checked."""
        grammar, last = self.layout.grammar, text.rfind(b"\n", 0, -1) + 1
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

        width, fields = self.layout.width, [self.layout.grammar.fields(row.text) for row in ragged]
        used = [max((i for i, cell in enumerate(row, 1) if cell.strip()), default=0) for row in fields]
        sizes = [count and max(count, min(len(row), width)) for row, count in zip(fields, used, strict=True)]
        columns = [[row[place] or None if place < len(row) else None for row in fields] for place in range(width)]
        cells = pyarrow.concat_tables([rows.cells, pyarrow.table(columns, schema=rows.cells.schema)])
        places = np.array([row.number - 1 for row in ragged])
        order = np.argsort(np.append(np.delete(np.arange(len(cells)), places), places))
        every = Rows(cells.take(order), rows.lines, np.append(rows.sizes, sizes)[order])
        return every[every.sizes > 0]


def _last_line(text: bytes) -> int:
    """Where the line starts that the next block may go on with."""
    return max(text.rfind(b"\n"), text.rfind(b"\r", 0, -1)) + 1
