"""Passing over the rows of a file that are not data: repeated headers, their titles, and a closing total."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from pyc50._columns.numerals import amount_of
from pyc50._decode.totals import Sum, says_total
from pyc50._read.headers import TableLayout
from pyc50._read.rows import Rows

_MOST_TITLES = 10  # The rows above a repeated header, with blank ones, that may be its titles.
_MOST_CLOSING = 20  # The last rows, among which a total and the notes under it may be.
_LABELLING = 200  # The word `total` is sought in only so many columns.
_HELD = 1000


def without_clutter(batches: Iterator[Rows], layout: TableLayout, *, keep_blank: bool) -> Iterator[Rows]:
    """The last rows of each batch wait for the next, which shows whether they are titles, or close the table."""
    held = next(batches)
    sums: dict[int, Sum] = {}  # Each numeric column's sum over the batches so far.
    for batch in batches:
        end = max(_filled(held) - _HELD, 0)
        gone = held[:end][_are_data(held, layout, keep_blank)[:end]]
        sums = {place: sums.get(place, Sum()) + Sum.of(gone.cells[place]) for place in layout.numeric}
        yield gone
        held = Rows.joined([held[end:], batch]) if len(held) > end else batch
    if not (keep_blank and layout.width == 1):
        held = held[: _filled(held)]
    held = held[_are_data(held, layout, keep_blank)]
    yield _without_total(held, sums)


def _filled(rows: Rows) -> int:
    """How many rows there are, but for blank ones at the end."""
    return len(np.trim_zeros(~rows.are_blank(), "b"))


def _are_data(rows: Rows, layout: TableLayout, keep_blank: bool) -> NDArray[np.bool_]:
    import pyarrow
    import pyarrow.compute

    kept = np.ones(len(rows), bool) if keep_blank else ~rows.are_blank()
    if not layout.header or not (layout.width > 3 or layout.numeric):  # In a narrow table, names may be levels.
        return kept
    names = [name.strip() for name in layout.header]
    # The longest name is the least likely to be a value too.
    place = max(range(layout.width), key=lambda place: len(names[place]))
    spellings = pyarrow.array([layout.header[place], names[place]])
    for row in np.flatnonzero(pyarrow.compute.is_in(rows.cells[place], spellings).to_numpy()).tolist():
        if rows.row(row) == names:
            kept[row] = False
            for above in range(row - 1, max(row - 1 - _MOST_TITLES, -1), -1):
                if not _is_note(rows.row(above)):
                    break
                kept[above] = False
    return kept


def _is_note(cells: list[str]) -> bool:
    """A title or a footnote has one cell at most, which is no number."""
    filled = [cell for cell in cells if cell]
    return len(filled) <= 1 and not any(map(amount_of, filled))


def _without_total(rows: Rows, sums: dict[int, Sum]) -> Rows:
    """Under a total there may be notes and further totals, but no data."""
    total = None
    for row in reversed(range(max(len(rows) - _MOST_CLOSING, 0), len(rows))):
        cells = rows.row(row, _LABELLING)
        if any(map(says_total, cells)):
            if _has_a_sum(rows.row(row), rows[:row], sums):
                total = row
        elif rows.sizes[row] == rows.width and (all(cells) or any(map(amount_of, cells))) and not _is_note(cells):
            break
    return rows if total is None else rows[: _filled(rows[:total])]


def _has_a_sum(cells: list[str], above: Rows, sums: dict[int, Sum]) -> bool:
    numbers = ((place, cell) for place, cell in enumerate(cells) if amount_of(cell) or ":" in cell)
    return any((sums.get(place, Sum()) + Sum.of(above.cells[place])).is_stated_by(cell) for place, cell in numbers)
