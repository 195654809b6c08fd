"""Writing predictions a batch at a time, in the format that the output's suffix names."""

import csv
import io
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import IO, Any

import numpy as np
import pandas as pd

from pyc50._columns.factors import codes_and_labels
from pyc50._columns.labels import Label, text_of
from pyc50._files.disk import writing

_FORMULA_START = re.compile(r"\s*[=+\-@]|[\t\r\n]")
_HARMLESS = re.compile(r"[-+]?[0-9.]+([eE][-+]?[0-9]+)?|[-+/]+")  # A spreadsheet shows these as they are.
_COMPRESSIONS = {".gz": "gz", ".bz2": "bz2", ".xz": "xz", ".zst": "zst"}
_UNWRITTEN = (".arff", ".arrow", ".feather", ".json", ".jsonl", ".rds", ".xls", ".xlsx", ".zip")


@contextmanager
def output_to(path: str | None) -> Iterator["_Delimited | _Parquet"]:
    """A file appears only once it is whole."""
    from xopen import xopen

    if path in (None, "-"):
        yield _Delimited(sys.stdout, ",")
        return
    suffixes = [suffix.lower() for suffix in Path(str(path)).suffixes[-2:]] or [""]
    if suffixes[-1] in _UNWRITTEN:
        raise ValueError(f"cannot write {suffixes[-1]} files; the output may be .csv, .tsv or .parquet")
    with ExitStack() as stack:
        file = stack.enter_context(writing(str(path)))
        if suffixes[-1] in (".parquet", ".pq"):
            yield _Parquet(file, stack)
            return
        if suffixes[-1] in _COMPRESSIONS:
            file = stack.enter_context(xopen(file, "wb", threads=0, format=_COMPRESSIONS[suffixes[-1]]))
        text = io.TextIOWrapper(file, "utf-8", newline="")
        stack.callback(text.detach)
        yield _Delimited(text, "\t" if {".tsv", ".tab"} & set(suffixes) else ",")


class _Delimited:
    """Each distinct value is made text once. A missing one is blank."""

    def __init__(self, file: IO[str], separator: str) -> None:
        self._file, self._separator, self._has_header = file, separator, False

    def write(self, columns: Mapping[str, Any]) -> None:
        # The writer quotes only the line breaks that its own lines end with, so they end with both kinds.
        lines: list[str] = []
        writer = csv.writer(SimpleNamespace(write=lines.append), delimiter=self._separator)
        if not self._has_header:
            writer.writerow(map(inert, columns))
        writer.writerows(zip(*map(_fields, columns.values()), strict=True))
        self._file.write("".join([f"{line[:-2]}\n" for line in lines]))
        self._has_header = True


def _fields(values: Any) -> list[str]:
    column = values if isinstance(values, pd.Series) else values.to_pandas(integer_object_nulls=True)
    codes, labels = codes_and_labels(column)
    texts = list(map(repr if column.dtype == np.float64 else inert, labels.tolist()))
    return list(np.array([*texts, ""], object)[codes].tolist())


class _Parquet:
    def __init__(self, file: IO[bytes], stack: ExitStack) -> None:
        self._file, self._stack, self._writer = file, stack, None

    def write(self, columns: Mapping[str, Any]) -> None:
        import pyarrow.parquet

        table = pyarrow.table({name: _as_array(values) for name, values in columns.items()})
        writer = self._writer or self._stack.enter_context(pyarrow.parquet.ParquetWriter(self._file, table.schema))
        writer.write_table(table.cast(writer.schema))
        self._writer = writer


def _as_array(values: Any) -> Any:
    """A column of Arrow's has one type, even in a batch in which it has no values."""
    import pyarrow

    if not isinstance(values, pd.Series):
        return values
    if hasattr(values, "cat") and len(set(map(type, values.cat.categories))) > 1:
        values = values.cat.rename_categories(text_of)
    return pyarrow.array(values, pyarrow.string() if values.dtype == object else None)


def inert(label: Label) -> str:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    text = text_of(label)
    return f"'{text}" if _FORMULA_START.match(text) and not _HARMLESS.fullmatch(text) else text
