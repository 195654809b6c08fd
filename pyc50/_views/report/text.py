"""The user's text and our numbers, as the page takes them."""

import math
import unicodedata
from typing import Any

from pyc50._columns.labels import text_of
from pyc50._engine.core.structures import Relation
from pyc50._fitted.cuts import cut_text
from pyc50._fitted.layout import Test
from pyc50._frame.schema import Schema
from pyc50._views.wording import level_texts, name_text

_OPERATORS = {Relation.EQUALS: "=", Relation.AT_MOST: "<=", Relation.ABOVE: ">", Relation.AMONG: "in"}
_TURNS_TEXT = {"R", "AL", "RLE", "RLO", "LRO", "RLI"}


def isolated(label: object) -> str:
    """Hebrew or Arabic goes between Unicode's isolates, so that it cannot reorder the words around it."""
    text = text_of(label)
    turns = not text.isascii() and not _TURNS_TEXT.isdisjoint(map(unicodedata.bidirectional, text))
    return f"\u2068{text}\u2069" if turns else text


def number(x: float) -> float | None:
    """With digits enough that the page's own rounding is the only one."""
    return float(f"{x:.10g}") + 0.0 if math.isfinite(x) else None


def condition_of(test: Test, schema: Schema, low: float = 0, high: float = 0) -> list[Any]:
    """The predictor, the operator, and the cut or the levels; and for a soft threshold, its band."""
    predictor = schema.predictors[test.predictor]
    if test.relation == Relation.MISSING:
        return [isolated(name_text(predictor.name, schema)), "is", ["missing"]]
    if test.values:
        values = list(map(isolated, level_texts(test, schema)))
    else:
        values = [cut_text(predictor, test.cut)]
    condition = [isolated(name_text(predictor.name, schema)), _OPERATORS[test.relation], values]
    if low < high and not test.values:
        ends = cut_text(predictor, low), cut_text(predictor, high)
        is_lower = test.relation == Relation.AT_MOST
        condition.append(
            ("wholly to {0}, partly to {1}" if is_lower else "partly from {0}, wholly from {1}").format(*ends)
        )
    return condition
