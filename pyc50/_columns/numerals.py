"""Numbers as people write them: with a decimal point or comma, and perhaps their thousands set apart."""

import re

_GROUPING = " '\u2019\u00a0\u202f"
_OTHER_MARK = {".": ",", ",": "."}


def _pattern(mark: str) -> re.Pattern[str]:
    digits = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{_OTHER_MARK[mark]}{_GROUPING}][0-9]{{3}})+)"
    return re.compile(
        rf"[-+\u2212]?(?:(?:{digits}(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][-+]?[0-9]+)?|(?i:inf|infinity|nan))"
    )


NUMERALS = {mark: _pattern(mark) for mark in ".,"}  # By decimal mark.
NO_NUMBER = ("", "?", "NA")  # What stands for a missing value among numbers.
_PLAIN = {
    mark: str.maketrans({mark: ".", "\u2212": "-"} | dict.fromkeys(_OTHER_MARK[mark] + _GROUPING)) for mark in ".,"
}


def plain_numeral(text: str, mark: str) -> str:
    """A numeral as Python writes it."""
    return text.translate(_PLAIN[mark])
