"""A formula's outcome and predictors, with the meaning of R's model frame: variables, not terms.

patsy parses the right side, once the names it would misread have been replaced.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from patsy import PatsyError
from patsy.parse_formula import parse_formula

from pyc50._caller import warn, warn_departure
from pyc50._checks import listing
from pyc50._formula.expressions import Column, Expression, columns_of
from pyc50._formula.places import Place, pointing_at
from pyc50._formula.tokens import Token, place_of, python_text, tokenize, tokens_between
from pyc50._formula.variables import Variables


@dataclass(frozen=True)
class Formula:
    outcome_name: str
    outcome: Expression
    predictors: dict[str, Expression]
    places: dict[str, Place]  # Where the outcome and each predictor stand in the text.


def read_formula(text: str, variables: Variables, *, keep_removed: bool, warn_removed: bool) -> Formula:
    """R fails to drop `x` from `y ~ . - x`; `keep_removed` does likewise."""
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
    terms = side.walk()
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
    return Formula(outcome_name, outcome, mentioned, side.places | {outcome_name: place_of(tokens[:tilde])})


@dataclass
class _Terms:
    alone: set[str] = field(default_factory=set)  # Variables that are terms themselves,
    together: set[str] = field(default_factory=set)  # and those that are in interactions.


class _RightSide:
    def __init__(self, tokens: Sequence[Token], variables: Variables, outcome: Sequence[str]) -> None:
        self.tokens, self.variables, self.outcome = tokens, variables, outcome
        self.python, self.offsets = python_text(tokens)
        self.places: dict[str, Place] = {}
        self.mentioned: dict[str, Expression] = {}
        self.names: dict[Expression, str] = {}  # `df$x` and `x` are one variable, under the first of its names.
        self.interacts = False

    def walk(self) -> _Terms:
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
                values.append(self._leaf(node))
            elif not ready:
                pending += [(node, True), *((argument, False) for argument in reversed(node.args))]
            else:
                right = values.pop()
                values.append(self._combine(node.type, values.pop() if len(node.args) == 2 else _Terms(), right))
        return values[0]

    def _tokens_at(self, origin: Any) -> Sequence[Token]:
        return tokens_between(self.tokens, self.offsets, origin.start, origin.end)

    def _leaf(self, node: Any) -> _Terms:
        if node.type != "PYTHON_EXPR":
            return _Terms()
        tokens = self._tokens_at(node.origin)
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
        return _Terms(set(names))

    def _combine(self, operator: str, left: _Terms, right: _Terms) -> _Terms:
        if operator == "-":
            left.alone -= right.alone
            return left
        left.alone |= right.alone
        left.together |= right.together
        if operator != "+":
            self.interacts = True
            left.together |= left.alone if operator in (":", "/") else set()
        return left
