"""A formula's outcome and predictors, with the meaning of R's model frame: variables, not terms.

patsy parses the right side, once the names it would misread have been replaced.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import pandas as pd
from patsy import PatsyError
from patsy.parse_formula import parse_formula

from pyc50._formula.expansion import Expansion, combined, in_order
from pyc50._formula.expressions import Call, Column, Expression, columns_of
from pyc50._formula.named_columns import FACTOR_FUNCTIONS
from pyc50._formula.places import Place, pointing_at
from pyc50._formula.tokens import Token, deparsed, place_of, python_text, tokenize, tokens_between
from pyc50._formula.transforms import learn_column
from pyc50._formula.variables import Variables
from pyc50._support.caller import warn, warn_departure
from pyc50._support.checks import listing

_V = TypeVar("_V")


@dataclass(frozen=True)
class Terms:
    """The right side as a model matrix needs it."""

    terms: list[tuple[str, ...]]  # The variables of each term.
    variables: dict[str, list[str]]  # The predictors of each variable. Only `poly` has several.
    intercept: bool


@dataclass(frozen=True)
class Formula:
    """The variables as they are written, before they have learnt anything from the rows."""

    outcome_name: str
    outcome: Expression | None  # None if it is a vector with no name.
    predictors: dict[str, Expression]
    implied: frozenset[str]  # The predictors that are there only through `.`, or as columns of `x`.
    places: dict[str, Place] = field(default_factory=dict)  # Where each stands in the text, if there is one.
    terms: Terms | None = None  # Only if the formula was expanded.

    def without(self, names: Collection[str]) -> "Formula":
        predictors = {name: value for name, value in self.predictors.items() if name not in names}
        if self.terms is None:
            return replace(self, predictors=predictors)
        variables = {name: parts for name, parts in self.terms.variables.items() if parts[0] in predictors}
        terms = in_order(Expansion.of(map(frozenset, self.terms.terms)), list(variables))
        return replace(self, predictors=predictors, terms=Terms(terms, variables, self.terms.intercept))

    def learn(
        self, name: str, columns: Mapping[str, "pd.Series[Any]"], size: int
    ) -> tuple[Expression, "pd.Series[Any]"]:
        """A predictor's expression, having learnt from these rows, and its values for them."""
        with pointing_at(self.places.get(name)):
            return learn_column(name, self.predictors[name], columns, size)


def read_formula(text: str, variables: Variables, *, as_r: bool, expand: bool) -> Formula:
    """R fails to drop `x` from `y ~ . - x`, and so does `as_r`. `expand` keeps it too, but not among the terms."""
    tokens = tokenize(text, variables.table)
    tilde, *more = [i for i, token in enumerate(tokens) if (token.kind, token.text) == ("sign", "~")] or [0]
    if more:
        raise tokens[more[0]].place.error("the formula has more than one '~'")
    if not 0 < tilde < len(tokens) - 1:
        raise Place(text, 0, len(text)).error("a formula must have the form 'outcome ~ predictors', such as 'y ~ .'")
    (outcome_name, outcome), *others = variables.read(tokens[:tilde]).items()
    if others:
        raise place_of(tokens[:tilde]).error("the outcome must be one column")

    in_outcome = [name for column in columns_of(outcome) for name in (column, column.rpartition("$")[2])]
    side = _RightSide(tokens[tilde + 1 :], variables, in_outcome)
    terms = side.expanded() if expand else None
    if expand:
        removed = []
    else:
        removed = [name for name in side.removed() if side.mentioned[name] != outcome]
    if side.interacts:
        warn(
            f"C5.0 finds interactions itself, so {text!r} is fitted as the sum of its variables; I(a * b) is a product"
        )
    places = side.places | {outcome_name: place_of(tokens[:tilde])}
    formula = Formula(
        outcome_name, outcome, side.mentioned, frozenset(side.mentioned.keys() - side.named), places, terms
    )
    formula = formula.without({name for name, value in side.mentioned.items() if value == outcome})
    if removed and not as_r:
        formula = formula.without(set(removed))
        warn_departure(f"The formula drops {listing(removed)}, which R's C50 would keep as a predictor.")
    if not formula.predictors:
        raise place_of(side.tokens).error("the formula leaves no predictors")
    for name in () if as_r else _made_from_outcome(formula, outcome):
        raise places[name].error(
            f"the predictor {name!r} is computed from the outcome, so it gives the answer away and new rows cannot "
            "have it. Leave it out, or compute it beforehand from other rows than these"
        )
    return formula


def _made_from_outcome(formula: Formula, outcome: Expression) -> Iterator[str]:
    """A column is not computed from an outcome such as `x > 5`, but it is the outcome `factor(x)`."""
    sources = set(columns_of(outcome))
    is_factor = isinstance(outcome, Call) and outcome.function in FACTOR_FUNCTIONS
    relabelled = outcome.arguments[:1] if isinstance(outcome, Call) and is_factor else ()
    for name, value in formula.predictors.items():
        if value in relabelled or (isinstance(value, Call) and sources and sources <= set(columns_of(value))):
            yield name


@dataclass
class _Mentions:
    alone: set[str] = field(default_factory=set)  # The variables that are terms themselves.
    together: set[str] = field(default_factory=set)  # The variables that are in interactions.


class _RightSide:
    def __init__(self, tokens: Sequence[Token], variables: Variables, outcome: Sequence[str]) -> None:
        self.tokens = tokens
        self.variables = variables
        self.outcome = outcome
        self.python, self.offsets = python_text(tokens)
        self.places: dict[str, Place] = {}
        self.mentioned: dict[str, Expression] = {}
        self.names: dict[Expression, str] = {}  # `df$x` and `x` are one variable, under the first of its names.
        self.parts: dict[str, list[str]] = {}  # The predictors of each variable.
        self.named: set[str] = set()  # The variables that are written out, and not just within `.`.
        self.interacts = False

    def expanded(self) -> Terms:
        with pointing_at(place_of(self.tokens)):
            expansion = self.walk(self._expansion_at, combined)
        return Terms(in_order(expansion, list(self.parts)), self.parts, expansion.intercept and expansion.number != 0)

    def removed(self) -> list[str]:
        terms = self.walk(self.variables_at, self.combine)
        return [name for name in self.mentioned if name not in terms.alone and name not in terms.together]

    def walk(self, leaf: Callable[[Any], _V], combine: Callable[[str, _V, _V], _V]) -> _V:
        """Evaluate the parse tree from a stack: a sum of thousands of names is thousands deep."""
        try:
            root = parse_formula(self.python)
        except (PatsyError, SyntaxError, ValueError, AssertionError) as error:
            origin = getattr(error, "origin", None)
            place = place_of(self.tokens if origin is None else self._tokens_at(origin))
            raise place.error("cannot read the formula: check its brackets and operators") from error
        pending = [(root.args[0], False)]
        values = []
        while pending:
            node, ready = pending.pop()
            if not node.args:
                values.append(leaf(node))
            elif not ready:
                pending += [(node, True), *((argument, False) for argument in reversed(node.args))]
            else:
                right = values.pop()
                values.append(combine(node.type, values.pop() if len(node.args) == 2 else leaf(None), right))
        return values[0]

    def _tokens_at(self, origin: Any) -> Sequence[Token]:
        return tokens_between(self.tokens, self.offsets, origin.start, origin.end)

    def variables_at(self, node: Any) -> _Mentions:
        is_variable = node is not None and node.type == "PYTHON_EXPR"
        return _Mentions(set(self._read(self._tokens_at(node.origin)) if is_variable else ()))

    def _expansion_at(self, node: Any) -> Expansion:
        if node is None or node.type != "PYTHON_EXPR":
            return Expansion(number=node and float(node.token.extra))
        tokens = self._tokens_at(node.origin)
        names = self._read(tokens)
        if len(names) == 1 or len(tokens) == 1:
            parts = {name: [name] for name in names}
        else:
            parts = {deparsed(tokens): names}
        self.parts |= parts
        return Expansion.of(frozenset([name]) for name in parts)

    def _read(self, tokens: Sequence[Token]) -> list[str]:
        if [token.text for token in tokens] == ["."]:
            table = self.variables.table
            dotted = [name for name in table.names if name not in self.outcome]
            with pointing_at(place_of(tokens)):
                self.variables.columns.include(dotted)
            found: dict[str, Expression] = {name: Column(name) for name in dotted}
        else:
            found = self.variables.read(tokens)
            self.places |= dict.fromkeys(found, place_of(tokens))
            self.named |= {self.names.get(expression, name) for name, expression in found.items()}
        names = [self.names.setdefault(expression, name) for name, expression in found.items()]
        self.mentioned |= dict(zip(names, found.values(), strict=True))
        return names

    def combine(self, operator: str, left: _Mentions, right: _Mentions) -> _Mentions:
        if operator == "-":
            left.alone -= right.alone
            return left
        left.alone |= right.alone
        left.together |= right.together
        if operator != "+":
            self.interacts = True
            left.together |= left.alone if operator in (":", "/") else set()
        return left
