"""The user's text and our numbers, as the page takes them."""

import math
import unicodedata

from pyc50._columns.labels import text_of

_TURNS_TEXT = {"R", "AL", "RLE", "RLO", "LRO", "RLI"}


def isolated(label: object) -> str:
    """Hebrew or Arabic goes between Unicode's isolates, so that it cannot reorder the words around it."""
    text = text_of(label)
    turns = not text.isascii() and not _TURNS_TEXT.isdisjoint(map(unicodedata.bidirectional, text))
    return f"\u2068{text}\u2069" if turns else text


def number(x: float) -> float | None:
    """With digits enough that the page's own rounding is the only one."""
    return float(f"{x:.10g}") + 0.0 if math.isfinite(x) else None
