"""From a file to its text, as UTF-8. One library decompresses it, and another works out its encoding."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from pyc50._caller import warn
from pyc50._types import FilePath

Source = FilePath | IO[Any]
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_BLOCK = 1 << 18  # Small enough for each to reuse the memory of the last.
NAME_ENCODING = "pass encoding= (in r.read_csv, fileEncoding=)"


class _HeldText(io.StringIO):
    pass


class _HeldBytes(io.BytesIO):
    pass


def name_of(source: Source) -> str:
    return str(getattr(source, "name", "the file") if hasattr(source, "read") else source)


def rereadable(source: Source) -> Source:
    """A file's path, or else its content in memory, since a pipe or an open file can be read only once."""
    if isinstance(source, _HeldText | _HeldBytes):
        return source
    if not hasattr(source, "read") and Path(source).expanduser().is_file():
        return Path(source).expanduser()
    content = source.read() if hasattr(source, "read") else Path(source).expanduser().read_bytes()
    return held(content, name_of(source))


def held(content: str | bytes, name: str) -> io.StringIO | io.BytesIO:
    """Content in memory, as a file of this name."""
    file: Any = _HeldText(content, newline="") if isinstance(content, str) else _HeldBytes(content)
    file.name = name
    return file  # type: ignore[no-any-return]


def read_bytes(source: Source, most: int = -1) -> bytes:
    """The decompressed content of a rereadable source, or its first `most` bytes."""
    from xopen import xopen  # Here, to keep `import pyc50` quick.

    if hasattr(source, "seek"):
        source.seek(0)
    if isinstance(source, io.StringIO):
        return source.read(most).encode(errors="surrogatepass")
    compressed = io.BytesIO(source.getvalue()) if isinstance(source, io.BytesIO) else source
    with decompressing(name_of(source)), xopen(compressed, "rb", threads=0) as file:
        return file.read(most)


@contextmanager
def decompressing(name: str) -> Iterator[None]:
    """Each decompressor has errors of its own. Make them one that names the file."""
    try:
        yield
    except (MemoryError, PermissionError):
        raise
    except Exception as error:
        raise ValueError(f"cannot read {name}: {error}") from error


def as_utf8(content: bytes, encoding: str | None, source: Source) -> bytes:
    """The same text in UTF-8, without the marks that may begin and end it."""
    name = name_of(source)
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise ValueError(f"{name} is a spreadsheet or an archive, not text; save it as CSV")
    if encoding == "UTF-8-BOM" or isinstance(source, io.StringIO):
        encoding = "utf_8"
    if encoding is None:
        encoding = next((found for found in map(_encoding_of, _blocks(content)) if found != "utf_8"), "utf_8")
        if encoding is None:
            raise ValueError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252; {NAME_ENCODING}")
        if encoding == "cp1252":
            warn(f"{name} is not UTF-8, so was read as Windows-1252; if its accents look wrong, {NAME_ENCODING}")
    try:
        content = content if encoding == "utf_8" else content.decode(encoding).encode()
    except (LookupError, UnicodeError) as error:
        raise ValueError(f"{name} is not in {encoding} ({error}); {NAME_ENCODING}") from error
    if b"\0" in content:
        raise ValueError(f"{name} has a NUL byte, so is not text; if it is utf-16-le with no mark, {NAME_ENCODING}")
    return content.removeprefix("\ufeff".encode()).removesuffix(b"\x1a")


def _encoding_of(block: bytes) -> str | None:
    """A table is not prose, so take the first encoding that is valid, however odd the text looks."""
    import charset_normalizer

    match = charset_normalizer.from_bytes(block, 1, 1, 100, _ENCODINGS, preemptive_behaviour=False).best()
    return None if match is None else match.encoding


def _blocks(content: bytes) -> Iterator[bytes]:
    """The library decodes all that it is given, which for a whole file could take several times its size."""
    start = 0
    while start < len(content):
        end = start + _BLOCK
        while end < len(content) and may_cut_a_character(content, end):
            end += 4
        yield content[start:end]
        start = end


def may_cut_a_character(content: bytes, place: int) -> bool:
    """At a multiple of 4 bytes, only UTF-8 and the second half of a pair in UTF-16 can be within one."""
    return content[place] >= 0x80 or b"\xdc" <= content[place + 1 : place + 2] <= b"\xdf"


def read_text(source: Source, encoding: str | None) -> str:
    return as_utf8(read_bytes(source), encoding, source).decode()


def lines_of(content: bytes) -> IO[str]:
    return io.TextIOWrapper(io.BytesIO(content), "utf-8", "replace", newline="")
