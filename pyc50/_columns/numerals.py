"""Numbers as people write them: with either decimal mark, thousands set apart, a unit, brackets, or as a limit."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

from pyc50._columns.labels import narrowed

SPACING = " '\u2019\u00a0\u202f"  # These set off thousands under either decimal mark.
OTHER_MARK = {".": ",", ",": "."}

# How far a limit, such as an assay's `<0.3`, lies from its number, as a share of it. Single precision keeps them apart.
LIMIT_STEPS = {"": 0.0, "<": -1e-6, "<=": -5e-7, "≤": -5e-7, ">": 1e-6, ">=": 5e-7, "≥": 5e-7}

_CURRENCY = r"[A-Z]{0,2}\$|[€£¥₹₩₽₺]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN"
_SHORT_UNIT = r"[%‰]|°[CF]?|[kmc]?[gml]|lbs?|oz|ft|mph|h|min|m?s|kWh?|[kKMGT]B"  # Other units need a blank first.
_AMOUNT = re.compile(
    rf"""
    (?: (?P<limit> [<>]=? | [≤≥] ) \s* )?
    (?P<sign> [-+(\u2212]? ) (?P<before> {_CURRENCY} )? \s* (?P<inner> [-+(\u2212]? )
    (?P<numeral> [.,]? [0-9] (?: [0-9.,{SPACING}]* [0-9.] )? (?: [eE][-+]?[0-9]+ )? | [Ii]nf(?:inity)? )
    (?: \s* (?P<after> {_CURRENCY} | {_SHORT_UNIT} ) | \s+ (?P<word> [^\W\d] (?: [^\W\d] | / ){{0,11}} [0-9]? ) )?
    (?P<close> \)? )
    """,
    re.VERBOSE,
)


def _pattern(mark: str) -> re.Pattern[str]:
    other = OTHER_MARK[mark]
    in_thousands = rf"[1-9][0-9]{{0,2}}(?:[{other}{SPACING}][0-9]{{3}})+"
    in_lakhs = rf"[1-9][0-9]?(?:[{other}][0-9]{{2}})+[{other}][0-9]{{3}}"
    digits = rf"(?:[0-9]+|{in_thousands}|{in_lakhs})(?:[{mark}][0-9]*)?|[{mark}][0-9]+"
    return re.compile(rf"[-+]?(?:(?:{digits})(?:[eE][-+]?[0-9]+)?|(?i:inf|infinity|nan))")


NUMERALS = {mark: _pattern(mark) for mark in ".,"}  # The pattern of a numeral, for each decimal mark.
_AS_PYTHON = {mark: str.maketrans({mark: "."} | dict.fromkeys(OTHER_MARK[mark] + SPACING)) for mark in ".,"}


@dataclass(frozen=True)
class Percentage:
    """A workbook's cell that shows this number before a `%`."""

    shown: float

    def __str__(self) -> str:
        return f"{self.shown:.15g}%"


class Amount(NamedTuple):
    numeral: str  # Its digits, marks and exponent.
    start: int  # Where the numeral begins in its text.
    marks: str  # The decimal marks under which it is a number: one of them, or both.
    sign: str = ""  # The sign as it is written, which may be a bracket.
    unit: str = ""
    limit: str = ""

    @property
    def is_doubtful(self) -> bool:
        """Whether it is two numbers, as `1,234` is."""
        return len(self.marks) == 2 and ("." in self.numeral or "," in self.numeral)

    def value(self, mark: str | None = None) -> float:
        """The decimal mark matters only if it is doubtful, and is by default the point."""
        if mark is None or mark not in self.marks:
            mark = self.marks[0]
        return float(self.signed(float(self.numeral.translate(_AS_PYTHON[mark]))))

    def signed(self, sizes: Any) -> Any:
        """Numerals' values, under this amount's sign and limit."""
        values = sizes if self.sign in ("", "+") else -sizes
        if self.limit:
            return values + LIMIT_STEPS[self.limit] * (sizes + (sizes == 0))
        return values


def amount_of(text: str) -> Amount | None:
    match = _AMOUNT.fullmatch(narrowed(text).strip())
    if not match:
        return None
    sign = match["sign"] + match["inner"]
    if len(sign) > 1 or (sign == "(") != bool(match["close"]):
        return None
    marks = "".join(mark for mark, pattern in NUMERALS.items() if pattern.fullmatch(match["numeral"]))
    if not marks:
        return None
    word = match["word"] or ""
    if len(word) > 3:
        word = word.removesuffix("s")
    unit = (match["before"] or "") + (match["after"] or "") + word
    return Amount(match["numeral"], match.start("numeral"), marks, sign, unit, match["limit"] or "")
