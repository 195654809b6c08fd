"""Numbers, matrices and long lines, as R's console shows them."""

import math
from collections.abc import Sequence

from pyc50._engine.core.structures import Doubles

_WIDTH = 80


def wrapped(text: str) -> str:
    return "\n".join(wrapped_lines(text))


def wrapped_lines(text: str) -> list[str]:
    """Break, as C50 and caret do, before the second-to-last blank that fits."""
    lines = []
    while len(text) > _WIDTH:
        blanks = [i for i, char in enumerate(text[:_WIDTH]) if char in " \n" and i > 0]
        cut = blanks[-2:][0] if blanks else text.find(" ", _WIDTH)
        if cut < 0:
            break
        lines.append(text[:cut])
        text = text[cut:]
    return [*lines, text]


def matrix_text(matrix: Doubles, rows: Sequence[str], columns: Sequence[str], digits: int = 7) -> str:
    margin = max(map(len, rows))
    blocks: list[list[str]] = []
    for name, values in zip(columns, matrix.T.tolist(), strict=True):
        cells = [name, *common_format(values, digits)]
        size = max(map(len, cells)) + 1
        if not blocks or len(blocks[-1][0]) + size >= _WIDTH:
            blocks.append([label.ljust(margin) for label in ("", *rows)])
        blocks[-1] = [line + cell.rjust(size) for line, cell in zip(blocks[-1], cells, strict=True)]
    return "".join(f"{line}\n" for block in blocks for line in block)


def common_format(values: Sequence[float], digits: int = 7) -> list[str]:
    """The fewest decimals that show each value to so many digits, or scientific notation if that is narrower."""
    parts = [f"{abs(value):.{digits - 1}e}".split("e") for value in values if math.isfinite(value)]
    needed = [(len(mantissa.rstrip("0")) - 2, int(exponent)) for mantissa, exponent in parts] or [(0, 0)]
    decimals = max(0, *(places - exponent for places, exponent in needed))
    fixed = [f"{value + 0.0:.{decimals}f}" for value in values]
    scientific = [f"{value + 0.0:.{max(places for places, _ in needed)}e}" for value in values]
    chosen = fixed if max(map(len, fixed)) <= max(map(len, scientific)) else scientific
    return [text.replace("nan", "NaN").replace("inf", "Inf") for text in chosen]
