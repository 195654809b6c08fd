"""R's ways of making one factor from others."""

import math
from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from pyc50._columns.factors import with_own_levels
from pyc50._columns.labels import Label, text_of
from pyc50._support.checks import listing

_MOST_COMBINATIONS = 10_000_000


def relabelled(factor: pd.Categorical, labels: Iterable[Label]) -> pd.Categorical:
    """Rename a factor's levels, merging those given the same name."""
    merged, distinct = pd.factorize(pd.Series(list(labels)))
    if len(merged) != len(factor.categories):
        raise ValueError(f"labels has {len(merged)} values, but the levels are {listing(factor.categories)}")
    return pd.Categorical.from_codes(np.append(merged, -1)[factor.codes], distinct, factor.ordered)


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
