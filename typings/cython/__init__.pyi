# What mypy needs to know of Cython's pure-Python syntax.
import builtins
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, TypeAlias, TypeVar

_T = TypeVar("_T")

int: TypeAlias = builtins.int
char: TypeAlias = builtins.int
uint: TypeAlias = builtins.int
ushort: TypeAlias = builtins.int
size_t: TypeAlias = builtins.int
Py_ssize_t: TypeAlias = builtins.int
double: TypeAlias = builtins.float
void: TypeAlias = None

class _Nogil(AbstractContextManager[None]):
    def __call__(self, function: _T) -> _T: ...
    def __exit__(self, *details: object) -> None: ...

nogil: _Nogil
gil: _Nogil

def cclass(declared: _T) -> _T: ...
def cfunc(declared: _T) -> _T: ...
def final(declared: _T) -> _T: ...
def inline(declared: _T) -> _T: ...
def exceptval(value: object = ..., *, check: bool) -> Callable[[_T], _T]: ...
def __getattr__(name: str) -> Any: ...  # Pointers, casts and the types that Python has no match for.
