"""R's serialised objects as plain Python values, and back. The rdata package handles the bytes."""

import bz2
import gzip
import io
import lzma
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from os import PathLike
from typing import Any

import numpy as np

from pyc50._checks import optional
from pyc50._files.disk import read_file, read_limited

_COMPRESSED: dict[bytes, Any] = {b"\x1f\x8b": gzip, b"BZh": bz2, b"\xfd7zXZ": lzma}
_LATIN1 = 1 << 2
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
        return [value.decode() for value in self.values]

    def by_name(self) -> dict[str, Any]:
        return dict(zip(self.attributes["names"].texts(), self.values, strict=True))


@dataclass
class Symbol:
    name: str


@dataclass
class Language:
    """A call."""

    function: Any
    arguments: list[tuple[str | None, Any]]
    attributes: dict[str, Any] = field(default_factory=dict)


@contextmanager
def _deep_recursion() -> Iterator[None]:
    """rdata recurses once for each term of a formula."""
    with _recursion_lock:
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(max(limit, 20_000))
        try:
            yield
        finally:
            sys.setrecursionlimit(limit)


def read_object(path: str | PathLike[str]) -> Any:
    parser = optional("rdata.parser", "rds")
    content = read_file(path)

    def sequence(state: Any) -> Any:
        """Expand a compact `1:n`, unless it is so long that it can only be data that came along with a formula."""
        length, start, step = state.value
        info = parser.RObjectInfo(parser.RObjectType.REAL, object=False, attributes=False, tag=False, gp=0, reference=0)
        return info, start + step * np.arange(length if length < 10**5 else 0)

    constructors = {**parser.DEFAULT_ALTREP_MAP, b"compact_intseq": sequence, b"compact_realseq": sequence}
    try:
        for magic, module in _COMPRESSED.items():
            if content.startswith(magic):
                content = read_limited(module.open(io.BytesIO(content)), path)
        if content[:2] not in (b"X\n", b"A\n"):
            raise ValueError("it is a workspace, from save()" if content.startswith(b"RD") else "it has no RDS header")
        with _deep_recursion(), warnings.catch_warnings(action="ignore"):
            return _plain(parser.parse_data(content, altrep_constructor_dict=constructors, extension=".rds").object, 0)
    except Exception as error:  # rdata and the decompressors raise many kinds for a damaged file.
        raise ValueError(f"{path} is not a whole file from R's saveRDS(): {error or type(error).__name__}") from error


def _resolved(node: Any) -> Any:
    return node.referenced_object if node.info.type.name == "REF" else node


def _pairs(node: Any) -> Iterator[tuple[str | None, Any]]:
    while node is not None and node.info.type.name in ("LIST", "LANG"):
        yield (None if node.tag is None else _plain(node.tag, 0).name), node.value[0]
        node = node.value[1]


def _plain(node: Any, depth: int) -> Any:
    """Anything that a model has no need of, such as an environment or a very deep call, becomes None."""
    node = _resolved(node)
    kind = node.info.type.name
    if kind == "CHAR":
        return node.value.decode("latin-1").encode() if node.value and node.info.gp & _LATIN1 else node.value
    if kind == "SYM":
        return Symbol(_plain(node.value, 0).decode())
    if kind not in ("LANG", "STR", "VEC", "LGL", "INT", "REAL") or depth > 120:
        return None
    attributes = {str(name): _plain(value, depth + 1) for name, value in _pairs(node.attributes)}
    if kind == "LANG":
        (_, function), *arguments = [(name, _plain(value, depth + 1)) for name, value in _pairs(node)]
        return Language(function, arguments, attributes)
    if kind in ("STR", "VEC"):
        return Vector([_plain(item, depth + 1) for item in node.value], attributes, kind == "VEC")
    return Vector(node.value.tolist(), attributes)


def serialized(value: Any) -> bytes:
    """The content of an RDS file. The same value gives the same bytes."""
    conversion, unparser = optional("rdata.conversion", "rds"), optional("rdata.unparser", "rds")
    data = conversion.convert_python_to_r_data(None)
    with _deep_recursion():
        data.object = _Builder().build(value)
        return gzip.compress(unparser.unparse_data(data), mtime=0)


class _Builder:
    def __init__(self) -> None:
        self.to_r, self.types = optional("rdata.conversion.to_r", "rds"), optional("rdata.parser", "rds").RObjectType

    def build(self, value: Any) -> Any:
        make, types = self.to_r.build_r_object, self.types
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
