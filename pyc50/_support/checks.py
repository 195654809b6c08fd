"""Checks on arguments, with errors that name the argument and what it may be."""

import difflib
import importlib
import math
import numbers
from collections.abc import Collection, Iterable, Mapping
from itertools import islice
from types import ModuleType
from typing import Any

import numpy as np


def listing(values: Iterable[object], most: int = 8) -> str:
    """A few of the values, for a message."""
    shown = [repr(value.item() if isinstance(value, np.generic) else value) for value in islice(values, most + 1)]
    shown = [text if len(text) <= 80 else text[:77] + "..." for text in shown]
    return ", ".join(shown[:most]) + (", ..." if len(shown) > most else "")


def library_of(value: Any) -> str:
    return type(value).__module__.partition(".")[0].lstrip("_")


def describe(value: Any) -> str:
    """An argument as the `Call:` of a summary shows it."""
    if isinstance(value, np.generic):
        return repr(value.item())
    if (
        library_of(value) in ("dask", "duckdb")
        or hasattr(type(value), "collect")
        or hasattr(type(value), "get_fragments")
    ):
        return f"<{library_of(value)} {type(value).__name__}>"  # Its shape would take a pass over it.
    if hasattr(value, "shape") or isinstance(value, list | tuple | range | Mapping):
        shape = value.shape if hasattr(value, "shape") else (len(value),)
        return f"<{type(value).__name__} {' x '.join(map(str, shape))}>"
    if isinstance(value, str):
        if value.isprintable() and not set(value) & set('"\\'):
            return f'"{value}"'
        return repr(value)
    return getattr(value, "__name__", None) or repr(value)


def suggestion(word: str, known: Iterable[str]) -> str:
    """A hint at the nearest of the known words, or nothing."""
    folded = {name.lower().replace("_", ""): name for name in known}
    close = difflib.get_close_matches(word.lower().replace("_", ""), folded, n=1, cutoff=0.7)
    return f"; did you mean {folded[close[0]]!r}?" if close else ""


def flag(name: str, value: object) -> bool:
    if isinstance(value, bool | np.bool_) or (isinstance(value, numbers.Integral) and value in (0, 1)):
        return bool(value)
    raise TypeError(f"{name} must be True or False, not {value!r}")


def number(name: str, value: Any, least: float = -math.inf, most: float = math.inf) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    given: Any = value
    if not (least <= given <= most and abs(given) < 1e308):
        span = f"between {least} and {most}" if most < math.inf else f"at least {least}"
        raise ValueError(f"{name} must be {span if least > -math.inf else 'finite'}, not {value!r}")
    if isinstance(value, numbers.Integral):
        return int(value)
    return float(value)


def whole(name: str, value: Any, least: float = -math.inf, most: float = math.inf) -> int:
    checked = number(name, value, least, most)
    if checked != int(checked):
        raise ValueError(f"{name} must be a whole number, not {value!r}")
    return int(checked)


def one_of(name: str, value: object, allowed: Collection[str]) -> str:
    if not isinstance(value, str) or value not in allowed:
        raise ValueError(f"{name} must be one of {listing(allowed, 20)}, not {value!r}")
    return value


def refuse_unknown(function: str, given: Mapping[str, Any], known: Iterable[str], control: type | None = None) -> None:
    """Refuse a keyword that is misspelt, or that belongs in the control object."""
    for name, value in given.items():
        options = list(getattr(control, "__dataclass_fields__", ()))
        hint = suggestion(name, [*known, *options])
        meant = next((option for option in options if hint.endswith(f"{option!r}?")), None)
        if control and name == "sampling":  # caret's word, which is nothing like the control's `sample`.
            hint = (
                '; for a rare class, pass class_weight="balanced" to C5_0, or use r.train with trainControl(sampling=)'
            )
        elif control and meant:
            hint = f"; write control={control.__name__}({meant}={value!r})"
        raise TypeError(f"{function}() has no argument {name!r}{hint}")


def require(condition: Any, what: str) -> None:
    """For what a file holds."""
    if not np.all(condition):
        raise ValueError(f"{what} is not valid")


def within(values: Any, end: Any, start: Any = 0) -> bool:
    return bool(((start <= values) & (values < end)).all())


def optional(module: str, extra: str) -> ModuleType:
    """Import a package that only some features need."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        package = module.partition(".")[0]
        raise ImportError(
            f'this needs {package}, which comes with the extra pyc50[{extra}]: run pip install ".[{extra}]" '
            "in the pyc50 folder"
        ) from error
