"""Telling a file's format by its content, and reading it a batch of rows at a time."""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from pyc50._caller import argument
from pyc50._columns.names import distinct_names
from pyc50._columns.tables import FileText
from pyc50._read.arff import read_arff
from pyc50._read.c45 import Names, Unsupported, read_cases, read_names
from pyc50._read.clutter import without_clutter
from pyc50._read.delimited import DelimitedText, Rows
from pyc50._read.layout import ReadOptions, conventions_of, refuse_second_header
from pyc50._read.opening import OpenFile, PathOrFile, opened
from pyc50._read.workbook import sheet_as_csv

_STARTS = {
    "Parquet": re.compile(rb"PAR1[\x00-\x08\x15]"),
    "ARFF": re.compile(rb"(?:\xef\xbb\xbf)?(?:\s|%[^\r\n]*+)*+@relation\s", re.IGNORECASE),
    "a spreadsheet": re.compile(rb"PK\x03\x04|\xd0\xcf\x11\xe0"),
}
_PARQUET_ROWS = 1 << 16

# A table, and the share of the file that has now been read, if that is known. The table is `FileText`, or one of
# pandas' or Arrow's whose file gave its types.
Batch = tuple[Any, float | None]


def format_of(file: OpenFile) -> str | None:
    """None for delimited text."""
    return next((name for name, start in _STARTS.items() if start.match(file.start)), None)


def read_table(source: PathOrFile, options: ReadOptions) -> Any:
    """The whole file, as one batch's table."""
    ((table, _),) = read_batches(source, options, whole=True)
    return table


def read_batches(source: PathOrFile, options: ReadOptions, *, whole: bool = False) -> Iterator[Batch]:
    """At least one. Unless the file is read `whole`, a row of only separators within it is a row."""
    if isinstance(source, str | Path) and (names := _names_beside(path := Path(source).expanduser(), options)):
        with opened(path.with_suffix(".data") if path.suffix == ".names" else path, options.encoding) as file:
            yield read_cases(file.text(), file.name, names), 1
        return
    with opened(source, options.encoding) as file:
        format = format_of(file)
        if format == "a spreadsheet":
            in_csv = replace(options, sep=",", encoding=None, sheet=None)
            yield from read_batches(sheet_as_csv(file, options.sheet), in_csv, whole=whole)
        elif options.sheet is not None:
            raise ValueError(f"{file.name} is not a workbook, so it has no sheet {options.sheet!r}")
        elif format == "Parquet":
            yield from _parquet(file, whole)
        elif format == "ARFF" or ".arff" in Path(file.name.lower()).suffixes[-2:]:
            yield read_arff(file.text(), file.name), 1
        else:
            yield from _delimited(DelimitedText(file, options), options, whole)


def _parquet(file: OpenFile, whole: bool) -> Iterator[Batch]:
    import pyarrow.parquet

    is_plain = file.done is not None and file.stream is file.raw  # Parquet is read from its end.
    source = file.raw if is_plain else io.BytesIO(file.content(2))
    parquet = pyarrow.parquet.ParquetFile(source, buffer_size=1 << 16, pre_buffer=False)
    if whole or not (total := parquet.metadata.num_rows):
        yield parquet.read(), 1
        return
    done = 0
    for batch in parquet.iter_batches(_PARQUET_ROWS):
        yield batch, (done := done + len(batch)) / total


def _delimited(text: DelimitedText, options: ReadOptions, whole: bool) -> Iterator[Batch]:
    file, layout = text.file, text.layout
    if options.skip is None:
        refuse_second_header(layout, file.name, options.missing)
    conventions, names = conventions_of(layout, file.name, options), distinct_names(layout.names)
    batches = (rows.require_whole(file.name) for rows in without_clutter(iter(text), layout, keep_blank=not whole))
    for rows in [in_memory(file, batches)] if whole else batches:
        table = FileText(rows.cells.rename_columns(names), replace(conventions, lines=rows.lines), bool(layout.header))
        yield table, file.done


def in_memory(file: OpenFile, batches: Iterable[Rows]) -> Rows:
    """As text, and then as values, a table takes about three times the size of its cells."""
    parts, held = [], 0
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
