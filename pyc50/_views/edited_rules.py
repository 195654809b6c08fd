"""Reading a table of rules that someone has edited. It undoes `wording`, whose names and levels may hold any text."""

import re
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from pyc50._checks import listing, suggestion
from pyc50._columns.levels import place_of_class
from pyc50._columns.numbers import TEMPORAL
from pyc50._columns.tables import Table
from pyc50._decode.learning import days_in
from pyc50._engine.core.structures import FIRST_LEVEL_CODE, FlatTree, Relation
from pyc50._frame.schema import Predictor
from pyc50._model.fit import Fit
from pyc50._model.layout import Test, TreeLayout, rules_of
from pyc50._model.rulesets import Statement
from pyc50._views.wording import condition_text

_AND = re.compile(r"\s+(?:and|AND|&)\s+|\s*\Z")
_EXAMPLES = {"date": "a date like 2024-01-31", "time": "a time like 18:30", "duration": "a duration like 26:15:00"}
_OPERATOR = re.compile(r"\s*(<=|>=|<|>|==|=|!=|(?<=\s)(?:not in|in)\b)\s*")


def statements_in(rules: Any, fit: Fit) -> list[Statement]:
    table = Table(rules, "rules")
    if "trial" in table and table.frame["trial"].nunique() > 1:
        raise ValueError(
            "rules holds several trials, but makes one ruleset; keep one, as with rules.query('trial == 0')"
        )
    reader, statements = _Reader(fit), list[Statement]()
    for row, text, label in zip(table.frame.index, *table.columns(["conditions", "class"]).values(), strict=True):
        if pd.isna(text) and pd.isna(label):  # A spreadsheet's row that was cleared.
            continue
        try:
            place = place_of_class(fit.schema.classes, label, "its class")
            statements.append((place, reader.conjunction("" if pd.isna(text) else str(text).strip())))
        except ValueError as error:
            raise ValueError(f"row {row} of rules: {error}") from None
    return statements


class _Reader:
    def __init__(self, fit: Fit) -> None:
        self.schema = schema = fit.schema
        self.places = sorted(range(len(schema.predictors)), key=lambda place: -len(schema.predictors[place].name))
        # A cut is shown to 7 digits, so one that was left alone is taken from the model.
        self.unedited = {condition_text(test, schema): test for test in _tests_of(fit) if not test.values}

    def conjunction(self, text: str) -> list[Test]:
        """A condition ends at the first `and` before which it makes sense."""
        tests, start = list[Test](), 0
        while start < len(text) or not tests:
            faults = []
            for end in _AND.finditer(text, start):
                try:
                    tests.append(self._condition(text[start : end.start()]))
                    break
                except ValueError as error:
                    faults.append(f"{error}\n    {text}\n    {' ' * start}{'^' * max(end.start() - start, 1)}")
            else:
                raise ValueError(faults[0])
            start = end.end()
        return tests

    def _condition(self, text: str) -> Test:
        if text in self.unedited:
            return self.unedited[text]
        for place in self.places:
            predictor = self.schema.predictors[place]
            if text.startswith(predictor.name) and (match := _OPERATOR.match(text, len(predictor.name))):
                return (_of_levels if predictor.arity else _of_cut)(place, predictor, match[1], text[match.end() :])
        name, names = _OPERATOR.split(text)[0], [predictor.name for predictor in self.schema.predictors]
        if name == text:
            raise ValueError(f"{text!r} is no condition; write one as `x <= 5`, `x > 5`, `x = a` or `x in {{a, b}}`")
        raise ValueError(f"the model has no predictor {name!r}{suggestion(name, names)}")


def _tests_of(fit: Fit) -> list[Test]:
    tests = []
    for classifier in reversed(fit.classifiers):
        if isinstance(classifier, FlatTree):
            tests += [test for _, _, test in TreeLayout(classifier, fit.schema).walk() if test]
        else:
            tests += [test for _, own in rules_of(classifier, fit.schema) for test in own]
    return tests


def _of_cut(place: int, predictor: Predictor, operator: str, text: str) -> Test:
    if operator not in ("<=", "<", ">", ">="):
        raise ValueError(f"{predictor.name!r} holds numbers or dates, so it needs <=, <, > or >=")
    value = np.nan
    with suppress(ValueError):
        value = days_in(text, predictor.kind) if predictor.kind in TEMPORAL else float(text)
    if not abs(value - predictor.origin) < 3.4e38:
        raise ValueError(f"{text!r} is not {_EXAMPLES.get(predictor.kind, 'a number')}")
    cut = single = np.float32(value - predictor.origin)
    while operator in ("<", ">=") and np.float32(f"{cut:.8g}") >= single:  # As `predict` will round it.
        cut = np.nextafter(cut, np.float32(-np.inf))
    return Test(place, Relation.AT_MOST if "<" in operator else Relation.ABOVE, float(cut))


def _of_levels(place: int, predictor: Predictor, operator: str, text: str) -> Test:
    is_set = operator.endswith("in")
    if operator[0] in "<>" or (is_set and not re.fullmatch(r"(?s)\{.*\}", text)):
        raise ValueError(
            f"{predictor.name!r} has levels, so it needs `= a`, `!= a`, `in {{a, b}}` or `not in {{a, b}}`"
        )
    values, pieces = set[int](), text[1:-1].split(",") if is_set else [text]
    while pieces:  # A level may hold commas, so the longest that is one is taken.
        most = 1 + max(level.count(",") for level in predictor.codes)
        found = ((_code(predictor, ",".join(pieces[:count])), count) for count in range(most, 0, -1))
        code, count = next((pair for pair in found if pair[0]), (None, 0))
        if code is None:
            known = listing(predictor.declared_levels())
            raise ValueError(f"{predictor.name!r} has no level {pieces[0].strip()!r}; it has {known}")
        values.add(code)
        del pieces[:count]
    if operator in ("!=", "not in"):
        values = {code for code in predictor.codes.values() if code >= FIRST_LEVEL_CODE} - values
    return Test(place, Relation.EQUALS if len(values) == 1 else Relation.AMONG, values=tuple(sorted(values)))


def _code(predictor: Predictor, text: str) -> int | None:
    """A blank level is shown in quotes, and people add them to others."""
    bare = text.strip()
    is_quoted = len(bare) > 1 and bare[0] == bare[-1] in "\"'"
    return predictor.index.find(bare) or (predictor.index.find(bare[1:-1]) if is_quoted else None)
