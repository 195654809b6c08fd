"""The grammar of delimited text. Arrow parses the table; this serves for its first rows and its odd ones."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

_QUOTED = r'"[^"]*+(?:""[^"]*+)*+"'


class Record(NamedTuple):
    line: int  # The line on which the record starts, from 1.
    end: int  # The line on which it ends.
    fields: list[str]

    @property
    def filled(self) -> int:
        return len(self.fields) - list(map(str.strip, self.fields)).count("")

    @property
    def used(self) -> int:
        """How many fields it has, apart from empty ones at its end."""
        return next((len(self.fields) - i for i, field in enumerate(reversed(self.fields)) if field.strip()), 0)


@dataclass(frozen=True)
class Grammar:
    separator: str  # Empty for any run of blanks.
    spaced: bool = False  # Whether blanks after a separator are passed over, as in: a, "b, c"
    comment: str = ""
    single_quotes: bool = False

    @property
    def delimiter(self) -> str:
        """The separator once the text is `plain`."""
        if self.separator and self.separator.isascii():
            return self.separator
        return "\x1f"

    def plain(self, text: bytes) -> bytes:
        """The same records as plain CSV, with the `delimiter`."""
        if self.single_quotes:
            text = re.sub(rb""""[^"]*"|(?<!\S)'([^'\r\n]*)'(?!\S)""", _in_double_quotes, text)
        changes = {f"{re.escape(self.comment)}[^\r\n]*": ""} if self.comment else {}
        if not self.separator:
            changes |= {r"(?<![^\r\n])[ \t]++|[ \t]++(?![^\r\n])": "", r"[ \t]+": self.delimiter}
        elif self.spaced or self.separator != self.delimiter:
            changes[re.escape(self.separator) + (" *" if self.spaced else "")] = self.delimiter
        for pattern, new in changes.items():
            outside_quotes = re.compile(rf"(?<!\w)({_QUOTED})|{pattern}".encode())
            text = outside_quotes.sub(partial(_unless_quoted, new.encode()), text)
        return text

    @cached_property
    def _field(self) -> str:
        return rf'(?:{_QUOTED} *+|[^"{re.escape(self.delimiter)}\r\n][^{re.escape(self.delimiter)}\r\n]*+|)'

    @cached_property
    def _record(self) -> re.Pattern[bytes]:
        """A quote opens a field only at its start. Any other is a letter, as in: 5" disk."""
        fields = rf"{self._field}(?:{re.escape(self.delimiter)}{self._field})*+"
        return re.compile(rf'([^"\r\n]*+|{fields})(?:\r\n?|\n|\Z)'.encode())

    def spans(self, text: bytes, line: int = 1, start: int = 0) -> Iterator[tuple[int, bytes | None, int]]:
        """Each record's line, text and end. A misplaced quote gives None, and ends them."""
        while start < len(text):
            if not (match := self._record.match(text, start)):
                yield line, None, start
                return
            yield line, match[1], (start := match.end())
            line += 1 + count_lines(match[1])

    def fields(self, record: str) -> list[str]:
        if '"' not in record:
            return record.split(self.delimiter)
        found = re.findall(f"({self._field}){re.escape(self.delimiter)}", record + self.delimiter)
        return [field.rstrip(" ")[1:-1].replace('""', '"') if field.startswith('"') else field for field in found]


def count_lines(text: bytes) -> int:
    lines = count_of(b"\n", text)
    if b"\r" in text:
        lines += count_of(b"\r", text) - text.count(b"\r\n")
    return lines


def count_of(byte: bytes, text: bytes) -> int:
    """NumPy is much the quicker for a long text."""
    if len(text) < 10_000:
        return text.count(byte)
    return int(np.count_nonzero(np.frombuffer(text, np.uint8) == byte[0]))


def misplaced_quote(name: str, line: int) -> ValueError:
    return ValueError(f"{name}, line {line}: a quote is not closed, or is followed by more text; check the quotes")


def _unless_quoted(new: bytes, match: re.Match[bytes]) -> bytes:
    return match[1] or new


def _in_double_quotes(match: re.Match[bytes]) -> bytes:
    if match[1] is None:
        return match[0]
    return b'"' + match[1].replace(b'"', b'""') + b'"'
