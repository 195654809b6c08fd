"""Pointing an error at the part of a formula that caused it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

_WIDTH = 72  # The most of a formula that is shown.
_INDENT = "\n    "


@dataclass(frozen=True)
class Place:
    """The characters from `start` up to `end` of a formula's text."""

    text: str
    start: int
    end: int

    def to(self, last: "Place") -> "Place":
        return Place(self.text, self.start, last.end)

    def underlined(self) -> str:
        first = max(0, min(self.start - _WIDTH // 3, len(self.text) - _WIDTH))
        last = first + _WIDTH
        before = "... " if first else ""
        after = " ..." if last < len(self.text) else ""
        shown = "".join(char if char.isprintable() else " " for char in self.text[first:last])
        marks = "^" * max(1, min(self.end, last) - self.start)
        return f"{_INDENT}{before}{shown}{after}{_INDENT}{' ' * (len(before) + self.start - first)}{marks}"

    def error(self, problem: str) -> "FormulaError":
        return FormulaError(problem, self)


class FormulaError(ValueError):
    def __init__(self, problem: str, place: Place) -> None:
        super().__init__(problem, place)
        self.problem = problem
        self.place = place

    def __str__(self) -> str:
        return self.problem + self.place.underlined()


@contextmanager
def pointing_at(place: Place | None) -> Iterator[None]:
    """Underline the place in any error raised within, unless a narrower one has been."""
    try:
        yield
    except (ValueError, TypeError) as error:
        if place is None or isinstance(error, FormulaError):
            raise
        raise place.error(str(error)) from error
