"""Reading one variable of a formula as it is written, and finding what its names stand for."""

import ast
import inspect
import numbers as abstract_numbers
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyc50._columns.labels import as_label
from pyc50._columns.tables import Table
from pyc50._formula.expressions import Call, Column, Constant, Expression, columns_of
from pyc50._formula.functions import FUNCTIONS
from pyc50._formula.named_columns import NamedColumns
from pyc50._formula.places import pointing_at
from pyc50._formula.tokens import Token, deparsed, place_of, python_text, split_name, tokenize, tokens_between
from pyc50._formula.transforms import SUMMARIES, TRANSFORMS, learn_column, learnt
from pyc50._support.checks import suggestion, whole
from pyc50._support.limits import MAX_FORMULA_NESTING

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
_NAMED_CONSTANTS = {"pi": np.pi, "np.pi": np.pi, "Inf": np.inf, "T": True, "F": False}
_ABSENT = object()
_Built = Expression | list[Expression]


class Variables:
    """Turns the tokens of a variable into expressions. A name is a column of the table, or else the caller's."""

    def __init__(self, columns: NamedColumns, scope: Mapping[str, Any]) -> None:
        self.columns = columns
        self.table = columns.table
        self.scope = scope
        self._tokens: Sequence[Token] = ()
        self._offsets: list[int] = []

    def column(self, name: str) -> Column:
        """As R names it, or as the table does."""
        own = name if name in self.table else self.table.named_in_r(name) or name
        self.columns.include([own])
        return Column(own)

    def vector(self, given: Any, argument: str) -> "pd.Series[Any]":
        """An argument that has a value for each row, or is text to be evaluated within the table."""
        if isinstance(given, str):
            return self.evaluated(given, argument)[1]
        return self.table.vector(given, argument)

    def evaluated(self, given: str, argument: str) -> tuple[Expression, "pd.Series[Any]"]:
        """Such text as an expression, and its values."""
        written: Expression
        if given in self.table:
            written = self.column(given)
        else:
            written = next(iter(self.read(tokenize(given, self.table)).values()))
        is_label = argument == "groups" and isinstance(written, Column)
        return learn_column(given, written, self.columns.as_written if is_label else self.columns, len(self.table))

    def read(self, tokens: Sequence[Token]) -> dict[str, Expression]:
        """The variable under its name. `poly` alone gives several."""
        name = deparsed(tokens)
        self._tokens = tokens
        python, self._offsets = python_text(tokens)
        with pointing_at(place_of(tokens) if tokens else None):
            try:
                syntax = ast.parse(python, mode="eval").body
            except (SyntaxError, RecursionError, MemoryError) as error:
                advice = "check it, and put any name with spaces in `backticks`"
                raise ValueError(f"cannot read {name[:200]!r}; {advice}") from error
            built = self._build(syntax, 0)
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
            return built

        match node:
            case ast.Constant(value):
                return Constant(value)
            case ast.Name(placeholder):
                return self._name(self._text(placeholder))
            case ast.List(items) | ast.Tuple(items):
                return Call("c", tuple(map(inner, items)))
            case ast.UnaryOp(ast.UAdd(), operand):
                return inner(operand)
            case ast.UnaryOp(ast.USub(), operand):
                return Call("-", (Constant(0), inner(operand)))
            case ast.UnaryOp(sign, operand):
                return Call(_OPERATORS[type(sign)], (inner(operand),))
            case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]) if type(sign) in _OPERATORS:
                return Call(_OPERATORS[type(sign)], (inner(left), inner(right)))
            case ast.BoolOp(sign, [first, *rest]):
                right = rest[0] if len(rest) == 1 else ast.BoolOp(sign, rest)
                return Call(_OPERATORS[type(sign)], (inner(first), inner(right)))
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

    def _text(self, placeholder: str) -> str:
        return self._tokens[int(placeholder[1:])].text

    def _callers(self, name: str) -> Any:
        """The caller's variable, or an attribute of one."""
        if name in self.scope:
            return self.scope[name]
        first, *attributes = name.split(".")
        value = self.scope.get(first, np if first in ("np", "numpy") else _ABSENT)
        for attribute in attributes:
            if value is _ABSENT or attribute.startswith("_"):
                value = _ABSENT
            else:
                value = getattr(value, attribute, _ABSENT)
        return value

    def _name(self, text: str) -> Expression:
        name, *member = split_name(text)
        if member:
            return self._member(name, member[0])
        if name in self.table:
            return self.column(name)
        value = self._callers(name)
        if value is _ABSENT or callable(value) or inspect.ismodule(value):
            if name in _NAMED_CONSTANTS:
                return Constant(_NAMED_CONSTANTS[name])
            return self.column(name)
        if isinstance(value, str | abstract_numbers.Real | np.generic):
            return Constant(as_label(value))
        is_vector = isinstance(value, list | tuple | range | set) or getattr(value, "ndim", 0) == 1
        if is_vector and (isinstance(value, set) or len(value) != len(self.table)):  # Such as the levels for %in%.
            return Constant(tuple(map(as_label, value)))
        self.columns.as_written[name] = self.table.vector(value, name)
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
        self.columns.as_written[name] = vector
        return Column(name)

    def _call(self, name: str, arguments: tuple[Expression, ...], options: dict[str, Expression]) -> _Built:
        own = self._callers(name)
        standard = name.removeprefix("np.").removeprefix("numpy.").removeprefix("math.")
        standard = _SYNONYMS.get(standard, standard)
        if standard == "offset":
            raise ValueError("C5.0 has no use for an offset")
        # A function the caller defined comes first. An imported one, such as math.log, gives way to ours.
        if not (inspect.isfunction(own) and own.__module__ == self.scope.get("__name__")):
            if standard == "Q" and len(arguments) == 1:
                return self.column(_fixed("the name", arguments[0]))
            if standard in _REWRITTEN:
                return _REWRITTEN[standard](*arguments, **options)
            if standard in SUMMARIES:
                is_ours = options.keys() <= {"na.rm"}
            else:
                is_ours = standard in (*TRANSFORMS, *FUNCTIONS)
            if is_ours:
                self.columns.note_use(standard, arguments)
                return Call(standard, arguments, tuple(options.items()))
        if not callable(own):
            hint = (
                suggestion(name, [*FUNCTIONS, *TRANSFORMS, *_REWRITTEN]) or "; compute that column in the table instead"
            )
            raise ValueError(f"there is no function {name!r}{hint}")
        if not name.startswith(("np.", "numpy.", "math.")):
            self.columns.note_use(None, (*arguments, *options.values()))
        return Call(name, arguments, tuple(options.items()), own)


def _poly(x: Expression, degree: Expression | None = None, raw: Expression | None = None) -> list[Expression]:
    most = whole("the degree", 1 if degree is None else _fixed("the degree", degree), 1, 25)
    function = "^" if raw is not None and _fixed("raw", raw) else "poly"
    return [Call(function, (x, Constant(power))) for power in range(1, most + 1)]


def _fixed(name: str, argument: Expression) -> Any:
    if columns_of(argument) or not isinstance(constant := learnt(argument, {}), Constant):
        raise ValueError(f"{name} must not depend on the rows")
    return constant.value


# The functions that are only other ways to write something.
_REWRITTEN: dict[str, Callable[..., _Built]] = {
    "I": lambda x: x,
    "poly": _poly,
    "paste0": lambda *parts: Call("paste", parts, (("sep", Constant("")),)),
    "as.integer": lambda x: Call("trunc", (Call("as.numeric", (x,)),)),
    "square": lambda x: Call("^", (x, Constant(2))),
}
