"""Text that holds amounts: whether a column does, which marks and unit it has, and reading new cells by those."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyc50._columns.levels import LevelIndex
from pyc50._columns.names import is_code_name, is_postcode_name
from pyc50._columns.numbers import ColumnKind, kind_of, plain_numeric
from pyc50._columns.numerals import OTHER_MARK, Amount, Percentage, amount_of
from pyc50._columns.source import Source
from pyc50._decode.bare_numbers import LEAST_INEXACT, bare_columns
from pyc50._decode.decoder import Decoder, Learnt, like
from pyc50._decode.levels import learn_levels
from pyc50._decode.shapes import Shape
from pyc50._decode.text import FEWEST_VALUES, TextColumn, Unreadable, arrow_chunks, cell_text
from pyc50._support.caller import argument

_LIMIT_SIGNS = frozenset("<>≤≥")
_UNSIGNED_EXPONENT = re.compile(r"\d+[eE]\d+")


class _Alike(NamedTuple):
    """The cells of one shape, and the amount that any of them is, but for its digits."""

    shape: Shape
    amount: Amount

    def values(self, mark: str) -> NDArray[np.float64]:
        start = self.amount.start
        return np.asarray(self.amount.signed(self.shape.doubles(start, start + len(self.amount.numeral), mark)))


@dataclass(frozen=True)
class NumberDecoder(Decoder):
    unit: str = ""
    decimal: str | None = None  # The decimal mark, if anything showed it.
    signs: str = ""  # What else the fit met within or around a numeral: thousands marks, brackets, the signs of limits.

    @property
    def kind(self) -> ColumnKind:
        return "numeric"

    @property
    def is_grouped(self) -> bool:
        """Whether the fit met the point or the comma as a thousands mark."""
        return self.decimal is not None and OTHER_MARK[self.decimal] in self.signs

    @property
    def has_limits(self) -> bool:
        return not _LIMIT_SIGNS.isdisjoint(self.signs)

    @cached_property
    def marked(self) -> list[float]:
        """The numbers that mean a missing value."""
        return numbers_in(self.missing)

    def without_marks_in(self, numbers: "pd.Series[Any]") -> "NumberDecoder":
        """A mark that has since been put among the numbers, as by `fillna(-1)`, is one of them."""
        present = numbers[numbers.isin(self.marked)].unique().tolist() if self.marked else []
        if present:
            return replace(self, missing=tuple(x for x in self.missing if not _is_marked(x, present)))
        return self

    def decode(self, column: "pd.Series[Any]", source: Source, unseen: str = "error") -> "pd.Series[Any]":
        if kind_of(column, self.name) in ("numeric", "logical"):
            numbers = plain_numeric(column)
        else:
            numbers = like(column, self._of_text(column, source))
        marked = self.marked + numbers_in(source.overrides.missing)
        return numbers.mask(numbers.isin(marked)) if marked else numbers

    def are_missing(self, labels: Any, source: Source, index: LevelIndex | None = None) -> NDArray[np.bool_]:
        marked = self.marked + numbers_in(source.overrides.missing)
        are_missing = super().are_missing(labels, source)
        if not marked:
            return are_missing
        are_marked = [_is_marked(cell_text(label), marked) for label in labels.tolist()]
        return np.asarray(are_missing | np.array(are_marked, bool))

    def _of_text(self, cells: "pd.Series[Any]", source: Source) -> NDArray[np.float64]:
        if (texts := arrow_chunks(cells)) is not None:
            (bare,) = bare_columns([texts], self.marks(source))
            if bare is not None and bare.decimal in (None, source.overrides.decimal or self.decimal or "."):
                return bare.values
        column = TextColumn(self.name, cells, source, self.missing)
        typed = _typed_amounts(column)
        values = np.full(len(column), np.nan)
        for place, (value, unit) in typed.items():
            if unit in ("", self.unit):
                values[place] = value
        alikes = (
            _Alike(shape, amount)
            for shape in column.shapes(typed, of_amounts=True)
            if (amount := amount_of(shape.text))
        )
        marked = [(alike, self._mark_for(alike, column)) for alike in alikes if self.accepts(alike.amount)]
        for alike, mark in marked:
            values[alike.shape.places] = alike.values(mark)
        _refuse_two_marks(column, marked)
        if self.decimal is None:  # The fit met no mark, so this column must leave no doubt of its own.
            decimal_mark(column, [(alike.amount, alike.shape.places) for alike, _ in marked])
        if len(unread := column.unread(values)):
            raise column.refusal(unread, f"a number in {self.unit}" if self.unit else "a number")
        return np.asarray(column.by_row(values, np.nan))

    def accepts(self, amount: Amount) -> bool:
        return amount.unit in ("", self.unit) and (self.has_limits or not amount.limit)

    def _mark_for(self, alike: _Alike, column: TextColumn) -> str:
        """A mark means what it meant at the fit. One that the fit never met is read only if it leaves no doubt."""
        amount = alike.amount
        told = column.source.overrides.decimal
        usual = self.decimal or "."
        if told is not None and told in amount.marks:
            return told
        if self.is_grouped and usual not in amount.marks:
            raise _other_mark(column, alike, usual)
        if len(amount.marks) == 1:
            return amount.marks
        if self.is_grouped or not amount.is_doubtful or usual in amount.numeral:
            return usual
        if self.decimal is not None and column.source.separator == ",":
            return "."
        raise two_meanings(column, alike.shape.places[0])

    def described(self) -> dict[str, Any]:
        """The format is an example, such as `1.234,5`."""
        thousands = next((sign for sign in self.signs if sign in ".,' \u2019\u00a0\u202f"), "")
        example = f"1{thousands}234{self.decimal or '.'}5" if thousands or self.decimal else None
        return super().described() | {"unit": self.unit or None, "format": example}


def _refuse_two_marks(column: TextColumn, marked: list[tuple[_Alike, str]]) -> None:
    """`0,5` beside `1.234` changes no answer, but shows that the latter may have been misread."""
    assumed = {mark for alike, mark in marked if alike.amount.is_doubtful}
    for alike, mark in marked:
        if OTHER_MARK[mark] in assumed and len(alike.amount.marks) == 1 and not column.source.overrides.decimal:
            raise _other_mark(column, alike, OTHER_MARK[mark])


def _other_mark(column: TextColumn, alike: _Alike, mark: str) -> ValueError:
    remedy = column.source.advice(argument("dec", OTHER_MARK[mark]))
    return ValueError(
        f"{column.where(alike.shape.places[:1])} is not a number with the decimal mark {mark!r}; {remedy}"
    )


def numbers_in(marks: Iterable[str]) -> list[float]:
    """As a mark of a missing value, -999 is also -999.0."""
    return [amount.value() for amount in map(amount_of, marks) if amount]


def learn_numbers(column: TextColumn, *, declared: bool = False) -> Learnt | None:
    """None unless it is meant as numbers, or is codes that look like them. `declared` is the user's word that it is."""
    typed = _typed_amounts(column)
    found = _amounts_in(column, typed, column.count if declared else column.most_strays)
    if found is None:
        return None
    if not declared and _are_codes(column, found):
        return learn_levels(column, are_codes=True)

    units = Counter(unit for _, unit in typed.values())
    for shape, amount in found:
        units[amount.unit] += len(shape.places)
    if not declared and not _is_meant_as_numbers(column, found, units):
        return None

    unit = max(units, key=lambda each: units[each] if each else units[each] - 1, default="")
    mark = decimal_mark(column, [(amount, shape.places) for shape, amount in found])
    values = np.full(len(column), np.nan)
    for place, (value, own_unit) in typed.items():
        if own_unit == unit or value == 0:
            values[place] = value
    for alike in found:
        if (mark or ".") in alike.amount.marks:
            own = alike.values(mark or ".")
            values[alike.shape.places] = own if alike.amount.unit == unit else np.where(own == 0, 0, np.nan)
    if len(strays := column.unread(values)):
        marked = numbers_in(column.source.overrides.missing)
        strays = strays[[not _is_marked(column.plain[place].as_py(), marked) for place in strays]]
    if len(strays):
        if units.total() < FEWEST_VALUES and not declared:
            return None
        raise column.strays(strays, f"numbers in {unit}" if unit else "numbers")
    if not declared and _merges_exponents(column, found, values):
        return learn_levels(column, are_codes=True)

    decoder = NumberDecoder(column.name, column.missing, unit=unit, decimal=mark, signs=_signs_in(found, mark))
    return with_overrides(decoder, column.by_row(values, np.nan), column.source)


def with_overrides(decoder: NumberDecoder, values: NDArray[np.float64], source: Source) -> Learnt:
    """The user's marks of a missing number apply; and the user's decimal mark, unless the cells showed the other."""
    if source.overrides.missing and decoder.marked:
        values[np.isin(values, decoder.marked)] = np.nan
    told = source.overrides.decimal
    if told is not None and decoder.decimal in (None, told):
        decoder = replace(decoder, decimal=told, signs="".join(sorted({*decoder.signs, OTHER_MARK[told]})))
    return Learnt(decoder, values)


def _is_marked(text: str, marked: list[float]) -> bool:
    """A mark such as -999 need not have its column's unit."""
    amount = amount_of(text)
    return amount is not None and amount.value() in marked


def _typed_amounts(column: TextColumn) -> dict[int, tuple[float, str]]:
    """The value and the unit of each cell that is a number already."""
    amounts = {place: (float(cell), "") for place, cell in column.typed_as(Real | Decimal).items()}
    return amounts | {place: (cell.shown, "%") for place, cell in column.typed_as(Percentage).items()}


def _amounts_in(column: TextColumn, typed: Iterable[int], most_strays: int) -> list[_Alike] | None:
    found = []
    strays = 0
    for shape in column.shapes(list(typed), of_amounts=True):
        if amount := amount_of(shape.text):
            found.append(_Alike(shape, amount))
        elif (strays := strays + len(shape.places)) > most_strays:
            return None
    return found


def _is_meant_as_numbers(column: TextColumn, found: list[_Alike], units: Counter[str]) -> bool:
    """A few numerals do well enough as levels, unless text was the only way to write a number."""
    has_words = units.total() < column.count
    if len(units) > 3 or (has_words and is_code_name(column.name)):
        return False
    limits = sum(len(shape.places) for shape, amount in found if amount.limit)
    if units.total() - limits >= FEWEST_VALUES:
        return True
    return column.source.policy.untyped and not has_words and not limits


def _are_codes(column: TextColumn, found: list[_Alike]) -> bool:
    """Whether, as numbers, they would lose a leading zero or a digit; or are postcodes."""
    for alike in found:
        numeral = alike.amount.numeral
        if re.match(r"0\d", numeral):
            return True
        is_long = len(numeral) > 15 and "e" not in numeral.lower()
        if is_long and (abs(alike.values(alike.amount.marks[0])) >= LEAST_INEXACT).any():
            return True
    if not found or not all(shape.text.isdecimal() for shape, _ in found):
        return False
    if sum(len(shape.places) for shape, _ in found) < column.count:
        return False
    lengths = {len(shape.text) for shape, _ in found}
    if is_postcode_name(column.name) and max(lengths) >= 4 and min(lengths) >= 3:
        return True
    return not column.source.policy.untyped and lengths == {5} and column.count == len(column)


def _merges_exponents(column: TextColumn, found: list[_Alike], values: NDArray[np.float64]) -> bool:
    """Whether codes such as `10E1` and `1E2` would become one number."""
    places = [place for shape, _ in found if _UNSIGNED_EXPONENT.fullmatch(shape.text) for place in shape.places]
    spellings = {column.plain[place].as_py().upper() for place in places}
    return len(spellings) > len(set(values[places]))


def decimal_mark(column: TextColumn, amounts: Sequence[tuple[Amount, Any]]) -> str | None:
    """From each amount, with the places of the cells that are like it. None if no cell needs one."""
    shown = Counter[str]()
    for amount, places in amounts:
        shown[amount.marks] += len(places)
    if shown["."] or shown[","]:
        return "." if shown["."] >= shown[","] else ","
    doubtful = [places[0] for amount, places in amounts if amount.is_doubtful]
    if not doubtful:
        return None
    if told := column.source.overrides.decimal:
        return told
    if not any(amount.unit == "€" for amount, _ in amounts):
        if column.source.separator in (",", None):
            return "."
        if all("." in amount.numeral for amount, _ in amounts):  # As in R, 1.234 beside 1.125 is what it seems.
            return "."
    raise two_meanings(column, doubtful[0])


def two_meanings(column: TextColumn, place: int) -> Unreadable:
    mark = "comma" if "," in column.plain[place].as_py() else "point"
    remedy = column.source.advice(f"{argument('dec', ',')} or {argument('dec', '.')}")
    return Unreadable(f"{column.where([place])} could have a decimal {mark} or a thousands separator; {remedy}")


def _signs_in(found: list[_Alike], mark: str | None) -> str:
    written = "".join(amount.limit + amount.sign + amount.numeral for _, amount in found)
    return "".join(sorted(sign for sign in set(written) if not sign.isalnum() and sign not in ("+", "-", mark)))
