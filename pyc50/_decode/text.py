"""A column of text as its distinct cells, which is how every decoder sees one."""

import datetime as dt
import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyc50._columns.factors import codes_and_labels
from pyc50._columns.labels import narrowed, text_of
from pyc50._columns.names import quoted_name
from pyc50._columns.source import QUOTED_NA, Source
from pyc50._decode.shapes import Shape, bytes_of, shapes_of
from pyc50._support.caller import argument
from pyc50._support.limits import MAX_LEVELS
from pyc50._support.types import Positions

_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?", "#NULL!")
# The usual marks of a missing number, date or truth.
NO_VALUE = frozenset(
    ("", "NA", "?", "N/A", "n/a", "na", "NaN", "nan", "null", "NULL", "None", "-", ".", "\\N", *_ERRORS)
)
FEWEST_VALUES = 10  # Fewer different numbers or dates do well enough as levels.
_MOST_SHOWN = 5
_DIGIT = re.compile(r"\d")


class Unreadable(ValueError):
    """A column is nearly numbers or dates, or could be either of two."""


class RefusedCells(ValueError):
    """Some new cells cannot be read as their column was at the fit. `rows` says which rows have them."""

    rows: NDArray[np.bool_]


def arrow_chunks(cells: Any) -> Any:
    """A Series or a column of Arrow's as the latter, if Arrow holds it as text already. Otherwise None."""
    import pyarrow

    if isinstance(cells, pd.Series):
        if not isinstance(cells.array, pd.arrays.ArrowExtensionArray):
            return None
        cells = cells.array.__arrow_array__()
    if cells.type not in (pyarrow.string(), pyarrow.large_string()):
        return None
    if isinstance(cells, pyarrow.ChunkedArray):
        return cells
    return pyarrow.chunked_array([cells])


def arrow_text(cells: Any) -> Any:
    """The same as one array of large strings."""
    chunks = arrow_chunks(cells)
    return None if chunks is None else end_to_end([chunks])


def end_to_end(columns: Sequence[Any]) -> Any:
    """Some columns of Arrow's text as one array."""
    import pyarrow

    chunks = [chunk for column in columns for chunk in column.chunks] or [pyarrow.array([], columns[0].type)]
    try:
        joined = chunks[0] if len(chunks) == 1 else pyarrow.concat_arrays(chunks)
    except pyarrow.ArrowInvalid:  # Plain strings hold only 2 GiB.
        joined = pyarrow.concat_arrays([chunk.cast(pyarrow.large_string()) for chunk in chunks])
    return joined.cast(pyarrow.large_string())


def without(texts: Any, missing: Collection[str]) -> Any:
    """A column of Arrow's, with these texts made missing."""
    import pyarrow
    import pyarrow.compute

    is_missing = pyarrow.compute.is_in(texts, pyarrow.array(list(missing), texts.type))
    if not pyarrow.compute.any(is_missing).as_py():
        return texts
    return pyarrow.compute.if_else(is_missing, None, texts)


class TextColumn:
    """`codes` has each row's place among the distinct cells, or -1.

    A workbook, or a column of objects, may have numbers or dates among its text. Those keep their values, in `typed`.
    """

    def __init__(self, name: str, cells: Any, source: Source, marks: Collection[str] = ()) -> None:
        """The cells are a Series, or a column of Arrow's. `marks` are further texts that mean a missing value."""
        self.name = name
        self.cells = cells
        self.source = source
        self.marks = NO_VALUE.union(marks, source.overrides.missing, [QUOTED_NA])
        self.typed: dict[int, Any] = {}
        self.codes: NDArray[Any]
        if (texts := arrow_text(cells)) is not None:
            encoded = texts.dictionary_encode()
            self.codes = encoded.indices.fill_null(-1).to_numpy()
            self.distinct = encoded.dictionary
            return
        self.codes, found = codes_and_labels(_used(cells))
        labels = found.tolist()
        self.typed = {place: label for place, label in enumerate(labels) if not isinstance(label, str | bytes)}
        self.texts = [cell_text(label) for label in labels]

    def __len__(self) -> int:
        return len(self.texts if "texts" in vars(self) else self.distinct)

    @cached_property
    def texts(self) -> list[str]:
        """The distinct cells."""
        return list(self.distinct.to_pylist())

    @cached_property
    def distinct(self) -> Any:
        """The same as an array of Arrow's."""
        import pyarrow

        return pyarrow.array([text.encode(errors="replace") for text in self.texts], pyarrow.large_string())

    @cached_property
    def plain(self) -> Any:
        """The same, without outer blanks or full-width forms."""
        import pyarrow
        import pyarrow.compute

        texts = self.distinct
        if (bytes_of(texts)[0] == 0xEF).any():  # Every full-width form begins with this byte.
            texts = pyarrow.array(map(narrowed, texts.to_pylist()), texts.type)
        return pyarrow.compute.utf8_trim_whitespace(texts)

    @cached_property
    def is_known(self) -> NDArray[np.bool_]:
        """Which distinct cells are no mark of a missing number or date."""
        import pyarrow
        import pyarrow.compute

        marks = pyarrow.array([narrowed(mark) for mark in self.marks], self.plain.type)
        return ~np.asarray(pyarrow.compute.is_in(self.plain, marks))

    @cached_property
    def count(self) -> int:
        """Of the distinct cells that are known."""
        return int(np.count_nonzero(self.is_known))

    @property
    def may_hold_values(self) -> bool:
        """Whether any cell is typed, or is known and has a digit. Most text has none, which is quick to see."""
        if len(self) <= 1000 and not self.typed and not _DIGIT.search("".join(self.texts)):
            return False
        return self.count > 0

    @property
    def most_strays(self) -> int:
        """With more distinct cells than this that are not numbers or dates, a column is not meant as such."""
        return min(max(3, self.count // 20), MAX_LEVELS)

    @property
    def missing(self) -> tuple[str, ...]:
        """The user's marks of a missing value, and those of the usual ones that are here."""
        met = self.plain.filter(~self.is_known).to_pylist()
        return marks_met(met, self.source)

    def typed_as(self, kinds: Any) -> dict[int, Any]:
        return {place: cell for place, cell in self.typed.items() if isinstance(cell, kinds) and self.is_known[place]}

    def shapes(self, other_than: Collection[int] = (), *, of_amounts: bool = False) -> Iterator[Shape]:
        """Those of the known cells."""
        wanted = self.is_known.copy()
        wanted[list(other_than)] = False
        return shapes_of(self.plain, np.flatnonzero(wanted), of_amounts=of_amounts)

    def unread(self, values: NDArray[Any]) -> Positions:
        """The known cells that have none of these values."""
        return np.flatnonzero(self.is_known & pd.isna(values))

    def by_row(self, values: NDArray[Any], missing: Any) -> Any:
        """From a value for each distinct cell, one for each row."""
        return np.append(values, missing).take(self.codes)

    def shown(self, places: Sequence[int] | Positions) -> list[str]:
        return [self.distinct[place].as_py().strip().replace(QUOTED_NA, "NA") for place in places[:_MOST_SHOWN]]

    def where(self, places: Sequence[int] | Positions) -> str:
        """For a message: a few of these cells, each with its line if it has one."""
        cells = []
        for place, text in zip(places, self.shown(places), strict=False):
            if self.source.lines is None:
                cells.append(f"{text!r:.60}")
            else:
                cells.append(f"line {self.source.lines[np.argmax(self.codes == place)]}: {text!r:.60}")
        if len(places) > _MOST_SHOWN:
            cells.append("...")
        of_file = f" of {self.source.file}" if self.source.file else ""
        return f"{', '.join(cells)} in column {self.name!r}{of_file}"

    def strays(self, places: Positions, what: str) -> Unreadable:
        """The error for a few cells that are not like the others."""
        if len(places) <= _MOST_SHOWN:
            as_missing = argument("na_values", [*self.source.overrides.missing, *self.shown(places)])
        else:
            as_missing = argument("na_values")
        as_levels = self.source.advice(argument("types", {self.name: "category"}))
        return Unreadable(
            f"{self.where(places)}: the other cells are {what}. Mend that; or if it means a missing value, "
            f"{self.source.advice(as_missing)}; or to take each value as a level, {as_levels}, or write "
            f"factor({quoted_name(self.name)}) in a formula"
        )

    def refusal(self, places: Positions, what: str) -> RefusedCells:
        """The error for a new cell that cannot be read as its column was."""
        as_missing = argument("na_values", [*self.source.overrides.missing, *self.shown(places[:1])])
        error = RefusedCells(
            f"{self.where(places[:1])} is not {what}. Mend it; or if it means a missing value, "
            f"{self.source.advice(as_missing)}"
        )
        error.rows = np.isin(self.codes, places)
        return error


def marks_met(met: Collection[str], source: Source) -> tuple[str, ...]:
    if not met:
        return source.overrides.missing
    usual = {"NA" if mark == QUOTED_NA else mark for mark in met if mark} - set(source.overrides.missing)
    return (*source.overrides.missing, *sorted(usual))


def cell_text(cell: Any) -> str:
    """A typed cell as it would be written, with every digit."""
    if type(cell) is float:
        return repr(cell).removesuffix(".0")
    if isinstance(cell, dt.datetime):
        return str(cell).removesuffix(" 00:00:00")
    return text_of(cell)


def _used(column: "pd.Series[Any]") -> "pd.Series[Any]":
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.cat.remove_unused_categories()
    return column
