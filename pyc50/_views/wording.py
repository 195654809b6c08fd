"""Conditions and counts in words, under the user's own names."""

import json
import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from pyc50._columns.labels import text_of
from pyc50._engine.core.structures import FIRST_LEVEL_CODE, Relation
from pyc50._fitted.cuts import cut_text, cut_value
from pyc50._fitted.layout import Test
from pyc50._frame.schema import Schema

OPERATOR = re.compile(r"\s*(<=|>=|<|>|==|=|!=|(?<=\s)(?:not in|in|is missing)\b)\s*")
_ODD = r"(^|\s)(and|AND|&)(\s|$)|^$|^\s|\s$|[\n\r]"
_ODD_NAME = re.compile(f"{_ODD}|^`")
_ODD_LEVEL = re.compile(f'{_ODD}|^".*"$|,')
_ODD_IN_A_SET = re.compile(f'{_ODD}|^"|[,{{}}]')
_OPERATORS = {Relation.EQUALS: "==", Relation.AT_MOST: "<=", Relation.ABOVE: ">", Relation.AMONG: "in"}


def count_text(x: float, decimals: int = 1) -> str:
    """A count of rows whose weights are small keeps two digits."""
    if 0 < abs(x) < 10.0 ** (1 - decimals):
        return f"{x:.2g}"
    return f"{x:.{decimals}f}".rstrip("0").rstrip(".")


def counted(count: int, singular: str, plural: str | None = None) -> str:
    """Such as `1 leaf` or `1,200 rows`."""
    if count == 1:
        return f"1 {singular}"
    return f"{count:,} {plural or singular + 's'}"


def levels_of(test: Test, schema: Schema) -> list[Any]:
    levels = schema.predictors[test.predictor].levels
    return [levels[value - FIRST_LEVEL_CODE] if value >= FIRST_LEVEL_CODE else "N/A" for value in test.values]


def level_texts(test: Test, schema: Schema) -> list[str]:
    """In quotes, as in JSON, if they could be taken for something else."""
    texts = map(text_of, levels_of(test, schema))
    odd = _ODD_IN_A_SET if len(test.values) > 1 else _ODD_LEVEL
    return [json.dumps(text, ensure_ascii=False) if odd.search(text) else text for text in texts]


def name_text(name: str, schema: Schema) -> str:
    """In backticks, if it could be taken for something else, such as a condition on another predictor."""
    starts = (name[: operator.start()] for operator in OPERATOR.finditer(f"{name} in "))
    is_odd = _ODD_NAME.search(name) or any(start != name and start in schema.names for start in starts)
    return in_backticks(name) if is_odd else name


def in_backticks(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def condition_text(test: Test, schema: Schema, most: int | None = None) -> str:
    """With `most`, only so many levels are listed."""
    predictor = schema.predictors[test.predictor]
    name = name_text(predictor.name, schema)
    if test.relation == Relation.MISSING:
        return f"{name} is missing"
    if test.relation == Relation.EQUALS:
        return f"{name} = {level_texts(test, schema)[0]}"
    if test.relation == Relation.AMONG:
        shown = level_texts(replace(test, values=test.values[:most]), schema)
        if len(shown) < len(test.values):
            more = [f"and {len(test.values) - len(shown):,} more"]
        else:
            more = []
        return f"{name} in {{{', '.join(shown + more)}}}"
    return f"{name} {_OPERATORS[test.relation]} {cut_text(predictor, test.cut)}"


def conjunction(tests: Iterable[Test], schema: Schema, most: int | None = None) -> str:
    return " and ".join(condition_text(test, schema, most) for test in tests)


def structured(test: Test, schema: Schema) -> tuple[str, str, Any]:
    """The predictor, the operator, and the level, levels or cut. A cut has the fewest digits that identify it."""
    predictor = schema.predictors[test.predictor]
    if test.relation == Relation.MISSING:
        return predictor.name, "is missing", None
    value: Any
    if test.relation in (Relation.EQUALS, Relation.AMONG):
        levels = levels_of(test, schema)
        value = levels[0] if test.relation == Relation.EQUALS else tuple(levels)
    else:
        value = cut_value(predictor, test.cut)
    return predictor.name, _OPERATORS[test.relation], value


def narrowed(path: dict[tuple[int, int], Test], test: Test) -> dict[tuple[int, int], Test]:
    """A path's conditions with one more, which replaces any that it makes redundant."""
    key = (test.predictor, Relation.AMONG if test.relation == Relation.EQUALS else test.relation)
    if test.values and key in path:
        test = Test.among(test.predictor, set(test.values) & set(path[key].values))
    elif key in path and (test.cut > path[key].cut) == (test.relation == Relation.AT_MOST):
        return path
    return path | {key: test}
