"""From a table that is not in memory to a compact one that gives the same model.

Each batch is made small where it is read: a plain numeric predictor becomes singles, and equal texts become one
object. What an expression uses stays as it is, since a transform learns from the whole column.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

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
from pyc50._support.memory import available_bytes, release_unused

_BATCH_CELLS = 12_000_000
_BYTES_A_ROW = 80  # What a fit needs for each row, beside its cells.


class _Rounding(NamedTuple):
    """What is needed, beside its singles, to round one batch of a column as R rounds the whole."""

    decimals: int
    places: NDArray[np.intp]  # Where the values are that lie almost halfway between two singles.
    values: NDArray[np.float64]  # The values at those places.
    doubles: NDArray[np.float64] | None  # All its values, if the column may need an origin.
    are_singles: bool  # Whether its singles are just its values.


def gathered(table: LazyTable, reach: Reach, report: Callable[[float], None]) -> pd.DataFrame:
    """The columns that a formula reaches. One that it only leaves out is there, but blank."""
    names = [name for name in table.names if name in reach.plain or name in reach.computed]
    size = table.count_rows()
    plain = sorted(reach.plain)
    if not (size and names):
        return pd.DataFrame(index=range(size), columns=table.names)
    _refuse_too_large(table, names, size)

    # One block goes back to the system when it is freed, as many small ones may not. An unused row takes no memory.
    singles = dict(zip(plain, np.empty((len(plain), size), np.float32), strict=True))
    pieces: dict[str, dict[int, Any]] = {name: {} for name in names}  # Each piece is under its first row.
    batches = table.batches(names, min(_BATCH_CELLS // len(names) + 1, size // 50 + 2048))
    end = 0
    for rows, compacted in table.map(partial(_compact, frozenset(plain)), batches):
        start = end
        end = end + rows.shape[1]
        numbers = iter(rows)
        if end > size:
            break
        for name, piece in compacted.items():
            pieces[name][start] = piece
            if isinstance(piece, _Rounding):
                singles[name][start:end] = next(numbers)
        report(end / size)
    release_unused()
    if end != size:
        raise ValueError(f"data had {size:,} rows when they were counted, but not when they were read; store it first")
    columns = dict.fromkeys(reach.removed, np.broadcast_to(np.float32(np.nan), size))
    columns |= {name: _joined(name, pieces.pop(name), singles) for name in names}
    return pd.DataFrame({name: columns[name] for name in table.names if name in columns}, copy=False)


def _compact(plain: frozenset[str], batch: Any) -> tuple[Cells, dict[str, Any]]:
    """A row of singles for each plain numeric column, and for every column a `_Rounding` or a Series."""
    release_unused()
    table = Table(batch, "data")
    pieces: dict[str, Any] = table.columns(table.names if len(table) else [])
    numeric = {name for name, column in pieces.items() if name in plain and kind_of(column, name) == "numeric"}
    rows = iter(singles := np.empty((len(numeric), len(table)), np.float32))
    for name, column in pieces.items():
        if name in numeric:
            row = next(rows)
            values = as_doubles(column)
            row[:] = plain_singles(values)
            places = almost_halfway(values)
            are_singles = np.array_equal(values, row, equal_nan=True)
            if are_singles or np.isinf(row).any() or not _may_merge(values):
                doubles = None
            else:
                doubles = values.copy()
            pieces[name] = _Rounding(decimals_for(values), places, values[places], doubles, are_singles)
        elif name in plain and kind_of(column, name) == "text":
            codes, labels = codes_and_labels(column)  # One object for each text, however many rows have it.
            pieces[name] = pd.Series(np.array([*labels, None], object)[codes], dtype=object)
        else:
            pieces[name] = column.copy()  # A view would keep its whole batch alive.
    return singles, pieces


def _may_merge(values: NDArray[np.float64]) -> bool:
    """Whether values may become equal as singles: to each other, or as may be feared, to those of another batch."""
    low = float(np.nanmin(values))
    high = float(np.nanmax(values))
    size = max(-low, high)
    return high - low < size / 50 or (size > 2**24 and not (values % 1 > 0).any()) or loses_distinctions(values)


def _joined(name: str, pieces: dict[int, Any], singles: dict[str, Cells]) -> Any:
    parts = {start: piece for start, piece in pieces.items() if isinstance(piece, pd.Series)}
    if len(parts) < len(pieces):
        for start, part in parts.items():  # A batch with no values need not have a numeric type.
            if part.notna().any():
                raise TypeError(f"column {name!r} holds numbers in some of its parts, and other values in others")
            singles[name][start : start + len(pieces.pop(start))] = np.nan
        return _rounded(singles[name], pieces)
    if all(isinstance(part.dtype, pd.CategoricalDtype) for part in parts.values()):
        levels = pd.Index(list(dict.fromkeys(level for part in parts.values() for level in part.cat.categories)))
        parts = {start: part.cat.set_categories(levels) for start, part in parts.items()}
    return pd.concat(parts.values(), ignore_index=True)


def _rounded(singles: Cells, roundings: dict[int, _Rounding]) -> NDArray[Any]:
    """A column whose values would merge stays in double precision, until it is given an origin."""
    if any(rounding.doubles is not None for rounding in roundings.values()):
        doubles = singles.astype(np.float64)
        exact = np.zeros(len(singles), bool)
        for start, rounding in roundings.items():
            exact[start:] = rounding.are_singles or rounding.doubles is not None
            if rounding.doubles is not None:
                doubles[start : start + len(rounding.doubles)] = rounding.doubles
        if loses_distinctions(np.where(exact, doubles, np.nan)):
            return doubles
    decimals = max(rounding.decimals for rounding in roundings.values())
    for start, rounding in roundings.items():
        if len(rounding.places):
            singles[start + rounding.places] = by_way_of_text(rounding.values, decimals)
    return singles


def _refuse_too_large(table: LazyTable, names: Sequence[str], size: int) -> None:
    """A cell takes 12 bytes at the peak, or 8 in a column of few values that is not text."""
    available = available_bytes()
    if size * (12 * len(names) + _BYTES_A_ROW) <= available:
        return
    frames = (next(table.map(lambda x: Table(x, "data").frame, [batch])) for batch in table.batches(names, 10_000))
    first = next(filter(len, frames), pd.DataFrame())
    few = sum(kind_of(column, str(name)) != "text" and column.nunique() < 500 for name, column in first.items())
    if (needed := size * (12 * len(names) - 4 * few + _BYTES_A_ROW)) > available:
        raise MemoryError(
            f"a fit to {size:,} rows of {len(names):,} columns needs about {needed / 2**30:,.1f} GiB of memory, and "
            f"{available / 2**30:,.1f} GiB is free. Fit to a sample of at most {size * available // needed:,} rows, "
            "name fewer columns in the formula, or use a larger machine; to_sql can then score the whole table"
        )
