"""A table of any kind, as columns by name."""

from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pyc50._columns.adapters import as_frame, as_series
from pyc50._columns.names import make_name
from pyc50._columns.source import IN_MEMORY, Source
from pyc50._support.caller import argument as spelled
from pyc50._support.checks import describe, listing, suggestion

# The keys of a DataFrame's `attrs`, by which `read_data` hands on what its file said.
FILE_KEY = "pyc50.source"
SHEETS_KEY = "pyc50.sheets"
WEIGHTS_KEY = "pyc50.weights"
DECODERS_KEY = "pyc50.decoders"

_SCALARS = {str, int, float, bool, type(None), np.float64, np.int64}


@dataclass(frozen=True, eq=False, repr=False)
class FileTable:
    """A file's table, of which nothing is interpreted yet. A column with no name holds the labels of the rows."""

    cells: Any  # A table of Arrow's or of pandas'.
    source: Source
    has_header: bool = True

    @cached_property
    def frame(self) -> pd.DataFrame:
        """Without the columns that the user said to ignore."""
        if self.is_text:
            frame = pd.DataFrame(self.cells.to_pandas(types_mapper=pd.ArrowDtype))
        else:
            frame = as_frame(self.cells, "the file")[0]
        ignored = [name for name, kind in self.source.overrides.types.items() if kind == "ignore"]
        if ignored:
            return frame.drop(columns=ignored, errors="ignore")
        return frame

    @cached_property
    def names(self) -> list[str]:
        """Of all the columns."""
        return [str(name) for name in getattr(self.cells, "column_names", None) or self.cells.columns]

    @property
    def is_text(self) -> bool:
        """Whether the cells are a table of Arrow's, all of text."""
        return self.source.separator is not None

    def __repr__(self) -> str:
        return describe(self.frame.drop(columns="", errors="ignore"))


class Table:
    """Columns by name, and the row labels. The caller's data is only read."""

    def __init__(self, data: Any, argument: str) -> None:
        self.source: Source = IN_MEMORY
        self.frame: pd.DataFrame
        self.is_named: bool
        if isinstance(data, FileTable):
            self.source = data.source
            self.frame = data.frame
            self.is_named = data.has_header
        else:
            self.frame, self.is_named = as_frame(data, argument)
        self.argument = self.source.file or argument
        self.has_index = isinstance(data, pd.DataFrame | pd.Series)
        labels = self.frame.columns.tolist()
        self.own_names = [str(label) for label in labels]  # These stay when the columns are renamed.
        self.rename(self.own_names)
        self.unread: list[str] = []  # All the names of a table of which only some columns were read.
        self._keyed_by_name = len(self.position) == len(self.names) and self.names == labels

    def __len__(self) -> int:
        return len(self.index)

    @cached_property
    def index(self) -> "pd.Index[Any]":
        return self.frame.index

    def __contains__(self, name: object) -> bool:
        return name in self.position

    @property
    def attrs(self) -> dict[Any, Any]:
        return self.frame.attrs

    @property
    def file_name(self) -> str | None:
        return self.source.file_name or self.attrs.get(FILE_KEY)

    def own_name(self, name: str) -> str:
        return self.own_names[self.position[name]]

    @cached_property
    def _by_r_name(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for name in self.names:
            names.setdefault(make_name(name.strip()), []).append(name)
        return names

    def rename(self, names: Sequence[str]) -> None:
        self.names = list(names)
        self.position = {name: i for i, name in enumerate(names)}
        self._keyed_by_name = False

    def named_in_r(self, name: str, other_than: Container[str] = ()) -> str | None:
        """The only column to which R would give the same name: `fixed acidity` for `fixed.acidity`, or the reverse."""
        candidates = self._by_r_name.get(make_name(name.strip()), ())
        alike = {own for own in candidates if own in self and own not in other_than}
        if len(alike) > 1:
            raise ValueError(f"the column {name!r} could be any of {listing(sorted(alike))} in {self.argument}")
        return alike.pop() if alike else None

    def adopt(self, names: Sequence[str]) -> None:
        """Give each of these names that the table lacks to the column that has it in R."""
        wanted = set(names)
        found = {self.named_in_r(name, wanted): name for name in names if name not in self}
        self.rename([found.get(own, own) for own in self.names])

    def require(self, names: Sequence[str]) -> None:
        """Refuse columns that are absent, or there twice."""
        if absent := [name for name in names if name not in self.position]:
            every = self.unread or self.names
            hint = suggestion(absent[0], every) or f"; its columns are {listing(every)}"
            hint += other_sheets(self.source.sheets or self.attrs.get(SHEETS_KEY, ()), self.source)
            noun = "columns" if len(absent) > 1 else "column"
            raise ValueError(f"{self.argument} has no {noun} {listing(absent, 30)}{hint}")
        if len(self.position) < len(self.names):
            counts = Counter(self.names)
            if repeated := [name for name in dict.fromkeys(names) if counts[name] > 1]:
                raise ValueError(f"{self.argument} has more than one column named {listing(repeated)}; rename them")

    def columns(self, names: Sequence[str]) -> dict[str, "pd.Series[Any]"]:
        self.require(names)
        if self._keyed_by_name:
            return {name: self.frame[name] for name in names}
        return {name: self.frame.iloc[:, self.position[name]] for name in names}

    def array(self, name: str) -> Any:
        """A column's own array. pandas' private way to it is fifty times as quick as making it a Series."""
        return getattr(self.frame, "_get_column_array", lambda i: self.frame.iloc[:, i].array)(self.position[name])

    def vector(self, values: Any, argument: str) -> "pd.Series[Any]":
        """One value for each row. A Series must have the table's own row labels, if the table has any."""
        column = as_series(values, argument)
        if len(column) != len(self):
            raise ValueError(
                f"{argument} has {len(column)} values but {self.argument} has {len(self)} rows; pass one for each row"
            )
        labelled = self.has_index and (isinstance(values, pd.Series | pd.DataFrame) or hasattr(values, "divisions"))
        if labelled and not column.index.equals(self.frame.index):
            raise ValueError(
                f"the index of {argument} disagrees with that of {self.argument}; align them, "
                f"or pass {argument} as an array (.to_numpy()) to match by position"
            )
        return column.set_axis(self.frame.index)


def other_sheets(sheets: Sequence[str], source: Source) -> str:
    """For a message, if the table is the first of these sheets of a workbook."""
    if not sheets:
        return ""
    remedy = source.advice(spelled("sheet", sheets[1]))
    return f". It is the sheet {sheets[0]!r}, and the workbook also has {listing(sheets[1:])}; for another, {remedy}"


class Record(Table):
    """One row, as a service has it. It becomes a DataFrame only if that is needed, since making one takes so long."""

    has_index = False
    is_named = True
    source = IN_MEMORY
    index = pd.RangeIndex(1)

    def __init__(self, values: dict[str, Any], argument: str) -> None:
        self.argument = argument
        self.unread = []
        self.values = list(values.values())
        self.own_names = list(values)
        self.rename(self.own_names)

    @property
    def attrs(self) -> dict[Any, Any]:
        return {}

    @staticmethod
    def is_one(data: Any) -> bool:
        return type(data) is dict and set(map(type, data)) == {str} and set(map(type, data.values())) <= _SCALARS

    @cached_property
    def frame(self) -> pd.DataFrame:  # type: ignore[override]
        return pd.DataFrame([self.values])

    def array(self, name: str) -> Any:
        value = self.values[self.position[name]]
        return np.array([value], object if type(value) is str else None)
