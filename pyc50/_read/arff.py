"""Weka's ARFF. Neither SciPy's reader nor liac-arff takes all of text, dates and sparse rows."""

import datetime as dt
import re
from typing import Any, NamedTuple

import pandas as pd

from pyc50._decode.levels import as_text
from pyc50._read.declared import DeclaredColumn, frame_of

_TOKEN = re.compile(r"""'((?:[^'\\]|\\.)*+)'|"((?:[^"\\]|\\.)*+)"|([{}]|[^\s,{}%'"][^\s,{}%]*)|(%.*)|(['"])""")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_JAVA_DATES = dict(
    pair.split("=")
    for pair in (
        *("yyyy=%Y", "yy=%y", "MMMM=%B", "MMM=%b", "MM=%m", "M=%m", "dd=%d", "d=%d", "EEEE=%A", "EEE=%a"),
        *("HH=%H", "H=%H", "hh=%I", "h=%I", "mm=%M", "ss=%S", "SSS=%f", "a=%p", "Z=%z", "X=%z", "XXX=%z"),
    )
)
_NUMERIC = ("numeric", "real", "integer")


class _Word(str):
    """A token that was not in quotes, and so may be `?`, `{` or `}` in their own right."""


class _Attribute(NamedTuple):
    name: str
    kind: str
    details: list[str]  # The levels, or the pattern of a date.


def read_arff(text: str, file: str) -> pd.DataFrame:
    attributes: list[_Attribute] = []
    rows: list[list[str | None]] = []
    lines: list[int] = []
    in_data = False
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        try:
            if not (tokens := _tokens(line)):
                continue
            if in_data:
                rows.append(_row(tokens, attributes, rows))
                lines.append(number)
            elif tokens[0].lower() == "@attribute":
                attributes.append(_attribute(tokens, attributes))
            elif tokens[0].lower() == "@data":
                in_data = True
            elif tokens[0].lower() != "@relation":
                raise ValueError(f"expected @relation, @attribute or @data, not {tokens[0]!r:.40}")
        except ValueError as error:
            raise ValueError(f"{file}, line {number}: {error}") from None
    if not (in_data and attributes):
        raise ValueError(f"{file} is not whole ARFF: it needs @attribute lines, and then @data")

    columns = {
        attribute.name: _column(DeclaredColumn(file, attribute.name, [row[place] for row in rows], lines), attribute)
        for place, attribute in enumerate(attributes)
    }
    return frame_of(columns, len(rows), attributes[-1].name if attributes[-1].kind == "nominal" else None)


def _tokens(line: str) -> list[str]:
    tokens: list[str] = []
    for match in _TOKEN.finditer(line):
        if match[5]:
            raise ValueError("a quote is not closed")
        if match[3]:
            tokens.append(_Word(match[3]))
        elif not match[4]:
            tokens.append(
                re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), match[1] or match[2] or "")
            )
    return tokens


def _is(token: str, word: str) -> bool:
    return token == word and isinstance(token, _Word)


def _attribute(tokens: list[str], earlier: list[_Attribute]) -> _Attribute:
    if len(tokens) < 3:
        raise ValueError("@attribute needs a name and a type")
    if len(tokens) > 5 and _is(tokens[-3], "{") and _is(tokens[-1], "}"):  # A row's weight is dropped, as by J48.
        tokens = tokens[:-3]
    name, kind, *details = map(str, tokens[1:])
    if any(attribute.name == name for attribute in earlier):
        raise ValueError(f"there is already an attribute {name!r}")
    if kind == "{" and _is(tokens[-1], "}"):
        return _Attribute(name, "nominal", details[:-1])
    if kind.lower() not in (*_NUMERIC, "string", "date"):
        raise ValueError(f"the type {kind!r} of {name!r} is not supported")
    return _Attribute(name, kind.lower(), details)


def _row(tokens: list[str], attributes: list[_Attribute], earlier: list[list[str | None]]) -> list[str | None]:
    if len(tokens) > 3 and _is(tokens[-3], "{") and _is(tokens[-1], "}"):
        raise ValueError("a row's weight in braces is not supported; make the weights a column")
    values = [None if _is(token, "?") else str(token) for token in tokens]
    if not _is(tokens[0], "{"):
        if len(values) != len(attributes):
            raise ValueError(f"there are {len(attributes)} attributes, but this row has {len(values)} values")
        return values

    if not _is(tokens[-1], "}") or len(tokens) % 2:
        raise ValueError("a sparse row must be pairs of a column's number and its value, in braces")
    row = [_left_out(attribute, (row[place] for row in earlier)) for place, attribute in enumerate(attributes)]
    for place, value in zip(tokens[1:-1:2], values[2:-1:2], strict=True):
        if not (place.isdecimal() and int(place) < len(row)):
            raise ValueError(f"{place!r} is not the number of a column")
        row[int(place)] = value
    return row


def _left_out(attribute: _Attribute, earlier: Any) -> str | None:
    """A value that a sparse row leaves out is 0, which for levels and text means the first."""
    if attribute.kind == "nominal":
        return attribute.details[0] if attribute.details else None
    if attribute.kind == "string":
        return next((text for text in earlier if text is not None), None)
    if attribute.kind in _NUMERIC:
        return "0"
    return f"{dt.datetime(1970, 1, 1, tzinfo=dt.UTC):{_date_format(attribute)}}"


def _date_format(attribute: _Attribute) -> str:
    """Java's pattern, as `strptime` writes it."""

    def translated(match: re.Match[str]) -> str:
        if match[0].startswith("'"):
            return match[0].strip("'")
        if match[0] not in _JAVA_DATES:
            raise ValueError(f"{match[0]!r} in the date pattern of {attribute.name!r} is not supported")
        return _JAVA_DATES[match[0]]

    return re.sub(r"'[^']*'|([A-Za-z])\1*", translated, " ".join(attribute.details) or "yyyy-MM-dd'T'HH:mm:ss")


def _column(column: DeclaredColumn, attribute: _Attribute) -> Any:
    if attribute.kind == "nominal":
        return column.factor(attribute.details)
    if attribute.kind == "date":
        pattern = _date_format(attribute)
        return column.dates(lambda text: dt.datetime.strptime(text, pattern), f"a date like {pattern}")
    if attribute.kind == "string":
        return as_text(list(column.distinct), column.codes)
    return column.numbers()
