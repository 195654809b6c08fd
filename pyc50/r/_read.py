"""R's `read.csv` and its kin, for files as people save them."""

import re
from collections.abc import Mapping, Sequence
from io import StringIO
from typing import IO, Any, TypedDict, Unpack

import pandas as pd

from pyc50._caller import silenced
from pyc50._checks import flag, listing, one_of, whole
from pyc50._columns.factors import as_factor
from pyc50._columns.names import make_names
from pyc50._read.delimited import DelimitedText, Options
from pyc50._read.text import name_of, read_text, rereadable
from pyc50._types import FilePath

_SINGLE_QUOTED = re.compile(r"""["][^"]*["]|(?<!\S)'([^'\r\n]*)'(?!\S)""")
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
    as_factors = flag("stringsAsFactors", stringsAsFactors)
    options = Options(
        sep=sep,
        dec=None if dec is None else one_of("dec", dec, (".", ",")),
        encoding=fileEncoding,
        header=flag("header", header),
        skip=None if skip is None else whole("skip", skip, 0),
        nrows=None if nrows is None else whole("nrows", nrows, 1),
        missing={na_strings} if isinstance(na_strings, str) else set(na_strings),
        strip=flag("strip_white", strip_white),
        fill=flag("fill", fill),
        keep_blank=not flag("blank_lines_skip", blank_lines_skip),
        comment=comment_char,
    )
    text = DelimitedText(path, options)
    names = text.headers
    if col_names is not None:
        if len(col_names) != len(names):
            raise ValueError(f"col_names has {len(col_names)} names, but the file has {len(names)} columns")
        names = list(col_names)
    names = make_names(names) if flag("check_names", check_names) else names

    kinds = _classes(colClasses, names)
    labels, columns = text.read_labelled(names, kinds)
    for place, (column, kind) in enumerate(zip(columns, kinds, strict=True)):
        if kind == "factor" or (as_factors and kind is None and column.dtype.kind == "O"):
            columns[place] = as_factor(pd.Series(column))
    table = pd.DataFrame(dict(enumerate(columns)), labels, copy=False).set_axis(names, axis=1)
    if row_names is not None:
        name = (
            one_of("row_names", row_names, names)
            if isinstance(row_names, str)
            else names[whole("row_names", row_names, 1, len(names)) - 1]
        )
        return table.set_index(name).rename_axis(None)
    return table


class ReadOptions(TypedDict, total=False):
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
    path: FilePath | IO[Any], header: bool = True, sep: str = ";", *, dec: str = ",", **options: Unpack[ReadOptions]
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
    path: FilePath | IO[Any], header: bool = True, sep: str = "\t", *, dec: str = ".", **options: Unpack[ReadOptions]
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
    **options: Unpack[ReadOptions],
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
    source, given = rereadable(path), ReadOptions(comment_char="#") | options
    if not sep:
        text = StringIO(_SINGLE_QUOTED.sub(_in_double_quotes, read_text(source, given.get("fileEncoding"))), newline="")
        text.name = name_of(path)
        source = rereadable(text)
    if header is None:
        trial = Options(sep, dec, given.get("fileEncoding"), skip=given.get("skip") or 0, comment=given["comment_char"])
        with silenced(UserWarning):
            layout = DelimitedText(source, trial).layout
        header = len(layout.header) < layout.width
    return read_csv(source, header=header, sep=sep, dec=dec, **given)


def _in_double_quotes(match: re.Match[str]) -> str:
    return match[0] if match[1] is None else '"' + match[1].replace('"', '""') + '"'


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
