"""The closed set of operators and functions that a saved formula may use, under R's names.

Each takes Series and scalars, and treats missing values as R does.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyc50._frame.labels import as_factor, text_of
from pyc50._frame.numbers import as_dates, as_days, as_doubles, kind_of


def numbers(x: Any) -> Any:
    if not isinstance(x, pd.Series):
        if isinstance(x, str | tuple):
            raise TypeError(f"{x!r} is not a number")
        return np.float64(np.nan if x is None else x)
    kind = kind_of(x, str(x.name))
    if kind in ("text", "factor") and x.notna().any():
        raise TypeError(f"{x.name!r} is not numeric")
    return as_days(x) if kind == "date" else as_doubles(x.astype(object) if kind == "factor" else x)


def _unary(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda x: function(numbers(x))


def _binary(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda x, y: function(numbers(x), numbers(y))


def _logical(values: Any, missing: Any) -> Any:
    if np.ndim(values) == 0:
        return None if missing else bool(values)
    return pd.arrays.BooleanArray(np.asarray(values, bool), np.zeros(len(values), bool) | np.asarray(missing))


def _comparison(compare: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def plain(x: Any) -> Any:
        unordered = isinstance(x, pd.Series) and isinstance(x.dtype, pd.CategoricalDtype) and not x.cat.ordered
        return x.astype(object) if unordered else x

    def compared(x: Any, y: Any) -> Any:
        result = compare(plain(x), plain(y))
        known = result.to_numpy(dtype=bool, na_value=False) if isinstance(result, pd.Series) else result
        return _logical(known, pd.isna(x) | pd.isna(y))

    return compared


def _and(x: Any, y: Any) -> Any:
    x, y = numbers(x), numbers(y)
    false = (x == 0) | (y == 0)
    return _logical(~false, ~false & np.isnan(x + y))


def _not(x: Any) -> Any:
    return _logical(numbers(x) == 0, pd.isna(x))


def _or(x: Any, y: Any) -> Any:
    x, y = numbers(x), numbers(y)
    true = (abs(x) > 0) | (abs(y) > 0)
    return _logical(true, ~true & np.isnan(x + y))


def _ifelse(test: Any, yes: Any, no: Any) -> Any:
    test = numbers(test)
    yes, no = (np.asarray(value, object) for value in (yes, no))
    return pd.Series(np.where(np.isnan(test), None, np.where(test != 0, yes, no))).infer_objects().array


def _factor(x: Any, levels: Any = None, labels: Any = None, ordered: bool | None = None) -> pd.Categorical:
    factor = as_factor(x, None if levels is None else _several(levels))
    if labels is not None:
        factor = pd.Categorical.from_codes(factor.codes, pd.Index(_several(labels)), factor.ordered)
    return factor if ordered is None else factor.as_ordered() if ordered else factor.as_unordered()


def _as_numeric(x: Any) -> Any:
    if isinstance(x, pd.Series) and kind_of(x, str(x.name)) == "text":
        return as_doubles(pd.to_numeric(x, errors="coerce"))
    return numbers(x)


def _match(x: Any, table: Any) -> Any:
    codes = as_factor(x, _several(table)).codes
    return np.where(codes < 0, np.nan, codes + 1.0)


def _several(values: Any) -> Sequence[Any]:
    return values if isinstance(values, tuple) else (values,)


def _log(x: Any, base: Any = None) -> Any:
    return np.log(numbers(x)) if base is None else np.log(numbers(x)) / np.log(numbers(base))


def _round(x: Any, digits: int = 0) -> Any:
    return np.round(numbers(x), int(min(max(digits, -300), 300)))


def _orthogonal(x: Any, alpha: Sequence[float], norm2: Sequence[float]) -> Any:
    """One column of R's `poly`, of degree `len(alpha)`, by its three-term recurrence."""
    x = numbers(x)
    previous, current = 0.0, 1.0
    for i, shift in enumerate(alpha):
        previous, current = current, (x - shift) * current - norm2[i + 1] / norm2[i] * previous
    return current / np.sqrt(norm2[len(alpha) + 1])


_ELEMENTWISE = {
    **{name: getattr(np, name) for name in ("abs", "cos", "exp", "expm1", "floor", "log10", "log1p", "log2")},
    **{name: getattr(np, name) for name in ("sign", "sin", "sqrt", "tan", "tanh", "trunc")},
    "ceiling": np.ceil,
}
_ARITHMETIC = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "%%": np.mod,
    "%/%": np.floor_divide,
    "pmin": np.minimum,
    "pmax": np.maximum,
}
_COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}

FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: _unary(function) for name, function in _ELEMENTWISE.items()},
    **{name: _binary(function) for name, function in _ARITHMETIC.items()},
    **{name: _comparison(function) for name, function in _COMPARISONS.items()},
    "&": _and,
    "|": _or,
    "!": _not,
    "%in%": lambda x, table: x.isin(_several(table)),
    "log": _log,
    "round": _round,
    "ifelse": _ifelse,
    "is.na": lambda x: pd.isna(x),
    "match": _match,
    "factor": _factor,
    "as.factor": lambda x: x if isinstance(x.dtype, pd.CategoricalDtype) else as_factor(x),
    "as.numeric": _as_numeric,
    "as.character": lambda x: x.astype(object).map(text_of, na_action="ignore"),
    "as.Date": as_dates,
    "orthogonal": _orthogonal,
}
