"""A formula's outcome and predictors, with the meaning of R's model frame: variables, not terms.

patsy parses the right side, once the names it would misread have been replaced.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from patsy import PatsyError
from patsy.parse_formula import parse_formula

from pyc50._caller import warn, warn_departure
from pyc50._checks import listing
from pyc50._formula.expansion import Expansion, combined, in_order
from pyc50._formula.expressions import Column, Expression, columns_of
from pyc50._formula.places import Place, pointing_at
from pyc50._formula.tokens import Token, deparsed, place_of, python_text, tokenize, tokens_between
from pyc50._formula.variables import Variables

_V = TypeVar("_V")


@dataclass(frozen=True)
class Terms:
    """The right side as a model matrix needs it."""

    terms: list[tuple[str, ...]]  # The variables of each.
    variables: dict[str, list[str]]  # The predictors of each. Only `poly` has several.
    intercept: bool


@dataclass(frozen=True)
class Formula:
    outcome_name: str
    outcome: Expression
    predictors: dict[str, Expression]
    places: dict[str, Place]  # Where the outcome and each predictor stand in the text.
    terms: Terms | None = None


def read_formula(text: str, variables: Variables, *, keep_removed: bool, warn_removed: bool, expand: bool) -> Formula:
    """R fails to drop `x` from `y ~ . - x`; `keep_removed` does likewise. `expand` does too, and gives the terms."""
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
    places = {outcome_name: place_of(tokens[:tilde])}
    if expand:
        return side.expanded(outcome_name, outcome, places)
    terms = side.walk(side.variables_at, side.combine)
    mentioned = {name: value for name, value in side.mentioned.items() if value != outcome}
    if side.interacts:
        warn(
            f"C5.0 finds interactions itself, so {text!r} is fitted as the sum of its variables; I(a * b) is a product"
        )
    removed = [name for name in mentioned if name not in terms.alone and name not in terms.together]
    if removed and not keep_removed:
        for name in removed:
            del mentioned[name]
        if warn_removed:
            warn_departure(f"The formula drops {listing(removed)}, which R's C50 would keep as a predictor.")
    if not mentioned:
        raise place_of(side.tokens).error("the formula leaves no predictors")
    return Formula(outcome_name, outcome, mentioned, side.places | places)


@dataclass
class _Mentions:
    alone: set[str] = field(default_factory=set)  # Variables that are terms themselves,
    together: set[str] = field(default_factory=set)  # and those that are in interactions.


class _RightSide:
    def __init__(self, tokens: Sequence[Token], variables: Variables, outcome: Sequence[str]) -> None:
        self.tokens, self.variables, self.outcome = tokens, variables, outcome
        self.python, self.offsets = python_text(tokens)
        self.places: dict[str, Place] = {}
        self.mentioned: dict[str, Expression] = {}
        self.names: dict[Expression, str] = {}  # `df$x` and `x` are one variable, under the first of its names.
        self.parts: dict[str, list[str]] = {}  # The predictors of each variable.
        self.interacts = False

    def expanded(self, outcome_name: str, outcome: Expression, places: dict[str, Place]) -> Formula:
        with pointing_at(place_of(self.tokens)):
            expansion = self.walk(self._expansion_at, combined)
        mentioned = {name: value for name, value in self.mentioned.items() if value != outcome}
        parts = {name: own for name, own in self.parts.items() if own[0] in mentioned}
        terms = Terms(in_order(expansion, list(parts)), parts, expansion.intercept and expansion.number != 0)
        return Formula(outcome_name, outcome, mentioned, self.places | places, terms)

    def walk(self, leaf: Callable[[Any], _V], combine: Callable[[str, _V, _V], _V]) -> _V:
        """Evaluate the parse tree from a stack: a sum of thousands of names is thousands deep."""
        try:
            root = parse_formula(self.python)
        except (PatsyError, SyntaxError, ValueError, AssertionError) as error:
            origin = getattr(error, "origin", None)
            place = place_of(self.tokens if origin is None else self._tokens_at(origin))
            raise place.error("cannot read the formula: check its brackets and operators") from error
        pending, values = [(root.args[0], False)], []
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
        parts = {name: [name] for name in names} if len(names) == 1 or len(tokens) == 1 else {deparsed(tokens): names}
        self.parts |= parts
        return Expansion.of(frozenset([name]) for name in parts)

    def _read(self, tokens: Sequence[Token]) -> list[str]:
        if [token.text for token in tokens] == ["."]:
            table = self.variables.table
            dotted = [name for name in table.names if name not in self.outcome]
            with pointing_at(place_of(tokens)):
                self.variables.columns |= table.columns(dotted)
            found: dict[str, Expression] = {name: Column(name) for name in dotted}
        else:
            found = self.variables.read(tokens)
            self.places |= dict.fromkeys(found, place_of(tokens))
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
