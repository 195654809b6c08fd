"""Columns whose type a file declares, as ARFF and C4.5's files do."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyc50._support.checks import listing


class DeclaredColumn:
    """The text of each row, None where it is missing, and the line that each came from."""

    def __init__(self, file: str, name: str, texts: Sequence[str | None], lines: Sequence[int]) -> None:
        self.file = file
        self.name = name
        self.lines = lines
        self.codes, self.distinct = pd.factorize(np.array(texts, object))

    def _each(self, convert: Callable[[str], Any], what: str) -> list[Any]:
        values = []
        for code, text in enumerate(self.distinct):
            try:
                values.append(convert(text))
            except (ValueError, KeyError):
                line = self.lines[int(np.argmax(self.codes == code))]
                raise ValueError(f"{self.file}, line {line}: {text!r} in column {self.name!r} is not {what}") from None
        return values

    def numbers(self, convert: Callable[[str], float] = float, what: str = "a number") -> Any:
        return np.array([*self._each(convert, what), np.nan])[self.codes]

    def dates(self, convert: Callable[[str], Any], what: str) -> Any:
        moments: list[Any] = [*self._each(convert, what), None]
        return pd.to_datetime(moments, utc=True).tz_localize(None)[self.codes]

    def factor(self, levels: Sequence[str], *, ordered: bool = False) -> Any:
        places = {level: place for place, level in enumerate(dict.fromkeys(levels))}
        codes = np.array([*self._each(places.__getitem__, f"one of its levels, {listing(levels)}"), -1])
        return pd.Categorical.from_codes(codes[self.codes], pd.Index(list(places)), ordered)


def frame_of(columns: dict[str, Any], size: int, outcome: str | None) -> pd.DataFrame:
    table = pd.DataFrame(columns, pd.RangeIndex(1, size + 1))
    table.attrs = {} if outcome is None else {"outcome": outcome}
    return table
