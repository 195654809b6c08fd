"""Reading a table in any of the formats that pyc50 knows."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Literal

import pandas as pd

from pyc50._caller import warn
from pyc50._checks import flag, one_of, optional
from pyc50._columns.tables import Table
from pyc50._read.arff import read_arff
from pyc50._read.c45 import Names, Unsupported, read_cases, read_names
from pyc50._read.delimited import ARFF_START, DelimitedText, Options
from pyc50._read.text import Source, name_of, read_bytes, read_text, rereadable
from pyc50._types import FilePath

MISSING = ("NA", "", " NA", " ")  # Some files have a blank after each separator.
AsText = Callable[[Sequence[str]], Sequence[bool]]


def read_data(
    path: FilePath | IO[Any],
    *,
    sep: str | None = None,
    dec: Literal[".", ","] | None = None,
    encoding: str | None = None,
    header: bool = True,
) -> pd.DataFrame:
    r"""Read a table that is ready to fit: delimited text, Parquet, ARFF, or C4.5's `.data` beside its `.names`.

    Names and text stay as written. In delimited text, a blank cell or `NA` is missing. A compressed file is read as it
    is. What cannot be worked out is an error that says which argument settles it.

    Parameters
    ----------
    path
        A file name, or an open file.
    sep, dec
        For delimited text, the separator and the decimal mark. By default they are worked out. `sep=""` is any blanks.
    encoding
        By default UTF-8, UTF-16 with a byte-order mark, or Windows-1252.
    header
        Whether delimited text begins with its names. Without them, the columns are `V1`, `V2` and so on.

    Returns
    -------
    DataFrame
        The rows, labelled from 1. If the file declares a class, `attrs["outcome"]` is the name of its column.

    Examples
    --------
    >>> from pathlib import Path
    >>> from pyc50 import read_data
    >>> _ = Path("wine.csv").write_text("fixed acidity;quality\n7,4;low\n11,2;high\n")
    >>> read_data("wine.csv")
       fixed acidity quality
    1            7.4     low
    2           11.2    high
    """
    mark = None if dec is None else one_of("dec", dec, (".", ","))
    table = read_file(path, Options(sep, mark, encoding, flag("header", header), missing=MISSING)).table
    if weights := table.attrs.get("weights"):
        warn(f"{weights!r} holds C5.0's case weights; pass weights={weights!r}, and leave it out of the formula")
    return table


@dataclass(frozen=True)
class FileTable:
    table: pd.DataFrame
    mark: str | None = None  # The decimal mark, if the file is delimited text.


def read_file(
    path: Source,
    options: Options,
    as_text: AsText | None = None,
    usual_mark: str | None = None,
) -> FileTable:
    """Given the headers of delimited text, `as_text` says which columns stay text, whatever they look like."""
    name, source = name_of(path), rereadable(path)
    start, suffixes = read_bytes(source, 1 << 16), [suffix.lower() for suffix in Path(name).suffixes[-2:]]
    if start.startswith(b"PAR1"):
        return FileTable(_read_parquet(source))
    if ".arff" in suffixes or ARFF_START.match(start):
        return FileTable(read_arff(read_text(source, options.encoding), name))
    if isinstance(source, Path) and (names := _names_beside(source, options)):
        cases = source.with_suffix(".data") if source.suffix == ".names" else source
        return FileTable(read_cases(read_text(rereadable(cases), options.encoding), str(cases), names))

    return table_of(DelimitedText(source, options), as_text, usual_mark)


def table_of(text: DelimitedText, as_text: AsText | None = None, usual_mark: str | None = None) -> FileTable:
    name, options, headers, width = text.name, text.options, text.headers, text.layout.width
    has_labels = len(headers) < width  # As R's `write.table` saves them.
    if (
        has_labels
        and width == 2
        and options.sep is None
        and text.layout.lines_above
        and not text.content.startswith(b'"')
    ):
        separator = text.layout.dialect.separator
        raise ValueError(
            f"{name} has one name, but {separator!r} in every row; pass sep={separator!r} if the rows begin with their "
            "labels, or another sep= if it is one column"
        )
    kinds = ["character" if wanted else None for wanted in (as_text(headers) if as_text else [False] * len(headers))]
    labels, columns = text.read_labelled(headers, kinds, usual_mark)
    return FileTable(pd.DataFrame(dict(enumerate(columns)), labels, copy=False).set_axis(headers, axis=1), text.mark)


def _read_parquet(source: Any) -> pd.DataFrame:
    parquet = optional("pyarrow.parquet", "parquet")
    table = Table(parquet.read_table(source if isinstance(source, io.BytesIO) else str(source)), "the file").frame
    return table.set_axis(pd.RangeIndex(1, len(table) + 1))


def has_names_beside(path: Path, options: Options) -> bool:
    return _names_beside(path, options) is not None


def _names_beside(path: Path, options: Options) -> Names | None:
    """The declarations for a file of C4.5's. Many a `.names` file is only prose, beside plain delimited text."""
    if path.is_dir():
        return None
    plain = path.with_suffix("") if path.suffix in (".gz", ".bz2", ".xz", ".zst") else path
    declarations = plain.with_suffix(".names")
    if plain.suffix not in (".data", ".test", ".cases", ".names") or not declarations.is_file():
        return None
    try:
        return read_names(read_text(declarations, options.encoding), str(declarations))
    except Unsupported:
        raise
    except ValueError as error:
        if options.sep is not None or not options.header:
            return None
        raise ValueError(f"{error}. To read {path} as delimited text instead, pass header=False or sep=") from None
