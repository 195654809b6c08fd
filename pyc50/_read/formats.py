"""Telling a file's format by its content, and reading it a batch of rows at a time."""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from pyc50._columns.names import distinct_names
from pyc50._columns.source import FILE_POLICY, FRAME_POLICY, Source
from pyc50._columns.tables import FileTable
from pyc50._read.arff import read_arff
from pyc50._read.c45 import Names, Unsupported, read_cases, read_names
from pyc50._read.clutter import without_clutter
from pyc50._read.delimited import DelimitedText
from pyc50._read.headers import refuse_second_header
from pyc50._read.opening import OpenFile, PathOrFile, opened
from pyc50._read.options import ReadOptions
from pyc50._read.rows import Rows
from pyc50._read.workbook import read_sheet
from pyc50._support.caller import argument
from pyc50._support.checks import listing, suggestion

_STARTS = {
    "Parquet": re.compile(rb"PAR1[\x00-\x08\x15]"),
    "ARFF": re.compile(rb"(?:\xef\xbb\xbf)?(?:\s|%[^\r\n]*+)*+@relation\s", re.IGNORECASE),
    "a spreadsheet": re.compile(rb"PK\x03\x04|\xd0\xcf\x11\xe0"),
}
# How the files of some other programs start, what each is, and what reads it.
_NOT_READ = [
    (rb"\$FL[23][^,;\t\r\n]", "an SPSS file", "pandas.read_spss"),
    (rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01", "a Stata file", "pandas.read_stata"),
    (rb"\x00{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB", "a SAS file", "pandas.read_sas"),
    (rb"ARROW1\x00|FEA1\x00", "an Arrow or Feather file", "pandas.read_feather"),
    (rb"SQLite format 3\x00", "an SQLite database", "pandas.read_sql"),
    (rb"(?:RDX[23]\n)?X\n\x00\x00\x00", "a file of R's", "the package rdata, or if it is a model with read_rds"),
]
_PARQUET_ROWS = 1 << 16

Batch = tuple[FileTable, float | None]  # With the share of the file that has now been read, if that is known.


def format_of(file: OpenFile) -> str | None:
    """None for delimited text."""
    for start, what, reader in _NOT_READ:
        if re.match(start, file.start):
            raise ValueError(
                f"{file.name} is {what}, which pyc50 does not read; save it as CSV, or read it with {reader}"
            )
    return next((name for name, start in _STARTS.items() if start.match(file.start)), None)


def read_table(source: PathOrFile, options: ReadOptions) -> FileTable:
    """The whole file."""
    ((table, _),) = read_batches(source, options, whole=True)
    return table


def read_batches(source: PathOrFile, options: ReadOptions, *, whole: bool = False) -> Iterator[Batch]:
    """At least one. Unless the file is read `whole`, a row of only separators within it is a row."""
    for table, done in _batches(source, options, whole):
        if absent := [name for name in options.overrides.types if name not in table.names]:
            hint = suggestion(absent[0], table.names) or f"; its columns are {listing(table.names)}"
            raise ValueError(f"{argument('types')} names {listing(absent)}, which {table.source.file} lacks{hint}")
        yield table, done


def _batches(source: PathOrFile, options: ReadOptions, whole: bool) -> Iterator[Batch]:
    if isinstance(source, str | Path):
        path = Path(source).expanduser()
        if names := _names_beside(path, options):
            with opened(path.with_suffix(".data") if path.suffix == ".names" else path, options.encoding) as file:
                yield _with_types(read_cases(file.text(), file.name, names), file, options), 1
            return
    with opened(source, options.encoding) as file:
        format = format_of(file)
        if format == "a spreadsheet":
            yield read_sheet(file, options, keep_blank=not whole), 1
        elif options.sheet is not None:
            raise ValueError(f"{file.name} is not a workbook, so it has no sheet {options.sheet!r}")
        elif format == "Parquet":
            for cells, done in _parquet(file, whole):
                yield _with_types(cells, file, options), done
        elif format == "ARFF" or ".arff" in Path(file.name.lower()).suffixes[-2:]:
            yield _with_types(read_arff(file.text(), file.name), file, options), 1
        else:
            yield from _delimited(DelimitedText(file, options, marks_quoted_na=True), options, whole)


def _with_types(cells: Any, file: OpenFile, options: ReadOptions) -> FileTable:
    """A format that gives each column's type is read as a DataFrame is."""
    return FileTable(cells, Source(FRAME_POLICY, options.overrides, file.name))


def _parquet(file: OpenFile, whole: bool) -> Iterator[tuple[Any, float]]:
    import pyarrow.parquet

    is_plain = file.done is not None and file.stream is file.raw  # Parquet is read from its end.
    source = file.raw if is_plain else io.BytesIO(file.content(2))
    parquet = pyarrow.parquet.ParquetFile(source, buffer_size=1 << 16, pre_buffer=False)
    if whole or not (total := parquet.metadata.num_rows):
        yield parquet.read(), 1
        return
    done = 0
    for batch in parquet.iter_batches(_PARQUET_ROWS):
        done += len(batch)
        yield batch, done / total


def _delimited(text: DelimitedText, options: ReadOptions, whole: bool) -> Iterator[Batch]:
    file = text.file
    layout = text.layout
    if options.header_rows is None:
        refuse_second_header(layout, file.name, options.overrides.missing)
    source = Source(FILE_POLICY, options.overrides, file.name, separator=text.grammar.separator)
    batches = iter([in_memory(file, text)]) if whole else iter(text)
    for batch in without_clutter(batches, layout, keep_blank=not whole):
        rows = batch.require_whole(file.name).with_used_margin()
        names = distinct_names(layout.names + [""] * (rows.cells.num_columns - layout.width))
        table = FileTable(rows.cells.rename_columns(names), replace(source, lines=rows.lines), bool(layout.header))
        yield table, file.done


def in_memory(file: OpenFile, batches: Iterable[Rows]) -> Rows:
    """As text, and then as values, a table takes about three times the size of its cells."""
    parts = []
    held = 0
    for rows in batches:
        parts.append(rows)
        held += 3 * rows.cells.get_total_buffer_size() + 24 * len(rows)
        file.require_room(held)
    return Rows.joined(parts)


def _names_beside(path: Path, options: ReadOptions) -> Names | None:
    """The declarations for a file of C4.5's. Many a `.names` file is only prose, beside plain delimited text."""
    plain = path.with_suffix("") if path.suffix in (".gz", ".bz2", ".xz", ".zst") else path
    if plain.suffix not in (".data", ".test", ".cases", ".names") or not plain.with_suffix(".names").is_file():
        return None
    try:
        with opened(plain.with_suffix(".names"), options.encoding) as file:
            return read_names(file.text(), file.name)
    except Unsupported:
        raise
    except ValueError as error:
        if options.sep is not None or not options.header:
            return None
        remedy = f"pass {argument('header', False)} or {argument('sep')}"
        raise ValueError(f"{error}. To read {path} as delimited text instead, {remedy}") from None
