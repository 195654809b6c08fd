"""Reading a table in any of the formats that pyc50 knows."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Literal

import pandas as pd

from pyc50._columns.tables import DECODERS_KEY, FILE_KEY, SHEETS_KEY, FileTable
from pyc50._decode.remembering import as_attribute
from pyc50._decode.whole_tables import frame_of, read_columns
from pyc50._read.formats import read_table
from pyc50._read.opening import PathOrFile
from pyc50._read.options import ReadOptions, overrides_of


def read_data(
    path: PathOrFile,
    *,
    sep: str | None = None,
    dec: Literal[".", ","] | None = None,
    encoding: str | None = None,
    header: bool = True,
    sheet: str | int | None = None,
    skip: int | None = None,
    na_values: str | float | Iterable[str | float] = (),
    dayfirst: bool | None = None,
    types: Mapping[str, str] | None = None,
    header_rows: int | None = None,
    latest_year: int | None = None,
) -> pd.DataFrame:
    r"""Read the table that a file means: delimited text, a workbook, Parquet, ARFF, or C4.5's `.data` and `.names`.

    Amounts become numbers and dates become dates, as docs/reading.md says. Titles, repeated headers and a closing total
    are passed over. What cannot be worked out is an error that says which argument settles it.

    Parameters
    ----------
    path
        A file name, or an open file. It may be compressed.
    sep, dec
        For delimited text, the separator and the decimal mark. By default they are worked out. `sep=""` is any blanks.
    encoding
        By default UTF-8, UTF-16 with a byte-order mark, or Windows-1252.
    header
        Whether the table begins with its names. Without them, the columns are `V1`, `V2` and so on.
    sheet
        For a workbook, a sheet's name or its number from 1. By default, the first that holds anything.
    skip
        The number of lines above the header. By default it is worked out.
    na_values
        Cells that mean a missing value, beside the usual ones.
    dayfirst
        Whether `01/02/2024` is in February. It is needed only if no date in the column shows that.
    types
        Your own word on some columns, by name: `"number"`, `"category"` (every cell as it is written, but a blank),
        `"date"`, a format such as `"%d/%m/%Y"`, or `"ignore"`.
    header_rows
        How many rows the header has. The names are those of the first.
    latest_year
        The last year that a date with a year of two digits can be in. It is needed for a year from 30 to 68.

    Returns
    -------
    DataFrame
        The rows, labelled from 1. If the file declares a class, `attrs["outcome"]` is the name of its column.

    Examples
    --------
    >>> from pathlib import Path
    >>> from pyc50 import read_data
    >>> _ = Path("wine.csv").write_text("Wines\nprice;bottled;quality\n$7,40;31.01.2024;low\n$11,20;01.02.2024;high")
    >>> read_data("wine.csv")
       price    bottled quality
    1    7.4 2024-01-31     low
    2   11.2 2024-02-01    high
    """
    overrides = overrides_of(dec, na_values, dayfirst, latest_year, types)
    options = ReadOptions(sep, encoding, header, header_rows, skip, sheet, overrides=overrides)
    return _as_frame(read_table(path, options))


def _as_frame(table: FileTable) -> pd.DataFrame:
    columns, decoders = read_columns(table)
    labels = columns.pop("", None) if table.source.policy.untyped else None
    frame = frame_of(list(columns.values()), len(table.cells))
    frame.columns = pd.Index(list(columns))
    frame.index = pd.RangeIndex(1, len(frame) + 1)
    if labels is not None and not pd.isna(labels).all():
        frame.index = pd.Index(labels)
    if isinstance(table.cells, pd.DataFrame) and not table.source.policy.untyped:  # ARFF, or C4.5's with its labels.
        frame.index = table.cells.index
        frame.attrs = table.cells.attrs
    frame.attrs[DECODERS_KEY] = as_attribute(decoders)
    if table.source.file_name:
        frame.attrs[FILE_KEY] = table.source.file_name
    if table.source.sheets:
        frame.attrs[SHEETS_KEY] = table.source.sheets
    return frame
