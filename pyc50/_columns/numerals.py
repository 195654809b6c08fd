"""Numbers as people write them: with either decimal mark, thousands set apart, a unit, or brackets for a negative."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

_GROUPING = " '\u2019\u00a0\u202f"
_OTHER_MARK = {".": ",", ",": "."}
_CURRENCY = r"[A-Z]{0,2}\$|[€£¥₹₩₽₺]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN"
_SHORT_UNIT = r"[%‰]|°[CF]?|[kmc]?[gml]|lbs?|oz|ft|mph|h|min|m?s|kWh?|[kKMGT]B"  # Any other needs a blank before it.
_AMOUNT = re.compile(
    rf"(?P<sign>[-+(]?)(?P<before>{_CURRENCY})?\s*(?P<inner>[-+(]?)(?P<numeral>[.,]?[0-9](?:[0-9.,{_GROUPING}]*[0-9.])?"
    rf"(?:[eE][-+]?[0-9]+)?|[Ii]nf(?:inity)?)(?:\s*(?P<after>{_CURRENCY}|{_SHORT_UNIT})|\s+(?P<word>[^\W\d][\w/]{{0,11}}))?"
    r"(?P<close>\)?)"
)
_ASCII = {0x2212: "-"} | {code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}  # From their full-width forms.


def _pattern(mark: str) -> re.Pattern[str]:
    grouped = rf"[1-9][0-9]{{0,2}}(?:[{_OTHER_MARK[mark]}{_GROUPING}][0-9]{{3}})+"
    in_lakhs = rf"[1-9][0-9]?(?:[{_OTHER_MARK[mark]}][0-9]{{2}})+[{_OTHER_MARK[mark]}][0-9]{{3}}"
    digits = rf"(?:[0-9]+|{grouped}|{in_lakhs})(?:[{mark}][0-9]*)?|[{mark}][0-9]+"
    return re.compile(rf"[-+]?(?:(?:{digits})(?:[eE][-+]?[0-9]+)?|(?i:inf|infinity|nan))")


NUMERALS = {mark: _pattern(mark) for mark in ".,"}  # By decimal mark.
_PLAIN = {mark: str.maketrans({mark: "."} | dict.fromkeys(_OTHER_MARK[mark] + _GROUPING)) for mark in ".,"}


class Amount(NamedTuple):
    numeral: str  # With its sign.
    unit: str = ""

    def value(self, mark: str) -> float | None:
        """None if it is no number under this decimal mark."""
        return float(self.numeral.translate(_PLAIN[mark])) if NUMERALS[mark].fullmatch(self.numeral) else None

    @property
    def is_doubtful(self) -> bool:
        """Whether it is two numbers, as `1,234` is."""
        return len({self.value("."), self.value(",")} - {None}) > 1


def amount_of(text: str) -> Amount | None:
    if NUMERALS["."].fullmatch(text) and text[-1].isdecimal():
        return Amount(text)
    match = _AMOUNT.fullmatch(text.strip().translate(_ASCII))
    if not match or len(sign := match["sign"] + match["inner"]) > 1 or (sign == "(") != bool(match["close"]):
        return None
    word = match["word"] or ""
    unit = (match["before"] or "") + (match["after"] or "") + (word.removesuffix("s") if len(word) > 3 else word)
    amount = Amount(sign.replace("(", "-") + match["numeral"], unit)
    return amount if any(pattern.fullmatch(amount.numeral) for pattern in NUMERALS.values()) else None


def likeliest_marks(amounts: Iterable[Amount]) -> str:
    """The decimal marks under which most of them are numbers: one, or both."""
    numerals = [amount.numeral for amount in amounts]
    point, comma = (sum(1 for numeral in numerals if NUMERALS[mark].fullmatch(numeral)) for mark in ".,")
    return "." * (point >= comma) + "," * (comma >= point)


def plain_numbers(texts: Any, mark: str | None, missing: Iterable[str]) -> NDArray[np.float64] | None:
    """Arrow's quick reading of a column of only bare numerals and missing values. For any other, None."""
    import pyarrow
    import pyarrow.compute

    first = texts[0].as_py() if len(texts) else None
    if first and first not in missing and not NUMERALS[mark or "."].fullmatch(first):
        return None
    if mark != "." and pyarrow.compute.any(pyarrow.compute.match_substring(texts, ".")).as_py():
        return None
    if mark == ",":
        texts = pyarrow.compute.replace_substring(texts, ",", ".")
    for has_marks in (False, True):
        with suppress(pyarrow.ArrowInvalid):
            if len(cells := without(texts, missing) if has_marks else texts) > 1000:
                cells.slice(0, 100).cast("float64")  # Arrow is slow to fail on many cells.
            return np.concatenate([[], *(part.to_numpy(zero_copy_only=False) for part in cells.cast("float64").chunks)])
    return None


def without(texts: Any, missing: Iterable[str]) -> Any:
    """A column of Arrow's, with these texts made missing."""
    import pyarrow
    import pyarrow.compute

    is_missing = pyarrow.compute.is_in(texts, pyarrow.array(list(missing), texts.type))
    return pyarrow.compute.if_else(is_missing, None, texts) if pyarrow.compute.any(is_missing).as_py() else texts
