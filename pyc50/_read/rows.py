"""Some rows of a file, with their lines."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyc50._support.caller import argument


@dataclass(frozen=True, eq=False)
class Rows:
    cells: Any  # A table of Arrow's, all of text. A cell with nothing in it, not even quotes, is missing.
    width: int  # The table's columns. Any further columns are its margin, in which someone may have left a note.
    lines: NDArray[np.intp]
    sizes: NDArray[np.int32]  # How many fields each row had, but for empty ones beyond the table.

    @classmethod
    def joined(cls, parts: list["Rows"]) -> "Rows":
        import pyarrow

        if len(parts) == 1:
            return parts[0]
        cells = pyarrow.concat_tables([part.cells for part in parts])
        lines = np.concatenate([part.lines for part in parts])
        return cls(cells, parts[0].width, lines, np.concatenate([part.sizes for part in parts]))

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, rows: slice | NDArray[np.bool_]) -> "Rows":
        lines = self.lines[rows]
        if len(lines) == len(self):
            return self
        cells = self.cells[rows] if isinstance(rows, slice) else self.cells.filter(rows)
        return Rows(cells, self.width, lines, self.sizes[rows])

    def row(self, row: int, most: int | None = None) -> list[str]:
        """Its cells, or the first so many."""
        return [(self.cells[place][row].as_py() or "").strip() for place in range(self.width)[:most]]

    def are_blank(self) -> NDArray[np.bool_]:
        blank = np.ones(len(self), bool)
        for place in range(self.width):
            column = self.cells[place]
            blank &= column.is_null().to_numpy() if column.null_count else False
            if not blank.any():
                break
        return blank

    def with_used_margin(self) -> "Rows":
        """Without the margin's empty columns."""
        import pyarrow.compute

        margin = range(self.width, self.cells.num_columns)
        if not margin:
            return self
        filled = (pyarrow.compute.match_substring_regex(self.cells[place], r"\S") for place in margin)
        used = [place for place, each in zip(margin, filled, strict=True) if pyarrow.compute.any(each).as_py()]
        return replace(self, cells=self.cells.select([*range(self.width), *used]))

    def require_whole(self, name: str, *, fill: bool | None = None) -> "Rows":
        """`fill` is None for a caller that has no such argument."""
        faulty = np.flatnonzero(self.sizes > self.width if fill else self.sizes != self.width)
        if not len(faulty):
            return self
        size = self.sizes[faulty[0]]
        line = self.lines[faulty[0]]
        remedy = f"check the quotes and mend that line; or if the separator is another, pass {argument('sep')}"
        if fill is not None and size < self.width:
            remedy = "to fill it out, pass fill=True"
        raise ValueError(f"{name}, line {line}: the table has {self.width} fields, but this row {size}; {remedy}")
