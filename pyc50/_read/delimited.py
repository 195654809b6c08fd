"""A table from delimited text. pandas parses it, and this gives its columns R's types.

pandas is quick, but it fills a short row silently and cannot tell a blank row from one of missing values. So wherever
its result could hide either, the rows are gone through again, one by one.
"""

import io
import re
import warnings
from collections.abc import Collection, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyc50._caller import silenced
from pyc50._columns.numerals import NO_NUMBER
from pyc50._read.cells import INTEGER, Cells, decimal_mark
from pyc50._read.layout import LOOKAHEAD, find_layout
from pyc50._read.records import Record, check_width, records_of
from pyc50._read.text import Source, as_utf8, lines_of, may_cut_a_character, name_of, read_bytes, rereadable

_PLAIN = {mark: re.compile(rf"[-+]?([0-9]+([{mark}][0-9]*)?|[{mark}][0-9]+)([eE][-+]?[0-9]+)?") for mark in ".,"}
_WORD = re.compile(r"(?!(?i:true|false|nan|inf|infinity)$)[^\W\d]")
# Before 3.1, pandas' default parser can be wrong in a number's last digit.
_EXACT: dict[str, Any] = {"float_precision": "round_trip"} if pd.__version__ < "3.1" else {}
_BLOCK = 2**17  # As many bytes as stay in the cache.
ARFF_START = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s|%[^\r\n]*+)*+@relation\s", re.IGNORECASE)


@dataclass(frozen=True)
class Options:
    """Those of `r.read_csv`."""

    sep: str | None = None
    dec: str | None = None
    encoding: str | None = None
    header: bool = True
    skip: int | None = None
    nrows: int | None = None
    missing: Collection[str] = ("NA",)
    strip: bool = False
    fill: bool = False
    keep_blank: bool = False
    comment: str = ""


class DelimitedText:
    """Making one finds the `layout`, so that the caller can name and type the columns for `read_labelled`."""

    def __init__(self, source: Source, options: Options) -> None:
        self.name, self.options = name_of(source), options
        source, self._lines_before = rereadable(source), 0
        if options.nrows is None:
            self._open(read_bytes(source), source)
        else:
            self._open_first_rows(source, options.nrows)
        self._path = source if isinstance(source, Path) and _holds(source, self.content) else None
        self._kept: NDArray[np.bool_] | None = None  # Which records are rows of the table, once they have been checked.

    def continued(self, source: io.StringIO | io.BytesIO) -> "DelimitedText":
        """The rows that follow these in the same file, and so have their layout."""
        following = copy(self)
        ends = self.content.count(b"\n") or self.content.count(b"\r")
        block = source.getvalue()
        following.content = as_utf8(block.encode() if isinstance(block, str) else block, self.options.encoding, source)
        following._lines_before, following._kept = self._lines_before + ends, None
        following.layout = replace(self.layout, lines_above=0)
        first_rows = islice((record for record in following._records() if not record.is_blank), LOOKAHEAD)
        following.layout = replace(following.layout, sample=list(first_rows))
        return following

    @property
    def headers(self) -> list[str]:
        return [header.strip(" \t") for header in self.layout.header] or [f"V{i + 1}" for i in range(self.layout.width)]

    @property
    def ends_with_separators(self) -> bool:
        """As a spreadsheet saves rows that once held something."""
        lines = self.content[-_BLOCK:].rstrip(b"\r\n").splitlines()
        separator = self.layout.dialect.separator.encode()
        return bool(self.layout.width > 1 and separator and lines) and not lines[-1].strip(separator)

    def _open(self, content: bytes, source: Source) -> None:
        if content.startswith(b"PAR1") or ARFF_START.match(content):
            kind = "Parquet" if content.startswith(b"PAR1") else "ARFF"
            raise ValueError(f"{self.name} is in {kind}, not delimited text; use pyc50.read_data")
        options = self.options
        self.content = as_utf8(content, options.encoding, source)
        if options.comment:
            quoted_or_comment = rb'("[^"]*")|' + re.escape(options.comment.encode()) + rb"[^\r\n]*"
            self.content = re.sub(quoted_or_comment, rb"\1", self.content)
        self.layout = find_layout(self.content, self.name, sep=options.sep, skip=options.skip, header=options.header)

    def _open_first_rows(self, source: Source, nrows: int) -> None:
        """Take more and more of the file, until it has that many rows and enough to find the layout by."""
        size = 1 << 20
        while True:
            content = read_bytes(source, size + 2)
            is_whole, end = len(content) <= size, size
            while not is_whole and end > 0 and may_cut_a_character(content, end):
                end -= 4
            content, size = content[:end], 8 * size
            if is_whole or content.count(b"\n") + content.count(b"\r") > 2 * (LOOKAHEAD + (self.options.skip or 0)):
                with silenced(UserWarning):
                    self._open(content, source)
                rows = list(islice(filter(self._is_row, self._records(strict=False)), nrows + 1))
                if is_whole or len(rows) > nrows:
                    break
        self._open(content, source)
        if len(rows) > nrows:
            self.content = "".join(islice(lines_of(self.content), rows[nrows - 1].line)).encode()

    def _records(self, *, strict: bool = True) -> Iterator[Record]:
        layout = self.layout
        return records_of(
            lines_of(self.content),
            layout.dialect,
            layout.lines_above,
            self.name if strict else None,
            self._lines_before,
        )

    def _is_row(self, record: Record) -> bool:
        """An empty line can be a row only in a table of one column."""
        return not record.is_blank or (self.options.keep_blank and max(len(record.fields), 1) == self.layout.width)

    def _line_of(self, row: int) -> int:
        return next(islice(filter(self._is_row, self._records()), row, None)).line

    def read_labelled(
        self, names: Sequence[str], kinds: Sequence[str | None], usual_mark: str | None = None
    ) -> tuple["pd.Index[Any]", list[Any]]:
        """The rows' labels, and an array for each name. As in R, a column that has no name holds the labels."""
        if len(names) == self.layout.width:
            columns = self._read(names, kinds, usual_mark)
            labels: pd.Index[Any] = pd.RangeIndex(1, len(columns[0]) + 1)
        else:
            first, *columns = self._read(["", *names], ["character", *kinds], usual_mark)
            labels = pd.Index(first.array)
        return labels, [column.array for column in columns]

    def _read(
        self, names: Sequence[str], kinds: Sequence[str | None], usual_mark: str | None
    ) -> list["pd.Series[Any]"]:
        """Each column, as R's `colClasses` says or else as its values show. Afterwards `mark` is the decimal mark."""
        options, separator = self.options, self.layout.dialect.separator
        rows = [record.fields + [""] * (len(names) - len(record.fields)) for record in self.layout.sample]
        rows = rows[: options.nrows]
        samples = [self._cells(name, pd.Series([row[i] for row in rows], dtype=object)) for i, name in enumerate(names)]
        open_to_numbers = [place for place, kind in enumerate(kinds) if kind not in ("character", "factor")]
        has_commas = any(samples[place].marks == [","] for place in open_to_numbers)
        guess = options.dec or ("," if has_commas and separator != "," else ".")

        # pandas is quickest when it infers a type itself. So a column that begins with plain numbers or with words is
        # left to it, and is read again as text if the rest does not bear that out.
        numeric = {p for p in open_to_numbers if kinds[p] in (None, "numeric") and _is_plain(samples[p], guess)}
        words = {place for place, sample in enumerate(samples) if any(map(_WORD.match, sample.known()))}
        while True:
            parsed = self._parse(numeric, words, guess)
            mistaken = {place for place in numeric if parsed[place].dtype.kind not in "iuf"}
            mistaken |= {place for place in words if pd.api.types.infer_dtype(parsed[place]) != "string"}
            if mistaken:
                numeric, words = numeric - mistaken, words - mistaken
                continue
            texts = {p: self._cells(name, parsed[p]) for p, name in enumerate(names) if p not in numeric}
            evidence = [texts.get(place, samples[place]) for place in open_to_numbers]
            others = [sample for place, sample in enumerate(samples) if place not in open_to_numbers]
            self.mark = options.dec or decimal_mark(evidence, separator, usual_mark, others)
            if self.mark == guess or not numeric:
                break
            numeric = set()
        return [
            texts[place].typed(kind, self.mark) if place in texts else _as_r(parsed.pop(place), samples[place], kind)
            for place, kind in enumerate(kinds)
        ]

    def _cells(self, name: str, texts: "pd.Series[Any]") -> Cells:
        return Cells(name, texts, self.options.missing, self._line_of, self.options.strip)

    def _parse(self, numeric: set[int], words: set[int], mark: str) -> dict[int, "pd.Series[Any]"]:
        """The table's rows, with every column but the `numeric` ones as text."""
        width = self.layout.width
        if self._kept is None:
            self._widest = max([width, *(len(record.fields) for record in self.layout.sample)])
        try:
            table = self._parse_records(numeric, words, mark)
        except pd.errors.ParserError as error:
            if self._kept is not None:
                raise ValueError(f"cannot read {self.name}: {error}") from error
            self._check_records()
            return self._parse(numeric, words, mark)
        if self._kept is None and self._may_hide_a_fault(table):
            self._check_records()
        columns = {place: table[place] for place in range(width)}
        if self._kept is None:
            return columns
        kept = np.flatnonzero(self._kept[: len(table)])
        if len(kept) < np.count_nonzero(self._kept) or self._kept.size < len(table):
            raise ValueError(f"cannot tell where the rows of {self.name} end; check its quotes and line endings")
        return {place: column.iloc[kept] for place, column in columns.items()}

    def _parse_records(self, numeric: set[int], words: set[int], mark: str) -> pd.DataFrame:
        dialect, above = self.layout.dialect, self.layout.lines_above
        self._start = sum(len(line.encode()) for line in islice(lines_of(self.content), above))
        file = io.BytesIO(self.content)
        file.seek(self._start)
        # Given a path, pandas can use several threads. It counts lines as we do only in the simplest case.
        path = self._path if above == 0 or (above == 1 and self.content[self._start - 1] == ord("\n")) else None
        missing: Any = {place: list(self.options.missing) for place in range(self.layout.width)}
        missing |= {place: [*NO_NUMBER, *self.options.missing] for place in numeric}
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            table: pd.DataFrame = pd.read_csv(
                path or file,
                skiprows=above if path else 0,
                compression=None,
                sep=dialect.separator or r"\s+",
                skipinitialspace=dialect.spaced,
                decimal=mark,
                header=None,
                names=range(self._widest),
                dtype=dict.fromkeys(set(range(self._widest)) - numeric - words, str),
                na_values=missing,
                keep_default_na=False,
                skip_blank_lines=False,
                **_EXACT,
            )
        if not isinstance(table.index, pd.RangeIndex):  # pandas takes the surplus of a long first row as its label.
            raise pd.errors.ParserError("a row has too many fields")
        return table

    def _may_hide_a_fault(self, table: pd.DataFrame) -> bool:
        """Whether any row might be blank, short or too long, or a stray quote might have joined two rows."""
        width, separator = self.layout.width, self.layout.dialect.separator
        if len(table) <= LOOKAHEAD or any(not _is_empty(table[place]).all() for place in range(width, self._widest)):
            return True
        if _may_have_a_blank_row([table[place] for place in range(width)]):
            return True

        has_quotes, rows = b'"' in self.content, memoryview(self.content)[self._start :]
        if has_quotes and _count("\n", rows) + (not self.content.endswith(b"\n")) != len(table):
            return True
        last = table[width - 1]
        if self.options.fill or not (last.hasnans or (last.dtype.kind == "O" and (last == "").any())):
            return False
        if not (separator and separator.isascii()):
            return True
        between_fields = _count(separator, rows)
        if has_quotes:
            for _, column in table.select_dtypes(exclude="number").items():
                between_fields -= _occurrences(separator, column)
        return between_fields != len(table) * (self._widest - 1)

    def _check_records(self) -> None:
        kept = []
        for record in self._records():
            self._widest = max(self._widest, len(record.fields))
            kept.append(self._is_row(record))
            if not record.is_blank:
                check_width(record, self.layout.width, self.name, fill=self.options.fill)
        self._kept = np.array(kept, bool)


def _holds(path: Path, content: bytes) -> bool:
    """Whether decompressing, decoding and cutting have left the file as it is."""
    with path.open("rb") as file:
        return path.stat().st_size == len(content) and content.startswith(file.read(64))


def _is_plain(sample: Cells, mark: str) -> bool:
    return any(sample.known()) and all(map(_PLAIN[mark].fullmatch, sample.known()))


def _count(char: str, text: memoryview) -> int:
    codes = np.frombuffer(text, np.uint8)
    return sum(int(np.count_nonzero(codes[i : i + _BLOCK] == ord(char))) for i in range(0, len(codes), _BLOCK))


def _occurrences(char: str, column: "pd.Series[Any]") -> int:
    """How often it occurs in a column that has just been parsed. Arrow holds the values end to end, in buffers."""
    if isinstance(column.array, pd.arrays.ArrowStringArray):
        chunks = cast("Any", column.array).__arrow_array__().chunks
        return sum(_count(char, memoryview(chunk.buffers()[2] or b"")) for chunk in chunks)
    return "".join(column.dropna().astype(str)).count(char)


def _may_have_a_blank_row(columns: list["pd.Series[Any]"]) -> bool:
    first, *rest = sorted(columns, key=lambda column: column.dtype.kind == "O")  # Numbers are quicker to look at.
    rows = np.flatnonzero(_is_empty(first))
    for column in rest:
        if len(rows):
            rows = rows[_is_empty(column.iloc[rows])]
    return len(rows) > 0


def _is_empty(column: "pd.Series[Any]") -> NDArray[np.bool_]:
    if column.dtype.kind != "O":
        return column.isna().to_numpy()
    text = column.fillna("").astype(str)
    return ((text == "") | text.str.isspace()).to_numpy(bool)


def _as_r(column: "pd.Series[Any]", sample: Cells, kind: str | None) -> "pd.Series[Any]":
    """R's integers have 32 bits, and may be missing."""
    values = column.to_numpy()
    if kind is None and all(map(INTEGER.fullmatch, sample.known())):
        if values.dtype.kind != "f":
            return (
                column if values.min(initial=0) > -(2**31) and values.max(initial=0) < 2**31 else column.astype(float)
            )
        missing = np.isnan(values)
        with np.errstate(invalid="ignore"):
            whole = values.astype(np.int32)
        if ((whole == values) | missing).all():
            wide = whole.astype(np.int64)
            return pd.Series(pd.arrays.IntegerArray(wide, missing) if missing.any() else wide, copy=False)
    return column.astype(np.float64)
