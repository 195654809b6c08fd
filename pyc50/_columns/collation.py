"""How R sorts labels in an English locale."""

import unicodedata
from collections.abc import Iterable
from typing import Any

from pyc50._columns.labels import Label, text_of

_SIGNS = "\t\n\v\f\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"
_LIGATURES = str.maketrans({"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "đ": "d", "ł": "l"})
_ACCENTS = "\u0301\u0300\u0306\u0302\u030c\u030a\u0308\u030b\u0303\u0307"


def collation_key(text: str) -> tuple[Any, ...]:
    """Signs, then digits, then letters; accents break ties, and then lower case comes first."""
    letters: list[tuple[int, int]] = []
    accents: list[int] = []
    for char in unicodedata.normalize("NFKD", text.lower()):
        if unicodedata.combining(char) and accents:
            accents[-1] = _ACCENTS.find(char) + 1 or ord(char)
            continue
        for base in char.translate(_LIGATURES):
            letters.append((0, _SIGNS.index(base)) if base in _SIGNS else (1 + base.isalnum(), ord(base)))
            accents.append(0 if base == char else len(_ACCENTS) + 1)
    return letters, accents, [char.isupper() for char in text], text


def in_r_order(labels: Iterable[Label]) -> list[Label]:
    """Distinct labels as R's `factor` orders them: by value, or by text if any is text."""
    labels = list(labels)
    if not any(isinstance(label, str) for label in labels):
        try:
            return sorted(labels)
        except TypeError:
            pass
    return sorted(labels, key=lambda label: collation_key(text_of(label)))
