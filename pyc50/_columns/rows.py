"""Choosing rows as R does: by its indexing, and by `na_action`."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyc50._columns.adapters import as_series
from pyc50._support.checks import listing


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


def keeps_places(na_action: Any) -> bool:
    """Whether a row that is left out keeps its place among the predictions."""
    return _action(na_action) == "exclude"


def complete_rows(columns: Mapping[str, "pd.Series[Any]"], na_action: Any) -> NDArray[np.intp] | None:
    """The rows that `na_action` keeps, or None for all of them."""
    if keeps_every_row(na_action):
        return None
    name = _action(na_action)
    if name not in ("omit", "exclude", "fail"):
        raise ValueError(f"na_action must be 'na.pass', 'na.omit', 'na.exclude' or 'na.fail', not {na_action!r}")
    gaps = {label: column.isna().to_numpy() for label, column in columns.items()}
    if name == "fail" and (incomplete := [label for label, gap in gaps.items() if gap.any()]):
        raise ValueError(f"na_action is {na_action!r}, and values are missing in {listing(incomplete)}")
    return np.flatnonzero(~np.logical_or.reduce(list(gaps.values())))
