"""R's `read.csv` and its kin, for files as people save them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import IO, Any, TypedDict, Unpack

import pandas as pd

from pyc50._columns.labels import text_of
from pyc50._columns.names import make_names
from pyc50._columns.source import FILE_POLICY, Source
from pyc50._decode.whole_tables import frame_of, in_blocks
from pyc50._read.delimited import DelimitedText
from pyc50._read.formats import format_of, in_memory
from pyc50._read.headers import TableLayout
from pyc50._read.opening import opened
from pyc50._read.options import ReadOptions, overrides_of
from pyc50._read.rows import Rows
from pyc50._support.caller import as_keyword, spelling_arguments
from pyc50._support.checks import flag, listing, one_of, whole
from pyc50._support.types import FilePath
from pyc50.r._read_types import FileColumn, as_in_r

ColClasses = str | Sequence[str | None] | Mapping[str, str]


def read_csv(
    path: FilePath | IO[Any],
    stringsAsFactors: bool = False,
    *,
    header: bool = True,
    sep: str | None = None,
    dec: str | None = None,
    na_strings: str | Sequence[str] = "NA",
    colClasses: ColClasses | None = None,
    col_names: Sequence[str] | None = None,
    row_names: int | str | None = None,
    check_names: bool = True,
    strip_white: bool = False,
    skip: int | None = None,
    nrows: int | None = None,
    fill: bool = False,
    blank_lines_skip: bool = True,
    fileEncoding: str | None = None,
    comment_char: str = "",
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
    header, nrows, sep, dec, na_strings, col_names, check_names, strip_white, fileEncoding, comment_char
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
    marks = [na_strings] if isinstance(na_strings, str) else na_strings
    overrides = replace(overrides_of(dec), missing=tuple(map(text_of, marks)))
    options = ReadOptions(
        sep, fileEncoding, header, skip=skip, comment=comment_char, single_quotes=sep == "", overrides=overrides
    )
    rows = {"nrows": nrows, "fill": flag("fill", fill), "keep_blank": not flag("blank_lines_skip", blank_lines_skip)}
    typed = partial(
        as_in_r, strip=flag("strip_white", strip_white), as_factors=flag("stringsAsFactors", stringsAsFactors)
    )
    with spelling_arguments(lambda name, value: as_keyword(name.replace("encoding", "fileEncoding"), value)):
        names, cells, source, layout = _text(path, options, **rows)
        if len(cells) > len(names):
            labels = pd.Index(cells.pop(0).to_pandas()).rename(None)
        else:
            labels = None
        if col_names is not None and len(col_names) != len(names):
            raise ValueError(f"col_names has {len(col_names)} names, but the file has {len(names)} columns")
        names = list(names if col_names is None else col_names)
        if flag("check_names", check_names):
            names = make_names(names)
        described = [FileColumn(*each) for each in zip(names, cells, _classes(colClasses, names), strict=True)]
        table = frame_of(in_blocks(lambda block: typed(block, source, layout), described, len(cells[0])), len(cells[0]))
    table.index = pd.RangeIndex(1, len(table) + 1) if labels is None else labels
    table.columns = pd.Index(names)
    if row_names is None:
        return table
    is_name = isinstance(row_names, str)
    if is_name:
        name = one_of("row_names", row_names, names)
    else:
        name = names[whole("row_names", row_names, 1, len(names)) - 1]
    return table.set_index(name).rename_axis(None)


def _text(
    path: FilePath | IO[Any], options: ReadOptions, **rows: Any
) -> tuple[list[str], list[Any], Source, TableLayout]:
    """The names, and the cells of each column. If there is one more of those, the first holds the row labels."""
    with opened(path, options.encoding) as file:
        if format := format_of(file):
            raise ValueError(f"{file.name} is {format}, not delimited text; use pyc50.read_data")
        text = DelimitedText(file, options)
        layout = text.layout
        read = in_memory(file, _rows(text, **rows)).with_used_margin()
    names = layout.names[layout.has_labels :] + [""] * (read.cells.num_columns - layout.width)
    source = Source(FILE_POLICY, options.overrides, file.name, read.lines, text.grammar.separator)
    return names, read.cells.columns, source, layout


def _rows(text: DelimitedText, *, nrows: int | None, fill: bool, keep_blank: bool) -> Iterator[Rows]:
    left = None if nrows is None else whole("nrows", nrows, 1)
    for batch in text:
        rows = (batch if keep_blank else batch[~batch.are_blank()])[:left]
        yield rows.require_whole(text.file.name, fill=fill)
        if left is not None and (left := left - len(rows)) == 0:
            return


class CsvArguments(TypedDict, total=False):
    """The arguments that the other readers pass to `read_csv`."""

    stringsAsFactors: bool
    na_strings: str | Sequence[str]
    colClasses: ColClasses | None
    col_names: Sequence[str] | None
    row_names: int | str | None
    check_names: bool
    strip_white: bool
    skip: int | None
    nrows: int | None
    fill: bool
    blank_lines_skip: bool
    fileEncoding: str | None
    comment_char: str


def read_csv2(
    path: FilePath | IO[Any], header: bool = True, sep: str = ";", *, dec: str = ",", **options: Unpack[CsvArguments]
) -> pd.DataFrame:
    r"""R's `read.csv2`: semicolons between the columns, and decimal commas.

    Parameters
    ----------
    header
        Whether the first line has the names.
    path, sep, dec, **options
        As for `read_csv`.

    Returns
    -------
    DataFrame
        The table.

    Examples
    --------
    >>> from io import StringIO
    >>> from pyc50 import r
    >>> r.read_csv2(StringIO("a;b\n1,5;x\n")).to_dict("list")
    {'a': [1.5], 'b': ['x']}
    """
    return read_csv(path, header=header, sep=sep, dec=dec, **options)


def read_delim(
    path: FilePath | IO[Any], header: bool = True, sep: str = "\t", *, dec: str = ".", **options: Unpack[CsvArguments]
) -> pd.DataFrame:
    r"""R's `read.delim`: tabs between the columns.

    Parameters
    ----------
    header
        Whether the first line has the names.
    path, sep, dec, **options
        As for `read_csv`.

    Returns
    -------
    DataFrame
        The table.

    Examples
    --------
    >>> from io import StringIO
    >>> from pyc50 import r
    >>> r.read_delim(StringIO("a\tb\n1.5\tx y\n")).to_dict("list")
    {'a': [1.5], 'b': ['x y']}
    """
    return read_csv(path, header=header, sep=sep, dec=dec, **options)


def read_table(
    path: FilePath | IO[Any],
    header: bool | None = None,
    sep: str = "",
    *,
    dec: str = ".",
    **options: Unpack[CsvArguments],
) -> pd.DataFrame:
    r"""R's `read.table`: blanks between the columns, comments after `#`, and text in either kind of quotes.

    Parameters
    ----------
    header
        Whether the first line has the names. By default it has only if it is one field shorter than the rows.
    path, sep, dec, **options
        As for `read_csv`.

    Returns
    -------
    DataFrame
        The table.

    Examples
    --------
    >>> from io import StringIO
    >>> from pyc50 import r
    >>> r.read_table(StringIO("1 'a b'  # first\n2 c\n")).to_dict("list")
    {'V1': [1, 2], 'V2': ['a b', 'c']}
    """
    return read_csv(path, header=header, sep=sep, dec=dec, **CsvArguments(comment_char="#") | options)  # type: ignore[arg-type]


def _classes(given: Any, names: list[str]) -> list[str | None]:
    if isinstance(given, Mapping) and (absent := [name for name in given if name not in names]):
        raise ValueError(f"colClasses names {listing(absent)}, but the columns are {listing(names)}")
    if isinstance(given, list | tuple) and len(given) != len(names):
        raise ValueError(f"colClasses has {len(given)} values, but the file has {len(names)} columns")
    of = given.get if isinstance(given, Mapping) else lambda _: given
    kinds = given if isinstance(given, list | tuple) else map(of, names)
    return [
        kind and one_of("colClasses", kind, ("character", "factor", "numeric", "integer", "logical")) for kind in kinds
    ]
