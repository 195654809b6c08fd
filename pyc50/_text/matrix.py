"""A square matrix of numbers, as R prints one."""

from collections.abc import Sequence

from pyc50._engine.core.structures import Doubles


def matrix_text(matrix: Doubles, names: Sequence[str], console: int) -> str:
    margin = max(map(len, names))
    blocks: list[list[str]] = []
    for name, values in zip(names, matrix.T.tolist(), strict=True):
        cells = [name, *_common_format(values)]
        size = max(map(len, cells)) + 1
        if not blocks or len(blocks[-1][0]) + size >= console:
            blocks.append([label.ljust(margin) for label in ("", *names)])
        blocks[-1] = [line + cell.rjust(size) for line, cell in zip(blocks[-1], cells, strict=True)]
    return "".join(f"{line}\n" for block in blocks for line in block)


def _common_format(values: list[float]) -> list[str]:
    """The fewest decimals that show each value to 7 digits, or scientific notation if that is narrower."""
    parts = [f"{abs(value):.6e}".split("e") for value in values]
    needed = [(len(mantissa.rstrip("0")) - 2, int(exponent)) for mantissa, exponent in parts]
    decimals = max(0, *(digits - exponent for digits, exponent in needed))
    fixed = [f"{value:.{decimals}f}" for value in values]
    scientific = [f"{value:.{max(digits for digits, _ in needed)}e}" for value in values]
    return fixed if max(map(len, fixed)) <= max(map(len, scientific)) else scientific
