"""From a table that is not in memory to a compact one that gives the same model.

Each batch is made small where it is read: a plain numeric predictor becomes singles, and text becomes codes. What an
expression uses stays as it is, since a transform learns from the whole column.
"""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyc50._columns.factors import codes_and_labels
from pyc50._columns.lazy import LazyTable
from pyc50._columns.numbers import almost_halfway, as_doubles, by_way_of_text, decimals_for, kind_of, plain_singles
from pyc50._columns.origins import loses_distinctions
from pyc50._columns.tables import Table
from pyc50._engine.core.structures import Cells
from pyc50._formula.reach import Reach
from pyc50._memory import available_bytes

_BATCH_CELLS = 12_000_000
_BYTES_A_ROW = 80  # Beside those of its cells.


@dataclass(frozen=True, eq=False)
class _Rounding:
    """What is needed to round one batch of a column as R rounds the whole."""

    decimals: int
    places: NDArray[np.intp]  # Of the values almost halfway between two singles,
    values: NDArray[np.float64]  # and those values.
    doubles: NDArray[np.float64] | None  # All its values, if the column may need an origin.
    is_exact: bool  # Whether those, or else its singles, are just its values.


@dataclass(frozen=True, eq=False)
class _Batch:
    size: int
    singles: Cells  # A row for each of the columns in `roundings`.
    roundings: dict[str, _Rounding]
    texts: dict[str, tuple[NDArray[np.int32], list[Any]]]  # Codes, and their labels.
    others: dict[str, "pd.Series[Any]"]


def gathered(table: LazyTable, reach: Reach, report: Callable[[float], None]) -> pd.DataFrame:
    """The columns that a formula reaches. One that it only leaves out is there, but blank."""
    names = [name for name in table.names() if name in reach.plain or name in reach.computed]
    size, step = table.count(), _BATCH_CELLS // max(len(names), 1) + 1
    if not (size and names):
        return pd.DataFrame(index=range(size), columns=table.names())
    _refuse_too_large(table, names, size)

    # One block goes back to the system when it is freed, as many small ones may not. An unused row takes no memory.
    block = iter(np.empty((len(reach.plain), size), np.float32))
    singles: dict[str, Cells] = {}
    roundings: dict[str, list[tuple[int, _Rounding]]] = {name: [] for name in names}
    pieces: dict[str, list[pd.Series[Any]]] = {name: [] for name in names}
    shared: dict[Any, Any] = {}  # One object for each text, however many rows have it.
    start = 0
    for batch in table.map(partial(_compact, frozenset(reach.plain)), names, min(step, size // 50 + 2048)):
        if (end := start + batch.size) > size:
            start = end
            break
        for row, (name, rounding) in zip(batch.singles, batch.roundings.items(), strict=True):
            if name not in singles:
                singles[name] = next(block)
                singles[name][:start] = np.nan
            singles[name][start:end] = row
            roundings[name].append((start, rounding))
        for name, (codes, labels) in batch.texts.items():
            texts = np.array([*(shared.setdefault(x, x) if isinstance(x, str) else x for x in labels), None], object)
            pieces[name].append(pd.Series(texts[codes], dtype=object))
        for name, column in batch.others.items():
            pieces[name].append(column)
        for name in singles.keys() - batch.roundings.keys():  # A batch with no values need not have a numeric type.
            singles[name][start:end] = np.nan
        start = end
        report(end / size)
    if arrow := sys.modules.get("pyarrow"):
        arrow.default_memory_pool().release_unused()
    if start != size:
        raise ValueError(f"data had {size:,} rows when they were counted, but not when they were read; store it first")

    columns: dict[str, Any] = {}
    for name in table.names():
        if name in singles:
            if any(piece.notna().any() for piece in pieces[name]):
                raise TypeError(f"column {name!r} holds numbers in some of its parts, and other values in others")
            columns[name] = _rounded(singles[name], roundings.pop(name))
        elif name in pieces:
            columns[name] = _joined(pieces.pop(name))
        elif name in reach.removed:
            columns[name] = np.broadcast_to(np.float32(np.nan), size)
    return pd.DataFrame(columns, copy=False)


def _compact(plain: frozenset[str], rows: pd.DataFrame) -> _Batch:
    table = Table(rows, "data")
    columns = table.columns(table.names if len(table) else [])
    kinds = {name: kind_of(column, name) for name, column in columns.items() if name in plain}
    numeric = [name for name, kind in kinds.items() if kind == "numeric"]
    batch = _Batch(len(table), np.empty((len(numeric), len(table)), np.float32), {}, {}, {})
    for row, name in zip(batch.singles, numeric, strict=True):
        values = as_doubles(columns.pop(name))
        row[:], places = plain_singles(values), almost_halfway(values)
        are_singles = np.array_equal(values, row, equal_nan=True)
        doubles = None if are_singles or np.isinf(row).any() or not _may_merge(values) else values.copy()
        is_exact = are_singles or doubles is not None
        batch.roundings[name] = _Rounding(decimals_for(values), places, values[places], doubles, is_exact)
    for name, column in columns.items():
        if kinds.get(name) == "text":
            codes, labels = codes_and_labels(column)
            batch.texts[name] = codes.astype(np.int32), list(labels)
        else:
            batch.others[name] = column.copy()  # So that it does not keep its batch alive.
    return batch


def _may_merge(values: NDArray[np.float64]) -> bool:
    """Whether values may become equal as singles: to each other, or as may be feared, to those of another batch."""
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    size = max(-low, high)
    return high - low < size / 50 or (size > 2**24 and not (values % 1 > 0).any()) or loses_distinctions(values)


def _rounded(singles: Cells, roundings: Sequence[tuple[int, _Rounding]]) -> NDArray[Any]:
    """A column whose values would merge stays in double precision, until it is given an origin."""
    if any(rounding.doubles is not None for _, rounding in roundings):
        doubles, exact = singles.astype(np.float64), np.zeros(len(singles), bool)
        for start, rounding in roundings:
            exact[start:] = rounding.is_exact
            if rounding.doubles is not None:
                doubles[start : start + len(rounding.doubles)] = rounding.doubles
        if loses_distinctions(np.where(exact, doubles, np.nan)):
            return doubles
    decimals = max(rounding.decimals for _, rounding in roundings)
    for start, rounding in roundings:
        if len(rounding.places):
            singles[start + rounding.places] = by_way_of_text(rounding.values, decimals)
    return singles


def _joined(pieces: list["pd.Series[Any]"]) -> "pd.Series[Any]":
    if all(isinstance(piece.dtype, pd.CategoricalDtype) for piece in pieces):
        levels = pd.Index(list(dict.fromkeys(level for piece in pieces for level in piece.cat.categories)))
        pieces = [piece.cat.set_categories(levels) for piece in pieces]
    return pd.concat(pieces, ignore_index=True)


def _refuse_too_large(table: LazyTable, names: Sequence[str], size: int) -> None:
    """A cell takes 12 bytes at the peak, or 8 in a column of few values that is not text."""
    available = available_bytes()
    if size * (12 * len(names) + _BYTES_A_ROW) <= available:
        return
    first = next((batch for batch in table.batches(names, 10_000) if len(batch)), pd.DataFrame())
    few = sum(kind_of(column, str(name)) != "text" and column.nunique() < 500 for name, column in first.items())
    if (needed := size * (12 * len(names) - 4 * few + _BYTES_A_ROW)) > available:
        raise MemoryError(
            f"a fit to {size:,} rows of {len(names):,} columns needs about {needed / 2**30:,.1f} GiB of memory, and "
            f"{available / 2**30:,.1f} GiB is free. Fit to a sample of at most {size * available // needed:,} rows, "
            "name fewer columns in the formula, or use a larger machine; to_sql can then score the whole table"
        )
