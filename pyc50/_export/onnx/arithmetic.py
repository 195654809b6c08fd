"""A formula's arithmetic in ONNX, on doubles. NaN is a missing value, as it is in NumPy."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from pyc50._engine.core.structures import Doubles
from pyc50._export.onnx.graph import WHOLE, Graph, Tensor

Operand = Tensor | float

_OPERATORS = {
    "+": "Add",
    "-": "Sub",
    "*": "Mul",
    "/": "Div",
    "^": "Pow",
    "ceiling": "Ceil",
    "as.numeric": "Identity",
    **{name: name.capitalize() for name in ("abs", "cos", "exp", "floor", "sin", "sqrt", "tanh")},
}


def function_named(name: str) -> Callable[..., Tensor] | None:
    """It takes a graph and the operands. Any further arguments are the formula's constants, under their own names."""
    if name in _OPERATORS:
        return lambda graph, *operands: graph(_OPERATORS[name], *operands)
    return _FUNCTIONS.get(name)


def _keeping_gaps(graph: Graph, x: Operand, result: Tensor) -> Tensor:
    return graph("Where", graph("IsNaN", x), np.nan, result)


def _log(graph: Graph, x: Operand, base: Operand | None = None) -> Tensor:
    if base is None:
        return graph("Log", x)
    return graph("Div", graph("Log", x), graph("Log", base))


def _exact_log(base: float, graph: Graph, x: Operand) -> Tensor:
    """Exact at a power of the base."""
    log = graph("Div", graph("Log", x), math.log(base))
    whole = graph("Round", log)
    return graph("Where", graph("Equal", graph("Pow", base, whole), x), whole, log)


def _corrected(graph: Graph, x: Operand, u: Tensor, near_zero: Tensor, otherwise: Tensor) -> Tensor:
    """Kahan's correction near 0, for the rounding of `u`, which is then near 1."""
    result = graph("Where", graph("Less", graph("Abs", x), 1.0), near_zero, otherwise)
    return graph("Where", graph("Equal", u, 1.0), x, result)


def _log1p(graph: Graph, x: Operand) -> Tensor:
    u = graph("Add", x, 1.0)
    log = graph("Log", u)
    return _corrected(graph, x, u, graph("Div", graph("Mul", log, x), graph("Sub", u, 1.0)), log)


def _expm1(graph: Graph, x: Operand) -> Tensor:
    u = graph("Exp", x)
    less = graph("Sub", u, 1.0)
    return _corrected(graph, x, u, graph("Div", graph("Mul", less, x), graph("Log", u)), less)


def _remainder(graph: Graph, x: Operand, y: Operand) -> Tensor:
    """It has the sign of the divisor."""
    rest = graph("Mod", x, y, fmod=1)
    is_opposite = graph("Less", graph("Mul", graph("Sign", rest), graph("Sign", y)), 0.0)
    return graph("Where", is_opposite, graph("Add", rest, y), rest)


def _quotient(graph: Graph, x: Operand, y: Operand) -> Tensor:
    whole = graph("Round", graph("Div", graph("Sub", x, _remainder(graph, x, y)), y))
    return graph("Where", graph("Equal", y, 0.0), graph("Div", x, y), whole)


def _round(graph: Graph, x: Operand, digits: Any = 0) -> Tensor:
    """R's, as in `functions.rounded`."""
    scale = 10.0 ** int(min(max(_constant(digits), -15), 15))
    down = graph("Floor", graph("Mul", x, scale))
    up = graph("Add", down, 1.0)
    below = graph("Sub", x, graph("Div", down, scale))
    above = graph("Sub", graph("Div", up, scale), x)
    is_odd = graph("Equal", graph("Abs", graph("Mod", down, 2.0, fmod=1)), 1.0)
    goes_up = graph("Or", graph("Less", above, below), graph("And", graph("Equal", above, below), is_odd))
    return graph("Div", graph("Where", goes_up, up, down), scale)


def _extreme(beats: str, graph: Graph, first: Operand, *others: Operand, **options: Any) -> Tensor:
    result = graph("Identity", first)
    for other in others:
        takes_over = graph("IsNaN", result if _constant(options.get("na.rm", False)) else other)
        result = graph("Where", graph("Or", graph(beats, other, result), takes_over), other, result)
    return result


def _choice(graph: Graph, test: Operand, yes: Operand, no: Operand) -> Tensor:
    return _keeping_gaps(graph, test, graph("Where", graph("Equal", test, 0.0), no, yes))


def _orthogonal(graph: Graph, x: Operand, alpha: Sequence[float], norm2: Sequence[float]) -> Tensor:
    previous: Operand = 0.0
    current: Operand = 1.0
    for i, shift in enumerate(alpha):
        term = graph("Mul", graph("Sub", x, float(shift)), current)
        previous, current = current, graph("Sub", term, graph("Mul", norm2[i + 1] / norm2[i], previous))
    return graph("Div", current, math.sqrt(norm2[len(alpha) + 1]))


def _constant(operand: Any) -> Any:
    if isinstance(operand, str):
        raise ValueError("an argument that varies by row has no ONNX form here")
    return operand


_FUNCTIONS: dict[str, Callable[..., Tensor]] = {
    "log": _log,
    "log2": partial(_exact_log, 2.0),
    "log10": partial(_exact_log, 10.0),
    "log1p": _log1p,
    "expm1": _expm1,
    "sign": lambda graph, x: _keeping_gaps(graph, x, graph("Sign", x)),
    "trunc": lambda graph, x: graph("Where", graph("Less", x, 0.0), graph("Ceil", x), graph("Floor", x)),
    "tan": lambda graph, x: graph("Div", graph("Sin", x), graph("Cos", x)),
    "%%": _remainder,
    "%/%": _quotient,
    "round": _round,
    "pmin": partial(_extreme, "Less"),
    "pmax": partial(_extreme, "Greater"),
    "ifelse": _choice,
    "orthogonal": _orthogonal,
}


def rank_among(graph: Graph, x: Tensor, edges: Doubles) -> Tensor:
    """How many of the edges, which rise, are below each value; or for a missing one, one more than all of them."""
    steps = len(edges).bit_length()
    padded = np.concatenate([[-np.inf], edges, np.full(2**steps, np.inf)])
    rank = graph.filled(x, [], 0)
    for step in reversed(range(steps)):
        further = graph("Add", rank, 2**step)
        rank = graph("Where", graph("Less", graph("Gather", padded, further), x), further, rank)
    return graph("Where", graph("IsNaN", x), len(edges) + 1, rank)


def order_of(graph: Graph, x: Operand, y: Operand) -> Tensor:
    """0 where x is less than y, 1 where they are equal, 2 where it is greater, and 3 where either is missing."""
    order = graph("Add", graph.cast(graph("GreaterOrEqual", x, y), WHOLE), graph.cast(graph("Greater", x, y), WHOLE))
    return graph("Where", graph("Or", graph("IsNaN", x), graph("IsNaN", y)), 3, order)
