"""The kinds of column; numbers, dates and times as doubles; and their rounding to C5.0's single precision."""

import datetime as dt
import re
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyc50._columns.numerals import Percentage
from pyc50._support.checks import listing

ColumnKind = Literal["numeric", "date", "time", "duration", "logical", "text", "factor"]
TEMPORAL = ("date", "time", "duration")  # The kinds that are measured in days.

_INFERRED: dict[str, ColumnKind] = {
    **dict.fromkeys(("floating", "integer", "mixed-integer-float", "decimal"), "numeric"),
    **dict.fromkeys(("date", "datetime", "datetime64"), "date"),
    **dict.fromkeys(("string", "empty", "bytes", "interval", "period", "mixed", "mixed-integer"), "text"),
    **dict.fromkeys(("timedelta", "timedelta64"), "duration"),
    "time": "time",
    "boolean": "logical",
}
_BY_DTYPE: dict[str, ColumnKind] = {**dict.fromkeys("iuf", "numeric"), "b": "logical", "M": "date", "m": "duration"}
_CELL_TYPES = (str, int, float, dt.date, dt.time, dt.timedelta, Percentage)
_EPOCH = np.datetime64("1970-01-01", "us")
_BLOCK = 1 << 16  # Values taken together, so that a long column's temporaries stay in the cache.


def kind_of(column: "pd.Series[Any]", name: str) -> ColumnKind:
    dtype = column.dtype
    if isinstance(dtype, pd.CategoricalDtype) or hasattr(getattr(dtype, "pyarrow_dtype", None), "index_type"):
        return "factor"
    if isinstance(dtype, pd.ArrowDtype) and dtype.name in ("string_view[pyarrow]", "binary_view[pyarrow]"):
        return "text"
    if extension := getattr(getattr(dtype, "pyarrow_dtype", None), "extension_name", None):
        raise TypeError(f"column {name!r} has the type {extension}, which C5.0 cannot use; cast it, or leave it out")
    if dtype.kind in _BY_DTYPE:
        return _BY_DTYPE[dtype.kind]
    if isinstance(dtype, pd.StringDtype) or dtype.kind == "U":
        return "text"
    if dtype.name.startswith(("time32", "time64")):
        return "time"
    values = column.dropna().to_numpy(dtype=object)
    inferred = pd.api.types.infer_dtype(values)
    odd = (list, tuple, dict, set, np.ndarray, complex)
    if inferred not in _INFERRED or (inferred.startswith("mixed") and any(isinstance(value, odd) for value in values)):
        example = next((value for value in values if isinstance(value, odd)), values[0])
        raise TypeError(
            f"column {name!r} holds {type(example).__name__} values, which C5.0 cannot use; "
            "convert it to numbers or text, or leave it out"
        )
    return _INFERRED[inferred]


def is_plain_text(column: "pd.Series[Any]") -> bool:
    """Whether it has any strings, and is no factor. A spreadsheet's reader may have put typed cells among them."""
    if column.dtype != object:
        return re.match(r"(large_)?str", str(column.dtype)) is not None
    inferred = pd.api.types.infer_dtype(column.to_numpy())
    if not inferred.startswith("mixed"):
        return inferred == "string"
    types = set(map(type, column.dropna()))
    return str in types and all(issubclass(each, _CELL_TYPES) for each in types)


def is_decimal(column: "pd.Series[Any]") -> bool:
    if column.dtype == object:
        kind = pd.api.types.infer_dtype(column.to_numpy())
    else:
        kind = column.dtype.name
    return kind.startswith("decimal")


def is_date_column(column: "pd.Series[Any]") -> bool:
    if column.dtype == object:
        kind = pd.api.types.infer_dtype(column.to_numpy())
    else:
        kind = column.dtype.kind
    return kind in ("M", "date", "datetime")


def as_doubles(column: "pd.Series[Any]") -> NDArray[np.float64]:
    if isinstance(column.dtype, np.dtype) and column.dtype.kind != "O":
        return np.asarray(column.values, np.float64)
    if column.dtype == object:
        column = column.where(column.notna(), np.nan)
    try:
        return column.to_numpy(dtype=np.float64, na_value=np.nan)
    except OverflowError as error:
        raise ValueError(f"column {column.name!r} holds a number too large for single precision") from error


def plain_numeric(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """Decimals and truths as doubles, so that an expression takes them as it does any number."""
    if column.dtype.kind in "iuf":
        return column
    return pd.Series(as_doubles(column), column.index, name=column.name)


def as_days(column: "pd.Series[Any]") -> NDArray[np.float64]:
    """A date's days since 1970, in UTC; a time's since midnight; or a duration's own."""
    moments = as_dates(column).to_numpy().astype("datetime64[us]")  # Another unit could round otherwise.
    return np.asarray((moments - _EPOCH) / np.timedelta64(1, "D"))


def as_dates(column: "pd.Series[Any]", format: str = "ISO8601") -> "pd.Series[Any]":
    """Moments in UTC, from dates or ISO text. A time or a duration is counted from the start of 1970."""
    if kind_of(column, str(column.name)) in ("time", "duration"):
        return pd.Series(_EPOCH + as_elapsed(column), column.index, name=column.name)
    if isinstance(column.dtype, pd.ArrowDtype | pd.CategoricalDtype):
        values = column.astype(object)
    else:
        values = column
    return pd.to_datetime(values, utc=True, format=format).dt.tz_localize(None)


def as_elapsed(column: "pd.Series[Any]") -> NDArray[np.timedelta64]:
    """Durations, or times of day since midnight, in microseconds."""
    import pyarrow

    values = pyarrow.array(column, from_pandas=True)
    if pyarrow.types.is_time(values.type):
        values = values.cast(pyarrow.time64("us"), safe=False).cast("int64")
    return np.asarray(values.cast(pyarrow.duration("us"), safe=False), "timedelta64[us]")


def as_times(elapsed: NDArray[np.timedelta64]) -> Any:
    """Times of day, as an array of pandas'."""
    import pyarrow

    microseconds = pyarrow.array(elapsed.astype("timedelta64[us]").view(np.int64), mask=np.isnat(elapsed))
    return pd.arrays.ArrowExtensionArray(microseconds.cast(pyarrow.time64("us")))


def refuse_infinite(singles: NDArray[np.float32], values: NDArray[Any], what: str) -> None:
    if np.isinf(singles).any():
        raise ValueError(
            f"{what} holds {listing(np.unique(values[np.isinf(singles)]))}; values must be finite, and within about "
            "3.4e38 of zero. Use NaN for a missing value"
        )


def training_singles(values: NDArray[np.float64], what: str) -> NDArray[np.float32]:
    """Round as R does, by way of text with one number of decimals for the whole column.

    That differs from plain rounding only for a fraction almost halfway between two singles.
    """
    singles = plain_singles(values)
    refuse_infinite(singles, values, what)
    if len(doubtful := almost_halfway(values)):
        singles[doubtful] = by_way_of_text(values[doubtful], decimals_for(values))
    return singles


def plain_singles(values: NDArray[np.float64]) -> NDArray[np.float32]:
    with np.errstate(over="ignore"):
        singles = values.astype(np.float32)
    singles += 0  # Negative zero would sort below zero.
    return singles


def almost_halfway(values: NDArray[np.float64]) -> NDArray[np.intp]:
    """The places of the fractions that are, between two singles."""
    halfway = np.empty(len(values), bool)
    with np.errstate(over="ignore", invalid="ignore"):
        for start in range(0, len(values), _BLOCK):
            sizes = abs(values[start : start + _BLOCK])
            near = (sizes * (1 - 6e-15)).astype(np.float32), (sizes * (1 + 6e-15)).astype(np.float32)
            halfway[start : start + _BLOCK] = near[0] < near[1]
    places = np.flatnonzero(halfway)
    return places.compress(values[places] % 1 != 0)


def by_way_of_text(values: NDArray[np.float64], decimals: int) -> NDArray[np.float64]:
    distinct, inverse = np.unique(values, return_inverse=True)
    return np.array([float(f"{value:.{decimals}f}") + 0.0 for value in distinct.tolist()])[inverse]


def decimals_for(values: NDArray[np.float64]) -> int:
    """The most decimals that any value needs to show 15 significant digits."""

    def needed(value: float) -> int:
        mantissa, exponent = f"{value:.14e}".split("e")
        return len(mantissa.rstrip("0")) - 2 - int(exponent)

    most = 0
    sizes = abs(values)
    sizes = sizes[(sizes > 0) & (sizes < 1e15)]
    for _ in range(4):  # The least value usually settles it for nearly all, which then need not be written out.
        if len(sizes):
            most = max(most, needed(least := sizes.min()))
            sizes = sizes[(sizes > least) & (sizes < 10.0 ** (14 - most))]
            if most < 23:
                sizes = sizes[sizes.round(most) != sizes]
    return max([most, *map(needed, np.unique(sizes).tolist())])
