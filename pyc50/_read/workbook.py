"""The table in a sheet of Excel's or OpenDocument's. It is found by how the cells look, but they keep their types."""

from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from pyc50._columns.names import distinct_names
from pyc50._columns.source import FILE_POLICY, Source
from pyc50._columns.tables import FileTable, other_sheets
from pyc50._decode.text import cell_text
from pyc50._read.clutter import without_clutter
from pyc50._read.headers import TableLayout, layout_of, refuse_second_header
from pyc50._read.opening import OpenFile
from pyc50._read.options import ReadOptions
from pyc50._read.records import Record
from pyc50._read.rows import Rows
from pyc50._read.sheets import Sheet, open_workbook
from pyc50._support.caller import argument
from pyc50._support.checks import listing

_FIRST_ROWS = 200  # The table is sought within so many rows of a sheet.
_CELL_BYTES = 100


def read_sheet(file: OpenFile, options: ReadOptions, *, keep_blank: bool) -> FileTable:
    sheet, names = _chosen_sheet(file, options.sheet)
    source = Source(FILE_POLICY, options.overrides, file.name, sheets=tuple(names) if len(names) > 1 else ())
    skipped = options.skip or 0
    sheet.rows = {row: cells for row, cells in sorted(sheet.rows.items()) if row >= skipped}
    if not sheet.rows:
        raise ValueError(f"{file.name} is empty{other_sheets(source.sheets, source)}")
    _fill_down(sheet)
    columns = sorted({column for cells in sheet.rows.values() for column in cells})
    file.require_room(_CELL_BYTES * len(sheet.rows) * len(columns))

    first_rows = islice(sheet.rows.items(), _FIRST_ROWS)
    records = [Record(row + 1, row + 1, [cell_text(cells.get(c, "")) for c in columns]) for row, cells in first_rows]
    layout = layout_of(records, options, skipped)
    if options.header_rows is None:
        refuse_second_header(layout, file.name, options.overrides.missing)
    _fill_across(sheet, layout.above)

    rows = [row for row, cells in sheet.rows.items() if row >= layout.above]
    if keep_blank:
        last = max((row for row in rows if min(sheet.rows[row]) <= columns[layout.width - 1]), default=0)
        rows = list(range(layout.above, last + 1))
        file.require_room(_CELL_BYTES * len(rows) * len(columns))
    (data,) = without_clutter(iter([_as_text(sheet, rows, columns, layout)]), layout, keep_blank=keep_blank)
    data = data.with_used_margin()
    return FileTable(_typed(sheet, data, layout), replace(source, lines=data.lines), bool(layout.header))


def _chosen_sheet(file: OpenFile, wanted: str | int | None) -> tuple[Sheet, list[str]]:
    """By default, the first that is shown and holds anything. Its name comes first among those of all the sheets."""
    try:
        book = open_workbook(file)
        numbered = {str(number): name for number, name in enumerate(book.names, 1)}
        if wanted is None:
            candidates = [name for name in book.names if name not in book.hidden] or book.names
        else:
            candidates = [name for name in (wanted, numbered.get(str(wanted))) if name in book.names][:1]
        for name in candidates:
            sheet = book.sheet(name)
            if sheet.rows or name == candidates[-1]:
                return sheet, [name, *(other for other in book.names if other != name)]
    except (ImportError, MemoryError):
        raise
    except Exception as error:  # Each library has errors of its own.
        raise ValueError(f"cannot read {file.name} as a workbook ({error}); save it as .xlsx or as CSV") from error
    raise ValueError(
        f"{file.name} has no sheet {wanted!r}; its sheets are {listing(book.names)}, so pass one as {argument('sheet')}"
    )


def _fill_down(sheet: Sheet) -> None:
    """A merged cell's value is that of each row that it spans."""
    last = max(sheet.rows)
    for rows, columns in sheet.merged:
        value = sheet.rows.get(rows[0], {}).get(columns[0])
        if value is not None:
            for row in range(rows[0] + 1, min(rows[-1], last) + 1):
                if row in sheet.rows:
                    sheet.rows[row][columns[0]] = value


def _fill_across(sheet: Sheet, first: int) -> None:
    """Within the table, it is that of each column too; unless it is all that its row holds, as a footnote is."""
    last = max(sheet.rows)
    for rows, columns in sheet.merged:
        for row in range(max(rows[0], first), min(rows[-1], last) + 1):
            cells = sheet.rows.get(row, {})
            if len(cells) > 1 and columns[0] in cells:
                cells |= dict.fromkeys(columns, cells[columns[0]])


def _as_text(sheet: Sheet, rows: list[int], columns: list[int], layout: TableLayout) -> Rows:
    import pyarrow

    cells = [sheet.rows.get(row, {}) for row in rows]
    texts = {
        str(column): pyarrow.array([cell_text(row[column]) if column in row else None for row in cells], "string")
        for column in columns
    }
    lines = np.array(rows, np.intp) + 1
    return Rows(pyarrow.table(texts), layout.width, lines, np.full(len(rows), layout.width, np.int32))


def _typed(sheet: Sheet, data: Rows, layout: TableLayout) -> pd.DataFrame:
    """The same rows, with a column of objects for each column that has any cell but text."""
    cells = [sheet.rows.get(line - 1, {}) for line in data.lines.tolist()]
    names = distinct_names(layout.names + [""] * (data.cells.num_columns - layout.width))
    table: dict[str, Any] = {}
    for name, column, texts in zip(names, map(int, data.cells.column_names), data.cells.columns, strict=True):
        values = [row.get(column) for row in cells]
        if all(value is None or isinstance(value, str) for value in values):
            table[name] = pd.arrays.ArrowExtensionArray(texts)
        else:
            table[name] = pd.Series(values, dtype=object)
    return pd.DataFrame(table)
