"""Which of a fitted column's levels a new value is. This is the one rule, for every way in."""

from collections.abc import Iterable
from unicodedata import normalize

import numpy as np

from pyc50._columns.labels import Label, number_text, spelling, squeezed, text_of

TRUTHS = {"true": True, "t": True, "false": False, "f": False}


def first_places(labels: Iterable[Label], start: int = 0) -> dict[str, int]:
    """Each spelling's place among the labels. Labels spelled alike share the first one's."""
    places: dict[str, int] = {}
    for place, label in enumerate(labels, start):
        places.setdefault(spelling(label), place)
    return places


class LevelIndex:
    """A value is the level that is spelled like it. Failing that, it is the level that means the same.

    So 0, 1 and the words for false and true, in any case, are levels that were fitted as bool; and `100000`, `1e+05`
    and `100000.0` are all a level that was a number. Text is never a level with other digits: `01` is not `"1"`.
    An accent is the same whether Unicode holds it within its letter or after it. A number held in single precision
    is the decimal that it is shown as, so a float32 0.1 is the level 0.1.
    """

    def __init__(self, levels: Iterable[Label], start: int = 0) -> None:
        levels = list(levels)
        self.spelled = first_places(levels, start)
        self.truths: dict[bool, int] = {}
        self.numbers: dict[float, int] = {}
        for level in levels:
            text = spelling(level)
            if text.lower() in ("true", "false"):
                self.truths.setdefault(TRUTHS[text.lower()], self.spelled[text])
            elif (number := _number(level)) is not None and (not isinstance(level, str) or _is_rs_spelling(text)):
                self.numbers.setdefault(number, self.spelled[text])
        for number, place in list(self.numbers.items()):
            self.numbers.setdefault(_as_shown(number), place)

    def find(self, label: Label) -> int | None:
        text = squeezed(text_of(label))
        place = self.spelled.get(text)
        if place is None and not text.isascii():
            place = self.spelled.get(normalize("NFC", text), self.spelled.get(normalize("NFD", text)))
        if place is None and self.truths:
            place = self.truths.get(truth_of(label))  # type: ignore[arg-type]
        if place is None and self.numbers and (number := _number(label)) is not None:
            place = self.numbers.get(number, self.numbers.get(_as_shown(number)))
        return place


def truth_of(label: Label) -> bool | None:
    number = _number(label)
    return bool(number) if number in (0, 1) else TRUTHS.get(spelling(label).lower())


def reading_of(text: str, *, as_truth: bool) -> Label:
    """The truth or the number that a reader could make of a text, or None."""
    return TRUTHS.get(text.lower()) if as_truth else _number(text)


def _number(label: Label) -> float | None:
    """Whole numbers stay integers, since long codes would merge as doubles."""
    if isinstance(label, int | float):
        return label
    for convert in (int, float) if isinstance(label, str | bytes) else ():
        try:
            return convert(label)
        except (TypeError, ValueError):
            pass
    return None


def _as_shown(number: float) -> float:
    is_single = isinstance(number, float) and abs(number) < 2**24 and float(np.float32(number)) == number
    return float(str(np.float32(number))) if is_single else number


def _is_rs_spelling(text: str) -> bool:
    return "e" in text and number_text(float(text)) == text
