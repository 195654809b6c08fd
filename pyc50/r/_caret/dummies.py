"""From a model frame to numeric columns, as R's `model.matrix` makes them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pyc50._columns.factors import as_factor, is_ordered, with_own_levels
from pyc50._columns.labels import as_label
from pyc50._columns.names import quoted_name
from pyc50._columns.numbers import kind_of
from pyc50._decode.decoder import Decoder
from pyc50._decode.levels import LevelDecoder
from pyc50._formula.design import MOST_POLYNOMIAL_LEVELS, Term, Variable, model_matrix, only_column
from pyc50._formula.expressions import Call, Column, Expression, evaluate, substituted
from pyc50._formula.terms import Terms
from pyc50._frame.declare import refuse_many_levels
from pyc50._frame.training import ModelFrame
from pyc50._support.caller import RCompatWarning, warn


@dataclass(frozen=True, eq=False)
class Design:
    """The columns that a model is fitted to, and how each is made from a user's rows, as the `decoders` read them."""

    table: pd.DataFrame
    expressions: dict[str, Expression]
    decoders: tuple[Decoder, ...]


def design_of(frame: ModelFrame) -> Design:
    """Without a formula's terms, the columns stay as they are."""
    columns = {name: column.reset_index(drop=True) for name, column in frame.columns.items()}
    if (expanded := frame.observations.formula.terms) is None:
        return Design(pd.DataFrame(columns), frame.expressions, frame.decoders)

    variables = {name: _variable(parts, columns) for name, parts in expanded.variables.items()}
    shown = {name: quoted_name(name) if isinstance(frame.expressions.get(name), Column) else name for name in variables}
    terms = [[(shown[name], whole) for name, whole in term] for term in _coded(expanded, variables)]
    matrix = model_matrix({shown[name]: variable for name, variable in variables.items()}, terms, from_r=False)
    coded = {name: only_column(name, columns) for name, columns in matrix.items()}
    for name, variable in variables.items():
        if variable.ordered and len(variable.levels or ()) > MOST_POLYNOMIAL_LEVELS:
            fault = f"R codes the {len(variable.levels or ())} ordered levels of {name!r} partly by rounding noise"
            if frame.observations.as_r:
                raise ValueError(f"{fault}, which cannot be repeated; leave out bug_compatible")
            warn(f"{fault}; here they get the true polynomials.", RCompatWarning)
    if not coded:
        raise ValueError("the formula leaves no predictors")

    decoders = {decoder.name: decoder for decoder in frame.decoders}
    for name, variable in variables.items():
        source = frame.expressions.get(name)
        decoder = decoders[source.name] if isinstance(source, Column) else None
        if isinstance(decoder, LevelDecoder) and decoder.kind != "logical" and variable.levels is not None:
            levels = tuple(variable.levels)
            decoders[decoder.name] = replace(
                decoder, is_factor=True, levels=levels, ordered=variable.ordered, closed=True
            )
    for name, variable in variables.items():
        if variable.levels is not None and kind_of(columns[name], name) == "text":
            columns[name] = pd.Series(as_factor(columns[name], variable.levels))  # Once, and not for each dummy.
    return Design(
        pd.DataFrame({name: _evaluated(expression, columns) for name, expression in coded.items()}),
        {name: substituted(expression, frame.expressions.__getitem__) for name, expression in coded.items()},
        tuple(decoders.values()),
    )


def _evaluated(expression: Expression, columns: Mapping[str, "pd.Series[Any]"]) -> Any:
    """A dummy with no gaps takes a byte for each row, since there may be thousands."""
    column = evaluate(expression, columns)
    if not (isinstance(expression, Call) and expression.function == "contrast"):
        return column
    ones = (values := column.to_numpy()) == 1
    if np.count_nonzero(ones) == np.count_nonzero(values != 0):
        return ones.view(np.int8)
    return column


def _variable(parts: list[str], columns: Mapping[str, "pd.Series[Any]"]) -> Variable:
    column = columns[parts[0]]
    kind = kind_of(column, parts[0])
    if kind == "date":
        return Variable([Call("as.numeric", (Call("as.Date", (Column(parts[0]),)),))])
    if kind in ("time", "duration"):
        return Variable([Call("as.numeric", (Column(parts[0]),))])
    if kind == "numeric":
        return Variable(list(map(Column, parts)))
    refuse_many_levels(parts[0], column.nunique())
    if kind == "logical":
        levels = [False, True]
    else:
        levels = list(map(as_label, with_own_levels(column).categories))
    return Variable([Column(parts[0])], levels, is_ordered(column))


def _coded(terms: Terms, variables: Mapping[str, Variable]) -> Iterator[Term]:
    """A factor loses its first level if the rest of its term is within an earlier one, or is just the intercept."""
    factors = (name for term in terms.terms for name in term if variables[name].levels is not None)
    replaces_intercept = None if terms.intercept else next(factors, None)
    for place, term in enumerate(terms.terms):
        coded = []
        for name in term:
            rest = set(term) - {name}
            is_spanned = not rest or any(rest.issubset(earlier) for earlier in terms.terms[:place])
            coded.append((name, not is_spanned or name == replaces_intercept))
        if replaces_intercept in term:
            replaces_intercept = None
        yield coded
