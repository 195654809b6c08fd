"""Giving a column of a file R's type: logical, integer, numeric or character."""

import re
from typing import Any

import numpy as np

from pyc50._caller import warn
from pyc50._columns.factors import as_factor
from pyc50._columns.numerals import NUMERALS, Amount, plain_numbers, without
from pyc50._columns.text import BLANKS, Conventions, TextColumn
from pyc50._columns.whole_columns import as_integers

_LOGICAL = {"T": True, "TRUE": True, "F": False, "FALSE": False}
_FIRST_ROWS = 500


def as_in_r(name: str, cells: Any, kind: str | None, conventions: Conventions, *, strip: bool, as_factors: bool) -> Any:
    """As `colClasses` says, or else as the values show. Only a cell that is just one of the `na.strings` is missing."""
    import pyarrow.compute

    cells = pyarrow.compute.utf8_trim(cells, " \t") if strip else cells
    if kind not in ("character", "factor") and (values := _typed(name, cells, kind, conventions)) is not None:
        return values
    text = without(cells.fill_null("") if cells.null_count else cells, conventions.missing).to_pandas()
    return as_factor(text) if kind == "factor" or (kind is None and as_factors) else text.array


def _typed(name: str, cells: Any, kind: str | None, conventions: Conventions) -> Any:
    """None for text."""
    if any(NUMERALS["."].fullmatch(mark) or NUMERALS[","].fullmatch(mark) for mark in conventions.missing):
        cells = without(cells, conventions.missing)
    missing = {*BLANKS, *conventions.missing}
    values = None if kind == "logical" else plain_numbers(cells, conventions.likely_mark, missing)
    if values is None or (np.isnan(values[:1]).all() and np.isnan(values).all()):
        first = [
            text
            for text in map(str.strip, cells.slice(0, _FIRST_ROWS).unique().drop_null().to_pylist())
            if text not in missing
        ]
        if kind is None and first and not any(text in _LOGICAL or _is_numeral(text) for text in first):
            return None
        values = _from_text(TextColumn(name, cells, conventions), kind, missing)
    if values is None or values.dtype != np.float64 or kind == "numeric":
        return values
    whole = as_integers(values)
    if kind == "integer" and whole is values and not np.isnan(values).all():
        raise ValueError(f"column {name!r} of {conventions.file} has numbers that are not integers")
    if whole is not values and kind is None and _has_decimals(cells, conventions.likely_mark or "."):
        return values
    return whole


def _has_decimals(cells: Any, mark: str) -> bool:
    """R's integers are those that are written so: 99.0 is not one."""
    return any(
        re.search(f"[{mark}eE]", text) for text in cells.slice(0, 20).to_pylist() if text and _is_numeral(text.strip())
    )


def _is_numeral(text: str) -> bool:
    return any(pattern.fullmatch(text) for pattern in NUMERALS.values())


def _from_text(column: TextColumn, kind: str | None, missing: set[str]) -> Any:
    known = [text for text in column.texts if text.strip() not in missing]
    if kind == "logical" or (
        kind is None and all(text.strip() in _LOGICAL for text in known) and (known or "?" not in column.texts)
    ):
        if others := [text for text in known if text.strip() not in _LOGICAL]:
            raise ValueError(f"{column.where(others[:1])} is not TRUE or FALSE")
        return column.truths([_LOGICAL.get(text.strip()) for text in column.texts])
    others = [text for text in known if not _is_numeral(text.strip())]
    if not others:
        mark = column.decimal_mark({text: Amount(text.strip()) for text in known}) or "."
        others = [text for text in known if not NUMERALS[mark].fullmatch(text.strip())]
    if not others:
        numbers = [None if text.strip() in missing else Amount(text.strip()).value(mark) for text in column.texts]
        return column.by_row(np.array(numbers, np.float64), np.nan)
    if kind is not None:
        raise ValueError(f"{column.where(others[:1])} is not a number")
    if len(others) <= 3 and len(known) >= 3 * len(others) + 2:
        warn(f"{column.where(others[:1])} is not a number, so the column is text; if it is missing, pass na_strings=")
    return None
