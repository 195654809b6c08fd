"""Giving a column of text R's type: logical, integer, numeric or character."""

import re
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pyc50._caller import warn

_LOGICAL = {"T": True, "TRUE": True, "F": False, "FALSE": False}
_NO_NUMBER = ("", "?", "NA")  # Missing in a column of numbers, whatever `na_strings` says.
_INTEGER = re.compile(r"[-+]?[0-9]{1,10}")


def _number_pattern(mark: str, group: str) -> re.Pattern[str]:
    digits = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{group} '\u2019\u00a0\u202f][0-9]{{3}})+)"
    return re.compile(
        rf"[-+\u2212]?(?:(?:{digits}(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][-+]?[0-9]+)?|(?i:inf|infinity|nan))"
    )


_NUMBERS = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
_PLAIN = {
    mark: str.maketrans({mark: ".", "\u2212": "-"} | dict.fromkeys(f"{group} '\u2019\u00a0\u202f"))
    for mark, group in (".,", ",.")
}


class Cells:
    """One column, held as its distinct texts."""

    def __init__(
        self, name: str, texts: Sequence[str], lines: Sequence[int], missing: Collection[str], strip: bool
    ) -> None:
        self.name, self.lines = name, lines
        self.codes, distinct = pd.factorize(np.array(texts, object))
        self.texts = [None if text in missing else text for text in (map(str.strip, distinct) if strip else distinct)]
        stripped = (text and text.strip() for text in self.texts)
        self.values = [None if text in _NO_NUMBER or text in missing else text for text in stripped]
        self.known = [value for value in self.values if value is not None]

    @cached_property
    def marks(self) -> list[str]:
        """The decimal marks under which the whole column is numbers."""
        return [mark for mark, pattern in _NUMBERS.items() if all(map(pattern.fullmatch, self.known))]

    def where(self, value: str) -> str:
        row = int(np.argmax(self.codes == self.values.index(value)))
        return f"line {self.lines[row]}: {value!r} in column {self.name!r}"

    def typed(self, kind: str | None, mark: str) -> "pd.Series[Any]":
        logical = all(value in _LOGICAL for value in self.known)
        if kind is None and not self.known and "?" in self.texts:
            kind = "numeric"
        if kind == "logical" or (kind is None and logical):
            self._require(_LOGICAL.__contains__, "TRUE or FALSE")
            return self._series([_LOGICAL.get(value or "") for value in self.values], "bool", "boolean")
        if kind in ("character", "factor") or (kind is None and mark not in self.marks):
            if kind is None:
                self._warn_if_nearly_numbers(mark)
            return pd.Series(np.array(self.texts, object)[self.codes])
        if mark not in self.marks:
            self._require(_NUMBERS[mark].fullmatch, "a number")
        plain = [value and value.translate(_PLAIN[mark]) for value in self.values]
        if kind != "numeric" and all(
            not text or (_INTEGER.fullmatch(text) and abs(int(text)) < 2**31) for text in plain
        ):
            return self._series([text and int(text) for text in plain], "int64", "Int64")
        if kind == "integer":
            self._require(_INTEGER.fullmatch, "an integer")
        return pd.Series(np.array([float(text or "nan") for text in plain])[self.codes])

    def _series(self, values: list[Any], plain: str, nullable: str) -> "pd.Series[Any]":
        return pd.Series(values, dtype=nullable if None in values else plain).take(self.codes)

    def _require(self, is_valid: Any, what: str) -> None:
        for value in self.known:
            if not is_valid(value):
                raise ValueError(f"{self.where(value)} is not {what}")

    def _warn_if_nearly_numbers(self, mark: str) -> None:
        others = [value for value in self.known if not _NUMBERS[mark].fullmatch(value)]
        if len(others) <= 3 and len(self.known) >= 3 * len(others) + 2:
            warn(f"{self.where(others[0])} is not a number, so the column is text; if it is missing, see na_strings")


def decimal_mark(columns: Sequence[Cells], separator: str) -> str:
    """The mark that the file's numbers use. `1,234` alone could be either, as could `1.234`, which R reads as is."""
    decided = {cells.marks[0]: cells for cells in columns if len(cells.marks) == 1}
    if len(decided) == 2 and separator != ",":
        examples = [
            cells.where(next(v for v in cells.known if not _NUMBERS[other].fullmatch(v)))
            for other, cells in zip(",.", (decided["."], decided[","]), strict=True)
        ]
        raise ValueError(f"the file has two decimal marks ({'; '.join(examples)}); pass dec=")
    if decided:
        return "." if "." in decided else ","
    for cells in columns:
        if cells.marks and (doubtful := next((value for value in cells.known if "," in value), None)):
            raise ValueError(
                f"{cells.where(doubtful)} could have a decimal comma or a thousands separator; pass dec=',' or dec='.'"
            )
    return "."
