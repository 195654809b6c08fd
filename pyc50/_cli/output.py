"""Writing predictions a batch at a time, in the format that the output's suffix names."""

import io
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, Protocol

import numpy as np
import pandas as pd

from pyc50._checks import optional
from pyc50._columns.factors import codes_and_labels
from pyc50._columns.labels import Label, text_of
from pyc50._files.disk import writing

_FORMULA_START = re.compile(r"\s*[=+\-@]|[\t\r\n]")
_HARMLESS = re.compile(r"[-+]?[0-9.]+([eE][-+]?[0-9]+)?|[-+/]+")  # A spreadsheet shows these as they are.
_COMPRESSIONS = {".gz": "gz", ".bz2": "bz2", ".xz": "xz", ".zst": "zst"}
_UNWRITTEN = (".arff", ".arrow", ".feather", ".json", ".jsonl", ".rds", ".xls", ".xlsx", ".zip")


class Output(Protocol):
    def write(self, columns: Mapping[str, Any]) -> None: ...


@contextmanager
def output_to(path: str | None) -> Iterator[Output]:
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
    """Each distinct value is written out once. A missing one is blank."""

    def __init__(self, file: IO[str], separator: str) -> None:
        self._file, self._separator, self._has_header = file, separator, False
        self._needs_quotes = re.compile(f'[{separator}"\r\n]')

    def write(self, columns: Mapping[str, Any]) -> None:
        lines = [] if self._has_header else [self._separator.join(map(self._field, columns))]
        first, *others = map(self._fields, columns.values())
        lines += map(self._separator.join, zip(first, *others, strict=True)) if others else [x or '""' for x in first]
        self._file.write("\n".join([*lines, ""]))
        self._has_header = True

    def _field(self, label: Label) -> str:
        text = inert(label)
        return '"' + text.replace('"', '""') + '"' if self._needs_quotes.search(text) else text

    def _fields(self, values: Any) -> list[str]:
        column = values if isinstance(values, pd.Series) else values.to_pandas(integer_object_nulls=True)
        codes, labels = codes_and_labels(column)
        texts = list(map(repr if column.dtype == np.float64 else self._field, labels.tolist()))
        return list(np.array([*texts, ""], object)[codes].tolist())


class _Parquet:
    def __init__(self, file: IO[bytes], stack: ExitStack) -> None:
        self._arrow, self._parquet = optional("pyarrow", "parquet"), optional("pyarrow.parquet", "parquet")
        self._file, self._stack, self._writer = file, stack, None

    def write(self, columns: Mapping[str, Any]) -> None:
        table = self._arrow.table({name: self._array(values) for name, values in columns.items()})
        writer = self._writer or self._stack.enter_context(self._parquet.ParquetWriter(self._file, table.schema))
        writer.write_table(table.cast(writer.schema))
        self._writer = writer

    def _array(self, values: Any) -> Any:
        if isinstance(values, pd.Series) and isinstance(values.dtype, pd.CategoricalDtype):
            if len(set(map(type, values.cat.categories))) > 1:  # A column of Arrow's has one type.
                values = values.cat.rename_categories(text_of)
            return self._arrow.array(values)
        is_text = isinstance(values, pd.Series) and values.dtype.kind == "O"
        return (
            self._arrow.array(values, self._arrow.string() if is_text else None)
            if isinstance(values, pd.Series)
            else values
        )


def inert(label: Label) -> str:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    text = text_of(label)
    return f"'{text}" if _FORMULA_START.match(text) and not _HARMLESS.fullmatch(text) else text
