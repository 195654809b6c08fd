"""The functions of a formula that learn from the training rows, such as `scale`.

A variable is first read as it is written. `learnt` then puts what it needs from the rows into it as constants, which
makes it an expression that can be saved, and evaluated on new rows.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pyc50._columns.adapters import as_series
from pyc50._columns.factors import with_own_levels
from pyc50._columns.labels import as_label, text_of
from pyc50._columns.numbers import is_date_column, is_plain_text, kind_of
from pyc50._columns.numerals import amount_of
from pyc50._decode.learning import days_in
from pyc50._decode.levels import level_meant
from pyc50._formula.expressions import Call, Column, Constant, Expression, computing, evaluate, evaluate_column
from pyc50._formula.factors import reference_level
from pyc50._formula.functions import numbers, several
from pyc50._formula.intervals import breaks_for, interval_labels
from pyc50._support.checks import flag, listing, whole

_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_Columns = Mapping[str, "pd.Series[Any]"]


def learn_column(name: str, written: Expression, columns: _Columns, size: int) -> tuple[Expression, "pd.Series[Any]"]:
    """A variable's expression, and its values for the rows that it learnt from."""
    if isinstance(written, Column):
        return written, columns[written.name]
    with computing(name):
        expression = learnt(written, columns)
    return expression, evaluate_column(name, expression, columns, size)


def learnt(expression: Expression, columns: _Columns) -> Expression:
    if not isinstance(expression, Call):
        return expression
    arguments = tuple(learnt(argument, columns) for argument in expression.arguments)
    options = {name: learnt(value, columns) for name, value in expression.options}
    if expression.own is None and expression.function in _COMPARISONS and len(arguments) == 2:
        arguments = _in_days(columns, *arguments), _in_days(columns, *reversed(arguments))
    if expression.own is None and expression.function != "as.Date":
        arguments = tuple(_dated(columns, argument) for argument in arguments)
    if expression.own is None and expression.function in ("==", "!=", "%in%") and len(arguments) == 2:
        arguments = _as_interpreted(columns, *arguments), _as_interpreted(columns, *reversed(arguments))
    if expression.own is None and expression.function in TRANSFORMS:
        return TRANSFORMS[expression.function](columns, *arguments, **options)
    call = Call(expression.function, arguments, tuple(options.items()), expression.own)
    if call.own is None and all(isinstance(part, Constant) for part in (*arguments, *options.values())):
        result = evaluate(call, {})
        return Constant(None if result is None else as_label(result))
    return call


def _dated(columns: _Columns, operand: Expression) -> Expression:
    """Mark a column of dates, so that it is read as one from a database too."""
    is_date = isinstance(operand, Column) and is_date_column(columns[operand.name])
    return Call("as.Date", (operand,)) if is_date else operand


def _in_days(columns: _Columns, side: Expression, other: Expression) -> Expression:
    """Times of day and durations are compared as days, and so is the text that one is compared with."""
    if _is_elapsed(columns, side):
        return Call("as.numeric", (side,))
    if isinstance(side, Constant) and isinstance(side.value, str) and _is_elapsed(columns, other):
        return Constant(days_in(side.value, "duration"))
    return side


def _is_elapsed(columns: _Columns, operand: Expression) -> bool:
    return isinstance(operand, Column) and kind_of(columns[operand.name], operand.name) in ("time", "duration")


def _as_interpreted(columns: _Columns, side: Expression, other: Expression) -> Expression:
    """Text that a column is compared with is read as the column was: `"Red"` as its level `red`, `"8%"` as 8."""
    if not (isinstance(side, Constant) and isinstance(other, Column)):
        return side
    column = columns[other.name]
    if is_plain_text(column):
        levels = [text for text in column.unique().tolist() if isinstance(text, str)]
    else:
        levels = []

    def meant(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        if column.dtype.kind in "iuf" and (amount := amount_of(value)) and amount.unit:
            return amount.value()
        return level_meant(value, levels)

    return Constant(tuple(map(meant, side.value)) if isinstance(side.value, tuple) else meant(side.value))


def _known(columns: _Columns, x: Expression) -> Any:
    values = np.atleast_1d(numbers(evaluate(x, columns)))
    if np.isnan(values).all():
        raise ValueError("it has no values to learn from")
    return values[~np.isnan(values)]


def _summary(function: Callable[[Any], Any], columns: _Columns, /, *parts: Expression, **_: Expression) -> Constant:
    return Constant(float(function(np.concatenate([_known(columns, part) for part in parts]))))


def _combine(_: _Columns, /, *items: Expression) -> Constant:
    values = [item.value for item in items if isinstance(item, Constant) and not isinstance(item.value, tuple)]
    if len(values) < len(items):
        raise ValueError("c() may hold only numbers and text")
    return Constant(tuple(values))


def _scale(
    columns: _Columns, /, x: Expression, center: Expression | None = None, scale: Expression | None = None
) -> Expression:
    values = _known(columns, x)
    shift, spread = (True if option is None else evaluate(option, {}) for option in (center, scale))
    shift = values.mean() if shift is True else float(shift)
    if spread is True:
        spread = np.sqrt(((values - shift) ** 2).sum() / max(1, len(values) - 1))
    centred = Call("-", (x, Constant(float(shift))))
    if spread is False:
        return centred
    return Call("/", (centred, Constant(float(spread))))


def _standardize(columns: _Columns, /, x: Expression, *given: Expression, **options: Expression) -> Expression:
    """patsy's, which by default divides by n and not by n - 1."""
    chosen = _settings("standardize", given, options, {"center": True, "rescale": True, "ddof": 0})
    if chosen["rescale"]:
        spread = float(_known(columns, x).std(ddof=chosen["ddof"]))
    else:
        spread = False
    return _scale(columns, x, Constant(bool(chosen["center"])), Constant(spread))


def _cut(columns: _Columns, /, x: Expression, *given: Expression, **options: Expression) -> Expression:
    defaults = {"breaks": (), "labels": None, "include.lowest": False, "right": True, "dig.lab": 3}
    chosen = _settings("cut", given, options, defaults | {"ordered_result": False})
    breaks = breaks_for(_known(columns, x), chosen["breaks"])
    switches = {name: flag(name, chosen[name]) for name in ("include.lowest", "right", "ordered_result")}
    labels = chosen["labels"]
    if labels is None or labels is False:
        digits = whole("dig.lab", chosen["dig.lab"], 1, 17)
        shown = interval_labels(breaks, right=chosen["right"], include_lowest=chosen["include.lowest"], digits=digits)
        labels = tuple(shown)
    if np.size(chosen["breaks"]) == 1:  # The ends were learnt from the rows, and new rows may lie beyond them.
        breaks = [-np.inf, *breaks[1:-1], np.inf]
    arguments = (x, Constant(tuple(breaks)), Constant(several(labels)))
    call = Call("cut", arguments, tuple((name, Constant(value)) for name, value in switches.items()))
    if chosen["labels"] is False:
        return Call("match", (call, Constant(labels)))
    return call


def _relevel(columns: _Columns, /, x: Expression, ref: Expression) -> Expression:
    first = reference_level(with_own_levels(evaluate(x, columns)), evaluate(ref, {}))
    return Call("relevel", (Call("as.factor", (x,)), Constant(text_of(first))))


def _poly(columns: _Columns, /, x: Expression, degree: Constant) -> Expression:
    """The one column of R's `poly` that has this degree."""
    values = _known(columns, x)
    if degree.value >= len(np.unique(values)):
        raise ValueError("the degree must be less than the number of distinct values")
    alpha: list[float] = []
    norm2 = [1.0, float(len(values))]
    previous = np.zeros_like(values)
    current = np.ones_like(values)
    for _ in range(degree.value):
        alpha.append(float((values * current**2).sum() / norm2[-1]))
        previous, current = current, (values - alpha[-1]) * current - norm2[-1] / norm2[-2] * previous
        norm2.append(float((current**2).sum()))
    return Call("orthogonal", (x, Constant(tuple(alpha)), Constant(tuple(norm2))))


def _levels(columns: _Columns, x: Expression) -> Constant:
    column = as_series(evaluate(x, columns), "its argument")
    return Constant(tuple(map(as_label, with_own_levels(column).categories)))


def _factor(columns: _Columns, /, x: Expression, *given: Expression, **options: Expression) -> Expression:
    options |= dict(zip(("levels", "labels"), given, strict=False))
    if unknown := options.keys() - {"levels", "labels", "ordered"}:
        raise ValueError(f"factor() has no argument {listing(unknown)}")
    if "labels" in options and "levels" not in options:
        options["levels"] = _levels(columns, Call("factor", (x,)))
    return Call("factor", (x,), tuple(options.items()))


def _as_numeric(columns: _Columns, /, x: Expression) -> Expression:
    is_factor = isinstance(getattr(evaluate(x, columns), "dtype", None), pd.CategoricalDtype)
    if is_factor:
        return Call("match", (x, _levels(columns, x)))
    return Call("as.numeric", (x,))


def _settings(
    function: str, given: Sequence[Expression], named: Mapping[str, Expression], defaults: Mapping[str, Any]
) -> dict[str, Any]:
    """The values of a function's arguments after the first, which are the same for every row."""
    passed = dict(zip(defaults, given, strict=False)) | dict(named)
    if unknown := passed.keys() - defaults.keys():
        raise ValueError(f"{function}() has no argument {listing(sorted(unknown))}")
    if varying := [name for name, value in passed.items() if not isinstance(value, Constant)]:
        raise ValueError(f"{listing(varying)} of {function}() must be the same for every row")
    return {**defaults, **{name: evaluate(value, {}) for name, value in passed.items()}}


SUMMARIES: dict[str, Callable[[Any], Any]] = {
    "mean": np.mean,
    "median": np.median,
    "min": np.min,
    "max": np.max,
    "sum": np.sum,
    "sd": partial(np.std, ddof=1),
    "std": np.std,
}
TRANSFORMS: dict[str, Callable[..., Expression]] = {
    **{name: partial(_summary, function) for name, function in SUMMARIES.items()},
    "c": _combine,
    "scale": _scale,
    "center": lambda columns, x: _scale(columns, x, scale=Constant(False)),
    "standardize": _standardize,
    "cut": _cut,
    "relevel": _relevel,
    "poly": _poly,
    "factor": _factor,
    "ordered": partial(_factor, ordered=Constant(True)),
    "as.numeric": _as_numeric,
}
