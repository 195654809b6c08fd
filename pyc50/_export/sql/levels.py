"""Which level a value is, in SQL. It spells the tables of `LevelIndex.matchings`, in their order."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, assert_never
from unicodedata import normalize

import pandas as pd

from pyc50._columns.labels import spelling, text_of
from pyc50._columns.levels import TRUTHS, LevelIndex, Matching
from pyc50._columns.numbers import as_days
from pyc50._columns.source import IN_MEMORY
from pyc50._decode.levels import MISSING, LevelDecoder
from pyc50._export.sql.dialects import Dialect, real

_FORMS: tuple[Any, ...] = ("NFC", "NFD")


@dataclass(frozen=True)
class Text:
    """A value as `text_of` writes it, except that a database has its own way with a fraction's digits."""

    sql: str
    is_number: str = "FALSE"  # Whether it was a number or a truth, and not text.
    days: str | None = None  # Its value as a date, if it may have to match one.

    @property
    def needs(self) -> list[str | None]:
        """Each of its parts is a column or a constant."""
        return [self.sql, self.is_number, self.days]


def level_sql(dialect: Dialect, value: Text, decoder: LevelDecoder, index: LevelIndex, names: Mapping[int, str]) -> str:
    """The name of the level that a value is. A value that is none, or one with no name, is NULL."""
    whens = []
    if hiding := [mark for mark in marks_among(decoder, index) if index.find(mark) in names]:
        whens.append((dialect.among(dialect.trimmed(value.sql), hiding), dialect.text("NULL")))
    for by, places in index.matchings(case_matters=decoder.case_matters):
        named = {key: names[place] for key, place in places.items() if place in names}
        if by == "spelling":
            named = _with_other_spellings(named, decoder, index, names)
        whens += _whens(dialect, value, by, named)
    return case_sql(whens) if whens else dialect.text("NULL")


def _whens(dialect: Dialect, value: Text, by: Matching, named: Mapping[Any, str]) -> list[tuple[str, str]]:
    """For each key of one table, the condition that the value has it, and its level."""
    squeezed = dialect.squeezed(value.sql)
    bare = dialect.trimmed(squeezed)
    number = dialect.number(value.sql)
    conditions = {}
    match by:
        case "spelling":
            return _by_spelling(dialect, value, named)
        case "form":
            conditions = {key: dialect.among(bare, [key]) for key in named if key}
        case "letters":
            conditions = {key: dialect.among(f"LOWER({bare})", _lowered(key)) for key in named if key}
        case "truth":
            for truth in named:
                words = [word for word, meaning in TRUTHS.items() if meaning == truth]
                conditions[truth] = f"{dialect.among(f'LOWER({squeezed})', words)} OR {number} = {int(truth)}"
        case "number":
            for amount in named:
                if abs(amount) <= 2**53 or isinstance(amount, float):  # A longer code is only its own digits.
                    conditions[amount] = f"{number} = {real(amount)}"
        case "reading":
            for amount in named if value.is_number != "FALSE" else ():
                is_equal = f"{number} = {real(amount)}"
                if amount in (0, 1):
                    is_equal += f" OR {value.sql} = '{text_of(bool(amount))}'"
                conditions[amount] = f"{value.is_number} AND ({is_equal})"
        case _:
            assert_never(by)
    return [(condition, dialect.string(named[key])) for key, condition in conditions.items()]


def _with_other_spellings(
    spelled: dict[str, str], decoder: LevelDecoder, index: LevelIndex, names: Mapping[int, str]
) -> dict[str, str]:
    """No database folds accents or widths, and some fold the case only of ASCII."""
    spelled = dict(spelled)
    for text, name in list(spelled.items()):
        for form in _FORMS:
            spelled.setdefault(normalize(form, text), name)
    for text, _ in decoder.merged:
        place = decoder.place_of(text, index, IN_MEMORY)
        if not text.isascii() and place is not None and place in names:
            spelled.setdefault(spelling(text), names[place])
    return spelled


def _by_spelling(dialect: Dialect, value: Text, spelled: Mapping[str, str]) -> list[tuple[str, str]]:
    squeezed = dialect.squeezed(value.sql)
    whens = [(condition, dialect.string(spelled[text])) for text, condition in _dates(value, spelled)]
    if plain := [text for text, name in spelled.items() if text == name]:
        whens.append((dialect.among(value.sql, plain), value.sql))
    if trimmed := [text for text in plain if text.strip()]:
        whens.append((dialect.among(squeezed, trimmed), squeezed))
    whens += [(dialect.among(squeezed, [text]), dialect.string(name)) for text, name in spelled.items() if text != name]
    whens += [(condition, dialect.string(spelled[text])) for text, condition in _fractions(dialect, value, spelled)]
    return whens


def marks_among(decoder: LevelDecoder, index: LevelIndex) -> list[str]:
    """The texts that are missing, since they are marks and none of these levels."""
    return sorted(mark for mark in decoder.marks(IN_MEMORY) if decoder.place_of(mark, index, IN_MEMORY) == MISSING)


def _lowered(key: str) -> list[str]:
    """What LOWER may make of a word in any of its cases, since some databases lower only ASCII."""
    cases = [normalize(form, text) for text in (key, key.upper(), key.capitalize(), key.title()) for form in _FORMS]
    return list(
        dict.fromkeys(
            text.encode().lower().decode()
            for text in cases
            if text.lower() == key or text.lower() == normalize("NFD", key)
        )
    )


def lookup_sql(dialect: Dialect, value: Text, results: Iterable[tuple[object, str]]) -> str:
    """The result for the first label that is written as the value is, as in R's `match`."""
    by_text: dict[str, str] = {}
    for label, result in results:
        by_text.setdefault(text_of(label), result)
    whens = [(condition, by_text[text]) for text, condition in _dates(value, by_text)]
    whens += [(dialect.among(value.sql, [text]), result) for text, result in by_text.items()]
    whens += [(condition, by_text[text]) for text, condition in _fractions(dialect, value, by_text)]
    return case_sql(whens) if whens else "NULL"


def _fractions(dialect: Dialect, value: Text, texts: Iterable[str]) -> list[tuple[str, str]]:
    """The texts that a fraction could be written as, each with the condition that the value agrees to 15 digits."""
    found = []
    for text in texts if value.is_number != "FALSE" else ():
        if (amount := number_in(text)) is not None and text_of(amount) == text and not text.lstrip("-").isdecimal():
            near = f"ABS({dialect.number(value.sql)} - {real(amount)}) <= {real(5e-15 * abs(amount), 3)}"
            found.append((text, f"{value.is_number} AND {near}"))
    return found


def _dates(value: Text, texts: Iterable[str]) -> list[tuple[str, str]]:
    """The texts that are dates, each with the condition that the value is that moment, however it is printed."""
    dates = list(filter(is_date_text, texts)) if value.days else []
    return [
        (text, f"{value.days} = {real(days)}")
        for text, days in zip(dates, as_days(pd.Series(dates, dtype=object)), strict=True)
    ]


def is_date_text(text: str) -> bool:
    is_iso = re.fullmatch(r"\d{4}-\d\d-\d\d( [-+:.\d]+)?", text) is not None
    return is_iso and pd.to_datetime(text, format="ISO8601", errors="coerce") is not pd.NaT


def number_in(text: str) -> float | None:
    try:
        return float(text)
    except ValueError:
        return None


def case_sql(whens: Iterable[tuple[str, str]], otherwise: str | None = None) -> str:
    clauses = " ".join(f"WHEN {condition} THEN {result}" for condition, result in whens)
    return f"CASE {clauses}{'' if otherwise is None else f' ELSE {otherwise}'} END"
