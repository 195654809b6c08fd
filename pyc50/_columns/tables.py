"""A table of any kind, as columns by name."""

import json
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from dataclasses import astuple, dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pyc50._checks import describe, listing, suggestion
from pyc50._columns.adapters import as_frame, as_series
from pyc50._columns.names import make_name
from pyc50._columns.readings import Reading
from pyc50._columns.text import Conventions

_SCALARS = {str, int, float, bool, type(None), np.float64, np.int64}


@dataclass(frozen=True, eq=False, repr=False)
class FileText:
    """A file's table, of which nothing is interpreted yet. A column with no name holds the labels of the rows."""

    cells: Any  # A table of Arrow's, all of text.
    conventions: Conventions
    has_header: bool

    @cached_property
    def frame(self) -> pd.DataFrame:
        return pd.DataFrame(self.cells.to_pandas(types_mapper=pd.ArrowDtype))

    def __repr__(self) -> str:
        return describe(self.frame.drop(columns="", errors="ignore"))


def readings_text(readings: Mapping[str, Reading]) -> str:
    """For a DataFrame's `attrs`. pandas copies those at every step, which for one string costs nothing."""
    names: dict[Reading, list[str]] = {}
    for name, reading in readings.items():
        names.setdefault(reading, []).append(name)
    return json.dumps([[astuple(reading), each] for reading, each in names.items() if reading != Reading()])


class Table:
    """Columns by name, and the row labels. The caller's data is only read."""

    def __init__(self, data: Any, argument: str) -> None:
        is_file = isinstance(data, FileText)
        self.conventions: Conventions = data.conventions if is_file else Conventions()
        self.argument = self.conventions.file or argument
        self.has_index = isinstance(data, pd.DataFrame | pd.Series)
        self.frame: pd.DataFrame
        self.is_named: bool
        self.frame, self.is_named = (data.frame, data.has_header) if is_file else as_frame(data, argument)
        labels = self.frame.columns.tolist()
        self.rename([str(label) for label in labels])
        self.unread: list[str] = []  # All the names of a table of which only some columns were read.
        self._keyed_by_name = len(self.position) == len(self.names) and self.names == labels

    def __len__(self) -> int:
        return len(self.index)

    @cached_property
    def index(self) -> "pd.Index[Any]":
        return self.frame.index

    def __contains__(self, name: object) -> bool:
        return name in self.position

    @cached_property
    def readings(self) -> dict[str, Reading]:
        """How `read_data` read the columns, if it made this table."""
        kept = json.loads(self.frame.attrs.get("pyc50.readings", "[]"))
        return {
            name: Reading(mark, unit, format, tuple(missing))
            for (mark, unit, format, missing, _), names in kept
            for name in names
        }

    @property
    def source(self) -> str | None:
        """The name of its file, if it has one."""
        return self.conventions.file_name or self.frame.attrs.get("pyc50.source")

    @cached_property
    def _by_r_name(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for name in self.names:
            names.setdefault(make_name(name.strip()), []).append(name)
        return names

    def rename(self, names: Sequence[str]) -> None:
        self.names, self.position = list(names), {name: i for i, name in enumerate(names)}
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
            hint = suggestion(absent[0], every := self.unread or self.names) or f"; its columns are {listing(every)}"
            raise ValueError(f"{self.argument} has no column{'s' * (len(absent) > 1)} {listing(absent, 30)}{hint}")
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


class Record(Table):
    """One row, as a service has it. It becomes a DataFrame only if that is needed, since making one takes so long."""

    has_index, is_named, conventions, index = False, True, Conventions(), pd.RangeIndex(1)

    def __init__(self, values: dict[str, Any], argument: str) -> None:
        self.argument, self.unread, self.values = argument, [], list(values.values())
        self.rename(list(values))

    @staticmethod
    def is_one(data: Any) -> bool:
        return type(data) is dict and set(map(type, data)) == {str} and set(map(type, data.values())) <= _SCALARS

    @cached_property
    def frame(self) -> pd.DataFrame:  # type: ignore[override]
        return pd.DataFrame([self.values])

    def array(self, name: str) -> Any:
        value = self.values[self.position[name]]
        return np.array([value], object if type(value) is str else None)
