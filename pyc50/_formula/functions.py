"""The closed set of operators and functions that a saved formula may use, under R's names.

Each takes Series and scalars, and treats missing values as R does.
"""

import datetime as dt
import operator
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from pyc50._columns.factors import as_factor, with_own_levels
from pyc50._columns.labels import text_of
from pyc50._columns.numbers import TEMPORAL, as_dates, as_days, as_doubles, kind_of
from pyc50._formula.factors import interaction, relabelled, with_first_level
from pyc50._formula.intervals import cut


def numbers(x: Any) -> Any:
    if not isinstance(x, pd.Series):
        if isinstance(x, str | tuple):
            raise TypeError(f"{x!r} is not a number")
        if isinstance(x, dt.date):
            return as_days(pd.Series([x]))[0]
        return np.float64(np.nan if x is None else x)
    kind = kind_of(x, str(x.name))
    if kind in ("text", "factor") and x.notna().any():
        raise TypeError(f"{x.name!r} is not numeric")
    if kind in TEMPORAL:
        return as_days(x)
    return as_doubles(x.astype(object) if kind == "factor" else x)


def _unary(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda x: function(numbers(x))


def _binary(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda x, y: function(numbers(x), numbers(y))


def _logical(values: Any, missing: Any) -> Any:
    if np.ndim(values) == 0:
        return None if missing else bool(values)
    return pd.arrays.BooleanArray(np.asarray(values, bool), np.zeros(len(values), bool) | np.asarray(missing))


def _is_text(x: Any) -> bool:
    if not isinstance(x, pd.Series):
        return isinstance(x, str)
    return kind_of(x, str(x.name)) in ("text", "factor")


def _as_text(x: Any) -> Any:
    if isinstance(x, pd.Series):
        return x.astype(object).map(text_of, na_action="ignore")
    return text_of(x)


def _comparison(compare: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def compared(x: Any, y: Any) -> Any:
        missing = pd.isna(x) | pd.isna(y)
        dated = any(isinstance(side, pd.Series) and side.dtype.kind == "M" for side in (x, y))
        if compare in (operator.eq, operator.ne) and not dated and (_is_text(x) or _is_text(y)):
            x, y = _as_text(x), _as_text(y)  # As in R, the level 1 is equal to "1".
        result = compare(x, y)
        return _logical(
            result.to_numpy(dtype=bool, na_value=False) if isinstance(result, pd.Series) else result, missing
        )

    return compared


def _is_in(x: Any, table: Any) -> Any:
    return _as_text(x).isin(list(map(text_of, several(table))))


def _extreme(strict: Any, lenient: Any) -> Callable[..., Any]:
    def extreme(*values: Any, **options: bool) -> Any:
        if unknown := options.keys() - {"na.rm"}:
            raise TypeError(f"there is no argument {unknown.pop()!r}")
        return reduce(lenient if options.get("na.rm") else strict, map(numbers, values))

    return extreme


def _as_date(x: Any, format: str = "ISO8601") -> Any:
    try:
        if isinstance(x, pd.Series):
            return as_dates(x, format)
        return as_dates(pd.Series([x]), format)[0]
    except ValueError as error:
        fault = str(error).partition(". You might")[0]  # The rest is advice on pandas' own arguments.
        raise ValueError(f"{fault}; say how the dates are written, as in format = '%d/%m/%y'") from None


def _and(x: Any, y: Any) -> Any:
    x = numbers(x)
    y = numbers(y)
    false = (x == 0) | (y == 0)
    return _logical(~false, ~false & np.isnan(x + y))


def _not(x: Any) -> Any:
    return _logical(numbers(x) == 0, pd.isna(x))


def _or(x: Any, y: Any) -> Any:
    x = numbers(x)
    y = numbers(y)
    true = (abs(x) > 0) | (abs(y) > 0)
    return _logical(true, ~true & np.isnan(x + y))


def _ifelse(test: Any, yes: Any, no: Any) -> Any:
    test = numbers(test)
    yes, no = (np.asarray(value, object) for value in (yes, no))
    return pd.Series(np.where(np.isnan(test), None, np.where(test != 0, yes, no))).infer_objects().array


def _factor(x: Any, levels: Any = None, labels: Any = None, ordered: bool | None = None) -> pd.Categorical:
    factor = as_factor(x, None if levels is None else several(levels))
    if labels is not None:
        factor = relabelled(factor, several(labels))
    if ordered is None:
        return factor
    return factor.as_ordered() if ordered else factor.as_unordered()


def _as_numeric(x: Any) -> Any:
    if isinstance(getattr(x, "dtype", None), pd.CategoricalDtype):  # Only in a model from R; ours keep their levels.
        return _match(x, tuple(x.cat.categories))
    if isinstance(x, pd.Series) and kind_of(x, str(x.name)) == "text":
        return as_doubles(pd.to_numeric(x, errors="coerce"))
    return numbers(x)


def _match(x: Any, table: Any) -> Any:
    codes = as_factor(x, several(table)).codes
    return np.where(codes < 0, np.nan, codes + 1.0)


def _contrast(x: Any, levels: Sequence[Any], values: Sequence[float]) -> Any:
    """One column of a factor's coding: a number for each level."""
    is_coded = isinstance(x.array, pd.Categorical) and x.array.categories.tolist() == list(levels)
    return np.array([*values, np.nan]).take((x.array if is_coded else as_factor(x, levels)).codes)


def _cut(x: Any, breaks: Any, labels: Any = None, **options: bool) -> pd.Categorical:
    """Its breaks were fixed at the fit, so new rows are cut in the same places."""
    ordered, right, lowest = (
        options.get(name, name == "right") for name in ("ordered_result", "right", "include.lowest")
    )
    made = cut(numbers(x), sorted(breaks), labels and several(labels), right=right, include_lowest=lowest)
    return made.as_ordered() if ordered else made


def _paste(*parts: Any, sep: str = " ") -> Any:
    """As in R, a missing value becomes the text `NA`."""
    texts = (
        _as_text(part).fillna("NA").astype(object) if isinstance(part, pd.Series) else text_of(part) for part in parts
    )
    return reduce(lambda left, right: left + sep + right, texts)


def several(values: Any) -> Sequence[Any]:
    """A constant of a formula as a vector: in R, one value is a vector too."""
    return values if isinstance(values, tuple) else (values,)


def _log(x: Any, base: Any = None) -> Any:
    if base is None:
        return np.log(numbers(x))
    return np.log(numbers(x)) / np.log(numbers(base))


def rounded(x: Any, digits: int) -> Any:
    """R's `round`: of the two candidates, the nearer as computed in double, and on a tie the even one."""
    scale = 10.0**digits
    down = np.floor(x * scale)
    below = x - down / scale
    above = (down + 1) / scale - x
    return (down + ((above < below) | ((above == below) & (down % 2 == 1)))) / scale


def _round(x: Any, digits: int = 0) -> Any:
    return rounded(numbers(x), int(min(max(digits, -15), 15)))


def _orthogonal(x: Any, alpha: Sequence[float], norm2: Sequence[float]) -> Any:
    """One column of R's `poly`, of degree `len(alpha)`, by its three-term recurrence."""
    x = numbers(x)
    previous = 0.0
    current = 1.0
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
    "%in%": _is_in,
    "pmin": _extreme(np.minimum, np.fmin),
    "pmax": _extreme(np.maximum, np.fmax),
    "log": _log,
    "round": _round,
    "ifelse": _ifelse,
    "is.na": lambda x: pd.isna(x),
    "match": _match,
    "factor": _factor,
    "as.factor": with_own_levels,
    "relevel": lambda x, ref: with_first_level(with_own_levels(x), ref),
    "interaction": lambda *parts, drop=False, sep=".": interaction(parts, sep, drop=drop),
    "cut": _cut,
    "paste": _paste,
    "as.numeric": _as_numeric,
    "as.character": _as_text,
    "as.Date": _as_date,
    "orthogonal": _orthogonal,
    "contrast": _contrast,
}
