"""Reading a table of rules that someone has edited. It undoes `wording`, whose names and levels may hold any text."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from pyc50._columns.levels import place_of_class
from pyc50._columns.numbers import TEMPORAL
from pyc50._columns.tables import Table
from pyc50._decode.learning import days_in
from pyc50._engine.core.structures import Relation
from pyc50._fitted.cuts import number_at
from pyc50._fitted.layout import Test
from pyc50._fitted.rulesets import Statement
from pyc50._frame.schema import Predictor, Schema
from pyc50._support.checks import listing, suggestion
from pyc50._views.wording import OPERATOR, in_backticks

_AND = re.compile(r"\s+(?:and|AND|&)\s+|\s*\Z")
_PIECE = re.compile(r'(\s*"(?:[^"\\]|\\.)*"\s*|[^,]*),')
_MICROSECOND = 1 / 86_400e6
_EXAMPLES = {"date": "a date like 2024-01-31", "time": "a time like 18:30", "duration": "a duration like 26:15:00"}


def statements_in(rules: Any, schema: Schema, *, for_card: bool) -> tuple[list[Statement], Schema]:
    """The rules; and the schema, with the digits of their cuts."""
    table = Table(rules, "rules")
    if "trial" in table and table.frame["trial"].nunique() > 1:
        raise ValueError(
            "rules holds several trials, but makes one ruleset; keep one, as with rules.query('trial == 0')"
        )
    reader = _Reader(schema, for_card)
    statements = list[Statement]()
    for row, text, label in zip(table.frame.index, *table.columns(["conditions", "class"]).values(), strict=True):
        if pd.isna(text) and pd.isna(label):  # A spreadsheet's row that was cleared.
            continue
        if for_card and (pd.isna(text) or not str(text).strip()):  # The base points are fitted in any case.
            continue
        try:
            place = place_of_class(schema.classes, label, "its class")
            statements.append((place, reader.conjunction("" if pd.isna(text) else str(text).strip())))
        except ValueError as error:
            raise ValueError(f"row {row} of rules: {error}") from None
    return statements, schema.with_cuts(reader.cuts)


class _Reader:
    """It takes names and levels without their quotes too, where that makes sense."""

    def __init__(self, schema: Schema, for_card: bool) -> None:
        self.for_card = for_card
        self.schema = schema
        self.cuts = defaultdict[int, list[float]](list)
        names = [(predictor.name, place) for place, predictor in enumerate(schema.predictors)]
        quoted = [(in_backticks(name), place) for name, place in names]
        self.spellings = quoted + sorted(names, key=lambda pair: len(pair[0]))

    def conjunction(self, text: str) -> list[Test]:
        """A condition ends at the first `and` before which it makes sense; if it can be, one with another after it."""
        tests = list[Test]()
        start = 0
        while start < len(text) or not tests:
            faults = {}
            for end in self._ends(text, start):
                try:
                    tests.append(self._condition(text[start : end.start()]))
                    break
                except ValueError as error:
                    faults[end.start()] = f"{error}\n    {text}\n    {' ' * start}{'^' * max(end.start() - start, 1)}"
            else:
                raise ValueError(faults[min(faults)])
            start = end.end()
        return tests

    def _ends(self, text: str, start: int) -> Iterator[re.Match[str]]:
        others = []
        for end in _AND.finditer(text, start):
            if end.end() == len(text) or next(self._subjects(text, end.end()), None):
                yield end
            else:
                others.append(end)
        yield from others

    def _subjects(self, text: str, start: int) -> Iterator[tuple[int, re.Match[str]]]:
        """Each predictor that may be named here, with the operator after it."""
        for spelling, place in self.spellings:
            if text.startswith(spelling, start) and (operator := OPERATOR.match(text, start + len(spelling))):
                yield place, operator

    def _condition(self, text: str) -> Test:
        faults = []
        for place, operator in self._subjects(text, 0):
            predictor = self.schema.predictors[place]
            rest = text[operator.end() :]
            try:
                if operator[1] == "is missing":
                    return self._of_missing(place, rest)
                if predictor.arity:
                    return _of_levels(place, predictor, operator[1], rest)
                return self._of_cut(place, operator[1], rest)
            except ValueError as error:
                faults.append(error)
        if faults:
            raise faults[-1]
        name = OPERATOR.split(text)[0]
        names = [predictor.name for predictor in self.schema.predictors]
        if name == text:
            raise ValueError(f"{text!r} is no condition; write one as `x <= 5`, `x > 5`, `x = a` or `x in {{a, b}}`")
        raise ValueError(f"the model has no predictor {name!r}{suggestion(name, names)}")

    def _of_missing(self, place: int, rest: str) -> Test:
        if rest:
            raise ValueError(f"`is missing` ends a condition, but here {rest!r} follows it")
        if not self.for_card:
            raise ValueError("only a scorecard's rule can test whether a value is missing")
        return Test(place, Relation.MISSING)

    def _of_cut(self, place: int, operator: str, text: str) -> Test:
        predictor = self.schema.predictors[place]
        if operator not in ("<=", "<", ">", ">="):
            raise ValueError(f"{predictor.name!r} holds numbers or dates, so it needs <=, <, > or >=")
        value = np.nan
        with suppress(ValueError):
            value = days_in(text, predictor.kind) if predictor.kind in TEMPORAL else float(text)
        if not abs(value - predictor.origin) < 3.4e38:
            raise ValueError(f"{text!r} is not {_EXAMPLES.get(predictor.kind, 'a number')}")
        cut = np.float32(value - predictor.origin)
        if operator in ("<", ">="):
            cut = _below(value, predictor)
        elif predictor.origin or predictor.kind in TEMPORAL or value > number_at(float(cut), 0):
            self.cuts[place].append(value)
        return Test(place, Relation.AT_MOST if "<" in operator else Relation.ABOVE, float(cut))


def _below(value: float, predictor: Predictor) -> np.float32:
    """The greatest cut that is below a value: as it is held, as `predict` will round it, and as it will be shown."""
    if predictor.kind in TEMPORAL:
        just_below = value - _MICROSECOND
    else:
        just_below = math.nextafter(value, -math.inf)
    cut = np.float32(just_below - predictor.origin)
    single = np.float32(value - predictor.origin)
    while cut >= single or np.float32(f"{cut:.8g}") >= single:
        cut = np.nextafter(cut, np.float32(-np.inf))
    return cut


def _of_levels(place: int, predictor: Predictor, operator: str, text: str) -> Test:
    is_set = operator.endswith("in")
    if operator[0] in "<>" or (is_set and not re.fullmatch(r"(?s)\{.*\}", text)):
        raise ValueError(
            f"{predictor.name!r} has levels, so it needs `= a`, `!= a`, `in {{a, b}}` or `not in {{a, b}}`"
        )
    pieces = _PIECE.findall(text[1:-1] + ",") if is_set else [text]
    codes = [_code(predictor, piece) for piece in pieces]
    values = set(filter(None, codes)) if all(codes) else _with_commas(predictor, pieces)
    if operator in ("!=", "not in"):
        values = set(predictor.level_codes) - values
    return Test.among(place, values)


def _with_commas(predictor: Predictor, pieces: list[str]) -> set[int]:
    """Pieces that are no level may be one whose commas were not put in quotes. The longest that is one is taken."""
    values = set[int]()
    most = 1 + max(level.count(",") for level in predictor.codes)
    while pieces:
        found = ((_code(predictor, ",".join(pieces[:count])), count) for count in range(most, 0, -1))
        code, count = next((pair for pair in found if pair[0]), (None, 0))
        if code is None:
            known = listing(predictor.declared_levels())
            raise ValueError(f"{predictor.name!r} has no level {pieces[0].strip()!r}; it has {known}")
        values.add(code)
        pieces = pieces[count:]
    return values


def _code(predictor: Predictor, text: str) -> int | None:
    bare = text.strip()
    if bare.startswith('"'):
        with suppress(ValueError):
            return predictor.index.find(json.loads(bare, strict=False))
    is_quoted = len(bare) > 1 and bare[0] == bare[-1] and bare[0] in "\"'"
    return predictor.index.find(bare) or (predictor.index.find(bare[1:-1]) if is_quoted else None)
