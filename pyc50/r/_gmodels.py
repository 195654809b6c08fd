"""gmodels' `CrossTable`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Never

import numpy as np
import pandas as pd

from pyc50._columns.labels import r_text
from pyc50._support.checks import flag, refuse_unknown, whole
from pyc50._support.types import ColumnLike
from pyc50.r._tables import prop_table, table

_CHI = "Chi-square contribution"
_ROW = "N / Row Total"
_COLUMN = "N / Col Total"
_TABLE = "N / Table Total"


@dataclass(frozen=True, eq=False, repr=False)
class CrossTabulation:
    """What `CrossTable` returns. It prints as R's table.

    Attributes
    ----------
    t
        The counts.
    prop_row, prop_col, prop_tbl
        Each count as a share of its row, of its column, and of the table.

    Examples
    --------
    >>> from pyc50 import r
    >>> r.CrossTable(["a", "b", "b"], ["u", "u", "v"]).prop_row.values.tolist()
    [[1.0, 0.0], [0.5, 0.5]]
    """

    t: pd.DataFrame
    prop_row: pd.DataFrame
    prop_col: pd.DataFrame
    prop_tbl: pd.DataFrame
    _contents: list[str]
    _digits: int

    def __repr__(self) -> str:
        rule = f"|{'-' * 25}|"
        legend = ["   Cell Contents", rule, *(f"| {name:>23} |" for name in ("N", *self._contents)), rule]
        total = f"Total Observations in Table:  {self.t.to_numpy().sum()} "
        return "\n".join(["", " ", *legend, "", " ", total, "", " ", *self._grid(), "", " "])

    def _grid(self) -> Iterator[str]:
        counts = self.t.to_numpy()
        rows = list(map(r_text, self.t.index))
        columns = list(map(r_text, self.t.columns))
        margin = max(map(len, [str(self.t.index.name), "Column Total", *rows]))
        width = max(len("Row Total"), self._digits + 2, *map(len, columns))
        rule = "-" * (margin + 1) + "|" + ("-" * (width + 2) + "|") * (len(columns) + 1)

        def line(label: str, cells: Sequence[object]) -> str:
            texts = (f"{cell:.{self._digits}f}" if isinstance(cell, float) else str(cell) for cell in cells)
            return f"{label:>{margin}} | " + "".join(f"{text:>{width}} | " for text in texts)

        by_row = counts.sum(axis=1)
        by_column = counts.sum(axis=0)
        total = counts.sum()
        expected = np.outer(by_row, by_column) / total
        figures = {
            _CHI: (expected - counts) ** 2 / expected,
            _ROW: self.prop_row,
            _COLUMN: self.prop_col,
            _TABLE: self.prop_tbl,
        }
        yield f"{'':>{margin}} | {self.t.columns.name} "
        yield from (line(str(self.t.index.name), [*columns, "Row Total"]), rule)
        for place, label in enumerate(rows):
            yield line(label, [*counts[place], by_row[place]])
            for name in self._contents:
                yield line("", [*np.asarray(figures[name])[place], by_row[place] / total if name == _ROW else ""])
            yield rule
        yield line("Column Total", [*by_column, total])
        if _COLUMN in self._contents:
            yield line("", [*(by_column / total), ""])
        yield rule


def CrossTable(
    x: ColumnLike | pd.DataFrame,
    y: ColumnLike | None = None,
    digits: int = 3,
    *,
    prop_r: bool = True,
    prop_c: bool = True,
    prop_t: bool = True,
    prop_chisq: bool = True,
    dnn: Sequence[str] | None = None,
    **unknown: Never,
) -> CrossTabulation:
    """gmodels' `CrossTable`: counts of the pairs of levels of two vectors, with their shares. Print the result.

    Parameters
    ----------
    x, y
        The rows and the columns; or `x` alone, as a `table` of two vectors.
    digits
        The decimals in each share.
    prop_r, prop_c, prop_t, prop_chisq
        Whether to show each cell's share of its row, of its column and of the table, and its part of chi-squared.
    dnn
        The two titles. By default, the names of the Series.

    Returns
    -------
    CrossTabulation
        It prints as R's table.

    Examples
    --------
    >>> from pyc50 import data, r
    >>> credit = data("credit_data")
    >>> "Total Observations in Table:  4454" in str(r.CrossTable(credit["Status"], credit["Records"]))
    True
    """
    refuse_unknown("CrossTable", unknown, ["digits", "prop_r", "prop_c", "prop_t", "prop_chisq", "dnn"])
    if isinstance(x, pd.DataFrame) == (y is not None):
        raise TypeError("CrossTable() takes two vectors, or one table of counts; for one vector, use r.table")
    counts = x if isinstance(x, pd.DataFrame) else table(x, y)  # type: ignore[arg-type]
    sides = (counts.index, counts.columns) if y is None else (x, y)
    titles = [getattr(side, "name", None) or usual for side, usual in zip(sides, "xy", strict=True)]
    counts = counts.loc[counts.sum(axis=1) > 0, counts.sum() > 0]
    if counts.empty or (dnn is not None and (isinstance(dnn, str) or len(dnn) != 2)):
        raise ValueError("there are no pairs without a missing value" if counts.empty else "dnn must be two titles")

    switches = {_CHI: flag("prop_chisq", prop_chisq), _ROW: flag("prop_r", prop_r), _COLUMN: flag("prop_c", prop_c)}
    if min(counts.shape) == 1:  # R takes it for a vector.
        switches = {}
        dnn = None
    contents = [name for name, shown in (switches | {_TABLE: flag("prop_t", prop_t)}).items() if shown]
    counts = counts.rename_axis(index=(dnn or titles)[0], columns=(dnn or titles)[1])
    shares = prop_table(counts, 1), prop_table(counts, 2), prop_table(counts)
    return CrossTabulation(counts, *shares, contents, whole("digits", digits, 0, 15))
