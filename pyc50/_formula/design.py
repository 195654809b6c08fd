"""R's model matrix, as expressions: the numeric columns that caret and others make of a formula's terms."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from itertools import product

from pyc50._columns.labels import Label, r_text
from pyc50._formula.expressions import Call, Constant, Expression, columns_of
from pyc50._support.checks import listing

MOST_POLYNOMIAL_LEVELS = 22  # With more levels, R's `contr.poly` no longer gives the polynomials.
Term = Sequence[tuple[str, bool]]  # Its variables, each with whether it keeps a column for every level.


@dataclass(frozen=True)
class Variable:
    columns: Sequence[Expression]  # Only `poly` has several.
    levels: Sequence[Label] | None = None  # None for numbers.
    ordered: bool = False


def model_matrix(
    variables: Mapping[str, Variable], terms: Sequence[Term], *, from_r: bool
) -> dict[str, set[Expression]]:
    """The columns of each of R's names: level 2 of `Q1` is `Q12`, as another column may be.

    In an interaction, the first variable's columns vary fastest.
    """
    columns: dict[str, set[Expression]] = {}
    for term in terms:
        coded = [
            [(name + suffix, column) for suffix, column in code(variables[name], whole=whole, from_r=from_r).items()]
            for name, whole in term
        ]
        for backwards in product(*reversed(coded)):
            names, factors = zip(*reversed(backwards), strict=True)
            columns.setdefault(":".join(names), set()).add(reduce(lambda x, y: Call("*", (x, y)), factors))
    return columns


def only_column(name: str, columns: set[Expression]) -> Expression:
    if len(columns) > 1:
        sources = sorted({source for column in columns for source in columns_of(column)})
        raise ValueError(f"R gives the name {name!r} to dummy columns of {listing(sources)}; rename one of those")
    return next(iter(columns))


def code(variable: Variable, *, whole: bool, from_r: bool) -> dict[str, Expression]:
    """A variable's columns, each under what is added to its name."""
    if variable.levels is None:
        return {str(i) if len(variable.columns) > 1 else "": part for i, part in enumerate(variable.columns, 1)}
    levels = tuple(variable.levels)
    if variable.ordered and not whole:
        if from_r and len(levels) > MOST_POLYNOMIAL_LEVELS:
            raise ValueError(
                f"{listing(columns_of(variable.columns[0]))} has {len(levels)} ordered levels, and beyond "
                f"{MOST_POLYNOMIAL_LEVELS} R codes them by rounding noise, which cannot be repeated"
            )
        # R's values have noise that depends on its linear algebra. Its cuts are at those values, so stay under them.
        below = 1e-9 if from_r else 0.0
        contrasts = {
            ".L.Q.C"[2 * degree - 2 : 2 * degree] or f"^{degree}": [value - below for value in values]
            for degree, values in enumerate(_polynomials(len(levels)), 1)
        }
    else:
        kept = range(len(levels)) if whole else range(1, len(levels))
        contrasts = {r_text(levels[own]): [0.0] * own + [1.0] + [0.0] * (len(levels) - own - 1) for own in kept}
    return {
        suffix: Call("contrast", (variable.columns[0], Constant(levels), Constant(tuple(values))))
        for suffix, values in contrasts.items()
    }


def _polynomials(count: int) -> list[list[float]]:
    """R's `contr.poly`: orthonormal polynomials on equally spaced points, by their recurrence in exact fractions."""
    points = [Fraction(2 * place - count + 1, 2) for place in range(count)]
    previous = [Fraction(0)] * count
    current = [Fraction(1)] * count
    columns = []
    for degree in range(count - 1):
        ratio = Fraction(degree**2 * (count**2 - degree**2), 4 * (4 * degree**2 - 1))
        previous, current = current, [x * c - ratio * p for x, c, p in zip(points, current, previous, strict=True)]
        norm = sum(value**2 for value in current)
        columns.append([math.sqrt(value**2 / norm) * (-1 if value < 0 else 1) for value in current])
    return columns


def shifted(x: Expression, centre: float) -> Expression:
    return Call("-", (x, Constant(centre)))


def scaled(x: Expression, spread: float) -> Expression:
    return Call("/", (x, Constant(spread)))


def imputed(x: Expression, value: Label) -> Expression:
    return Call("ifelse", (Call("is.na", (x,)), Constant(value), x))
