"""Numbers as C5.0 works them out for printing, in single precision."""

import numpy as np

from pyc50._model.layout import Rule


def single(x: float) -> float:
    return float(np.float32(x)) if abs(x) < 3.4e38 else x * np.inf


def tenth(x: float) -> str:
    return f"{np.rint(single(x * 10)) / 10:.8g}"


def divided(a: float, b: float) -> float:
    """Division in single precision that, like C's, does not mind a zero."""
    with np.errstate(all="ignore"):
        return float(np.float32(a) / np.float32(b))


def stored_lift(rule: Rule) -> float:
    return divided(rule.ok + 1, single(rule.cover + 2) * rule.prior)


def reported_lift(rule: Rule) -> float:
    """The same as `stored_lift`, but grouped differently, which can change the last digit."""
    return divided(divided(rule.ok + 1, rule.cover + 2), rule.prior)


def usage_percent(count: int, cases: int) -> float:
    return divided(100 * count, max(cases, 1))


def width(text: str) -> int:
    """C5.0 lays out text by its length in bytes."""
    return len(text) if text.isascii() else len(text.encode(errors="replace"))
