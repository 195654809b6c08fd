"""Reaching the user's code: the variables a formula can see, and the line a warning should point at."""

import sys
import warnings
from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from types import FrameType
from typing import Any


class RCompatWarning(UserWarning):
    """R gives a wrong result here, and pyc50 the right one. `bug_compatible=True` gives R's instead.

    Examples
    --------
    >>> from pyc50 import C5_0, RCompatWarning, data
    >>> iris = data("iris")
    >>> import warnings
    >>> with warnings.catch_warnings(action="ignore", category=RCompatWarning):
    ...     C5_0("Species ~ . - Petal.Length", iris).dims
    (150, 3)
    """


RCompatWarning.__module__ = "pyc50"
_silenced: ContextVar[tuple[type[Warning], ...]] = ContextVar("silenced", default=())


def _user_frame() -> tuple[FrameType, int]:
    frame = sys._getframe(1)
    depth = 1
    while frame.f_back and str(frame.f_globals.get("__name__")).partition(".")[0] in ("pyc50", "functools"):
        frame = frame.f_back
        depth = depth + 1
    return frame, depth


def caller_scope() -> Mapping[str, Any]:
    frame, _ = _user_frame()
    return ChainMap(dict(frame.f_locals), frame.f_globals)


def warn(message: str, category: type[Warning] = UserWarning) -> None:
    if not issubclass(category, _silenced.get()):
        warnings.warn(message, category, stacklevel=_user_frame()[1])


@contextmanager
def silenced(*categories: type[Warning]) -> Iterator[None]:
    """Hold back pyc50's own warnings of some kinds. Unlike `warnings.catch_warnings`, it is safe among threads."""
    token = _silenced.set((*_silenced.get(), *categories))
    try:
        yield
    finally:
        _silenced.reset(token)


def argument(name: str, value: object = None) -> str:
    """For advice in a message: an argument of `read_data` or `predict`, as whoever is calling would write it."""
    return _argument_speller.get()(name, value)


def as_keyword(name: str, value: object) -> str:
    return f"{name}={'' if value is None else repr(value)}"


@contextmanager
def spelling_arguments(speller: Callable[[str, object], str]) -> Iterator[None]:
    token = _argument_speller.set(speller)
    try:
        yield
    finally:
        _argument_speller.reset(token)


_argument_speller: ContextVar[Callable[[str, object], str]] = ContextVar("argument speller", default=as_keyword)


def warn_departure(difference: str) -> None:
    warn(f"{difference} For R's result, set {argument('bug_compatible', True)}.", RCompatWarning)
