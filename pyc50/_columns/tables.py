"""A table of any kind, as columns by name."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

from pyc50._checks import listing, suggestion
from pyc50._columns.adapters import as_frame, as_series


class Table:
    """Columns by name, and the row labels. The caller's data is only read."""

    def __init__(self, data: Any, argument: str) -> None:
        self.argument = argument
        self.has_index = isinstance(data, pd.DataFrame | pd.Series)
        self.frame, self.is_named = as_frame(data, argument)
        labels = self.frame.columns.tolist()
        self.names = [str(label) for label in labels]
        self.position = {name: i for i, name in enumerate(self.names)}
        self.unread: list[str] = []  # All the names of a table of which only some columns were read.
        self._keyed_by_name = len(self.position) == len(self.names) and self.names == labels

    def __len__(self) -> int:
        return len(self.frame)

    def __contains__(self, name: object) -> bool:
        return name in self.position

    def rename(self, names: Sequence[str]) -> None:
        self.names, self.position = list(names), {name: i for i, name in enumerate(names)}
        self._keyed_by_name = False

    def require(self, names: Sequence[str]) -> None:
        """Refuse columns that are absent, or there twice."""
        if absent := [name for name in names if name not in self.position]:
            hint = suggestion(absent[0], every := self.unread or self.names) or f"; its columns are {listing(every)}"
            raise ValueError(
                f"{self.argument} has no column{'s' if len(absent) > 1 else ''} {listing(absent, 30)}{hint}"
            )
        if len(self.position) < len(self.names):
            counts = Counter(self.names)
            if repeated := [name for name in dict.fromkeys(names) if counts[name] > 1]:
                raise ValueError(f"{self.argument} has more than one column named {listing(repeated)}; rename them")

    def columns(self, names: Sequence[str]) -> dict[str, "pd.Series[Any]"]:
        self.require(names)
        if self._keyed_by_name:
            return {name: self.frame[name] for name in names}
        return {name: self.frame.iloc[:, self.position[name]] for name in names}

    def arrays(self, names: Sequence[str]) -> list[Any]:
        """The columns' own arrays. pandas' private way to them is fifty times as quick as making each a Series."""
        self.require(names)
        return self._arrays(self.position[name] for name in names)

    def text_arrays(self) -> list[tuple[str, Any]]:
        """The name and the array of each column that may hold text."""
        arrays = zip(self.names, self._arrays(range(len(self.names))), strict=True)
        return [(name, values) for name, values in arrays if values.dtype.kind in "OU"]

    def _arrays(self, places: Iterable[int]) -> list[Any]:
        return list(map(getattr(self.frame, "_get_column_array", lambda i: self.frame.iloc[:, i].array), places))

    def vector(self, values: Any, argument: str) -> "pd.Series[Any]":
        """One value for each row. A Series must have the table's own row labels, if the table has any."""
        column = as_series(values, argument)
        if len(column) != len(self):
            raise ValueError(
                f"{argument} has {len(column)} values but {self.argument} has {len(self)} rows; pass one for each row"
            )
        labelled = self.has_index and isinstance(values, pd.Series | pd.DataFrame)
        if labelled and not column.index.equals(self.frame.index):
            raise ValueError(
                f"the index of {argument} disagrees with that of {self.argument}; align them, "
                f"or pass {argument} as an array (.to_numpy()) to match by position"
            )
        return column.set_axis(self.frame.index)
