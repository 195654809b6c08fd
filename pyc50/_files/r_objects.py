"""R's objects as plain Python values, and writing them as RDS. The rdata package handles the bytes."""

import gzip
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pyc50._support.checks import optional

_recursion_lock = threading.Lock()


@dataclass
class Vector:
    """Any R vector or list. Its strings are bytes, in UTF-8: C50's own are not always valid text."""

    values: list[Any]
    attributes: dict[str, Any] = field(default_factory=dict)
    is_list: bool = False

    @classmethod
    def named(cls, items: dict[str, Any], is_list: bool = True, **attributes: Any) -> "Vector":
        return cls(list(items.values()), {"names": cls(list(items)), **attributes}, is_list)

    def texts(self) -> list[str]:
        return [value.decode() if isinstance(value, bytes) else value for value in self.values]

    def by_name(self) -> dict[str, Any]:
        if self.values:
            return dict(zip(self.attributes["names"].texts(), self.values, strict=True))
        return {}

    def matrix_columns(self) -> dict[str, list[Any]]:
        height = int(self.attributes["dim"].values[0])
        names = self.attributes["dimnames"].values[1].texts()
        return {name: self.values[place * height : (place + 1) * height] for place, name in enumerate(names)}


@dataclass
class Symbol:
    name: str


@dataclass
class Language:
    """A call."""

    function: Any
    arguments: list[tuple[str | None, Any]]
    attributes: dict[str, Any] = field(default_factory=dict)


def classes_of(value: Any) -> list[str]:
    classes = getattr(value, "attributes", {}).get("class")
    return classes.texts() if isinstance(classes, Vector) else []


def member(value: Any, *names: str) -> Any:
    """R's `value$a$b`, which is None if there is no such thing."""
    for name in names:
        if isinstance(value, Vector) and "names" in value.attributes:
            value = value.by_name().get(name)
        else:
            value = None
    return value


@contextmanager
def deep_recursion() -> Iterator[None]:
    """rdata recurses once for each term of a formula."""
    with _recursion_lock:
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(max(limit, 50_000))
        try:
            yield
        finally:
            sys.setrecursionlimit(limit)


def serialized(value: Any) -> bytes:
    """The content of an RDS file. The same value gives the same bytes."""
    conversion = optional("rdata.conversion", "rds")
    unparser = optional("rdata.unparser", "rds")
    data = conversion.convert_python_to_r_data(None)
    with deep_recursion():
        data.object = _Builder().build(value)
        return gzip.compress(unparser.unparse_data(data), mtime=0)


class _Builder:
    def __init__(self) -> None:
        self.to_r = optional("rdata.conversion.to_r", "rds")
        self.types = optional("rdata.parser", "rds").RObjectType

    def build(self, value: Any) -> Any:
        make = self.to_r.build_r_object
        types = self.types
        if value is None:
            return make(types.NILVALUE)
        if isinstance(value, Symbol):
            return make(types.SYM, value=self.to_r.build_r_char(value.name, encoding="utf-8"))
        if not isinstance(value, Vector | Language):
            return self.build(Vector([value]))
        attributes = self._pairlist(list(value.attributes.items())) if value.attributes else None
        extras = {"attributes": attributes, "is_object": "class" in value.attributes}
        if isinstance(value, Language):
            return make(types.LANG, value=(self.build(value.function), self._pairlist(value.arguments)), **extras)
        if value.is_list:
            return make(types.VEC, value=[self.build(item) for item in value.values], **extras)
        if any(isinstance(item, str) for item in value.values):
            texts = [self.to_r.build_r_char(item, encoding="utf-8") for item in value.values]
            return make(types.STR, value=texts, **extras)
        array = np.array([np.nan if item is None else item for item in value.values])
        if array.dtype.kind == "i" and abs(array).max() < 2**31:
            return make(types.INT, value=array.astype(np.int32), **extras)
        is_logical = array.dtype.kind == "b"
        return make(
            types.LGL if is_logical else types.REAL, value=array if is_logical else array.astype(float), **extras
        )

    def _pairlist(self, pairs: list[Any]) -> Any:
        rest = self.build(None)
        for name, value in reversed(pairs):
            tag = None if name is None else self.build(Symbol(name))
            rest = self.to_r.build_r_object(self.types.LIST, value=(self.build(value), rest), tag=tag)
        return rest
