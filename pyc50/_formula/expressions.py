"""The expressions of a formula, as data: they can be saved, and evaluated again on new rows."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from pyc50._formula.functions import FUNCTIONS


@dataclass(frozen=True)
class Column:
    name: str


@dataclass(frozen=True)
class Constant:
    value: Any  # None, a bool, a number, a string, or a tuple of these.


@dataclass(frozen=True)
class Call:
    function: str  # A key of FUNCTIONS, unless `own` is given.
    arguments: tuple["Expression", ...]
    options: tuple[tuple[str, "Expression"], ...] = ()
    own: Callable[..., Any] | None = field(default=None, compare=False)  # The caller's function.


Expression = Column | Constant | Call


def parts(expression: Expression) -> Iterator[Expression]:
    yield expression
    if isinstance(expression, Call):
        for inner in (*expression.arguments, *(value for _, value in expression.options)):
            yield from parts(inner)


def columns_of(expression: Expression) -> list[str]:
    return [part.name for part in parts(expression) if isinstance(part, Column)]


def calls_own_function(expression: Expression) -> bool:
    return any(isinstance(part, Call) and part.own is not None for part in parts(expression))


def texts_of(expression: Expression) -> list[str]:
    constants = [part.value for part in parts(expression) if isinstance(part, Constant)]
    values = [value for each in constants for value in (each if isinstance(each, tuple) else [each])]
    return [value for value in values if isinstance(value, str)]


def substituted(expression: Expression, source: Callable[[str], Expression]) -> Expression:
    """The expression with each column replaced by what `source` gives for its name."""
    if not isinstance(expression, Call):
        if isinstance(expression, Column):
            return source(expression.name)
        return expression
    arguments = tuple(substituted(argument, source) for argument in expression.arguments)
    options = tuple((name, substituted(value, source)) for name, value in expression.options)
    return Call(expression.function, arguments, options, expression.own)


def named_arguments(call: Call, *names: str) -> dict[str, Expression]:
    """A call's arguments by name, however they were passed."""
    return dict(zip(names, call.arguments, strict=False)) | dict(call.options)


def evaluate(expression: Expression, columns: Mapping[str, "pd.Series[Any]"]) -> Any:
    if isinstance(expression, Column):
        return columns[expression.name]
    if isinstance(expression, Constant):
        return expression.value
    arguments = [evaluate(argument, columns) for argument in expression.arguments]
    options = {name: evaluate(value, columns) for name, value in expression.options}
    with np.errstate(all="ignore"):
        result = (expression.own or FUNCTIONS[expression.function])(*arguments, **options)
    like = next((value for value in (*arguments, *options.values()) if isinstance(value, pd.Series)), None)
    if like is None or isinstance(result, pd.Series) or np.ndim(result) == 0:
        return result
    return pd.Series(result[:, 0] if np.shape(result)[1:] == (1,) else result, like.index)


@contextmanager
def computing(name: str) -> Iterator[None]:
    """Name the variable in any error that its functions raise."""
    try:
        yield
    except (TypeError, ValueError, ArithmeticError, LookupError, AttributeError) as error:
        raise ValueError(f"cannot compute {name[:200]!r}: {error}") from error


def evaluate_column(
    name: str, expression: Expression, columns: Mapping[str, "pd.Series[Any]"], size: int
) -> "pd.Series[Any]":
    """Evaluate a variable that must have one value for each row."""
    with computing(name):
        result = evaluate(expression, columns)
    if not isinstance(result, pd.Series) or len(result) != size:
        raise ValueError(f"{name!r} must have one value for each of the {size} rows")
    return result
