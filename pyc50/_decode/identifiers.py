"""Columns that only tell the rows apart, and so are no predictors."""

import re
from typing import Any

import numpy as np
import pandas as pd

from pyc50._columns.factors import codes_and_labels
from pyc50._columns.names import is_key_name
from pyc50._columns.numbers import as_doubles

# The reasons for which a column is left out.
IDENTIFIER = "identifier"
ROW_LABELS = "row labels"
_FEWEST_ROWS = 50
_PANDAS_INDEX = re.compile(r"__index_level_\d+__|__null_dask_index__")


def is_identifying_text(column: "pd.Series[Any]") -> bool:
    """Whether over nine rows in ten have a value that no other has."""
    rows = column.count()
    head = column.iloc[: len(column) // 8 + 20].dropna()
    if rows < _FEWEST_ROWS or 10 * (len(head) - head.nunique()) >= rows:  # The first rows repeat too much for a key.
        return False
    codes = codes_and_labels(column)[0]
    return bool(10 * np.count_nonzero(np.bincount(codes[codes >= 0]) == 1) > 9 * rows)


def is_serial_number(name: str, numbers: Any) -> bool:
    """Whether they are whole, never repeat, and are named as a key."""
    if numbers.dtype.kind not in "iuf" or not is_key_name(name):
        return False
    values = as_doubles(pd.Series(numbers))
    values = values[np.isfinite(values)]
    return len(values) > 1 and not (values % 1).any() and len(pd.unique(values)) == len(values)


def is_pandas_index(name: str) -> bool:
    """Whether it is what pandas calls the labels of the rows, in a Parquet file."""
    return _PANDAS_INDEX.fullmatch(name) is not None
