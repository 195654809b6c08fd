"""The slips in a table that ruin a model."""

import re
from collections.abc import Sequence
from typing import Any
from unicodedata import normalize

from pyc50._caller import warn
from pyc50._checks import listing
from pyc50._columns.labels import Label, squeezed
from pyc50._columns.tables import Table
from pyc50._formula.tokens import quoted_name

_FEWEST_NUMBERS = 10  # A column with fewer different values does well enough as levels.
_MOST_CLASSES = 20  # An outcome with more different numbers is probably an amount.
_UNIT = r"(?:[$€£¥₹%]|[A-Z]{3}(?= ))"
_AMOUNT = re.compile(
    rf"\(?[-+\u2212]?\s*{_UNIT}?\s*[-+]?(?:\d[\d.,' \u00a0\u202f]*|[.,]\d+)(?:[eE][-+]?\d+)?"
    r"\s*(?:[$€£¥₹%]|(?<= )[a-z°][A-Za-z]*|(?<= )[A-Z]{3})?\)?"
)
_DOTTED_CODE = re.compile(r"\d+(\.\d{1,2}){2,}|(\d{1,3}\.){3}\d{1,3}|\d+( \d{1,2})+( \d+)?")  # Versions and the like.
_CODE_NAME = re.compile(
    r"(?i:zip|postal|plz|code|phone|sku|fips|naics)|(?:^|[\W_])(?i:id|no|nr|icd\d*)(?:$|[\W_])|[a-z]I[dD]$"
)
_TOTAL = re.compile(
    r"\W*((grand|sub)\W*)?(totals?|totale|totaal|sum|summe|gesamt\w*|合計|合计|итого)\W*", re.IGNORECASE
)


def _numbers_among(name: str, labels: Sequence[Label], *, are_levels: bool) -> tuple[list[str], list[str]] | None:
    """If the labels are amounts written as text: those that are, and the few that are not."""
    if len(labels) < _FEWEST_NUMBERS or _CODE_NAME.search(name):
        return None
    amounts, others = list[str](), list[str]()
    for label in labels:
        if not isinstance(label, str):
            continue
        is_amount = _AMOUNT.fullmatch(label.strip()) and not _DOTTED_CODE.fullmatch(label.strip())
        (amounts if is_amount else others).append(label)
        if len(others) > max(3, len(labels) // 20):
            return None
    if len(amounts) < _FEWEST_NUMBERS:
        return None
    if all(text.strip().isdecimal() for text in amounts):
        widths = {len(text.strip()) for text in amounts}
        is_padded = any(re.match(r"\s*0\d", text) for text in amounts)
        is_fixed_width = len(widths) == 1 and min(widths) >= (5 if others else 3)
        if is_padded or is_fixed_width or (are_levels and not others):  # Codes, or numbers made a factor on purpose.
            return None
    return amounts, others


def warn_if_numbers_are_text(name: str, labels: Sequence[Label], *, are_levels: bool) -> None:
    if found := _numbers_among(name, labels, are_levels=are_levels):
        amounts, others = found
        remedy = f"make {listing(others, 3)} missing" if others else "remove any signs or units"
        warn(
            f"column {name!r} holds numbers as text, such as {listing(amounts, 2)}, so each of its {len(labels):,} "
            f"values is a level of its own. To use it as numbers, {remedy} and convert it, as with pandas.to_numeric"
        )


def is_amount(name: str, classes: Sequence[Label]) -> bool:
    """Whether an outcome that was not made a factor looks like a quantity. Class numbers run on from 0 or 1."""
    if len(classes) <= _MOST_CLASSES or _CODE_NAME.search(name):
        return False
    if any(isinstance(label, str) for label in classes):
        return _numbers_among(name, classes, are_levels=False) is not None
    numbers = sorted(label for label in classes if isinstance(label, int | float))
    return bool(numbers) and not (numbers[0] in (0, 1) and numbers[-1] < 1.1 * len(numbers) + 1)


def refuse_an_amount(name: str, values: Sequence[Label]) -> None:
    """For the distinct values of an outcome that was not made a factor."""
    is_fractional = any(isinstance(value, float) and not value.is_integer() for value in values)
    if is_fractional or is_amount(name, values):
        raise ValueError(
            f"the outcome {name!r} {'has fractional values' if is_fractional else 'looks like an amount'}, such as "
            f"{listing(values, 3)}, but C5.0 predicts classes. Cut it into a few ranges; or if each value really is a "
            f"class, write factor({quoted_name(name)}) in a formula, or pass r.factor(y)"
        )


def warn_if_a_class_is_spelled_two_ways(name: str, classes: Sequence[Label]) -> None:
    """Short codes, such as `a` and `A`, may well be different classes."""
    first: dict[str, str] = {}
    for text in (squeezed(label) for label in classes if isinstance(label, str)):
        word = normalize("NFKC", text).casefold().rstrip(".")
        if len(word) > 2 and first.setdefault(word, text) != text:
            warn(f"the outcome {name!r} has both {first[word]!r} and {text!r}; if they are one class, spell them alike")
            return


def warn_if_last_row_is_a_total(table: Table) -> None:
    """A spreadsheet's closing row says so in one cell, which no other row of that column does."""
    columns: list[tuple[str, Any]] = [("the index", table.frame.index)]
    columns += [(f"column {name!r}", values) for name, values in table.text_arrays()]
    for where, values in columns:
        last = values[-1]
        if isinstance(last, str) and _TOTAL.fullmatch(last) and list(map(str, values)).count(last) == 1 < len(table):
            warn(f"the last row has {last!r} in {where}, and is fitted like any other; if it is a total, leave it out")
            return
