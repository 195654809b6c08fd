"""A predictor's value in SQL, as the engine has it: a number, or the code of a level, or NULL if it is missing."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial, reduce
from typing import Any

import pandas as pd

from pyc50._columns.labels import Label, spelling, text_of
from pyc50._columns.numbers import as_days
from pyc50._export.dialects import Dialect, double, real
from pyc50._formula.expressions import Call, Column, Constant, Expression, named_arguments, parts
from pyc50._formula.functions import several
from pyc50._frame.schema import Predictor

# Where R gives NaN, a database would raise an error; these give NULL.
_NUMERIC = {
    **{sign: f"({{0}} {sign} {{1}})" for sign in "+-*"},
    **{
        name: f"{name.upper()}({{0}})" for name in ("abs", "cos", "exp", "floor", "sign", "sin", "tan", "tanh", "trunc")
    },
    **{
        name: f"CASE WHEN {{0}} > 0 THEN LN({{0}}){base} END"
        for name, base in (("log", ""), ("log2", " / LN(2e0)"), ("log10", " / LN(1e1)"))
    },
    "/": "({0} / NULLIF({1}, 0))",
    "^": "CASE WHEN {0} > 0 OR ({0} = 0 AND {1} >= 0) OR ({0} < 0 AND {1} = FLOOR({1})) THEN POWER({0}, {1}) END",
    "%%": "({0} - {1} * FLOOR({0} / NULLIF({1}, 0)))",
    "%/%": "FLOOR({0} / NULLIF({1}, 0))",
    "ceiling": "CEIL({0})",
    "expm1": "(EXP({0}) - 1)",
    "log1p": "CASE WHEN {0} > -1 THEN LN(1 + {0}) END",
    "sqrt": "CASE WHEN {0} >= 0 THEN SQRT({0}) END",
    "as.numeric": "{0}",
}
_COMPARISONS = {"==": "=", "!=": "<>", "<": "<", "<=": "<=", ">": ">", ">=": ">="}
_LOGICAL = {*_COMPARISONS, "&", "|", "!", "%in%", "is.na"}
_LONGEST = 1_000_000


class Values:
    def __init__(self, dialect: Dialect, alias: str, kinds: Mapping[str, str | None]) -> None:
        self.dialect, self.alias, self.kinds = dialect, alias, kinds

    def of(self, predictor: Predictor) -> str:
        try:
            if predictor.kind == "categorical":
                levels = [level for level in (*predictor.levels, "N/A") if level is not None]
                return double(
                    self.recoded(predictor.expression, [(level, predictor.codes[spelling(level)]) for level in levels])
                )
            is_date = predictor.kind == "date" and isinstance(predictor.expression, Column)
            return self.number(Call("as.Date", (predictor.expression,)) if is_date else predictor.expression)
        except ValueError as error:
            raise ValueError(f"cannot write {predictor.name!r} in SQL: {error}") from error

    def column(self, name: str) -> str:
        return f"{self.alias}.{self.dialect.quote(name)}"

    def number(self, expression: Expression) -> str:
        if isinstance(expression, Column):
            return self.dialect.number.format(self.column(expression.name))
        if isinstance(expression, Constant):
            value = expression.value
            return double(
                "NULL" if value is None else real(as_days(pd.Series([value]))[0] if isinstance(value, str) else value)
            )
        text = self._call(expression)
        if len(text) > _LONGEST:
            raise ValueError("it is nested too deeply for a database")
        return text

    def _call(self, call: Call) -> str:
        name, arguments = call.function if call.own is None else "", call.arguments
        if name in _LOGICAL:
            return double(f"CASE {self.truth(call)} WHEN TRUE THEN 1 WHEN FALSE THEN 0 END")
        if name == "as.Date" and isinstance(arguments[0], Column) and len(arguments) + len(call.options) == 1:
            return f"({self.dialect.days.format(self.column(arguments[0].name))})"
        if name == "log" and (base := named_arguments(call, "x", "base").get("base")):
            return self.number(Call("/", (Call("log", arguments[:1]), Call("log", (base,)))))
        if name in _NUMERIC:
            return _NUMERIC[name].format(*map(self.number, arguments))
        if name == "round":
            digits = _constant(named_arguments(call, "x", "digits").get("digits", Constant(0)))
            return _rounded(self.number(arguments[0]), real(10.0 ** int(min(max(digits, -15), 15))))
        if name in ("pmin", "pmax"):
            skips = _constant(dict(call.options).get("na.rm", Constant(False)))
            return reduce(partial(_extreme, "<" if name == "pmin" else ">", skips), map(self.number, arguments))
        if name == "ifelse":
            return self._choice(call, *map(self.number, arguments[1:]))
        if name == "match":
            return double(self.recoded(arguments[0], [(level, i) for i, level in enumerate(_several(arguments[1]), 1)]))
        if name == "contrast":
            whens = (f"WHEN {i} THEN {real(value)}" for i, value in enumerate(_several(arguments[2]), 1))
            return double(f"CASE {self.number(Call('match', arguments[:2]))} {' '.join(whens)} END")
        if name == "orthogonal":
            x, alpha, norm2 = self.number(arguments[0]), _constant(arguments[1]), _constant(arguments[2])
            previous, current = "0", "1"
            for i, shift in enumerate(alpha if len(alpha) < 18 else ()):
                previous, current = (
                    current,
                    f"(({x} - {real(shift)}) * {current} - {real(norm2[i + 1] / norm2[i])} * {previous})",
                )
            if current != "1":
                return f"({current} / {real(norm2[-1] ** 0.5)})"
        raise ValueError(f"{call.function}() has no SQL form here")

    def _choice(self, call: Call, yes: str, no: str) -> str:
        return f"CASE {self.truth(call.arguments[0])} WHEN TRUE THEN {yes} WHEN FALSE THEN {no} END"

    def truth(self, expression: Expression) -> str:
        if isinstance(expression, Column):
            text = f"LOWER(CAST({self.column(expression.name)} AS TEXT))"
            return f"(NULLIF({text}, 'nan') NOT IN ('false', 'f', '0', '0.0'))"
        match expression:
            case Call("&" | "|" as sign, (left, right), own=None):
                return f"({self.truth(left)} {'AND' if sign == '&' else 'OR'} {self.truth(right)})"
            case Call("!", (only,), own=None):
                return f"(NOT {self.truth(only)})"
            case Call("is.na", (Column(name),), own=None):
                return f"(COALESCE(CAST({self.column(name)} AS TEXT), 'NaN') IN ('NaN', 'nan'))"
            case Call("is.na", (only,), own=None):
                return f"({self.number(only)} IS NULL)"
            case Call("%in%", (x, levels), own=None):
                return f"({self.recoded(x, [(level, 1) for level in _several(levels)])} IS NOT NULL)"
            case Call(sign, (left, right), own=None) if sign in _COMPARISONS:
                return self._comparison(_COMPARISONS[sign], left, right)
        return f"({self.number(expression)} <> 0)"

    def _comparison(self, sign: str, *sides: Expression) -> str:
        constants = [side.value for side in sides if isinstance(side, Constant)]
        dated = any(isinstance(part, Call) and part.function == "as.Date" for side in sides for part in parts(side))
        read = self.truth if any(isinstance(value, bool) for value in constants) else self.number
        if not dated and any(isinstance(value, str) for value in constants):
            if sign not in ("=", "<>"):
                raise ValueError(f"comparing text with {sign} has no SQL form")
            read = self.text
        return f"({read(sides[0])} {sign} {read(sides[1])})"

    def text(self, expression: Expression) -> str:
        match expression:
            case Column(name) if self.kinds.get(name) not in ("numeric", "logical"):
                return f"CAST({self.column(name)} AS TEXT)"
            case Column(name) if self.kinds[name] == "logical":
                return f"CASE {self.truth(expression)} WHEN TRUE THEN 'TRUE' WHEN FALSE THEN 'FALSE' END"
            case Column():
                x = self.number(expression)
                whole = f"CAST(CAST({x} AS BIGINT) AS TEXT)"
                return f"CASE WHEN {x} = FLOOR({x}) AND ABS({x}) < 1e15 THEN {whole} ELSE CAST({x} AS TEXT) END"
            case Call("paste" | "interaction" as name, pieces, options, None):
                sep = _constant(dict(options).get("sep", Constant(" " if name == "paste" else ".")))
                texts = [f"COALESCE({self.text(x)}, 'NA')" if name == "paste" else self.text(x) for x in pieces]
                return f"({f' || {self.dialect.string(sep)} || '.join(texts)})"
            case Call("cut", (x, breaks, labels), options, None):
                return self._interval(x, _several(breaks), _several(labels), {k: _constant(v) for k, v in options})
            case Call("relevel", (only, _), own=None):
                return self.text(only)
            case Call(name, own=None) if name in _LOGICAL:
                return f"CASE {self.truth(expression)} WHEN TRUE THEN 'TRUE' WHEN FALSE THEN 'FALSE' END"
            case Constant(value):
                return "NULL" if value is None else self.dialect.string(text_of(value))
            case Call("as.character" | "factor" | "as.factor", (only,), (), None):
                return self.text(only)
            case Call("ifelse", (_, yes, no), own=None):
                return self._choice(expression, self.text(yes), self.text(no))
        raise ValueError(f"{expression.function}() has no SQL form here")

    def _interval(
        self, x: Expression, breaks: Sequence[float], labels: Sequence[Label], options: dict[str, Any]
    ) -> str:
        value, right = self.number(x), options.get("right", True)
        signs = ["<=" if right else "<"] * len(breaks)
        if options.get("include.lowest"):
            signs[0], signs[-1] = "<", "<="
        results = ["NULL", *(self.dialect.string(text_of(label)) for label in labels)]
        whens = (
            f"WHEN {value} {s} {real(b)} THEN {text}" for s, b, text in zip(signs, sorted(breaks), results, strict=True)
        )
        return f"CASE {' '.join(whens)} END"

    def recoded(self, expression: Expression, codes: Iterable[tuple[Label, int]]) -> str:
        """The code of the level that the expression has, or NULL for a code of 0 or any other value."""
        pairs = [(level, code) for level, code in codes if code]
        if isinstance(expression, Call) and expression.own is None and expression.function in ("factor", "as.factor"):
            given, by_label = named_arguments(expression, "x", "levels", "labels"), dict(pairs)
            if "labels" in given:
                renamed = zip(_several(given["levels"]), _several(given["labels"]), strict=True)
                return self.recoded(given["x"], [(level, by_label.get(label, 0)) for level, label in renamed])
            return self.recoded(given["x"], pairs)
        if isinstance(expression, Call) and expression.own is None and expression.function == "relevel":
            return self.recoded(expression.arguments[0], pairs)
        is_cut = isinstance(expression, Call) and expression.function == "cut"
        kinds = {str if is_cut else type(level) for level, _ in pairs if level != "N/A"}
        if kinds == {bool}:
            key, cases = self.truth(expression), {text_of(level): code for level, code in pairs if level != "N/A"}
        elif float in kinds and kinds <= {int, float}:  # Like their spellings, these agree to 15 digits.
            x, key = self.number(expression), "TRUE"
            cases = {f"ABS({x} - {real(n)}) <= {real(5e-15 * abs(n))}": code for n, code in pairs if n != "N/A"}
        elif kinds == {int}:
            key, cases = self.number(expression), {real(level): code for level, code in pairs if level != "N/A"}
        else:
            texts = [(text, code) for level, code in pairs for text in (text_of(level), spelling(level))]
            trims = all(text.strip(" ") for text, _ in texts)
            key = f"TRIM({self.text(expression)})" if trims else self.text(expression)
            cases = {self.dialect.string(text.strip(" ") if trims else text): code for text, code in texts}
        return (
            f"CASE {key} {' '.join(f'WHEN {level} THEN {code}' for level, code in cases.items())} END"
            if cases
            else "NULL"
        )


def _rounded(x: str, scale: str) -> str:
    """R's `round`, which SQL's ROUND is not."""
    down = f"FLOOR({x} * {scale})"
    lean = f"SIGN(({x} - {down} / {scale}) - (({down} + 1) / {scale} - {x}))"
    return f"(({down} + CASE {lean} WHEN 1 THEN 1 WHEN 0 THEN {down} - 2 * FLOOR({down} / 2) ELSE 0 END) / {scale})"


def _extreme(sign: str, skips_missing: bool, x: str, y: str) -> str:
    otherwise = f" ELSE COALESCE({x}, {y})" if skips_missing else ""
    return f"CASE {x} {sign} {y} WHEN TRUE THEN {x} WHEN FALSE THEN {y}{otherwise} END"


def _constant(expression: Expression) -> Any:
    if not isinstance(expression, Constant):
        raise ValueError("an argument that varies by row has no SQL form here")
    return expression.value


def _several(expression: Expression) -> Sequence[Any]:
    return several(_constant(expression))
