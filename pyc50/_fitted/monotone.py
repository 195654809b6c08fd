"""Which way each predictor may move a scorecard's points, and the sign that a rule's points must then have."""

from collections.abc import Sequence

import numpy as np

from pyc50._columns.levels import place_of_class
from pyc50._engine.core.structures import Ints, Relation
from pyc50._fitted.layout import Test
from pyc50._formula.expressions import Call, Column
from pyc50._frame.schema import Predictor, Schema
from pyc50._support.checks import listing, suggestion


def directions_of(monotone: Sequence[tuple[str, str]], schema: Schema, scored: Sequence[int]) -> Ints:
    """For each predictor: 1 if more of it may only add points, -1 if it may only take them, and otherwise 0.

    `scored` are the classes that get points.
    """
    directions = np.zeros(len(schema.predictors), np.int32)
    if monotone and len(scored) > 1:
        raise ValueError(f"monotone is for two classes, but the rows have {len(scored)}")
    names = [predictor.name for predictor in schema.predictors]
    for name, label in monotone:
        _refuse_other_uses(name, schema)
        if name not in names:
            raise ValueError(f"monotone names {name!r}, which is no predictor{suggestion(name, names)}")
        predictor = schema.predictors[names.index(name)]
        if predictor.arity and not predictor.ordered:
            raise ValueError(
                f"monotone names {name!r}, whose levels have no order; it takes numbers, dates and ordered factors"
            )
        favoured = place_of_class(schema.classes, label, f"the class that monotone gives {name!r}")
        directions[names.index(name)] = 1 if favoured in scored else -1
    return directions


def _refuse_other_uses(name: str, schema: Schema) -> None:
    """Another predictor that is made from the same column could move the points the other way."""
    inputs = next((predictor.inputs for predictor in schema.predictors if predictor.name == name), [name])
    if len(inputs) != 1:
        return
    (column,) = inputs
    harmless = Call("is.na", (Column(column),))
    others = [p.name for p in schema.predictors if column in p.inputs and p.name != name and p.expression != harmless]
    if others:
        raise ValueError(
            f"monotone names {name!r}, but from {column!r} the formula makes {listing(others)}, which could count the "
            "other way. Keep one predictor of that column in the formula, and name that one"
        )


def sign_of(tests: Sequence[Test], schema: Schema, directions: Ints) -> int | None:
    """1 or -1; 0 if the points may have either sign; or None if the conditions pull both ways."""
    signs = {
        int(directions[test.predictor]) * side
        for test in tests
        if directions[test.predictor]
        for side in _sides(test, schema.predictors[test.predictor])
    }
    if len(signs) > 1:
        return None
    return signs.pop() if signs else 0


def _sides(test: Test, predictor: Predictor) -> set[int]:
    """1 if it can come to hold as the predictor rises, and -1 if it can cease to."""
    if test.relation == Relation.MISSING:
        return set()
    if test.relation in (Relation.AT_MOST, Relation.ABOVE):
        return {1 if test.relation == Relation.ABOVE else -1}
    holds = np.isin(predictor.level_codes, test.values).astype(int)
    return set(np.diff(holds).tolist()) - {0}
