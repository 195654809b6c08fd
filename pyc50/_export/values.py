"""Each predictor's value in SQL: a double, or the name of a level, or NULL if it is missing.

Within an expression, a value is text or a double, and true and false are 1 and 0.
"""

from collections.abc import Sequence
from functools import partial, reduce
from typing import Any

import pandas as pd

from pyc50._columns.labels import text_of
from pyc50._columns.levels import LevelIndex
from pyc50._columns.numbers import as_days
from pyc50._engine.core.structures import MISSING_CODE
from pyc50._export.dialects import real
from pyc50._export.levels import Text, case_sql, level_sql, lookup_sql, number_in
from pyc50._export.stages import Stages
from pyc50._formula.expressions import Call, Column, Constant, Expression, named_arguments, parts
from pyc50._formula.functions import several
from pyc50._frame.schema import Predictor, Schema

# A database would raise an error where R gives NaN or infinity. So these give NULL, or a number beyond any single.
_NUMERIC = {
    **{name: f"{name.upper()}({{0}})" for name in ("abs", "cos", "floor", "sign", "sin", "tan", "tanh")},
    **{
        name: f"CASE WHEN {{0}} > 0 THEN LN({{0}}){base} WHEN {{0}} = 0 THEN -1e100 END"
        for name, base in (("log", ""), ("log2", " / LN(2e0)"), ("log10", " / LN(1e1)"))
    },
    "/": "CASE WHEN {1} <> 0 THEN {0} / {1} WHEN {1} = 0 THEN NULLIF(SIGN({0}), 0) * 1e100 END",
    "^": "CASE WHEN {0} = 0 AND {1} < 0 THEN 1e100 WHEN {0} >= 0 OR {1} = FLOOR({1}) THEN POWER({0}, {1}) "
    "WHEN {1} = 0 OR {0} = 1 THEN 1 END",
    "%%": "{0} - {1} * FLOOR({0} / NULLIF({1}, 0))",
    "%/%": "FLOOR({0} / NULLIF({1}, 0))",
    "ceiling": "CEIL({0})",
    "exp": "CASE WHEN {0} > 700 THEN 1e300 WHEN {0} < -700 THEN 0 ELSE EXP({0}) END",
    "sqrt": "CASE WHEN {0} >= 0 THEN SQRT({0}) END",
    "trunc": "SIGN({0}) * FLOOR(ABS({0}))",
    "as.numeric": "{0}",
}
_COMPARISONS = {"==": "=", "!=": "<>", "<": "<", "<=": "<=", ">": ">", ">=": ">="}
_LOGICAL = {*_COMPARISONS, "&", "|", "!", "%in%", "is.na"}
_TEXTUAL = {"paste", "interaction", "cut", "relevel", "as.character", "factor", "as.factor"}
_TRUTHS = LevelIndex([False, True])
_MOST_BRACKETS = 4  # An operand with more gets a name of its own, which keeps every expression shallow.


class Values:
    def __init__(self, stages: Stages, schema: Schema) -> None:
        self.stages, self.dialect, self.schema = stages, stages.dialect, schema

    def of(self, predictor: Predictor) -> str:
        """The name of the predictor's column."""
        expression, name = predictor.expression, f"x_{predictor.name}"
        try:
            if predictor.kind == "categorical":
                names = {code: text for code, text in enumerate(predictor.spellings) if code != MISSING_CODE}
                value = (
                    self._stored(expression, predictor.index)
                    if isinstance(expression, Column)
                    else self.text(expression)
                )
                return self.stages.define("values", name, level_sql(self.dialect, value, predictor.index, names))
            if isinstance(expression, Column):
                read = self.dialect.days if predictor.kind == "date" else self.dialect.number
                return self.stages.read(name, read(self.dialect.column(expression.name)))
            x = self._named(self.number(expression))
            return self.stages.define("values", name, f"CASE WHEN ABS({x}) < 1e39 THEN {x} END")
        except ValueError as error:
            raise ValueError(f"cannot write {predictor.name!r} in SQL: {error}") from error

    def _named(self, sql: str) -> str:
        return sql if number_in(sql) is not None else self.stages.define("terms", "term", sql)

    def _stored(self, column: Column, index: LevelIndex | None = None) -> Text:
        """A column of any type as text. If that is only to be matched with words, its type cannot matter."""
        dialect, x, name = self.dialect, self.dialect.column(column.name), f"text_{column.name}"
        if index and not index.truths and all(number_in(text) is None for text in index.spelled):
            return Text(self.stages.read(name, dialect.text(x)))
        text, is_fraction = dialect.text(x), dialect.is_fraction(x)
        whens = [(dialect.is_boolean(x), f"UPPER({text})"), (is_fraction, self._digits(dialect.number(text), text))]
        return Text(
            self.stages.read(name, case_sql(whens, text)), self.stages.read(f"is_number_{column.name}", is_fraction)
        )

    def _digits(self, x: str, otherwise: str) -> str:
        whole = self.dialect.text(f"CAST({x} AS BIGINT)")
        return case_sql([(f"ABS({x}) < 1e15 AND {x} = FLOOR({x})", whole), (f"{x} IS NOT NULL", otherwise)])

    def _kind(self, expression: Expression) -> str:
        """`"text"`, `"logical"` or `"numeric"`, which includes dates."""
        match expression:
            case Column(name):
                return {"factor": "text", "text": "text", "logical": "logical"}.get(
                    self.schema.kinds[name] or "", "numeric"
                )
            case Constant(value):
                return "text" if isinstance(value, str) else "logical" if isinstance(value, bool) else "numeric"
            case Call("ifelse", (_, *choices)):
                kinds = {self._kind(choice) for choice in choices if choice != Constant(None)}
                return "text" if "text" in kinds else "logical" if kinds == {"logical"} else "numeric"
        return (
            "text" if expression.function in _TEXTUAL else "logical" if expression.function in _LOGICAL else "numeric"
        )

    def number(self, expression: Expression) -> str:
        match expression:
            case Constant(value):
                amount = as_days(pd.Series([value]))[0] if isinstance(value, str) else value
                return self.dialect.double("NULL") if value is None else real(amount)
            case Column(name) if self._kind(expression) == "logical":
                truth = level_sql(self.dialect, self._stored(expression), _TRUTHS, {0: "FALSE", 1: "TRUE"})
                return self._named(self._as_number(f"{self._named(truth)} = 'TRUE'"))
            case Column(name):
                read = self.dialect.days if self.schema.kinds[name] == "date" else self.dialect.number
                return self.stages.read(f"x_{name}", read(self.dialect.column(expression.name)))
            case Call(own=None) if self._kind(expression) == "text":
                return self._named(self.dialect.number(self.text(expression).sql))
            case Call(name, own=None) if name in _LOGICAL:
                return self._named(self._as_number(self._condition(expression)))
            case Call("+" | "-" | "*" as sign, (left, right), own=None):
                x = f"({self.number(left)} {sign} {self.number(right)})"
                return self._named(x) if x.count("(") > _MOST_BRACKETS else x
            case Call("as.Date", (Column(name) as column,), (), None):
                return self.stages.read(f"x_{name}", self.dialect.days(self.dialect.column(column.name)))
        return self._named(self.dialect.double(self._function(expression)))

    def _as_number(self, condition: str) -> str:
        return self.dialect.double(f"CASE ({condition}) WHEN TRUE THEN 1 WHEN FALSE THEN 0 END")

    def _operand(self, expression: Expression) -> str:
        """A number that may be written several times."""
        return self._named(self.number(expression))

    def _function(self, call: Call) -> str:
        name, arguments = call.function if call.own is None else "", call.arguments
        if name == "log" and (base := named_arguments(call, "x", "base").get("base")):
            return self.number(Call("/", (Call("log", arguments[:1]), Call("log", (base,)))))
        if name == "log1p":
            return self.number(Call("log", (Call("+", (Constant(1), *arguments)),)))
        if name == "expm1":
            return self.number(Call("-", (Call("exp", arguments), Constant(1))))
        if name in _NUMERIC:
            return _NUMERIC[name].format(*map(self._operand, arguments))
        if name == "round":
            digits = _constant(named_arguments(call, "x", "digits").get("digits", Constant(0)))
            return self._rounded(self._operand(arguments[0]), real(10.0 ** int(min(max(digits, -15), 15))))
        if name in ("pmin", "pmax"):
            skips = _constant(dict(call.options).get("na.rm", Constant(False)))
            return reduce(partial(self._extreme, "<" if name == "pmin" else ">", skips), map(self._operand, arguments))
        if name == "ifelse":
            return self._choice(call, *map(self._operand, arguments[1:]))
        if name in ("match", "contrast"):
            levels = _several(arguments[1])
            results = _several(arguments[2]) if name == "contrast" else range(1, len(levels) + 1)
            return lookup_sql(self.dialect, self.text(arguments[0]), zip(levels, map(real, results), strict=True))
        if name == "orthogonal":
            x, alpha, norm2 = self._operand(arguments[0]), _constant(arguments[1]), _constant(arguments[2])
            previous, current = "0", "1"
            for i, shift in enumerate(alpha):
                following = f"({x} - {real(shift)}) * {current} - {real(norm2[i + 1] / norm2[i])} * {previous}"
                previous, current = current, self._named(following)
            return f"{current} / {real(norm2[-1] ** 0.5)}"
        raise ValueError(f"{call.function}() has no SQL form here")

    def _rounded(self, x: str, scale: str) -> str:
        """R's `round`, which SQL's ROUND is not."""
        down = self._named(self.dialect.double(f"FLOOR({x} * {scale})"))
        lean = f"SIGN(({x} - {down} / {scale}) - (({down} + 1) / {scale} - {x}))"
        return f"({down} + CASE {lean} WHEN 1 THEN 1 WHEN 0 THEN {down} - 2 * FLOOR({down} / 2) ELSE 0 END) / {scale}"

    def _extreme(self, sign: str, skips_missing: bool, x: str, y: str) -> str:
        whens = [(f"{x} {sign} {y}", x), (f"{y} {sign}= {x}", y)]
        return self._named(self.dialect.double(case_sql(whens, f"COALESCE({x}, {y})" if skips_missing else None)))

    def _choice(self, call: Call, yes: str, no: str) -> str:
        test = self._operand(call.arguments[0])
        return case_sql([(f"{test} <> 0", yes), (f"{test} = 0", no)])

    def _condition(self, call: Call) -> str:
        match call:
            case Call("&" | "|" as connective, (left, right)):
                return f"{self.number(left)} <> 0 {'AND' if connective == '&' else 'OR'} {self.number(right)} <> 0"
            case Call("!", (only,)):
                return f"{self.number(only)} = 0"
            case Call("is.na", (only,)):
                return f"{self.text(only).sql if self._kind(only) == 'text' else self.number(only)} IS NULL"
            case Call("%in%", (x, levels)):
                found = lookup_sql(self.dialect, self.text(x), [(level, "1") for level in _several(levels)])
                return f"{found} IS NOT NULL"
        sign, sides = _COMPARISONS[call.function], call.arguments
        dated = any(isinstance(part, Call) and part.function == "as.Date" for side in sides for part in parts(side))
        if dated or "text" not in map(self._kind, sides):
            return f" {sign} ".join(map(self._compared, sides))
        if sign not in ("=", "<>"):
            raise ValueError(f"comparing text with {sign} has no SQL form")
        return f" {sign} ".join(self.text(side).sql for side in sides)

    def _compared(self, expression: Expression) -> str:
        if isinstance(expression, Column) and self.schema.kinds[expression.name] in ("numeric", None):
            return self.stages.read(
                f"x_{expression.name}", self.dialect.written_number(self.dialect.column(expression.name))
            )
        return self.number(expression)

    def text(self, expression: Expression) -> Text:
        dialect, kind = self.dialect, self._kind(expression)
        if isinstance(expression, Constant):
            return Text(dialect.text("NULL") if expression.value is None else dialect.string(text_of(expression.value)))
        if kind == "logical":
            return Text(self._named(f"CASE {self.number(expression)} WHEN 1 THEN 'TRUE' WHEN 0 THEN 'FALSE' END"))
        if isinstance(expression, Column) and self.schema.kinds[expression.name] != "numeric":
            return self._as_fitted(expression)
        match expression:
            case Call("as.Date", (Column() as column,), (), None):
                return Text(self._named(f"SUBSTR({self._stored(column).sql} || ' 00:00:00', 1, 19)"))
            case _ if kind == "numeric":
                x = self._named(self._compared(expression))
                return Text(self._named(self._digits(x, dialect.text(x))), "TRUE")
            case Call("paste" | "interaction" as name, pieces, options, None):
                sep = dialect.string(_constant(dict(options).get("sep", Constant(" " if name == "paste" else "."))))
                texts = (self.text(piece).sql for piece in pieces)
                return Text(
                    self._named(f" || {sep} || ".join(f"COALESCE({x}, 'NA')" if name == "paste" else x for x in texts))
                )
            case Call("cut", (x, breaks, labels), options, None):
                return Text(
                    self._interval(x, _several(breaks), _several(labels), {k: _constant(v) for k, v in options})
                )
            case Call("factor", own=None) if "levels" in (
                given := named_arguments(expression, "x", "levels", "labels")
            ):
                names = (dialect.string(text_of(label)) for label in _several(given.get("labels", given["levels"])))
                pairs = zip(_several(given["levels"]), names, strict=True)
                return Text(self._named(lookup_sql(dialect, self.text(given["x"]), pairs)))
            case Call("as.character" | "factor" | "as.factor" | "relevel", (only, *_), own=None):
                return self.text(only)
            case Call("ifelse", (_, yes, no), own=None):
                return Text(self._named(self._choice(expression, self.text(yes).sql, self.text(no).sql)))
        raise ValueError(f"{getattr(expression, 'function', '')}() has no SQL form here")

    def _as_fitted(self, column: Column) -> Text:
        """As `matching.as_fitted`: a value of a factor is the level that it means, and otherwise itself."""
        fitted = self.schema.input_named.get(column.name)
        if fitted is None or not fitted.levels:
            return self._stored(column)
        stored = self._stored(column, fitted.index)
        level = level_sql(self.dialect, stored, fitted.index, dict(enumerate(map(text_of, fitted.levels))))
        is_closed = fitted.closed or fitted.ordered
        return Text(
            self.stages.define("values", f"x_{column.name}", level if is_closed else f"COALESCE({level}, {stored.sql})")
        )

    def _interval(self, x: Expression, breaks: Sequence[float], labels: Sequence[Any], options: dict[str, Any]) -> str:
        value, signs = self._operand(x), ["<=" if options.get("right", True) else "<"] * len(breaks)
        if options.get("include.lowest"):
            signs[0], signs[-1] = "<", "<="
        conditions = (f"{value} {sign} {real(edge)}" for sign, edge in zip(signs, sorted(breaks), strict=True))
        results = ["NULL", *(self.dialect.string(text_of(label)) for label in labels)]
        return self._named(case_sql(zip(conditions, results, strict=True)))


def _constant(expression: Expression) -> Any:
    if not isinstance(expression, Constant):
        raise ValueError("an argument that varies by row has no SQL form here")
    return expression.value


def _several(expression: Expression) -> Sequence[Any]:
    return several(_constant(expression))
