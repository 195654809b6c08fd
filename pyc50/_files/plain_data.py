"""Arrays as the plain data of a saved model; and plain data back, with its type checked."""

from typing import Any, TypeVar

import numpy as np

from pyc50._engine.core.structures import Records
from pyc50._support.checks import require

_T = TypeVar("_T")


def plain_numbers(array: Any) -> list[Any]:
    """An array as a flat list: whole numbers without a decimal point, and those that JSON lacks as text."""
    flat = np.ravel(array).astype(np.float64)
    values = flat.astype(object)
    whole = (abs(flat) < 2**53) & (np.floor(flat) == flat)
    values[whole] = flat[whole].astype(np.int64).astype(object)
    values[~np.isfinite(flat)] = [str(value) for value in flat[~np.isfinite(flat)]]
    return list(values)


def plain_records(records: Records, keys: dict[str, str]) -> dict[str, Any]:
    return {key: plain_numbers(records[field]) for key, field in keys.items()}


def typed(value: Any, kind: type[_T]) -> _T:
    require(type(value) is kind, f"{value!r:.40}, in place of a {kind.__name__},")
    return value  # type: ignore[no-any-return]


def optional_text(value: Any) -> str | None:
    return None if value is None else typed(value, str)


def count_from(value: Any) -> int:
    require(0 <= typed(value, int) < 2**31, f"the count {value}")
    return int(value)


def array_from(values: Any, dtype: Any) -> Any:
    numbers = np.array(typed(values, list), np.float64)
    with np.errstate(invalid="ignore"):
        array = numbers.astype(dtype)
    require(array.ndim == 1 and None not in values and np.array_equal(array, numbers, equal_nan=True), "an array")
    return array


def records_from(columns: Any, keys: dict[str, str], dtype: np.dtype[np.void]) -> Records:
    records = np.zeros(len(columns[next(iter(keys))]), dtype)
    for key, field in keys.items():
        require(len(columns[key]) == len(records), f"the length of {key!r}")
        records[field] = array_from(columns[key], dtype[field])
    return records
