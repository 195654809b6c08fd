"""What a column of text means. It is learnt once, as a `Reading`, by which new rows are then read.

`interpret` has the steps in order. docs/reading.md has the same as a table.
"""

import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyc50._caller import argument
from pyc50._columns.dates import ISO, formats_of, is_day_first, moments_of
from pyc50._columns.labels import squeezed
from pyc50._columns.levels import TRUTHS
from pyc50._columns.names import is_code_name, quoted_name
from pyc50._columns.numerals import Amount, amount_of
from pyc50._columns.text import TextColumn, Unreadable

_FEWEST_NUMBERS = 10  # Fewer different numerals do well enough as levels.
_FEWEST_IDENTIFIED = 50
POSTCODE_NAME = re.compile(r"(?i)zip|post_?(al|[ .]?code)|plz")


@dataclass(frozen=True)
class Reading:
    decimal: str | None = None  # The decimal mark, if anything showed it.
    unit: str = ""
    format: str | None = None  # Of dates, as `strptime` writes it.
    missing: tuple[str, ...] = ()  # The caller's own marks of a missing value.
    as_r: bool = False  # Whether nothing was interpreted, so that text stays as it is and `N/A` is not applicable.


def interpret(column: TextColumn) -> tuple[Reading, Any]:
    """How to read a column, and its values: an array of numbers, dates or truths, or a Categorical of its levels."""
    reading = Reading(missing=column.conventions.missing)
    if (known := column.known()) and not _are_codes(column, known):
        for step in (_numbers, _dates, _truths):
            if found := step(column, known, reading):
                return found
    if not known and column.conventions.file and not set(column.texts) & {"-", "None", "."}:
        return reading, np.full(len(column.codes), np.nan)
    return reading, levels_of(column)


def _few(texts: list[str]) -> int:
    return max(3, len(texts) // 20)


def _are_codes(column: TextColumn, known: list[str]) -> bool:
    if not all(text.strip().isdecimal() for text in known):
        return False
    if POSTCODE_NAME.search(column.name) or any(re.match(r"\s*0\d", text) for text in known):
        return True
    return not column.conventions.file and all(len(text) == 5 for text in column.texts)


def _numbers(column: TextColumn, known: list[str], reading: Reading) -> tuple[Reading, Any] | None:
    amounts: dict[str, Amount] = {}
    for place, text in enumerate(known):
        if amount := amount_of(text):
            amounts[text] = amount
        elif place - len(amounts) >= _few(known):
            return None
    units = Counter(amount.unit for amount in amounts.values())
    is_uniform = len(amounts) == len(known) and len(units.keys() - {""}) < 2
    if len(units) > 3 or (len(amounts) < _FEWEST_NUMBERS and not (column.conventions.file and is_uniform)):
        return None
    if len(amounts) < len(known) and is_code_name(column.name):
        return None
    unit, mark = max(units, key=lambda unit: units[unit] if unit else units[unit] - 1), column.decimal_mark(amounts)
    values = {text: amount.value(mark or ".") for text, amount in amounts.items()}
    others = [t for t in known if values.get(t) is None or (amounts[t].unit != unit and values[t] != 0)]
    if others and len(amounts) < _FEWEST_NUMBERS:
        return None
    if others:
        raise _stray(column, others, f"numbers in {unit}" if unit else "numbers")
    return replace(reading, decimal=mark, unit=unit), _by_row(column, values, reading)


def _by_row(column: TextColumn, values: dict[str, float | None], reading: Reading) -> NDArray[np.float64]:
    numbers = np.array([values.get(text) for text in column.texts], np.float64)
    numbers[np.isin(numbers, numbers_in((*reading.missing, *column.conventions.missing)))] = np.nan
    return np.asarray(column.by_row(numbers, np.nan))


def numbers_in(marks: tuple[str, ...]) -> list[float]:
    """As a mark of a missing value, -999 is also -999.0."""
    return [value for mark in marks if (amount := amount_of(mark)) and (value := amount.value(".")) is not None]


def _dates(column: TextColumn, known: list[str], reading: Reading) -> tuple[Reading, Any] | None:
    texts, dayfirst = [text.strip() for text in known], column.conventions.dayfirst
    formats = dict.fromkeys(format for text in texts[: _few(texts[:400]) + 1] for format in formats_of(text))
    moments = {format: moments_of(texts, format) for format in formats if _suits(format, dayfirst)}
    if not moments:
        return None
    counts = {format: np.count_nonzero(~np.isnat(values)) for format, values in moments.items()}
    best, *rivals = (format for format in counts if counts[format] == max(counts.values()))
    others = [text for text, is_other in zip(known, np.isnat(moments[best]), strict=True) if is_other]
    is_mostly_dates = len(others) <= _few(known) or formats_of(others[0].strip())
    could_be_levels = counts[best] < _FEWEST_NUMBERS and (others or best.startswith(("%H", "%I")))
    if not is_mostly_dates or (could_be_levels and dayfirst is None):
        return None
    if others:
        raise _stray(column, others, "dates in one spelling")
    for rival in rivals:
        if (differs := moments[rival] != moments[best]).any():
            raise _either_order(column, known[np.argmax(differs)])
    return replace(reading, format=best), _moments_by_row(column, dict(zip(known, moments[best], strict=True)))


def _suits(format: str, dayfirst: bool | None) -> bool:
    return dayfirst is None or is_day_first(format) in (None, dayfirst)


def _moments_by_row(column: TextColumn, moments: dict[str, np.datetime64]) -> Any:
    never = np.datetime64("NaT", "us")
    return column.by_row(np.array([moments.get(text, never) for text in column.texts], never.dtype), never)


def _truths(column: TextColumn, known: list[str], reading: Reading) -> tuple[Reading, Any] | None:
    """`F` alone is more often a sex."""
    words = {text.strip() if len(text.strip()) == 1 else text.strip().lower() for text in known[:20]}
    if not column.conventions.file or not words <= {"true", "false", "T", "F"} or words in ({"F"}, {"T"}):
        return None
    return reading, column.truths([TRUTHS.get(text.strip().lower()) for text in column.texts])


def levels_of(column: TextColumn) -> pd.Categorical:
    """Texts that differ only in outer blanks or in the case of a word are one, spelled as it is most often."""
    conventions = column.conventions
    missing = {"?", *(("", "NA", *conventions.missing) if conventions.file else ())}
    texts = [text.strip() or ("" if conventions.file else text) for text in column.texts]
    keys = [None if text in missing else level_key(text) for text in texts]
    places, distinct = pd.factorize(np.array(keys, object))
    spellings = dict(zip(keys, texts, strict=True))
    if len(distinct) < len(texts) - keys.count(None):
        counts = Counter[str]()
        for text, count in zip(texts, np.bincount(column.codes + 1, minlength=len(texts) + 1)[1:], strict=True):
            counts[text] += int(count)
        spellings = {level_key(text): text for text, _ in reversed(counts.most_common())}
    levels = pd.Index([spellings[key] for key in distinct], dtype=object)
    return pd.Categorical.from_codes(column.by_row(places, -1), levels, validate=False)


def level_key(text: str) -> str:
    """`hid` and `hId`, or `AA` and `Aa`, may well be two things."""
    text = squeezed(text if text.isascii() else normalize("NFC", text))
    lower = text.lower()
    is_word = (lower == "no" or sum(map(str.isalpha, text)) > 2) and not any(map(str.isdigit, text))
    return lower if is_word and text in (lower.upper(), lower.capitalize(), lower.title()) else text


def is_identifier(column: "pd.Series[Any]") -> bool:
    """For a column of text, whether no value is there twice."""
    return column.iloc[:500].dropna().is_unique and column.count() >= _FEWEST_IDENTIFIED and column.dropna().is_unique


def _stray(column: TextColumn, others: list[str], what: str) -> Unreadable:
    return Unreadable(
        f"{column.where(others)}: the other cells are {what}. Mend that; or if it means a missing value, "
        f"{column.to_read(argument('na_values'))}; or to fit each value as a level, write "
        f"factor({quoted_name(column.name)}) in a formula"
    )


def _either_order(column: TextColumn, text: str) -> Unreadable:
    return Unreadable(
        f"{column.where([text])} could have the day or the month first; "
        f"{column.to_read(argument('dayfirst', True) + ' or ' + argument('dayfirst', False))}, or write "
        f"as.Date({quoted_name(column.name)}, format = ...) in a formula"
    )


def reread_numbers(column: TextColumn, reading: Reading) -> NDArray[np.float64]:
    """New rows of a column that was numbers. Each cell is read by itself, so that its batch cannot matter."""
    conventions, values = column.conventions, dict[str, float | None]()
    mark = conventions.decimal or reading.decimal or conventions.likely_mark
    for text in column.known(reading.missing):
        amount = amount_of(text)
        if amount and mark is None and amount.is_doubtful:
            raise column.doubt_of(text)
        if amount and amount.unit in ("", reading.unit):
            values[text] = amount.value(mark or ("." if amount.value(",") is None else ","))
        if values.get(text) is None:
            remedy = f" with the decimal mark {mark!r}; {column.to_read(argument('dec'))}" if text in values else ""
            unit = f" in {reading.unit}" if reading.unit else ""
            raise ValueError(f"{column.where([text])} is not a number{unit}{remedy}")
    return _by_row(column, values, reading)


def reread_dates(column: TextColumn, reading: Reading) -> NDArray[np.datetime64]:
    """New rows of a column that was dates: in that spelling, or in any other that leaves no doubt."""
    conventions, format, moments = column.conventions, reading.format or ISO, dict[str, np.datetime64]()
    dayfirst = is_day_first(format) if conventions.dayfirst is None else conventions.dayfirst
    left, formats = column.known(reading.missing), [format] if _suits(format, dayfirst) else []
    while left:
        for each in formats:
            parsed = moments_of([text.strip() for text in left], each)
            moments |= {text: moment for text, moment in zip(left, parsed, strict=True) if not np.isnat(moment)}
            left = [text for text in left if text not in moments]
        tried = formats
        formats = [each for text in left[:1] for each in formats_of(text.strip()) if _suits(each, dayfirst)]
        if formats and dayfirst is None and is_day_first(formats[0]) is not None:
            raise _either_order(column, left[0])
        if left and formats in (tried, []):
            order = "" if dayfirst is None else f" with the {'day' if dayfirst else 'month'} first"
            raise ValueError(f"{column.where(left[:1])} is not a date{order or ' like 2024-01-31'}")
    return np.asarray(_moments_by_row(column, moments))
