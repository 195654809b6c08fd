"""Conditions and counts in words, under the user's own names."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from pyc50._columns.labels import text_of
from pyc50._engine.core.structures import FIRST_LEVEL_CODE, Relation
from pyc50._frame.schema import Schema
from pyc50._model.cuts import cut_text, cut_value
from pyc50._model.layout import Test

_OPERATORS = {Relation.EQUALS: "==", Relation.AT_MOST: "<=", Relation.ABOVE: ">", Relation.AMONG: "in"}


def count_text(x: float, decimals: int = 1) -> str:
    return f"{x:.{decimals}f}".rstrip("0").rstrip(".")


def levels_of(test: Test, schema: Schema) -> list[Any]:
    levels = schema.predictors[test.predictor].levels
    return [levels[value - FIRST_LEVEL_CODE] if value >= FIRST_LEVEL_CODE else "N/A" for value in test.values]


def level_texts(test: Test, schema: Schema) -> list[str]:
    return [text if text.strip() else f'"{text}"' for text in map(text_of, levels_of(test, schema))]


def condition_text(test: Test, schema: Schema, most: int | None = None) -> str:
    """With `most`, only so many levels are listed."""
    predictor = schema.predictors[test.predictor]
    if test.relation == Relation.EQUALS:
        return f"{predictor.name} = {level_texts(test, schema)[0]}"
    if test.relation == Relation.AMONG:
        shown = level_texts(replace(test, values=test.values[:most]), schema)
        more = [f"and {len(test.values) - len(shown):,} more"] if len(shown) < len(test.values) else []
        return f"{predictor.name} in {{{', '.join(shown + more)}}}"
    return f"{predictor.name} {_OPERATORS[test.relation]} {cut_text(predictor, test.cut)}"


def conjunction(tests: Iterable[Test], schema: Schema, most: int | None = None) -> str:
    return " and ".join(condition_text(test, schema, most) for test in tests)


def structured(test: Test, schema: Schema) -> tuple[str, str, Any]:
    """The predictor, the operator, and the level, levels or cut. A cut has the fewest digits that identify it."""
    predictor = schema.predictors[test.predictor]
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
        values = tuple(sorted(set(test.values) & set(path[key].values)))
        test = replace(test, relation=Relation.EQUALS if len(values) == 1 else Relation.AMONG, values=values)
    elif key in path and (test.cut > path[key].cut) == (test.relation == Relation.AT_MOST):
        return path
    return path | {key: test}
