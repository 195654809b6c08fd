"""Writing predictions a batch at a time, in the format that the output's suffix names."""

import csv
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from itertools import chain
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
_UNWRITTEN = (".arff", ".arrow", ".feather", ".json", ".jsonl", ".rds", ".xls", ".xlsx", ".zip")


def write_batches(path: str | None, batches: Iterable[Mapping[str, Any]]) -> None:
    """Each batch has the same columns. A file appears only once it is whole."""
    from xopen import xopen

    if path is None or path == "-":
        sys.stdout.writelines(_delimited(batches, ","))
        return
    suffixes = [suffix.lower() for suffix in Path(path).suffixes[-2:]] or [""]
    if suffixes[-1] in _UNWRITTEN:
        raise ValueError(f"cannot write {suffixes[-1]} files; the output may be .csv, .tsv or .parquet")
    with writing(path) as file, ExitStack() as stack:
        if suffixes[-1] in (".parquet", ".pq"):
            _write_parquet(file, batches)
            return
        if suffixes[-1] in (".gz", ".bz2", ".xz", ".zst"):
            file = stack.enter_context(xopen(file, "wb", threads=0, format=suffixes[-1][1:]))
        file.writelines(map(str.encode, _delimited(batches, "\t" if {".tsv", ".tab"} & set(suffixes) else ",")))


def _delimited(batches: Iterable[Mapping[str, Any]], separator: str) -> Iterator[str]:
    for number, columns in enumerate(batches):
        # The writer quotes only the line breaks that its own lines end with, so they end with both kinds.
        lines: list[str] = []
        writer = csv.writer(SimpleNamespace(write=lines.append), delimiter=separator)
        if number == 0:
            writer.writerow(map(inert, columns))
        writer.writerows(zip(*map(_fields, columns.values()), strict=True))
        yield "".join([f"{line[:-2]}\n" for line in lines])


def _fields(values: Any) -> list[str]:
    """Each distinct value is made text once. A missing one is blank."""
    if isinstance(values, pd.Series):
        column = values
    else:
        column = values.to_pandas(integer_object_nulls=True)
    codes, labels = codes_and_labels(column)
    texts = list(map(repr if column.dtype == np.float64 else inert, labels.tolist()))
    return list(np.array([*texts, ""], object)[codes].tolist())


def _write_parquet(file: IO[bytes], batches: Iterable[Mapping[str, Any]]) -> None:
    import pyarrow.parquet

    tables = (pyarrow.table({name: _as_array(values) for name, values in columns.items()}) for columns in batches)
    with pyarrow.parquet.ParquetWriter(file, (first := next(tables)).schema) as writer:
        for table in chain([first], tables):
            writer.write_table(table.cast(first.schema))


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
    if _FORMULA_START.match(text) and not _HARMLESS.fullmatch(text):
        return f"'{text}"
    return text
