"""Between R's calls and our expressions."""

import json
from collections.abc import Mapping
from typing import Any

from pyc50._columns.labels import text_of
from pyc50._columns.names import quoted_name
from pyc50._files.r_objects import Language, Symbol, Vector
from pyc50._formula.expressions import Call, Column, Constant, Expression, named_arguments
from pyc50._formula.functions import FUNCTIONS


def r_call(function: str, *arguments: Any, **options: Any) -> Language:
    return Language(Symbol(function), [*((None, argument) for argument in arguments), *options.items()])


def to_language(expression: Expression, decoded: Mapping[str, Any]) -> Any:
    """`decoded` has R's code for those columns that it must not take as they are."""
    if isinstance(expression, Column):
        return decoded.get(expression.name) or Symbol(expression.name)
    if isinstance(expression, Constant):
        value = expression.value
        if value is None:
            return r_call("as.logical", float("nan"))
        items = value if isinstance(value, tuple) else (value,)
        as_text = not all(item is None or isinstance(item, int | float) for item in items)
        return Vector(
            [text_of(item) if as_text else item if isinstance(item, bool | None) else float(item) for item in items]
        )
    if expression.own is not None or expression.function == "as.Date":
        raise ValueError(f"R would not compute {expression.function}() as pyc50 does")
    arguments = [to_language(argument, decoded) for argument in expression.arguments]
    if expression.function == "relevel":  # R's would fail on rows that lack the level.
        return arguments[0]
    if expression.function == "contrast":
        x, levels, values = arguments
        return r_call("[", values, r_call("match", x, levels))
    if expression.function == "orthogonal":
        x, alpha, norm2 = arguments
        degree = len(alpha.values)
        poly = r_call("poly", x, degree, coefs=r_call("list", alpha=alpha, norm2=norm2))
        poly.function = r_call("::", Symbol("stats"), Symbol("poly"))  # Our formulas see only R's base package.
        return r_call("[", poly, True, degree)
    return r_call(
        expression.function, *arguments, **{name: to_language(value, decoded) for name, value in expression.options}
    )


def to_expressions(value: Any) -> list[Expression]:
    """The columns of one variable of a model frame: several for `poly`, and otherwise one."""
    if isinstance(value, Symbol):
        return [Column(value.name)]
    if isinstance(value, Vector) and not value.is_list:
        items = [item.decode() if isinstance(item, bytes) else item for item in value.values]
        return [Constant(items[0] if len(items) == 1 else tuple(items))]
    if not isinstance(value, Language):
        raise ValueError("its formula holds a value that pyc50 cannot use")
    function = deparse(value.function).strip("`").rpartition("::")[2]
    if function == "{" and len(value.arguments) == 2 and isinstance(value.arguments[0][1], Symbol):
        return to_expressions(value.arguments[0][1])  # As `decoded_in_r` writes it.
    if function == "$":
        return to_expressions(value.arguments[1][1])
    if function == "[" and deparse(value.arguments[0][1]).startswith("stats::poly("):  # As `to_language` writes it.
        return [to_expressions(value.arguments[0][1])[value.arguments[2][1].values[0] - 1]]
    if function == "[" and deparse(value.arguments[1][1]).startswith("match("):  # And this.
        (_, values), (_, match) = value.arguments
        return [Call("contrast", (*(_one(item) for _, item in match.arguments), _one(values)))]
    if function == "poly" and (coefs := dict(value.arguments).get("coefs")):
        parts = coefs.by_name() if isinstance(coefs, Vector) else dict(coefs.arguments)
        x = _one(value.arguments[0][1])
        alpha = tuple(parts["alpha"].values)
        norm2 = tuple(parts["norm2"].values)
        return [
            Call("orthogonal", (x, Constant(alpha[:d]), Constant(norm2[: d + 2]))) for d in range(1, len(alpha) + 1)
        ]
    arguments = tuple(_one(item) for name, item in value.arguments if name is None)
    return _translated(Call(function, arguments, tuple((name, _one(item)) for name, item in value.arguments if name)))


def _one(value: Any) -> Expression:
    (expression,) = to_expressions(value)
    return expression


def _translated(call: Call) -> list[Expression]:
    """R's functions that are not ours, in terms of those that are."""
    arguments = call.arguments
    match call.function, arguments:
        case (("(" | "I" | "+"), (only,)):
            return [only]
        case "-", (Constant(float(number)),):
            return [Constant(-number)]
        case "-", (only,):
            return [Call("-", (Constant(0), only))]
        case "c", _ if all(isinstance(item, Constant) for item in arguments):
            return [Constant(tuple(item.value for item in arguments if isinstance(item, Constant)))]
        case "as.logical", (Constant(),):
            return [Constant(None)]
        case "as.integer", _:
            return [Call("trunc", (Call("as.numeric", arguments),))]
        case "ordered", _:
            return [Call("factor", arguments, call.options)]
        case "paste0", _:
            return [Call("paste", arguments, (("sep", Constant("")),))]
        case "relevel", _ if not isinstance(getattr(named_arguments(call, "x", "ref").get("ref"), "value", ""), str):
            return [arguments[0]]  # The order of levels does not matter to a prediction.
        case "cut", _:
            given = named_arguments(call, "x", "breaks", "labels", "include.lowest", "right", "dig.lab")
            breaks, labels = (getattr(given.get(name), "value", None) for name in ("breaks", "labels"))
            if not (isinstance(breaks, tuple) and isinstance(labels, tuple)):
                raise ValueError(
                    "its formula calls cut() without listing the breaks and labels, so R did not keep them"
                )
            switches = tuple(
                (name, given[name]) for name in ("include.lowest", "right", "ordered_result") if name in given
            )
            return [Call("cut", (given["x"], given["breaks"], given["labels"]), switches)]
        case "poly", (x, *_) if isinstance(degree := named_arguments(call, "x", "degree").get("degree"), Constant):
            return [Call("^", (x, Constant(power))) for power in range(1, min(int(degree.value), 25) + 1)]
        case "scale", (x, *_):
            given = named_arguments(call, "x", "center", "scale")
            for sign, option in (("-", given.get("center")), ("/", given.get("scale"))):
                if not isinstance(option, Constant) or option.value is True:
                    raise ValueError("its formula calls scale() within another call, so R did not keep what it learnt")
                if option.value is not False:
                    x = Call(sign, (x, option))
            return [x]
    if call.function not in FUNCTIONS:
        raise ValueError(f"its formula calls {call.function}(), which pyc50 cannot repeat on new rows")
    return [call]


def deparse(value: Any) -> str:
    """R's text for a call, near enough for showing to people."""
    if isinstance(value, Symbol):
        return quoted_name(value.name)
    if isinstance(value, Vector):
        if value.is_list or len(value.values) > 10:
            return "<data>"
        items = [
            json.dumps(item.decode(errors="replace"), ensure_ascii=False) if isinstance(item, bytes) else text_of(item)
            for item in value.values
        ]
        return items[0] if len(items) == 1 else f"c({', '.join(items)})"
    if not isinstance(value, Language):
        return ""
    if isinstance(value.function, Symbol):
        name = value.function.name
    else:
        name = deparse(value.function)
    parts = [(f"{label} = " if label else "") + deparse(item) for label, item in value.arguments]
    if name in ("[", "[[") and parts:
        return f"{parts[0]}{name}{', '.join(parts[1:])}{']' * len(name)}"
    if name == "(" or quoted_name(name) == name or "::" in name.strip(":") or len(parts) not in (1, 2):
        return f"{name.strip('(')}({', '.join(parts)})"
    if len(parts) == 1:
        return name + parts[0]
    return (name if name in ("$", "^", ":", "::", "/", "%%", "%/%") else f" {name} ").join(parts)
