"""Which of a table's columns a formula reaches, found from its text alone, before any row is read."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pyc50._formula.tokens import split_name, tokenize


@dataclass
class Reach:
    plain: set[str] = field(default_factory=set)  # The columns that are predictors as they are.
    computed: set[str] = field(default_factory=set)  # The columns that an expression or the outcome may use.
    removed: set[str] = field(default_factory=set)  # The columns that are named only to be left out.


def reach_of(formula: str | None, others: Sequence[str], names: Sequence[str]) -> Reach:
    """`others` are expressions beside the formula. In doubt, a column counts as computed, which is always safe."""
    reach = Reach(set(names) if formula is None else set())
    known = set(names)
    for text in others:
        if text in known:
            reach.computed.add(text)
    for text in (text for text in (formula, *others) if text is not None and text not in known):
        tokens = tokenize(text, known)
        words = ["", *(token.text for token in tokens), "+"]
        only_adds = {":", "/", "*", "^"}.isdisjoint(words)
        depth = 0
        on_right = False
        for place, token in enumerate(tokens, 1):
            depth += (token.text in ("(", "[")) - (token.text in (")", "]"))
            on_right |= token.text == "~"
            if token.text == ".":
                reach.plain |= known
            elif token.text == "[" and tokens[place:] and tokens[place].kind != "string":  # A column by its number.
                reach.computed |= known
            elif token.kind in ("name", "string"):
                named = known.intersection(split_name(token.text) if token.kind == "name" else [token.text[1:-1]])
                if depth or not on_right:
                    reach.computed |= named
                elif only_adds and words[place - 1] == "-" and "." not in words[place:]:
                    reach.removed |= named
                else:
                    reach.plain |= named
                    reach.removed -= named
    reach.removed -= reach.computed
    reach.plain -= reach.computed | reach.removed
    return reach
