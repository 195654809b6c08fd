"""What the learners' functions share."""

from collections.abc import Mapping
from typing import Any, TypeVar

from pyc50._checks import describe
from pyc50._control import Control
from pyc50._text.overview import changed_options

_C = TypeVar("_C", bound=Control)


def checked_control(control: Any, kind: type[_C]) -> _C:
    """The given options, which like R's may be a plain mapping, or the defaults."""
    if control is None or isinstance(control, Mapping):
        return kind(**(control or {}))
    if not isinstance(control, kind):
        raise TypeError(f"control must be made by {kind.__name__}(...), not {describe(control)}")
    return control


def call_of(function: str, arguments: Mapping[str, str], control: Control | None = None) -> str:
    """The call as a summary shows it, with the options that were changed."""
    parts = [f"{name}={text}" for name, text in arguments.items()]
    if control is not None and (changed := changed_options(control)):
        parts.append("control=" + call_of(type(control).__name__, {k: describe(v) for k, v in changed.items()}))
    return f"{function}({', '.join(parts)})"
