"""Giving a column of a file R's type: logical, integer, numeric or character."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from pyc50._columns.factors import as_factor
from pyc50._columns.numerals import NUMERALS, Amount, amount_of
from pyc50._columns.source import Source
from pyc50._decode.bare_numbers import BareColumn, bare_columns, bare_numbers
from pyc50._decode.levels import as_truths
from pyc50._decode.numbers import decimal_mark
from pyc50._decode.shapes import bytes_of
from pyc50._decode.text import TextColumn, Unreadable, arrow_text, without
from pyc50._decode.whole_tables import as_integers
from pyc50._read.headers import TableLayout
from pyc50._support.caller import warn

_LOGICAL = {"T": True, "TRUE": True, "F": False, "FALSE": False}
_FIRST_ROWS = 500


class FileColumn(NamedTuple):
    name: str
    cells: Any  # Arrow's text.
    kind: str | None  # From `colClasses`.


def as_in_r(
    columns: list[FileColumn], source: Source, layout: TableLayout, *, strip: bool, as_factors: bool
) -> list[Any]:
    """As `colClasses` says, or else as the values show. Only a cell that is just one of the `na.strings` is missing."""
    import pyarrow.compute

    if strip:
        columns = [column._replace(cells=pyarrow.compute.utf8_trim(column.cells, " \t")) for column in columns]
    bare: list[BareColumn | None] = [None] * len(columns)
    if len(columns) > 1 and not any(map(_is_numeral, source.overrides.missing)):
        bare = bare_columns([column.cells for column in columns], {*source.policy.blanks, *source.overrides.missing})
    typed = []
    for column, numbers in zip(columns, bare, strict=True):
        if numbers is None or column.kind is not None:
            typed.append(_of_any_type(column, source, layout, as_factors))
        elif numbers.decimal:
            typed.append(numbers.values)
        else:
            typed.append(as_integers(numbers.values, np.int32))
    return typed


def _of_any_type(column: FileColumn, source: Source, layout: TableLayout, as_factors: bool) -> Any:
    name, cells, kind = column
    if kind not in ("character", "factor"):
        try:
            values = _typed(name, cells, kind, source)
        except Unreadable:  # R has one decimal mark for the whole file, which another column may show.
            overrides = replace(source.overrides, decimal=_mark_of_file(layout))
            values = _typed(name, cells, kind, replace(source, overrides=overrides))
        if values is not None:
            return values
    text = without(cells.fill_null("") if cells.null_count else cells, source.overrides.missing).to_pandas()
    if kind == "factor" or (kind is None and as_factors):
        return as_factor(text)
    return text.array


def _mark_of_file(layout: TableLayout) -> str | None:
    amounts = (amount_of(field) for row in layout.sample for field in row.fields)
    shown = {amount.marks for amount in amounts if amount and len(amount.marks) == 1}
    return shown.pop() if len(shown) == 1 else None


def _typed(name: str, cells: Any, kind: str | None, source: Source) -> Any:
    """None for text."""
    missing = {*source.policy.blanks, *source.overrides.missing}
    if kind is None and _starts_as_text(cells, missing):
        return None
    texts = arrow_text(cells)
    if any(map(_is_numeral, source.overrides.missing)):
        texts = without(texts, source.overrides.missing)
    mark = source.overrides.decimal or "."
    values = None
    if kind != "logical" and (source.overrides.decimal or source.separator == "," or not _has_any(texts, ".")):
        values = bare_numbers(texts, mark, missing)
    if values is None or (np.isnan(values[:1]).all() and np.isnan(values).all()):
        values, mark = _from_text(TextColumn(name, texts, source), kind, missing)
    if values is None or values.dtype != np.float64 or kind == "numeric":
        return values
    whole = as_integers(values, np.int32)
    if kind == "integer" and whole is values and not np.isnan(values).all():
        raise ValueError(f"column {name!r} of {source.file} has numbers that are not integers")
    if whole is not values and kind is None and _has_any(texts, mark + "eE"):  # To R, 99.0 is no integer.
        if _has_any(texts.filter(~np.isnan(values)), mark + "eE"):
            return values
        return whole
    return whole


def _starts_as_text(cells: Any, missing: set[str]) -> bool:
    """Whether its first rows have words, and nothing that is a truth or a number."""
    first = cells[0].as_py() if len(cells) else None
    if first and _is_numeral(first):
        return False
    texts = map(str.strip, cells.slice(0, _FIRST_ROWS).unique().drop_null().to_pylist())
    known = [text for text in texts if text not in missing]
    return bool(known) and not any(text in _LOGICAL or _is_numeral(text) for text in known)


def _has_any(texts: Any, characters: str) -> bool:
    data, starts = bytes_of(texts)
    written = data[starts[0] : starts[-1]].tobytes()
    return any(character.encode() in written for character in characters)


def _is_numeral(text: str) -> bool:
    return any(pattern.fullmatch(text) for pattern in NUMERALS.values())


def _from_text(column: TextColumn, kind: str | None, missing: set[str]) -> tuple[Any, str]:
    """The values, or None for text; and their decimal mark."""
    texts = [text.strip() for text in column.texts]
    known = [place for place, text in enumerate(texts) if text not in missing]
    words = [place for place in known if texts[place] not in _LOGICAL]
    if kind == "logical" and words:
        raise ValueError(f"{column.where(words[:1])} is not TRUE or FALSE")
    if kind == "logical" or (kind is None and not words and (known or "?" not in texts)):
        return as_truths(column, [_LOGICAL.get(text) for text in texts]), "."

    others = [place for place in known if not _is_numeral(texts[place])]
    if not others:
        amounts = {place: _as_amount(texts[place]) for place in known}
        mark = decimal_mark(column, [(amount, [place]) for place, amount in amounts.items()]) or "."
        others = [place for place, amount in amounts.items() if mark not in amount.marks]
    if not others:
        numbers = np.full(len(texts), np.nan)
        numbers[known] = [amount.value(mark) for amount in amounts.values()]
        return column.by_row(numbers, np.nan), mark
    if kind is not None:
        raise ValueError(f"{column.where(others[:1])} is not a number")
    if len(others) <= 3 and len(known) >= 3 * len(others) + 2:
        warn(f"{column.where(others[:1])} is not a number, so the column is text; if it is missing, pass na_strings=")
    return None, "."


def _as_amount(numeral: str) -> Amount:
    """R reads no unit, so the whole cell is a numeral."""
    return Amount(numeral, 0, "".join(mark for mark, pattern in NUMERALS.items() if pattern.fullmatch(numeral)))
