"""A spreadsheet's closing row: one that says `Total`, and in which a number is its column's sum."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyc50._columns.numbers import as_doubles
from pyc50._columns.numerals import amount_of
from pyc50._columns.source import IN_MEMORY
from pyc50._decode.bare_numbers import bare_numbers
from pyc50._decode.text import NO_VALUE, TextColumn, arrow_text, cell_text
from pyc50._decode.times import seconds_in

_TOTAL = re.compile(r"(?i)\W*((grand|sub)\W*)?(totals?|totale|totaal|sum|summe|gesamt\w*|合計|合计|итого)\W*")


def says_total(cell: Any) -> bool:
    return isinstance(cell, str) and _TOTAL.fullmatch(cell) is not None


@dataclass(frozen=True)
class Sum:
    """Of a column's cells, whose decimal mark is not known yet: the sum under the point, and that under the comma."""

    by_point: float = 0.0
    by_comma: float = 0.0
    terms: int = 0  # The cells that are not 0.

    @classmethod
    def of(cls, cells: Any) -> "Sum":
        """For a Series, or a column of Arrow's."""
        if isinstance(cells, pd.Series) and cells.dtype.kind in "iuf":
            return cls._of_numbers(as_doubles(cells), as_doubles(cells))
        texts = arrow_text(cells)
        if texts is not None and (values := bare_numbers(texts, ".", NO_VALUE)) is not None:
            return cls._of_numbers(values, values)
        column = TextColumn("", cells, IN_MEMORY)
        readings = np.tile(seconds_in(column), (2, 1))
        for shape in column.shapes(of_amounts=True):
            if amount := amount_of(shape.text):
                end = amount.start + len(amount.numeral)
                for reading, mark in zip(readings, (amount.marks[0], amount.marks[-1]), strict=True):
                    reading[shape.places] = amount.signed(shape.doubles(amount.start, end, mark))
        return cls._of_numbers(*(column.by_row(reading, 0.0) for reading in readings))

    @classmethod
    def _of_numbers(cls, by_point: NDArray[np.float64], by_comma: NDArray[np.float64]) -> "Sum":
        with np.errstate(all="ignore"):
            return cls(float(np.nansum(by_point)), float(np.nansum(by_comma)), int(np.count_nonzero(abs(by_point) > 0)))

    def __add__(self, other: "Sum") -> "Sum":
        return Sum(self.by_point + other.by_point, self.by_comma + other.by_comma, self.terms + other.terms)

    def is_stated_by(self, cell: Any) -> bool:
        """A sheet shows its cells rounded, so their sum may be a little off."""
        amount = amount_of(text := cell_text(cell))
        if ":" in text:
            amount = amount_of(str(seconds_in(TextColumn("", pd.Series([text]), IN_MEMORY))[0]))
        if amount is None or self.terms < 2:
            return False
        for mark, total in ((".", self.by_point), (",", self.by_comma)):
            decimals = len(amount.numeral.partition(mark)[2])
            rounding = min(10.0**-decimals * self.terms**0.5, abs(total) * (1e-3 if decimals else 1e-4))
            if total and abs(amount.value(mark) - total) <= rounding + 1e-6 * abs(total):
                return True
        return False
