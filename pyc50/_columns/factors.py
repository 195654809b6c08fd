"""Factors: a column as codes and labels, and R's ways of making one factor from others."""

import math
import re
from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyc50._checks import listing
from pyc50._columns.adapters import from_arrow
from pyc50._columns.collation import in_r_order
from pyc50._columns.labels import Label, text_of

_MOST_COMBINATIONS = 10_000_000


def codes_and_labels(column: "pd.Series[Any]") -> tuple[NDArray[Any], Any]:
    """A code for each row, -1 where missing, and what the codes stand for: the categories, or values as they appear."""
    values = column.array
    if isinstance(values, pd.Categorical):
        return values.codes, values.categories
    if isinstance(column.dtype, pd.ArrowDtype) and re.match(r"dictionary|\w+_view", column.dtype.name):
        return codes_and_labels(from_arrow(values.__arrow_array__()))
    try:
        return pd.factorize(
            column.to_numpy() if column.dtype.kind != "M" and isinstance(column.dtype, np.dtype) else values
        )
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


def relabelled(factor: pd.Categorical, labels: Iterable[Label]) -> pd.Categorical:
    """Rename a factor's levels, merging those given the same name."""
    merged, distinct = pd.factorize(pd.Series(list(labels)))
    if len(merged) != len(factor.categories):
        raise ValueError(f"labels has {len(merged)} values, but the levels are {listing(factor.categories)}")
    return pd.Categorical.from_codes(np.append(merged, -1)[factor.codes], distinct, factor.ordered)


def is_ordered(column: "pd.Series[Any]") -> bool:
    return bool(getattr(getattr(column.dtype, "pyarrow_dtype", column.dtype), "ordered", False))


def with_own_levels(column: "pd.Series[Any]") -> pd.Categorical:
    """R's `as.factor`: a factor keeps its levels, used or not."""
    return column.array if isinstance(column.array, pd.Categorical) else as_factor(column)


def with_first_level(factor: pd.Categorical, first: Label) -> pd.Categorical:
    """R's `relevel`, except that it changes nothing if there is no such level."""
    return factor.reorder_categories(sorted(factor.categories, key=lambda level: text_of(level) != text_of(first)))


def reference_level(factor: pd.Categorical, ref: Label) -> Label:
    """The level that `relevel` is asked for: by its name, or else by its number from 1."""
    levels = factor.categories.tolist()
    if factor.ordered:
        raise ValueError("relevel() is only for a factor whose levels have no order")
    if isinstance(ref, int | float) and not isinstance(ref, bool) and ref in range(1, len(levels) + 1):
        return levels[int(ref) - 1]
    if not isinstance(ref, str | bool) or text_of(ref) not in map(text_of, levels):
        raise ValueError(f"ref must be one of {listing(map(text_of, levels))}, or its number from 1, not {ref!r}")
    return ref


def interaction(columns: Sequence["pd.Series[Any]"], sep: str, *, drop: bool) -> pd.Categorical:
    """A level for each combination, the first factor varying fastest."""
    factors = [with_own_levels(column) for column in columns]
    sizes = [len(factor.categories) for factor in factors]
    if math.prod(sizes) > _MOST_COMBINATIONS:
        raise ValueError(f"there are too many combinations of {' by '.join(map(str, sizes))} levels")
    codes = np.zeros(len(columns[0]), np.int64)
    for factor, size in zip(reversed(factors), reversed(sizes), strict=True):
        codes = np.where((codes < 0) | (factor.codes < 0), -1, codes * size + factor.codes)
    combinations = product(*(map(text_of, factor.categories) for factor in reversed(factors)))
    labels = [sep.join(reversed(parts)) for parts in combinations]
    numbered: Any = pd.Categorical.from_codes(codes, pd.RangeIndex(len(labels)))
    made = relabelled(numbered, labels)
    return made.remove_unused_categories() if drop else made
