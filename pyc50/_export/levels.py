"""Which level a value is, in SQL. This is the rule of `LevelIndex.find`, clause for clause."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from unicodedata import normalize

from pyc50._columns.labels import text_of
from pyc50._columns.levels import TRUTHS, LevelIndex
from pyc50._export.dialects import Dialect, real


@dataclass(frozen=True)
class Text:
    """A value as `text_of` writes it, except that a database has its own way with a fraction's digits."""

    sql: str
    is_number: str = "FALSE"  # Whether it was a number of a type that may have such digits.


def level_sql(dialect: Dialect, value: Text, index: LevelIndex, names: Mapping[int, str]) -> str:
    """The name of the level that a value is. A value that is none, or one with no name, is NULL."""
    x, squeezed, number = value.sql, dialect.squeezed(value.sql), dialect.number(value.sql)
    spelled = {text: names[place] for text, place in index.spelled.items() if place in names}
    for text, name in list(spelled.items()):
        for form in ("NFC", "NFD"):
            spelled.setdefault(normalize(form, text), name)
    plain = [text for text, name in spelled.items() if text == name]
    whens = [(dialect.among(x, plain), x)] if plain else []
    if trimmed := [text for text in plain if text.strip()]:
        whens.append((dialect.among(squeezed, trimmed), squeezed))
    whens += [(dialect.among(squeezed, [text]), dialect.string(name)) for text, name in spelled.items() if text != name]
    whens += [(condition, dialect.string(spelled[text])) for text, condition in _fractions(dialect, value, spelled)]
    for truth, place in index.truths.items():
        words = dialect.among(f"LOWER({squeezed})", [word for word, meaning in TRUTHS.items() if meaning == truth])
        whens.append((f"{words} OR {number} = {int(truth)}", dialect.string(names[place])))
    for amount, place in index.numbers.items():
        if abs(amount) <= 2**53 or isinstance(amount, float):  # A longer code is only its own digits.
            whens.append((f"{number} = {real(amount)}", dialect.string(names[place])))
    return case_sql(whens) if whens else dialect.text("NULL")


def lookup_sql(dialect: Dialect, value: Text, results: Iterable[tuple[object, str]]) -> str:
    """The result for the first label that is written as the value is, as in R's `match`."""
    by_text: dict[str, str] = {}
    for label, result in results:
        by_text.setdefault(text_of(label), result)
    whens = [(dialect.among(value.sql, [text]), result) for text, result in by_text.items()]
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


def number_in(text: str) -> float | None:
    try:
        return float(text)
    except ValueError:
        return None


def case_sql(whens: Iterable[tuple[str, str]], otherwise: str | None = None) -> str:
    clauses = " ".join(f"WHEN {condition} THEN {result}" for condition, result in whens)
    return f"CASE {clauses}{'' if otherwise is None else f' ELSE {otherwise}'} END"
