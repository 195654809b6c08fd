"""Each predictor's value in SQL: a double, or the name of a level, or NULL if it is missing.

Within an expression, a value is text or a double, and true and false are 1 and 0.
"""

import datetime as dt
import re
from collections.abc import Sequence
from functools import partial, reduce
from typing import Any

import pandas as pd

from pyc50._columns.labels import text_of
from pyc50._columns.numbers import TEMPORAL, as_days
from pyc50._decode.levels import LevelDecoder
from pyc50._engine.core.structures import MISSING_CODE
from pyc50._export.sql.dialects import real
from pyc50._export.sql.inputs import Inputs
from pyc50._export.sql.levels import Text, case_sql, lookup_sql, number_in
from pyc50._export.sql.stages import Chain
from pyc50._formula.expressions import Call, Column, Constant, Expression, named_arguments, parts
from pyc50._formula.functions import several

# A database would raise an error where R gives NaN or infinity. So these give NULL, or a number beyond any single.
_NUMERIC = {
    **{name: f"{name.upper()}({{0}})" for name in ("abs", "cos", "sign", "sin", "tan", "tanh")},
    "log": "CASE WHEN {0} > 0 THEN LN({0}) WHEN {0} = 0 THEN -1e100 END",
    "/": "CASE WHEN {1} <> 0 THEN {0} / {1} WHEN {1} = 0 THEN NULLIF(SIGN({0}), 0) * 1e100 END",
    "^": "CASE WHEN {1} = 0 OR {0} = 1 THEN 1 WHEN {0} = 0 AND {1} < 0 THEN 1e100 WHEN {0} = 0 AND {1} > 0 THEN 0 "
    "WHEN {0} < 0 AND {1} <> FLOOR({1}) THEN NULL WHEN {1} * LN(ABS(NULLIF({0}, 0))) < -700 THEN 0 "
    "WHEN {1} * LN(ABS(NULLIF({0}, 0))) > 700 THEN POWER(SIGN({0}), {1}) * 1e300 ELSE POWER({0}, {1}) END",
    "exp": "CASE WHEN {0} > 700 THEN 1e300 WHEN {0} < -700 THEN 0 ELSE EXP({0}) END",
    "sqrt": "CASE WHEN {0} >= 0 THEN SQRT({0}) END",
    "as.numeric": "{0}",
}
_COMPARISONS = {"==": "=", "!=": "<>", "<": "<", "<=": "<=", ">": ">", ">=": ">="}
_LOGICAL = {*_COMPARISONS, "&", "|", "!", "%in%", "is.na"}
_TEXTUAL = {"paste", "interaction", "cut", "relevel", "as.character", "factor", "as.factor"}
_ODD_DIGITS = re.compile(r"\de-\d\d|\b0\.000[1-9]|\.\d{14}")
_GREATEST = "3.4028235677973362e38"  # That is not infinite as a single.
_MOST_BRACKETS = 4  # An operand with more gets a name of its own, which keeps every expression shallow.


def predictor_column(inputs: Inputs, place: int) -> str:
    return _Terms(inputs).predictor(place)


class _Terms:
    """The SQL columns of one part of an expression, in turn. Those of its arguments stand side by side."""

    def __init__(self, inputs: Inputs) -> None:
        self.inputs = inputs
        self.dialect = inputs.dialect
        self.schema = inputs.schema
        self.chain = Chain(inputs.stages, "terms")

    def _input(self, column: str) -> str:
        """The chain's later terms may use it."""
        self.chain.needs(column)
        return column

    def predictor(self, place: int) -> str:
        predictor = self.schema.predictors[place]
        decoder = self.schema.predictor_decoders[place]
        expression = predictor.expression
        inputs = self.inputs
        try:
            for factor, index in predictor.coded_factors.items():
                levels = dict(enumerate(map(text_of, index.levels)))
                inputs.level(LevelDecoder(predictor.name), self.text(factor), index, levels)
            if isinstance(decoder, LevelDecoder):
                if any(map(_joins_text, parts(expression))) and any(map(_ODD_DIGITS.search, predictor.spellings)):
                    raise ValueError("databases differ in how they write its very small or very long numbers")
                names = {code: text for code, text in enumerate(predictor.spellings) if code != MISSING_CODE}
                is_plain = isinstance(expression, Column)
                if is_plain:
                    value = inputs.stored(decoder.name, predictor.index)
                else:
                    value = self.text(expression)
                return inputs.level(decoder, value, predictor.index, names)
            x = self._named(self.number(expression))
            inputs.refuse(f"ABS({x}) > {_GREATEST}", [x])
            if isinstance(expression, Column):
                return x
            return self.chain.step(f"x_{predictor.name}", f"CASE WHEN ABS({x}) <= {_GREATEST} THEN {x} END")
        except ValueError as error:
            raise ValueError(f"cannot write {predictor.name!r} in SQL: {error}") from error

    def _named(self, sql: str) -> str:
        if number_in(sql) is not None:
            return sql
        return self.chain.step("term", sql)

    def _kind(self, expression: Expression) -> str:
        """`"text"`, `"logical"` or `"numeric"`, which includes dates."""
        match expression:
            case Column(name):
                return {"factor": "text", "text": "text", "logical": "logical"}.get(
                    self.schema.kinds[name] or "", "numeric"
                )
            case Constant(value):
                if isinstance(value, str):
                    return "text"
                return "logical" if isinstance(value, bool) else "numeric"
            case Call("ifelse", (_, *choices)):
                kinds = {self._kind(choice) for choice in choices if choice != Constant(None)}
                if "text" in kinds:
                    return "text"
                return "logical" if kinds == {"logical"} else "numeric"
        if expression.function in _TEXTUAL:
            return "text"
        return "logical" if expression.function in _LOGICAL else "numeric"

    def number(self, expression: Expression) -> str:
        part = _Terms(self.inputs)
        sql = part._number(expression)
        self.chain.needs(*([sql] if sql in part.chain.columns else part.chain.columns))
        return sql

    def _number(self, expression: Expression) -> str:
        match expression:
            case Constant(value):
                amount = as_days(pd.Series([value]))[0] if isinstance(value, str | dt.date) else value
                return self.dialect.double("NULL") if value is None else real(amount)
            case Column(name) if self._kind(expression) == "logical":
                return self._named(self._as_number(f"{self._input(self.inputs.truth(name))} = 'TRUE'"))
            case Column() | Call(own=None) if self._kind(expression) == "text":
                return self._named(self.dialect.number(self.text(expression).sql))
            case Column(name):
                read = self.inputs.days if self.schema.kinds[name] in TEMPORAL else self.inputs.number
                return self._input(read(name))
            case Call(name, own=None) if name in _LOGICAL:
                return self._named(self._as_number(self._condition(expression)))
            case Call("+" | "-" | "*" as sign, (left, right), own=None):
                x = f"({self.number(left)} {sign} {self.number(right)})"
                return self._named(x) if x.count("(") > _MOST_BRACKETS else x
            case Call("as.Date", (Column(name),), (), None):
                return self._input(self.inputs.days(name))
        return self._named(self.dialect.double(self._function(expression)))

    def _as_number(self, condition: str) -> str:
        return self.dialect.double(f"CASE ({condition}) WHEN TRUE THEN 1 WHEN FALSE THEN 0 END")

    def _operand(self, expression: Expression) -> str:
        """A number that may be written several times."""
        return self._input(_Terms(self.inputs)._named_number(expression))

    def _named_number(self, expression: Expression) -> str:
        return self._named(self.number(expression))

    def _function(self, call: Call) -> str:
        name = call.function if call.own is None else ""
        arguments = call.arguments
        if name == "log" and (base := named_arguments(call, "x", "base").get("base")):
            return self.number(Call("/", (Call("log", arguments[:1]), Call("log", (base,)))))
        if name in ("log2", "log10", "log1p", "expm1"):
            return self._logarithm(name, arguments[0])
        if name in ("%%", "%/%"):
            return self._divided(*map(self._operand, arguments))[name == "%%"]
        if name in ("floor", "ceiling", "trunc"):
            x = self._operand(arguments[0])
            sign = {"floor": "1", "ceiling": "(-1)", "trunc": f"SIGN({x})"}[name]
            return f"{sign} * {self.dialect.floor(f'{sign} * {x}')}"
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
            x = self._operand(arguments[0])
            alpha = _constant(arguments[1])
            norm2 = _constant(arguments[2])
            previous = "0"
            current = "1"
            for i, shift in enumerate(alpha):
                following = f"({x} - {real(shift)}) * {current} - {real(norm2[i + 1] / norm2[i])} * {previous}"
                previous = current
                current = self._named(following)
            return f"{current} / {real(norm2[-1] ** 0.5)}"
        raise ValueError(f"{call.function}() has no SQL form here")

    def _logarithm(self, name: str, argument: Expression) -> str:
        """Exact at a power of the base; and near 0, by Kahan's correction for the rounding of 1 + x."""
        x = self._operand(argument)
        if name == "expm1":
            u = self._operand(Call("exp", (argument,)))
            return case_sql([(f"{u} = 1", x), (f"ABS({x}) < 1", f"({u} - 1) * {x} / LN({u})")], f"{u} - 1")
        if name == "log1p":
            u = self._named(f"1 + {x}")
            log = self._operand(Call("log", (Call("+", (Constant(1), argument)),)))
            return case_sql([(f"{u} = 1", x), (f"ABS({x}) < 1", f"{log} * {x} / ({u} - 1)")], log)
        base = self.dialect.double(name.removeprefix("log"))
        log = self._named(f"{self._operand(Call('log', (argument,)))} / LN({base})")
        whole = self._named(self.dialect.double(self.dialect.floor(f"{log} + 0.5e0")))
        return case_sql([(f"ABS({log}) > 300", log), (f"POWER({base}, {whole}) = {x}", whole)], log)

    def _divided(self, x: str, y: str) -> tuple[str, str]:
        """The quotient and the remainder. Dekker's product finds what rounding hides, as in 1 - 10 * 0.1."""
        double = self.dialect.double
        named = self._named
        x, y = (named(double(each)) for each in (x, y))
        q = named(double(self.dialect.floor(f"{x} / NULLIF({y}, 0)")))
        qh, yh = (named(f"{each} * 134217729 - ({each} * 134217729 - {each})") for each in (q, y))
        error = f"{qh} * {yh} - {q} * {y} + {qh} * ({y} - {yh}) + ({q} - {qh}) * {yh} + ({q} - {qh}) * ({y} - {yh})"
        rest = named(f"({x} - {q} * {y}) - ({error})")
        over = named(case_sql([(f"SIGN({rest}) = -SIGN({y})", "1")], "0"))
        by_zero = f"CASE WHEN {y} = 0 THEN NULLIF(SIGN({x}), 0) * 1e100 END"
        return f"COALESCE({q} - {over}, {by_zero})", f"{rest} + {over} * {y}"

    def _rounded(self, x: str, scale: str) -> str:
        """R's `round`, which SQL's ROUND is not."""
        down = self._named(self.dialect.double(self.dialect.floor(f"{x} * {scale}")))
        lean = f"SIGN(({x} - {down} / {scale}) - (({down} + 1) / {scale} - {x}))"
        is_odd = f"{down} - 2 * {self.dialect.floor(f'{down} / 2')}"
        return f"({down} + CASE {lean} WHEN 1 THEN 1 WHEN 0 THEN {is_odd} ELSE 0 END) / {scale}"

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
        sign = _COMPARISONS[call.function]
        sides = call.arguments
        if any(map(self._is_date, sides)) or "text" not in map(self._kind, sides):
            return f" {sign} ".join(map(self._compared, sides))
        if sign not in ("=", "<>"):
            raise ValueError(f"comparing text with {sign} has no SQL form")
        return f" {sign} ".join(map(self._written, sides))

    def _compared(self, expression: Expression) -> str:
        if isinstance(expression, Column) and self.schema.kinds[expression.name] in ("numeric", None):
            return self._input(self.inputs.number(expression.name, as_written=True))
        return self.number(expression)

    def text(self, expression: Expression) -> Text:
        text = _Terms(self.inputs)._text(expression)
        self.chain.needs(*text.needs)
        return text

    def _text(self, expression: Expression) -> Text:
        dialect = self.dialect
        kind = self._kind(expression)
        if isinstance(expression, Constant):
            return Text(dialect.text("NULL") if expression.value is None else dialect.string(text_of(expression.value)))
        if kind == "logical":
            return Text(self._named(f"CASE {self.number(expression)} WHEN 1 THEN 'TRUE' WHEN 0 THEN 'FALSE' END"))
        if self._is_date(expression):
            return Text(self._named(dialect.text(days := self.number(expression))), days=days)
        if isinstance(expression, Column) and self.schema.kinds[expression.name] == "duration":
            raise ValueError("a duration has no SQL form as text")
        if isinstance(expression, Column) and self.schema.kinds[expression.name] != "numeric":
            return self.inputs.operand(expression.name)
        match expression:
            case _ if kind == "numeric":
                x = self._named(self._compared(expression))
                return Text(self._named(self.inputs.digits(x, dialect.text(x))), "TRUE")
            case Call("paste" | "interaction" as name, pieces, options, None):
                sep = dialect.string(_constant(dict(options).get("sep", Constant(" " if name == "paste" else "."))))
                texts = map(self._written, pieces)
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
                return Text(self._named(self._choice(expression, self._written(yes), self._written(no))))
        raise ValueError(f"{getattr(expression, 'function', '')}() has no SQL form here")

    def _is_date(self, expression: Expression) -> bool:
        if isinstance(expression, Column):
            return self.schema.kinds[expression.name] == "date"
        if isinstance(expression, Constant):
            return isinstance(expression.value, dt.date)
        return expression.function == "as.Date"

    def _written(self, expression: Expression) -> str:
        """Text whose every letter matters. Databases agree with R on the digits of only a plain, short fraction."""
        text = self.text(expression)
        if text.days:
            raise ValueError("a date has no SQL form as text")
        if text.is_number == "TRUE":
            x = self.dialect.number(text.sql)
            is_plain = (
                f"{x} = 0 OR ABS({x}) >= 1e-3 AND LENGTH({text.sql}) < 16 AND LOWER({text.sql}) = UPPER({text.sql})"
            )
            self.inputs.refuse(f"NOT ({is_plain})", [text.sql], always=True)
        return text.sql

    def _interval(self, x: Expression, breaks: Sequence[float], labels: Sequence[Any], options: dict[str, Any]) -> str:
        value = self._operand(x)
        signs = ["<=" if options.get("right", True) else "<"] * len(breaks)
        if options.get("include.lowest"):
            signs[0] = "<"
            signs[-1] = "<="
        conditions = (f"{value} {sign} {real(edge)}" for sign, edge in zip(signs, sorted(breaks), strict=True))
        results = ["NULL", *(self.dialect.string(text_of(label)) for label in labels)]
        return self._named(case_sql(zip(conditions, results, strict=True)))


def _joins_text(expression: Expression) -> bool:
    return isinstance(expression, Call) and expression.function in ("paste", "interaction")


def _constant(expression: Expression) -> Any:
    if not isinstance(expression, Constant):
        raise ValueError("an argument that varies by row has no SQL form here")
    return expression.value


def _several(expression: Expression) -> Sequence[Any]:
    return several(_constant(expression))
