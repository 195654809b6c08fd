"""Which of some levels or classes a value is. This is the one rule, wherever labels are matched."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, Literal, assert_never

import numpy as np

from pyc50._columns.labels import Label, as_label, normalized, number_text, spelling, squeezed, text_of
from pyc50._columns.numerals import amount_of
from pyc50._support.checks import listing

Matching = Literal["spelling", "form", "letters", "truth", "number", "reading"]
TRUTHS = {"true": True, "t": True, "false": False, "f": False}


def first_places(labels: Iterable[Label], start: int = 0) -> dict[str, int]:
    """Each spelling's place among the labels. Labels spelled alike share the first one's."""
    places: dict[str, int] = {}
    for place, label in enumerate(labels, start):
        places.setdefault(spelling(label), place)
    return places


class LevelIndex:
    """A value is the level that is spelled like it. Failing that, it is the only level that means the same.

    So it may differ in case, in width, in outer blanks, or in how Unicode holds an accent. 0, 1 and the words for false
    and true are levels that were bool; and `100000`, `1e+05` and `100000.0` are all a level that was a number. Text is
    never a level with other digits, so `01` is not `"1"`. But a reader may have made `01` a number or `F` false, so
    such a value is the level that it was read from. A float32 0.1 is the level 0.1.
    """

    def __init__(self, levels: Iterable[Label], start: int = 0) -> None:
        self.levels = [None if level is None else as_label(level) for level in levels]
        self.spelled = first_places(self.levels, start)

    @cached_property
    def texts(self) -> set[str]:
        """The levels that are text."""
        return {level for level in self.levels if isinstance(level, str)}

    @cached_property
    def normalized(self) -> dict[str, int]:
        return _unambiguous((normalized(text), place) for text, place in self._places(self.levels))

    @cached_property
    def folded(self) -> dict[str, int]:
        return _unambiguous((normalized(text).lower(), place) for text, place in self._places(self.levels))

    @cached_property
    def truths(self) -> dict[bool, int]:
        return {TRUTHS[word]: self.folded[word] for word in ("false", "true") if word in self.folded}

    @cached_property
    def numbers(self) -> dict[float, int]:
        numeric = (level for level in self.levels if type(level) in (int, float) or _is_rs_spelling(level))
        numbers = {_number(level): self.spelled[spelling(level)] for level in reversed(list(numeric))}
        return {_as_shown(number): place for number, place in numbers.items()} | numbers

    @cached_property
    def read_as(self) -> dict[float, int]:
        """The number that a reader would make of each level that is text, with 0 and 1 for false and true."""
        texts = [level for level in self.levels if isinstance(level, str)]
        return _unambiguous((_read_as(text), place) for text, place in self._places(texts))

    @cached_property
    def alike_as_numbers(self) -> list[str]:
        """The levels that a reader would make the same number as another, as it would `1.1` and `1.10`."""
        return sorted(text for text in self.texts if _read_as(text) is not None and _read_as(text) not in self.read_as)

    def _places(self, levels: Iterable[Label]) -> list[tuple[str, int]]:
        spellings = (spelling(level) for level in levels if level is not None)
        return [(text, self.spelled[text]) for text in spellings]

    def matchings(self, *, case_matters: bool = False) -> Iterator[tuple[Matching, Mapping[Any, int]]]:
        """The tables in which a value is looked up, in turn. Each is made only when it is reached."""
        yield "spelling", self.spelled
        if case_matters:
            yield "form", self.normalized
        else:
            yield "letters", self.folded
        yield "truth", self.truths
        yield "number", self.numbers
        yield "reading", self.read_as

    def find(self, value: Any, *, case_matters: bool = False) -> int | None:
        label = as_label(value)
        for by, places in self.matchings(case_matters=case_matters):
            for key in _keys(label, by):
                if key in places:
                    return places[key]
        return None


def _keys(label: Label, by: Matching) -> list[Any]:
    """What a value is looked up under. None is in no table."""
    match by:
        case "spelling":
            return [squeezed(text_of(label))]
        case "form":
            return [normalized(text_of(label))]
        case "letters":
            return [normalized(text_of(label)).lower()]
        case "truth":
            return [truth_of(label)]
        case "number":
            return [_number(label), _as_shown(_number(label))]
        case "reading":
            return [] if isinstance(label, str) else [_number(label)]
        case _:
            assert_never(by)


def _unambiguous(keyed: Iterable[tuple[Any, int]]) -> dict[Any, int]:
    """The keys that have only one place."""
    places: dict[Any, set[int]] = {}
    for key, place in keyed:
        places.setdefault(key, set()).add(place)
    return {key: each.pop() for key, each in places.items() if len(each) == 1 and key is not None}


def place_of_class(classes: Sequence[Label], label: Any, argument: str) -> int:
    if (place := LevelIndex(classes).find(label)) is None:
        raise ValueError(f"{argument} must be one of the classes {listing(classes)}, not {label!r}")
    return place


def order_of(classes: Sequence[Label], labels: Iterable[Any]) -> list[int] | None:
    """The class that each label is, or None unless there is one label for each class."""
    index = LevelIndex(classes)
    exact = {text_of(label): place for place, label in enumerate(classes)}
    places = [exact.get(text_of(label), index.find(label)) for label in labels]  # Classes may differ only in blanks.
    found = [place for place in places if place is not None]
    if len(found) == len(places) and sorted(found) == list(range(len(classes))):
        return found
    return None


def truth_of(label: Label) -> bool | None:
    number = _number(label)
    if number in (0, 1):
        return bool(number)
    return TRUTHS.get(spelling(label).lower())


def _number(label: Label) -> Any:
    """Whole numbers stay integers, since long codes would merge as doubles."""
    if isinstance(label, int | float):
        return label
    if isinstance(label, str):
        for convert in (int, float):
            with suppress(ValueError):
                return convert(label)
    return None


def _read_as(text: str) -> Any:
    if text.lower() in TRUTHS:
        return TRUTHS[text.lower()]
    if (number := _number(text)) is not None:
        return number
    amount = amount_of(text)
    return amount.value() if amount else None


def _as_shown(number: float) -> float:
    is_single = isinstance(number, float) and abs(number) < 2**24 and float(np.float32(number)) == number
    return float(str(np.float32(number))) if is_single else number


def _is_rs_spelling(level: Label) -> bool:
    return isinstance(level, str) and "e" in level and _number(level) is not None and number_text(float(level)) == level


TRUTH_LEVELS = LevelIndex([False, True])
