"""Passing over the rows of a file that are not data: repeated headers, their titles, and whatever closes the table."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from pyc50._columns.numerals import amount_of
from pyc50._columns.text import is_total
from pyc50._read.delimited import Rows
from pyc50._read.layout import TableLayout

_MOST_TITLES = 10  # The rows above a repeated header, with blank ones, that may be its titles.
_HELD = 1000


def without_clutter(batches: Iterator[Rows], layout: TableLayout, *, keep_blank: bool) -> Iterator[Rows]:
    """The last rows of each batch wait for the next, which shows whether they are titles, or close the table."""
    held = next(batches)
    for batch in batches:
        end = max(_filled(held) - _HELD, 0)
        kept = _are_data(held, layout, keep_blank)
        yield held[:end][kept[:end]]
        held = Rows.joined([held[end:], batch]) if len(held) > end else batch
    held = held[: len(held) if keep_blank and layout.width == 1 else _filled(held)]
    held = held[: _filled(held[:-1])] if _ends_with_total(held) else held
    yield held[_are_data(held, layout, keep_blank)]


def _filled(rows: Rows) -> int:
    """How many rows there are, but for blank ones at the end."""
    return len(np.trim_zeros(~rows.are_blank(), "b"))


def _cells(rows: Rows, row: int) -> list[str]:
    return [(column[row].as_py() or "").strip() for column in rows.cells.itercolumns()]


def _are_data(rows: Rows, layout: TableLayout, keep_blank: bool) -> NDArray[np.bool_]:
    import pyarrow
    import pyarrow.compute

    kept = np.ones(len(rows), bool) if keep_blank else ~rows.are_blank()
    if not layout.header or not (layout.numeric or layout.width > 3):  # A few names may well be levels too.
        return kept
    place = layout.numeric[-1] if layout.numeric else layout.width - 1
    names = [name.strip() for name in layout.header]
    spellings = pyarrow.array([layout.header[place], names[place]])
    for row in np.flatnonzero(pyarrow.compute.is_in(rows.cells[place], spellings).to_numpy()).tolist():
        if _cells(rows, row) == names:
            kept[row] = False
            for above in range(row - 1, max(row - 1 - _MOST_TITLES, -1), -1):
                if len(filled := list(filter(None, _cells(rows, above)))) > 1 or any(map(amount_of, filled)):
                    break
                kept[above] = False
    return kept


def _ends_with_total(rows: Rows) -> bool:
    """It says so in its first cell, as no other row does; and it has an empty cell, or a sum."""
    cells = _cells(rows, len(rows) - 1) if len(rows) > 1 and rows.cells.num_columns > 1 else []
    first = next((place for place, cell in enumerate(cells) if cell), None)
    if first is None or not is_total(cells[first]):
        return False
    above = rows.cells[max(len(rows) - _HELD, 0) : len(rows) - 1]
    if any(is_total(cell or "") for cell in above[first].to_pylist()):
        return False
    sums = (sum(map(_value, column.to_pylist())) for column in above.itercolumns())
    return not all(cells) or any(0 < 0.99 * total <= _value(cell) for total, cell in zip(sums, cells, strict=True))


def _value(cell: str | None) -> float:
    amount = amount_of(cell or "")
    return 0.0 if amount is None else amount.value(".") or amount.value(",") or 0.0
