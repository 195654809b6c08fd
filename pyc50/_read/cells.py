"""Giving a column of text R's type: logical, integer, numeric or character."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from pyc50._caller import warn
from pyc50._columns.numerals import NO_NUMBER, NUMERALS, plain_numeral

_LOGICAL = {"T": True, "TRUE": True, "F": False, "FALSE": False}
_FIRST_ROWS = 500
INTEGER = re.compile(r"[-+]?[0-9]{1,10}")


class Cells:
    """One column of text. Its distinct values are looked at only until one shows that it is not numbers."""

    def __init__(
        self, name: str, texts: "pd.Series[Any]", missing: Collection[str], line_of: Callable[[int], int], strip: bool
    ) -> None:
        self.name, self.texts, self.missing, self.line_of, self.strip = name, texts, missing, line_of, strip

    @cached_property
    def _distinct(self) -> tuple[Any, list[str | None]]:
        """Each row's code, and each code's text without its blanks, or None if that is no value among numbers."""
        codes, labels = self.texts.factorize(use_na_sentinel=False)
        return codes, list(map(self._value, labels.tolist()))

    def _value(self, text: object) -> str | None:
        if not isinstance(text, str):
            return None
        value = text.strip()
        return None if value in NO_NUMBER or value in self.missing or text in self.missing else value

    @cached_property
    def _first(self) -> list[str]:
        return list(filter(None, map(self._value, self.texts.iloc[:_FIRST_ROWS].unique())))

    def known(self) -> Iterator[str]:
        """The values, some of them more than once. The first rows are often enough to tell what they are."""
        yield from self._first
        if len(self.texts) > _FIRST_ROWS:
            yield from filter(None, self._distinct[1])

    @cached_property
    def marks(self) -> list[str]:
        """The decimal marks under which the whole column is numbers."""
        if (first := next(self.known(), None)) and not any(pattern.fullmatch(first) for pattern in NUMERALS.values()):
            return []
        values = list(filter(None, self._distinct[1]))
        return [mark for mark, pattern in NUMERALS.items() if all(map(pattern.fullmatch, values))]

    def where(self, value: str) -> str:
        codes, values = self._distinct
        row = int(np.argmax(np.array([each == value for each in values])[codes]))
        return f"line {self.line_of(row)}: {value!r} in column {self.name!r}"

    def typed(self, kind: str | None, mark: str) -> "pd.Series[Any]":
        if kind is None and not any(self.known()) and "?" not in self.missing and (self.texts == "?").any():
            kind = "numeric"
        if kind == "logical" or (kind is None and all(value in _LOGICAL for value in self.known())):
            self._require(_LOGICAL.__contains__, "TRUE or FALSE")
            return self._series([_LOGICAL.get(value or "") for value in self._distinct[1]], "bool", "boolean")
        if kind in ("character", "factor") or (kind is None and mark not in self.marks):
            if kind is None:
                self._warn_if_nearly_numbers(mark)
            return self._text()
        if mark not in self.marks:
            self._require(NUMERALS[mark].fullmatch, "a number")
        plain = [value and plain_numeral(value, mark) for value in self._distinct[1]]
        if kind != "numeric" and all(
            not text or (INTEGER.fullmatch(text) and abs(int(text)) < 2**31) for text in plain
        ):
            return self._series([text and int(text) for text in plain], "int64", "Int64")
        if kind == "integer":
            self._require(INTEGER.fullmatch, "an integer")
        return pd.Series(np.array([float(text or "nan") for text in plain])[self._distinct[0]])

    def _text(self) -> "pd.Series[Any]":
        if not self.strip:
            return self.texts  # pandas has found what is missing.
        texts = self.texts.str.strip()
        return texts.where(~texts.isin(self.missing), None)

    def _series(self, values: list[Any], plain: str, nullable: str) -> "pd.Series[Any]":
        return pd.Series(values, dtype=nullable if None in values else plain).take(self._distinct[0])

    def _require(self, is_valid: Callable[[str], object], what: str) -> None:
        for value in self.known():
            if not is_valid(value):
                raise ValueError(f"{self.where(value)} is not {what}")

    def _warn_if_nearly_numbers(self, mark: str) -> None:
        if self._first and not any(map(NUMERALS[mark].fullmatch, self._first)):
            return
        others: dict[str, None] = {}
        for value in self.known():
            if not NUMERALS[mark].fullmatch(value):
                others[value] = None
                if len(others) > 3:
                    return
        needed = 3 * len(others) + 2
        if len(list(islice(filter(None, self._distinct[1]), needed))) == needed:
            first = self.where(next(iter(others)))
            warn(f"{first} is not a number, so the column is text; if it is missing, give r.read_csv na_strings=")


def decimal_mark(columns: Sequence[Cells], separator: str, usual: str | None, texts: Sequence[Cells]) -> str:
    """The mark that the file's numbers use. `1,234` alone could be either, as could `1.234`, which R reads as is.

    If they do not show which, it is the `usual` one, where that is known and no column that is to stay among
    the `texts` speaks against it.
    """
    decided = {cells.marks[0]: cells for cells in columns if len(cells.marks) == 1}
    if len(decided) == 2 and separator != ",":
        examples = [
            cells.where(next(value for value in cells.known() if not NUMERALS[other].fullmatch(value)))
            for other, cells in zip(",.", (decided["."], decided[","]), strict=True)
        ]
        raise ValueError(f"the file has two decimal marks ({'; '.join(examples)}); pass dec=")
    if decided:
        return "." if "." in decided else ","
    if usual and (separator == "," or all(usual in cells.marks or not cells.marks for cells in texts)):
        return usual
    for cells in columns:
        marked = (value for value in cells.known() if "," in value or (usual and "." in value))
        if cells.marks and (doubtful := next(marked, None)):
            kind = "comma" if "," in doubtful else "point"
            raise ValueError(
                f"{cells.where(doubtful)} could have a decimal {kind} or a thousands separator; pass dec=',' or dec='.'"
            )
    return usual or "."
