"""Reading the files of R's `saveRDS` and `save`. rdata parses them, with help for the types that it lacks.

Functions and environments are passed over. Nothing in a file is ever run.
"""

import io
import warnings
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from pyc50._files.disk import read_file, read_limited
from pyc50._files.r_objects import Language, Symbol, Vector, deep_recursion
from pyc50._support.checks import optional
from pyc50._support.types import FilePath

_LATIN1 = 1 << 2
# The numbers of types in R's serialisation format.
_PAIRLIST = 2
_CALL = 6
_BYTECODE = 21
_WEAK_REFERENCE = 23
_RAW = 24
_PAIRLIST_WITH_ATTRIBUTES = 239
_CALL_WITH_ATTRIBUTES = 240
_REPEAT = 243
_FIRST_OF_REPEATS = 244
_PERSISTENT = 247
_PACKAGE = 248
_BASE_NAMESPACE = 250
_UNBOUND = 252
_NULL = 254
_HAS_ATTRIBUTES = 1 << 9


class _FurtherTypes:
    """Mixed into one of rdata's parsers. Each type that it lacks is read past, and becomes NULL."""

    _held: int | None = None  # A number that was read to see the type, and is to be read again.

    def parse_int(self: Any) -> int:
        held = self._held
        self._held = None
        return int(super().parse_int() if held is None else held)  # type: ignore[misc]

    def parse_R_object(self: Any, references: list[Any] | None = None, *_: Any, **__: Any) -> Any:
        if references is None:
            references = []
        flags = self.parse_int()
        kind = flags & 0xFF
        if kind not in (_BYTECODE, _WEAK_REFERENCE, _RAW, _PERSISTENT, _PACKAGE, _BASE_NAMESPACE, _UNBOUND):
            self._held = flags
            return super().parse_R_object(references)  # type: ignore[misc]

        self._held = _NULL
        null = super().parse_R_object(references)  # type: ignore[misc]
        if kind == _RAW:
            self._skip_raw(self.parse_int())
        elif kind == _BYTECODE:
            self.parse_int()
            self._skip_bytecode(references)
        elif kind in (_PERSISTENT, _PACKAGE):
            self.parse_int()
            for _name in range(self.parse_int()):
                self.parse_R_object(references)
        if kind in (_WEAK_REFERENCE, _PERSISTENT, _PACKAGE):
            references.append(null)
        if flags & _HAS_ATTRIBUTES:
            self.parse_R_object(references)
        return null

    def _skip_raw(self: Any, size: int) -> None:
        if type(self).__name__ == "ParserASCII":
            for _ in range(size):
                self._readline()
        else:
            self.parse_string(size)

    def _skip_bytecode(self: Any, references: list[Any]) -> None:
        self.parse_R_object(references)
        for _ in range(self.parse_int()):
            if (kind := self.parse_int()) == _BYTECODE:
                self._skip_bytecode(references)
            else:
                self._skip_constant(kind, references)

    def _skip_constant(self: Any, kind: int, references: list[Any]) -> None:
        """Within byte code, calls have a format of their own, in which a cell that recurs is written once."""
        if kind == _REPEAT:
            self.parse_int()
            return
        if kind == _FIRST_OF_REPEATS:
            self.parse_int()
            kind = self.parse_int()
        if kind in (_PAIRLIST_WITH_ATTRIBUTES, _CALL_WITH_ATTRIBUTES):
            self.parse_R_object(references)
        self.parse_R_object(references)  # A cell's tag, or any other constant.
        if kind in (_PAIRLIST, _CALL, _PAIRLIST_WITH_ATTRIBUTES, _CALL_WITH_ATTRIBUTES):
            self._skip_constant(self.parse_int(), references)
            self._skip_constant(self.parse_int(), references)


_PARSERS = {b"X": ("_xdr", "ParserXDR"), b"A": ("_ascii", "ParserASCII"), b"B": ("_binary", "ParserBinary")}


def read_object(path: FilePath) -> Any:
    """The object in an RDS file, or a named list of those in a workspace."""
    from xopen import xopen

    rdata = optional("rdata.parser", "rds")
    stored = read_file(path)
    try:
        with xopen(io.BytesIO(stored), "rb", threads=0) as file:
            content = read_limited(file, path)
        if content.startswith(b"RD"):  # A workspace has one more line above.
            content = content.partition(b"\n")[2]
        header, _, body = content.partition(b"\n")
        if header.strip() not in _PARSERS:
            raise ValueError("it has no RDS header")
        module, name = _PARSERS[header.strip()]
        parser = type(name, (_FurtherTypes, getattr(optional(f"rdata.parser.{module}", "rds"), name)), {})(
            memoryview(body), expand_altrep=True, altrep_constructor_dict=_compact_forms(rdata)
        )
        with deep_recursion(), warnings.catch_warnings(action="ignore"):
            parsed = parser.parse_all()
            parser.check_complete()
            return _plain(parsed.object, 0)
    except NotImplementedError as error:
        raise ValueError(f"{path} holds something that pyc50 cannot read ({error}); save the model alone") from error
    except Exception as error:  # rdata and the decompressors raise many kinds for a damaged file.
        raise ValueError(f"{path} is not a whole file from R's saveRDS(): {error or type(error).__name__}") from error


def _compact_forms(rdata: Any) -> dict[bytes, Any]:
    """How to expand each of R's ALTREP vectors. One that a package defined can only be data, and is left out."""

    def info(kind: str) -> Any:
        return rdata.RObjectInfo(rdata.RObjectType[kind], object=False, attributes=False, tag=False, gp=0, reference=0)

    def sequence(state: Any) -> Any:
        length, start, step = state.value
        return info("REAL"), start + step * np.arange(length) if length < 10**5 else np.empty(0)

    known = {**rdata.DEFAULT_ALTREP_MAP, b"compact_intseq": sequence, b"compact_realseq": sequence}
    known[b"wrap_list"] = known[b"wrap_real"]
    return defaultdict(lambda: lambda _: (info("NILVALUE"), None), known)


def _pairs(node: Any) -> Iterator[tuple[str | None, Any]]:
    while node is not None and node.info.type.name in ("LIST", "LANG"):
        yield (None if node.tag is None else _plain(node.tag, 0).name), node.value[0]
        node = node.value[1]


def _plain(node: Any, depth: int) -> Any:
    """Anything that a model has no need of, such as an environment or a very deep call, becomes None."""
    if node.info.type.name == "REF":
        node = node.referenced_object
    kind = node.info.type.name
    if kind == "CHAR":
        if node.value and node.info.gp & _LATIN1:
            return node.value.decode("latin-1").encode()
        return node.value
    if kind == "SYM":
        return Symbol(_plain(node.value, 0).decode(errors="replace"))
    if kind not in ("LANG", "LIST", "STR", "VEC", "LGL", "INT", "REAL") or depth > 120:
        return None
    if kind == "LIST":
        return Vector.named({name or "": _plain(value, depth + 1) for name, value in _pairs(node)})
    attributes = {str(name): _plain(value, depth + 1) for name, value in _pairs(node.attributes)}
    if kind == "LANG":
        (_, function), *arguments = [(name, _plain(value, depth + 1)) for name, value in _pairs(node)]
        return Language(function, arguments, attributes)
    if kind in ("STR", "VEC"):
        return Vector([_plain(item, depth + 1) for item in node.value], attributes, kind == "VEC")
    return Vector(node.value.tolist(), attributes)
