"""R's `read.csv`, for files as people save them."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import IO, Any

import numpy as np
import pandas as pd

from pyc50._checks import flag, listing, one_of, whole
from pyc50._columns.labels import as_factor
from pyc50._read.cells import Cells, decimal_mark
from pyc50._read.records import read_records
from pyc50._types import FilePath

_RESERVED = {
    *("if", "else", "repeat", "while", "function", "for", "next", "break", "in", "TRUE", "FALSE", "NULL"),
    *("Inf", "NaN", "NA", "NA_integer_", "NA_real_", "NA_character_", "NA_complex_"),
}


def read_csv(
    path: FilePath | IO[Any],
    stringsAsFactors: bool = False,
    *,
    header: bool = True,
    sep: str | None = None,
    dec: str | None = None,
    na_strings: str | Sequence[str] = "NA",
    colClasses: str | Mapping[str, str] | Callable[[str], str | None] | None = None,
    col_names: Sequence[str] | None = None,
    row_names: int | str | None = None,
    check_names: bool = True,
    strip_white: bool = False,
    skip: int | None = None,
    nrows: int | None = None,
    fill: bool = False,
    blank_lines_skip: bool = True,
    fileEncoding: str | None = None,
) -> pd.DataFrame:
    """Read a table with R's column names, types and missing values, its rows labelled from 1.

    As in R, only `NA` is missing in a text column: a blank, or `None`, is a level. In a numeric column a blank or `?`
    is missing too. The separator, decimal mark and encoding are worked out unless given, and a title above the header
    and empty rows are passed over. What cannot be worked out is an error that says which argument settles it.

    Parameters
    ----------
    path
        A file name, or an open file.
    stringsAsFactors
        Make text columns categorical, with their levels in R's order.
    colClasses
        `"character"`, `"factor"`, `"numeric"`, `"integer"` or `"logical"`: one for all columns, or a dict by name.
    row_names
        The column that holds the row labels, by name or by number from 1.
    skip
        The number of lines above the header.
    fill
        Let a row be short, and take the rest of it as blank.
    blank_lines_skip
        Pass over rows with nothing in them.
    header, nrows, sep, dec, na_strings, col_names, check_names, strip_white, fileEncoding
        As in R, with `_` for `.`.

    Returns
    -------
    DataFrame
        The table.

    Examples
    --------
    >>> from pyc50 import data, r
    >>> iris = data("iris")
    >>> iris.to_csv("iris.csv", index=False)
    >>> r.read_csv("iris.csv", stringsAsFactors=True).equals(iris)
    True
    """
    as_factors, header = flag("stringsAsFactors", stringsAsFactors), flag("header", header)
    skip = None if skip is None else whole("skip", skip, 0)
    nrows = None if nrows is None else whole("nrows", nrows, 1)
    records = read_records(
        path,
        sep=sep,
        encoding=fileEncoding,
        skip=skip,
        nrows=nrows,
        keep_blank=not flag("blank_lines_skip", blank_lines_skip),
        header=header,
        fill=flag("fill", fill),
    )
    fields, labels = records.columns, None
    names = [name.strip(" \t") for name in records.header] if header else [f"V{i + 1}" for i in range(len(fields))]
    if len(names) < len(fields):  # As in R, a header that is one short leaves the first column to be the row labels.
        labels, *fields = fields
    if col_names is not None:
        if len(col_names) != len(fields):
            raise ValueError(f"col_names has {len(col_names)} names, but the file has {len(fields)} columns")
        names = list(col_names)
    names = make_names(names) if flag("check_names", check_names) else names

    missing = {na_strings} if isinstance(na_strings, str) else set(na_strings)
    columns = [
        Cells(name, texts, records.lines, missing, flag("strip_white", strip_white))
        for name, texts in zip(names, fields, strict=True)
    ]
    classes = _classes(colClasses, names)
    undecided = [cells for cells, kind in zip(columns, classes, strict=True) if kind not in ("character", "factor")]
    mark = decimal_mark(undecided, records.separator) if dec is None else one_of("dec", dec, (".", ","))
    typed = {}
    for place, (cells, kind) in enumerate(zip(columns, classes, strict=True)):
        column = cells.typed(kind, mark)
        is_factor = kind == "factor" or (as_factors and kind is None and column.dtype.kind == "O")
        typed[place] = as_factor(column) if is_factor else column.array
    table = pd.DataFrame(typed, pd.RangeIndex(1, len(records.lines) + 1)).set_axis(names, axis=1)
    if row_names is not None:
        name = (
            one_of("row_names", row_names, names)
            if isinstance(row_names, str)
            else names[whole("row_names", row_names, 1, len(names)) - 1]
        )
        return table.set_index(name).rename_axis(None)
    return table if labels is None else table.set_axis(np.array(labels))


def _classes(given: Any, names: list[str]) -> list[str | None]:
    if isinstance(given, Mapping) and (absent := [name for name in given if name not in names]):
        raise ValueError(f"colClasses names {listing(absent)}, but the columns are {listing(names)}")
    if isinstance(given, list | tuple) and len(given) != len(names):
        raise ValueError(f"colClasses has {len(given)} values, but the file has {len(names)} columns")
    of = given.get if isinstance(given, Mapping) else given if callable(given) else lambda _: given
    kinds = given if isinstance(given, list | tuple) else map(of, names)
    return [
        kind and one_of("colClasses", kind, ("character", "factor", "numeric", "integer", "logical")) for kind in kinds
    ]


def make_names(names: Sequence[str]) -> list[str]:
    """R's `make.names(unique = TRUE)`. Of names that collide, one that was valid as it stood keeps its spelling."""
    valid = [re.sub(r"[^\w.]", ".", name if re.match(r"[^\W\d_]|\.(?!\d)", name) else f"X{name}") for name in names]
    valid = [f"{name}." if name in _RESERVED else name for name in valid]
    taken, counts = set(valid), dict[str, int]()
    for place in sorted(range(len(names)), key=lambda place: valid[place] != names[place]):
        name = valid[place]
        if name in counts:
            while f"{name}.{counts[name]}" in taken:
                counts[name] += 1
            valid[place] = f"{name}.{counts[name]}"
            taken.add(valid[place])
        counts.setdefault(name, 1)
    return valid
