"""Splitting R-style text into tokens, and writing it again as text that patsy and Python can parse."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from pyc50._columns.names import NAME
from pyc50._formula.places import Place
from pyc50._support.limits import MAX_FORMULA_NESTING

_TOKEN = re.compile(
    rf"""\s*(?:
      (?P<name>{NAME}(?:\s*\$\s*{NAME})?)
    | (?P<range>\d{{1,4}}:\d{{1,4}}(?![\d.]))
    | (?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?L?)
    | (?P<string>"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')
    | (?P<sign>%in%|%/%|%%|\*\*|//|[<>=!]=|&&|\|\||[-+*/^:~()\[\],<>=!&|%])
    )""",
    re.VERBOSE,
)
# Python's `and`, `or` and `not` bind as loosely as R's `&`, `|` and `!`; Python's own `&` and `|` do not.
_PYTHON = {"^": "**", "%%": "%", "%/%": "//", "%in%": "in", "&": "and", "&&": "and", "|": "or", "||": "or", "!": "not"}
_WORDS = {"TRUE": "True", "FALSE": "False", "NA": "None", **{w: w for w in ("True", "False", "None")}}
_OPERATOR_WORDS = ("and", "or", "not", "in")
_TIGHT = ("^", "**", "/", "//", ":", "%%", "%/%", "!", "~", "(", ")", "[", "]")


@dataclass(frozen=True)
class Token:
    kind: str
    text: str
    place: Place = field(compare=False)


def tokenize(text: str, columns: Container[str]) -> list[Token]:
    """A word that names a column is a name, whatever else it may mean."""
    tokens: list[Token] = []
    position = 0
    depth = 0
    end = len(text.rstrip())
    while position < end:
        match = _TOKEN.match(text, position)
        if not match or not match.lastgroup:
            rest = text[position:].lstrip()
            place = Place(text, len(text) - len(rest), len(text) - len(rest) + 1)
            raise place.error(f"cannot read the formula from {rest[:20]!r} on; put an unusual name in `backticks`")
        kind = match.lastgroup
        word = match[match.lastgroup]
        position = match.end()
        place = Place(text, match.start(kind), position)
        if kind == "name" and word not in columns:
            if word in _WORDS:
                kind = "word"
            else:
                if word in _OPERATOR_WORDS:
                    kind = "sign"
        depth += (word in ("(", "[")) - (word in (")", "]"))
        if depth > MAX_FORMULA_NESTING:
            raise place.error(f"the formula is nested more than {MAX_FORMULA_NESTING} deep, which is the limit")
        tokens.append(Token(kind, word, place))
    return tokens


def python_text(tokens: Sequence[Token]) -> tuple[str, list[int]]:
    """The tokens as Python, and where each begins in that. A name becomes `_` and its number among the tokens."""
    spelled = []
    for i, token in enumerate(tokens):
        if token.kind == "name":
            spelled.append(f"_{i}")
        elif token.kind == "range":
            first, last = map(int, token.text.split(":"))
            spelled.append(str(list(range(first, last + 1) if first <= last else range(first, last - 1, -1))))
        elif token.text == "," and tokens[i - 1].text == "[":
            spelled.append("None,")
        elif token.kind == "string":  # In ASCII, since Python's parser counts bytes.
            spelled.append(token.text.encode("ascii", "backslashreplace").decode())
        elif token.kind == "number":
            spelled.append(re.sub(r"^0+(?=\d)", "", token.text.removesuffix("L")))
        else:
            spelled.append((_PYTHON | _WORDS).get(token.text, token.text))
    return " ".join(spelled), list(accumulate((len(word) + 1 for word in spelled[:-1]), initial=0))


def place_of(tokens: Sequence[Token]) -> Place:
    return tokens[0].place.to(tokens[-1].place)


def tokens_between(tokens: Sequence[Token], offsets: Sequence[int], start: int, end: int) -> Sequence[Token]:
    """The tokens, at least one, in a range of their Python text. `offsets` are those of `python_text`."""
    first = min(max(bisect_right(offsets, start) - 1, 0), len(tokens) - 1)
    return tokens[first : max(bisect_left(offsets, end), first + 1)]


def split_name(text: str) -> list[str]:
    """The name in a token, without backticks; for `df$y`, both names."""
    return [part.strip("`") for part in re.findall(NAME, text)]


def deparsed(tokens: Sequence[Token]) -> str:
    """The name R gives a variable: its text, spaced in the standard way."""
    if len(tokens) == 1 and tokens[0].kind == "name":
        return "$".join(split_name(tokens[0].text))
    pieces = []
    for i, token in enumerate(tokens):
        unary = i == 0 or (tokens[i - 1].kind == "sign" and tokens[i - 1].text not in (")", "]"))
        if token.kind != "sign" or token.text in _TIGHT or (unary and token.text in ("+", "-")):
            pieces.append(token.text)
        else:
            pieces.append(f"{token.text} " if unary or token.text == "," else f" {token.text} ")
    return "".join(pieces)
