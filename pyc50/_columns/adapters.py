"""Every kind of table and vector that is in memory, as pandas' own."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from pyc50._support.checks import describe, library_of

_LOADERS = {"dask": ".compute()", "polars": ".collect()", "duckdb": ".df()", "pyarrow": ".to_table()"}


def as_frame(data: Any, argument: str) -> tuple[pd.DataFrame, bool]:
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
        raise TypeError(f"here {argument} must be in memory; call {_LOADERS[library]} on this {library} table")
    raise TypeError(f"{argument} must be a DataFrame, 2-D array, or Polars or Arrow table, not {type(data).__name__}")


def _from_arrow_table(data: Any) -> pd.DataFrame:
    """A column that was once a named index of pandas' is a column still."""
    data = _with_durations(data)
    schema = data.schema
    for place, field in enumerate(schema):
        is_enum = any(key.startswith(b"_PL_ENUM") for key in field.metadata or ())
        schema = schema.set(place, field.with_type(_usable(field.type, is_enum=is_enum)))
    frame: pd.DataFrame = (data if schema == data.schema else data.cast(schema)).to_pandas(types_mapper=_kept_opaque)
    for name in frame.index.names:
        if name in data.column_names and name not in frame:
            frame[name] = frame.index.get_level_values(str(name))
    return frame


def _with_durations(data: Any) -> Any:
    """DuckDB hands over a duration as months, days and nanoseconds. Months have no fixed length, so those stay."""
    import pyarrow

    for place, field in enumerate(data.schema):
        if field.type != pyarrow.month_day_nano_interval():
            continue
        spans = data.column(place).to_pylist()
        if not any(span and span.months for span in spans):
            microseconds = [span and span.days * 86_400_000_000 + span.nanoseconds // 1000 for span in spans]
            data = data.set_column(place, field.name, pyarrow.array(microseconds, pyarrow.duration("us")))
    return data


def _kept_opaque(kind: Any) -> Any:
    """pandas would make an object of each time of day; and of an extension type raw bytes, which look like text."""
    is_kept = str(kind).startswith(("time32", "time64")) or "binary" in str(getattr(kind, "storage_type", ""))
    return pd.ArrowDtype(kind) if is_kept else None


def _from_polars(column: Any) -> "pd.Series[Any]":
    """Polars' own conversion makes an Enum ordered, though only an Enum can declare levels."""
    if hasattr(column.dtype, "categories") and type(column.dtype).__name__ == "Enum":
        return pd.Series(pd.Categorical(column.to_list(), column.dtype.categories.to_list()))
    if type(column.dtype).__name__ == "Time":
        return pd.Series(pd.arrays.ArrowExtensionArray(column.to_arrow()))
    is_beyond_numpy = column.dtype.is_nested() or str(column.dtype).endswith("Int128")
    return pd.Series(column.to_list() if is_beyond_numpy else column.to_numpy())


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
        if isinstance(values, pd.DataFrame):
            return values.iloc[:, 0]
        return pd.Series(values[:, 0])
    is_sequence = isinstance(values, list | tuple | range) or getattr(values, "ndim", 0) == 1
    if not is_sequence:
        raise TypeError(f"{argument} must be one column of values, not {describe(values)}")
    return pd.Series(values)


def _usable(kind: Any, *, is_enum: bool = False) -> Any:
    """An Arrow type that pandas can work with, in place of `string_view` and its kin."""
    import pyarrow

    if hasattr(kind, "index_type"):
        return pyarrow.dictionary(pyarrow.int32(), _usable(kind.value_type), kind.ordered and not is_enum)
    return {"string_view": pyarrow.large_string(), "binary_view": pyarrow.large_binary()}.get(str(kind), kind)


def from_arrow(values: Any) -> "pd.Series[Any]":
    return pd.Series(values.cast(_usable(values.type)).to_pandas(types_mapper=_kept_opaque))
