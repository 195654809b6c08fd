"""What a fit learnt of one column, by which every new value of it is read."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyc50._columns.levels import LevelIndex
from pyc50._columns.numbers import ColumnKind
from pyc50._columns.source import Source
from pyc50._decode.text import NO_VALUE, TextColumn


@dataclass(frozen=True)
class Decoder(ABC):
    """It turns a value into a number, a level or a missing value, or refuses it. No other row plays any part.

    Arrays, single records and the command line all call it, and an export spells out the tables that it holds.
    """

    name: str
    missing: tuple[str, ...] = ()  # The texts that mean a missing value. For numbers and dates, so do the usual ones.
    verbatim: bool = False  # Whether text was taken as R takes it: as it is written, with `N/A` for not applicable.
    left_out: str | None = None  # Why the column is no predictor, if it is not.
    header: str | None = None  # In a model from format version 2, what its file called it.

    @property
    @abstractmethod
    def kind(self) -> ColumnKind: ...

    @abstractmethod
    def decode(self, column: "pd.Series[Any]", source: Source, unseen: str = "error") -> "pd.Series[Any]":
        """New values, whatever their type, as the type that the column had at the fit."""

    def marks(self, source: Source) -> frozenset[str]:
        """Every text that is a missing value in a table from this source."""
        return NO_VALUE.union(self.missing, source.overrides.missing)

    def are_missing(self, labels: Any, source: Source, index: LevelIndex | None = None) -> NDArray[np.bool_]:
        """Which of some distinct values are marks of a missing one. It refuses none. `index` has the levels, if any."""
        if labels.dtype.kind not in "OU":
            return np.zeros(len(labels), bool)
        return ~TextColumn(self.name, pd.Series(labels), source, self.missing).is_known

    def described(self) -> dict[str, Any]:
        """Its row of `Model.columns`."""
        return {
            "kind": _KIND_NAMES.get(self.kind, self.kind),
            "unit": None,
            "format": None,
            "missing": self.missing,
            "merged": {},
            "left_out": self.left_out,
        }


_KIND_NAMES = {"numeric": "number", "logical": "bool", "text": "category", "factor": "category"}


class Learnt(NamedTuple):
    decoder: Decoder
    values: Any  # An array, with a value for each of the rows that it was learnt from.


def like(column: "pd.Series[Any]", values: Any) -> "pd.Series[Any]":
    """The values, under the column's name and row labels."""
    if values is not column:
        column = pd.Series(values, column.index, values.dtype, column.name)
    return column
