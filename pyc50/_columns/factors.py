"""Factors: a column as codes and labels."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyc50._columns.adapters import from_arrow
from pyc50._columns.collation import in_r_order
from pyc50._columns.labels import Label, text_of


def codes_and_labels(column: "pd.Series[Any]") -> tuple[NDArray[Any], Any]:
    """A code for each row, -1 where missing, and what the codes stand for: the categories, or values as they appear."""
    values = column.array
    if isinstance(values, pd.Categorical):
        return values.codes, values.categories
    if isinstance(column.dtype, pd.ArrowDtype) and re.match(r"dictionary|\w+_view", column.dtype.name):
        return codes_and_labels(from_arrow(values.__arrow_array__()))
    is_numpys = column.dtype.kind not in "mM" and isinstance(column.dtype, np.dtype)
    try:
        return pd.factorize(column.to_numpy() if is_numpys else values)
    except (TypeError, NotImplementedError) as error:
        raise TypeError(f"column {column.name!r} holds lists or other values that cannot be levels") from error


def as_factor(column: "pd.Series[Any]", levels: Iterable[Label] | None = None) -> pd.Categorical:
    """R's `factor`: the levels that occur, sorted unless they already have an order. Values not in `levels` go."""
    codes, labels = codes_and_labels(column)
    found = list(labels)
    if levels is not None:
        levels = list(levels)
    elif isinstance(column.dtype, pd.CategoricalDtype):
        levels = [found[code] for code in np.unique(codes[codes >= 0])]
    else:
        levels = in_r_order(found)
    # Like R, match by spelling: 1 is 1.0 and "1", and numbers that agree to 15 digits are one level.
    first: dict[str, Label] = {}
    for level in levels:
        first.setdefault(text_of(level), level)
    place = {text: i for i, text in enumerate(first)}
    recoded = np.array([*(place.get(text_of(label), -1) for label in found), -1])[codes]
    return pd.Categorical.from_codes(recoded, pd.Index(list(first.values()), tupleize_cols=False), is_ordered(column))


def is_ordered(column: "pd.Series[Any]") -> bool:
    return bool(getattr(getattr(column.dtype, "pyarrow_dtype", column.dtype), "ordered", False))


def with_own_levels(column: "pd.Series[Any]") -> pd.Categorical:
    """R's `as.factor`: a factor keeps its levels, used or not."""
    if isinstance(column.array, pd.Categorical):
        return column.array
    return as_factor(column)
