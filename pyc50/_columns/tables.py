"""Taking tables and vectors in whatever form the caller has them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyc50._checks import listing, suggestion
from pyc50._columns.labels import from_arrow, without_views

_LOADERS = {"dask": ".compute()", "polars": ".collect()", "duckdb": ".df()", "pyarrow": ".to_table()"}


class Table:
    """Columns by name, and the row labels. The caller's data is only read."""

    def __init__(self, data: Any, argument: str) -> None:
        self.argument = argument
        self.has_index = isinstance(data, pd.DataFrame | pd.Series)
        self.frame, self.is_named = _as_frame(data, argument)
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


def library_of(value: Any) -> str:
    return type(value).__module__.partition(".")[0].lstrip("_")


def _as_frame(data: Any, argument: str) -> tuple[pd.DataFrame, bool]:
    """The table, and whether its columns came with names."""
    if isinstance(data, pd.DataFrame):
        return data, True
    if isinstance(data, pd.Series):
        return data.to_frame("V1" if data.name is None else data.name), data.name is not None
    library = library_of(data)
    if library == "polars" and hasattr(data, "get_columns"):
        return pd.DataFrame({column.name: _from_polars(column) for column in data.get_columns()}), True
    if library == "pyarrow" and hasattr(data, "column_names"):
        return _from_arrow_table(data), True
    if isinstance(data, Mapping):
        return pd.DataFrame([data] if all(np.ndim(value) == 0 for value in data.values()) else data), True
    if isinstance(data, np.ndarray | list | tuple):
        if isinstance(data, np.ndarray) and data.ndim != 2 - bool(data.dtype.names):
            raise ValueError(f"{argument} must have rows and columns, but its shape is {data.shape}")
        frame = pd.DataFrame(data, copy=False)
        if not isinstance(frame.columns, pd.RangeIndex):
            return frame, True
        return frame.set_axis([f"V{i + 1}" for i in range(frame.shape[1])], axis=1), False
    if library in _LOADERS:
        raise TypeError(
            f"here {argument} must be in memory; call {_LOADERS[library]} on this {library} {type(data).__name__}"
        )
    raise TypeError(f"{argument} must be a DataFrame, 2-D array, or Polars or Arrow table, not {type(data).__name__}")


def _from_arrow_table(data: Any) -> pd.DataFrame:
    """A column that was once a named index of pandas' is a column still."""
    schema = data.schema
    for place, field in enumerate(schema):
        schema = schema.set(place, field.with_type(without_views(field.type)))
    frame: pd.DataFrame = (data if schema == data.schema else data.cast(schema)).to_pandas()
    for name in frame.index.names:
        if name in data.column_names and name not in frame:
            frame[name] = frame.index.get_level_values(str(name))
    return frame


def _from_polars(column: Any) -> "pd.Series[Any]":
    """Polars' own conversion needs pyarrow, and makes an Enum ordered, though only an Enum can declare levels."""
    if hasattr(column.dtype, "categories") and type(column.dtype).__name__ == "Enum":
        return pd.Series(pd.Categorical(column.to_list(), column.dtype.categories.to_list()))
    return pd.Series(
        column.to_list() if column.dtype.is_nested() or str(column.dtype).endswith("Int128") else column.to_numpy()
    )


def as_series(values: Any, argument: str) -> "pd.Series[Any]":
    if isinstance(values, pd.Series):
        return values
    library = library_of(values)
    if library == "dask" and values.ndim == 1:
        return pd.Series(values.compute())
    if library == "polars" and hasattr(values, "dtype"):
        return _from_polars(values)
    if library == "pyarrow" and not hasattr(values, "column_names"):
        return from_arrow(values)
    if isinstance(values, pd.DataFrame | np.ndarray) and values.shape[1:] == (1,):
        return values.iloc[:, 0] if isinstance(values, pd.DataFrame) else pd.Series(values[:, 0])
    is_sequence = isinstance(values, list | tuple | range) or getattr(values, "ndim", 0) == 1
    if not is_sequence:
        raise TypeError(f"{argument} must be one column of values, not {describe(values)}")
    return pd.Series(values)


def describe(value: Any) -> str:
    """An argument as the `Call:` of a summary shows it."""
    if isinstance(value, np.generic):
        return repr(value.item())
    if (
        library_of(value) in ("dask", "duckdb")
        or hasattr(type(value), "collect")
        or hasattr(type(value), "get_fragments")
    ):
        return f"<{library_of(value)} {type(value).__name__}>"  # Its shape would take a pass over it.
    if hasattr(value, "shape") or isinstance(value, list | tuple | range | Mapping):
        shape = value.shape if hasattr(value, "shape") else (len(value),)
        return f"<{type(value).__name__} {' x '.join(map(str, shape))}>"
    if isinstance(value, str):
        return f'"{value}"' if value.isprintable() and not set(value) & set('"\\') else repr(value)
    return getattr(value, "__name__", None) or repr(value)


def chosen_rows(selector: Any, size: int, argument: str) -> NDArray[np.intp]:
    """R's `[i, ]`: a mask, positions counting from 1, or negative positions to leave out."""
    column = as_series([selector] if np.ndim(selector) == 0 else selector, argument)
    if pd.api.types.infer_dtype(column) == "boolean":
        if len(column) != size:
            raise ValueError(f"{argument} has {len(column)} values but there are {size} rows")
        return np.flatnonzero(column.to_numpy(dtype=bool, na_value=False))
    if len(column) and (column.dtype.kind not in "iuf" or column.isna().any() or (column % 1 != 0).any()):
        raise TypeError(f"{argument} must be True or False for each row, or whole row numbers counting from 1")
    positions = column.to_numpy(dtype=np.intp)
    if len(bad := positions[(positions == 0) | (abs(positions) > size)]):
        raise ValueError(f"{argument} holds {listing(bad)}, but rows are numbered from 1 to {size}, as in R")
    if (positions > 0).all():
        return positions - 1
    if (positions > 0).any():
        raise ValueError(f"{argument} mixes positive and negative row numbers")
    return np.delete(np.arange(size), -positions - 1)


def _action(na_action: Any) -> str:
    return str(getattr(na_action, "__name__", na_action)).removeprefix("na.").removeprefix("na_")


def keeps_every_row(na_action: Any) -> bool:
    return na_action is None or _action(na_action) == "pass"


def complete_rows(columns: Mapping[str, "pd.Series[Any]"], na_action: Any) -> NDArray[np.intp] | None:
    """The rows that `na_action` keeps, or None for all of them."""
    if keeps_every_row(na_action):
        return None
    name = _action(na_action)
    if name not in ("omit", "exclude", "fail"):
        raise ValueError(f"na_action must be 'na.pass', 'na.omit' or 'na.fail', not {na_action!r}")
    gaps = {label: column.isna().to_numpy() for label, column in columns.items()}
    if name == "fail" and (incomplete := [label for label, gap in gaps.items() if gap.any()]):
        raise ValueError(f"na_action is {na_action!r}, and values are missing in {listing(incomplete)}")
    return np.flatnonzero(~np.logical_or.reduce(list(gaps.values())))
