"""Reading one variable of a formula: finding its names, and learning what its transforms need from the data."""

import ast
import inspect
import numbers as abstract_numbers
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyc50._checks import flag, listing, suggestion, whole
from pyc50._columns.factors import reference_level, with_own_levels
from pyc50._columns.intervals import breaks_for, interval_labels
from pyc50._columns.labels import as_label, text_of
from pyc50._columns.numbers import is_date_column
from pyc50._columns.tables import Table, as_series
from pyc50._formula.expressions import Call, Column, Constant, Expression, evaluate
from pyc50._formula.functions import FUNCTIONS, numbers, several
from pyc50._formula.places import pointing_at
from pyc50._formula.tokens import Token, deparsed, place_of, python_text, split_name, tokens_between
from pyc50._limits import MAX_FORMULA_NESTING

_OPERATORS: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.Pow: "^",
    ast.Mod: "%%",
    ast.FloorDiv: "%/%",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.In: "%in%",
    ast.And: "&",
    ast.Or: "|",
    ast.Not: "!",
    ast.Invert: "!",
}
_SYNONYMS = {
    "ceil": "ceiling",
    "absolute": "abs",
    "power": "^",
    "minimum": "pmin",
    "maximum": "pmax",
    "where": "ifelse",
    "isnan": "is.na",
    "C": "as.factor",
    "as_factor": "as.factor",
    "as.double": "as.numeric",
}
_SUMMARIES: dict[str, Callable[[Any], Any]] = {
    "mean": np.nanmean,
    "median": np.nanmedian,
    "min": np.nanmin,
    "max": np.nanmax,
    "sum": np.nansum,
    "sd": lambda x: np.nanstd(x, ddof=1),
    "std": np.nanstd,
}
_NAMED_CONSTANTS = {"pi": np.pi, "np.pi": np.pi, "Inf": np.inf, "T": True, "F": False}
_ABSENT = object()
_Built = Expression | list[Expression]


class Variables:
    """Turns the tokens of a variable into expressions. A name is a column of the table, or else the caller's."""

    def __init__(self, table: Table, scope: Mapping[str, Any]) -> None:
        self.table, self.scope = table, scope
        self.columns: dict[str, pd.Series[Any]] = {}  # Every column and vector of the caller's that has been named.
        self._tokens: Sequence[Token] = ()
        self._offsets: list[int] = []

    @property
    def _learners(self) -> dict[str, Callable[..., _Built]]:
        """Kept as an attribute, it would make a cycle, and a large table would then outlive its use."""
        return {
            "I": lambda x: x,
            "c": _combine,
            "Q": self._quoted,
            "scale": self._scale,
            "center": lambda x: self._scale(x, scale=Constant(False)),
            "standardize": self._standardize,
            "poly": self._poly,
            "cut": self._cut,
            "relevel": self._relevel,
            "paste0": lambda *parts: Call("paste", parts, (("sep", Constant("")),)),
            "factor": self._factor,
            "ordered": lambda *a, **k: self._factor(*a, **k, ordered=Constant(True)),
            "as.numeric": self._as_numeric,
            "as.integer": lambda x: Call("trunc", (self._as_numeric(x),)),
            "square": lambda x: Call("^", (x, Constant(2))),
        }

    def column(self, name: str) -> Column:
        if name not in self.columns:
            self.columns |= self.table.columns([name])
        return Column(name)

    def read(self, tokens: Sequence[Token]) -> dict[str, Expression]:
        """The variable under its name. `poly` alone gives several."""
        name, self._tokens = deparsed(tokens), tokens
        python, self._offsets = python_text(tokens)
        with pointing_at(place_of(tokens) if tokens else None):
            try:
                syntax = ast.parse(python, mode="eval").body
            except (SyntaxError, RecursionError, MemoryError) as error:
                advice = "check it, and put any name with spaces in `backticks`"
                raise ValueError(f"cannot read {name[:200]!r}; {advice}") from error
            try:
                built = self._build(syntax, 0)
            except (TypeError, AttributeError, ArithmeticError, ValueError) as error:
                if len(tokens) == 1:
                    raise
                raise ValueError(f"cannot compute {name[:200]!r}: {error}") from error
        if isinstance(built, list):
            return {f"{name}.{i}" if len(built) > 1 else name: part for i, part in enumerate(built, 1)}
        return {name: built}

    def _build(self, node: ast.expr, depth: int) -> _Built:
        tokens = tokens_between(self._tokens, self._offsets, node.col_offset, node.end_col_offset or 0)
        with pointing_at(place_of(tokens)):
            return self._translate(node, depth)

    def _translate(self, node: ast.expr, depth: int) -> _Built:
        if depth > MAX_FORMULA_NESTING:
            raise ValueError(f"it is nested more than {MAX_FORMULA_NESTING} deep, which is the limit")

        def inner(part: ast.expr) -> Expression:
            built = self._build(part, depth + 1)
            if isinstance(built, list):
                raise ValueError("poly() must stand alone")
            return self._dated(built)

        match node:
            case ast.Constant(value):
                return Constant(value)
            case ast.Name(placeholder):
                return self._name(self._text(placeholder))
            case ast.List(items) | ast.Tuple(items):
                return _combine(*map(inner, items))
            case ast.UnaryOp(ast.UAdd(), operand):
                return inner(operand)
            case ast.UnaryOp(ast.USub(), operand):
                return _folded(Call("-", (Constant(0), inner(operand))))
            case ast.UnaryOp(sign, operand):
                return _folded(Call(_OPERATORS[type(sign)], (inner(operand),)))
            case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]) if type(sign) in _OPERATORS:
                return _folded(Call(_OPERATORS[type(sign)], (inner(left), inner(right))))
            case ast.BoolOp(sign, [first, *rest]):
                right = rest[0] if len(rest) == 1 else ast.BoolOp(sign, rest)
                return _folded(Call(_OPERATORS[type(sign)], (inner(first), inner(right))))
            case ast.Subscript(
                ast.Name(placeholder),
                ast.Constant(str() as member)
                | ast.List([ast.Constant(str() | int() as member)])
                | ast.Tuple([ast.Constant(None), ast.Constant(str() | int() as member)]),
            ):
                return self._member(self._text(placeholder), member)
            case ast.Call(ast.Name(placeholder), arguments, keywords) if all(key.arg for key in keywords):
                options = {self._text(str(key.arg)): inner(key.value) for key in keywords}
                return self._call(self._text(placeholder), tuple(map(inner, arguments)), options)
        raise ValueError("a formula may hold only names, numbers, text, operators and calls of functions")

    def _dated(self, operand: Expression) -> Expression:
        """Mark a column of dates, so that it is read as one from a text file or a database too."""
        is_date = isinstance(operand, Column) and is_date_column(self.columns[operand.name])
        return Call("as.Date", (operand,)) if is_date else operand

    def _text(self, placeholder: str) -> str:
        return self._tokens[int(placeholder[1:])].text

    def _callers(self, name: str) -> Any:
        """The caller's variable, or an attribute of one."""
        if name in self.scope:
            return self.scope[name]
        first, *attributes = name.split(".")
        value = self.scope.get(first, np if first in ("np", "numpy") else _ABSENT)
        for attribute in attributes:
            value = _ABSENT if value is _ABSENT or attribute.startswith("_") else getattr(value, attribute, _ABSENT)
        return value

    def _name(self, text: str) -> Expression:
        name, *member = split_name(text)
        if member:
            return self._member(name, member[0])
        if name in self.table:
            return self.column(name)
        value = self._callers(name)
        if value is _ABSENT or callable(value) or inspect.ismodule(value):
            return Constant(_NAMED_CONSTANTS[name]) if name in _NAMED_CONSTANTS else self.column(name)
        if isinstance(value, str | abstract_numbers.Real | np.generic):
            return Constant(as_label(value))
        is_vector = isinstance(value, list | tuple | range | set) or getattr(value, "ndim", 0) == 1
        if is_vector and (isinstance(value, set) or len(value) != len(self.table)):  # Such as the levels for %in%.
            return Constant(tuple(map(as_label, value)))
        self.columns[name] = self.table.vector(value, name)
        return Column(name)

    def _member(self, owner: str, name: str | int) -> Expression:
        """`df$y`, `df[["y"]]` or `df[, 5]`. At predict it is that column of the new data."""
        frame = self._callers(owner)
        if isinstance(name, int):
            names = (self.table if frame is _ABSENT else Table(frame, owner)).names
            name = names[whole("the column number", name, 1, len(names)) - 1]
        if frame is _ABSENT or frame is self.table.frame:
            return self.column(name)
        other = Table(frame, owner).columns([name])[name]
        if name in self.table and len(other) != len(self.table):
            raise ValueError(
                f"{owner}${name} has {len(other)} values but data has {len(self.table)} rows; write {name}"
            )
        vector = self.table.vector(other, f"{owner}${name}")
        if name in self.table and not vector.equals(self.table.columns([name])[name]):
            name = f"{owner}${name}"
        self.columns[name] = vector
        return Column(name)

    def _call(self, name: str, arguments: tuple[Expression, ...], options: dict[str, Expression]) -> _Built:
        own = self._callers(name)
        standard = name.removeprefix("np.").removeprefix("numpy.").removeprefix("math.")
        standard = _SYNONYMS.get(standard, standard)
        if standard == "offset":
            raise ValueError("C5.0 has no use for an offset")
        # A function the caller defined comes first. An imported one, such as math.log, gives way to ours.
        if not (inspect.isfunction(own) and own.__module__ == self.scope.get("__name__")):
            if standard in self._learners:
                return self._learners[standard](*arguments, **options)
            if standard in _SUMMARIES and options.keys() <= {"na.rm"}:
                return Constant(float(_SUMMARIES[standard](np.concatenate(list(map(self._known, arguments))))))
            if standard in FUNCTIONS:
                return _folded(Call(standard, arguments, tuple(options.items())))
        if not callable(own):
            hint = suggestion(name, [*FUNCTIONS, *self._learners]) or "; compute that column in the table instead"
            raise ValueError(f"there is no function {name!r}{hint}")
        as_given = (a.arguments[0] if isinstance(a, Call) and a.function == "as.Date" else a for a in arguments)
        return Call(name, tuple(as_given), tuple(options.items()), own)

    def _known(self, x: Expression) -> Any:
        values = np.atleast_1d(numbers(evaluate(x, self.columns)))
        if np.isnan(values).all():
            raise ValueError("it has no values to learn from")
        return values[~np.isnan(values)]

    def _quoted(self, name: Constant) -> Expression:
        return self.column(name.value)

    def _scale(self, x: Expression, center: Expression | None = None, scale: Expression | None = None) -> Expression:
        values = self._known(x)
        shift, spread = (True if option is None else evaluate(option, {}) for option in (center, scale))
        shift = values.mean() if shift is True else float(shift)
        if spread is True:
            spread = np.sqrt(((values - shift) ** 2).sum() / max(1, len(values) - 1))
        centred = Call("-", (x, Constant(float(shift))))
        return centred if spread is False else Call("/", (centred, Constant(float(spread))))

    def _standardize(self, x: Expression, *given: Expression, **options: Expression) -> Expression:
        """patsy's, which by default divides by n and not by n - 1."""
        chosen = _settings("standardize", given, options, {"center": True, "rescale": True, "ddof": 0})
        spread = float(self._known(x).std(ddof=chosen["ddof"])) if chosen["rescale"] else False
        return self._scale(x, Constant(bool(chosen["center"])), Constant(spread))

    def _cut(self, x: Expression, *given: Expression, **options: Expression) -> Expression:
        defaults = {"breaks": (), "labels": None, "include.lowest": False, "right": True, "dig.lab": 3}
        chosen = _settings("cut", given, options, defaults | {"ordered_result": False})
        breaks = breaks_for(self._known(x), chosen["breaks"])
        switches = {name: flag(name, chosen[name]) for name in ("include.lowest", "right", "ordered_result")}
        labels = chosen["labels"]
        if labels is None or labels is False:
            digits = whole("dig.lab", chosen["dig.lab"], 1, 17)
            shown = interval_labels(
                breaks, right=chosen["right"], include_lowest=chosen["include.lowest"], digits=digits
            )
            labels = tuple(shown)
        arguments = (x, Constant(tuple(breaks)), Constant(several(labels)))
        call = Call("cut", arguments, tuple((name, Constant(value)) for name, value in switches.items()))
        return Call("match", (call, Constant(labels))) if chosen["labels"] is False else call

    def _relevel(self, x: Expression, ref: Expression) -> Expression:
        first = reference_level(with_own_levels(evaluate(x, self.columns)), evaluate(ref, {}))
        return Call("relevel", (Call("as.factor", (x,)), Constant(text_of(first))))

    def _poly(self, x: Expression, degree: Expression | None = None, raw: Expression | None = None) -> list[Expression]:
        values = self._known(x)
        most = whole("the degree", 1 if degree is None else evaluate(degree, {}), 1, 25)
        if raw is not None and evaluate(raw, {}):
            return [Call("^", (x, Constant(power))) for power in range(1, most + 1)]
        if most >= len(np.unique(values)):
            raise ValueError("the degree must be less than the number of distinct values")
        alpha: list[float] = []
        norm2 = [1.0, float(len(values))]
        previous, current = np.zeros_like(values), np.ones_like(values)
        terms: list[Expression] = []
        for _ in range(most):
            alpha.append(float((values * current**2).sum() / norm2[-1]))
            previous, current = current, (values - alpha[-1]) * current - norm2[-1] / norm2[-2] * previous
            norm2.append(float((current**2).sum()))
            terms.append(Call("orthogonal", (x, Constant(tuple(alpha)), Constant(tuple(norm2)))))
        return terms

    def _levels(self, x: Expression) -> Constant:
        column = as_series(evaluate(x, self.columns), "its argument")
        return Constant(tuple(map(as_label, with_own_levels(column).categories)))

    def _factor(self, x: Expression, *given: Expression, **options: Expression) -> Expression:
        options |= dict(zip(("levels", "labels"), given, strict=False))
        if unknown := options.keys() - {"levels", "labels", "ordered"}:
            raise ValueError(f"factor() has no argument {listing(unknown)}")
        if "labels" in options and "levels" not in options:
            options["levels"] = self._levels(Call("factor", (x,)))
        return Call("factor", (x,), tuple(options.items()))

    def _as_numeric(self, x: Expression) -> Expression:
        is_factor = isinstance(getattr(evaluate(x, self.columns), "dtype", None), pd.CategoricalDtype)
        return Call("match", (x, self._levels(x))) if is_factor else Call("as.numeric", (x,))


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


def _combine(*items: Expression) -> Constant:
    values = [item.value for item in items if isinstance(item, Constant) and not isinstance(item.value, tuple)]
    if len(values) < len(items):
        raise ValueError("c() may hold only numbers and text")
    return Constant(tuple(values))


def _folded(call: Call) -> Expression:
    if all(isinstance(part, Constant) for part in (*call.arguments, *(value for _, value in call.options))):
        result = evaluate(call, {})
        return Constant(None if result is None else as_label(result))
    return call
