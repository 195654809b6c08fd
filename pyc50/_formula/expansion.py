"""R's algebra of terms, in which `a * b` is `a + b + a:b`. Only a model matrix needs it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

_MOST_TERMS = 100_000


@dataclass
class Expansion:
    """Part of a formula's right side: some terms, each a set of variables; or else a number."""

    terms: dict[frozenset[str], None] = field(default_factory=dict)
    number: float | None = None
    intercept: bool = True

    @classmethod
    def of(cls, terms: Iterable[frozenset[str]]) -> "Expansion":
        return cls(dict.fromkeys(terms))


def combined(operator: str, left: Expansion, right: Expansion) -> Expansion:
    """The result of an operator. It may be `left` itself, changed."""
    left.intercept &= right.intercept and left.number != 0
    left.number = None
    if operator in ("+", "-") and right.number is not None:
        left.intercept = (operator == "+") == (right.number != 0)
    if operator == "+":
        left.terms |= right.terms
    elif operator == "-":
        for term in right.terms:
            left.terms.pop(term, None)
    elif operator == ":":
        left.terms = _products(left.terms, right.terms)
    elif operator == "*":
        left.terms = left.terms | right.terms | _products(left.terms, right.terms)
    elif operator == "/":
        left.terms |= _products([frozenset[str]().union(*left.terms)], right.terms)
    elif right.number is None or right.number < 1:
        raise ValueError("a power of terms must be a whole number; for arithmetic, write I(x^y)")
    else:
        base = list(left.terms)
        for _ in range(min(int(right.number), len(base)) - 1):
            left.terms = _products(base, left.terms)
    return left


def _products(left: Iterable[frozenset[str]], right: Iterable[frozenset[str]]) -> dict[frozenset[str], None]:
    firsts = list(left)
    seconds = list(right)
    if len(firsts) * len(seconds) > _MOST_TERMS:
        raise ValueError(f"the formula has over {_MOST_TERMS:,} interactions")
    return dict.fromkeys(first | second for first in firsts for second in seconds)


def in_order(expansion: Expansion, variables: Sequence[str]) -> list[tuple[str, ...]]:
    """Main effects come first, and within a term the variables are in order of mention."""
    place = {name: place for place, name in enumerate(variables)}
    terms = (tuple(sorted(term & place.keys(), key=place.__getitem__)) for term in expansion.terms)
    return sorted(dict.fromkeys(filter(None, terms)), key=len)
