"""Reading a table in any of the formats that pyc50 knows."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Literal

import pandas as pd

from pyc50._columns.adapters import as_frame
from pyc50._columns.labels import text_of
from pyc50._columns.tables import FileText, readings_text
from pyc50._columns.whole_columns import typed_column
from pyc50._read.formats import read_table
from pyc50._read.layout import ReadOptions
from pyc50._read.opening import PathOrFile
from pyc50._threads import in_threads, thread_count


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
    if isinstance(na_values, dict):
        raise TypeError("na_values must be a list of cells, which applies to every column, not a dict")
    marks = [na_values] if isinstance(na_values, str) or not isinstance(na_values, Iterable) else na_values
    missing = tuple(text_of(mark).strip() for mark in marks)
    table = read_table(path, ReadOptions(sep, dec, encoding, header, skip, sheet, missing, dayfirst))
    if isinstance(table, FileText):
        return _typed(table)
    return table if isinstance(table, pd.DataFrame) else _from_one(as_frame(table, "the file")[0])


def _typed(text: FileText) -> pd.DataFrame:
    def typed(named: tuple[str, Any]) -> Any:
        return typed_column(*named, text.conventions)

    names, threads = text.cells.column_names, thread_count(None, len(text.cells))
    read = dict(zip(names, in_threads(typed, zip(names, text.cells.itercolumns(), strict=True), threads), strict=True))
    table = _from_one(pd.DataFrame({name: values for name, (_, values) in read.items()}, copy=False))
    if "" in read:
        labels = table.pop("")
        table = table.set_axis(pd.Index(labels).rename(None)) if labels.notna().any() else table
    if (readings := readings_text({name: reading for name, (reading, _) in read.items()})) != "[]":
        table.attrs["pyc50.readings"] = readings
    if name := text.conventions.file_name:
        table.attrs["pyc50.source"] = name
    return table


def _from_one(table: pd.DataFrame) -> pd.DataFrame:
    table.index = pd.RangeIndex(1, len(table) + 1)
    return table
