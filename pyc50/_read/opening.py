"""From a file to its bytes or its text. One library decompresses it, and another works out its encoding."""

import codecs
import io
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from pyc50._support.caller import argument, warn
from pyc50._support.memory import available_bytes
from pyc50._support.types import FilePath

PathOrFile = FilePath | IO[Any]
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252")
_START = 1 << 16


class OpenFile:
    """A file's content, decompressed, to be read once. Its `start` tells what it is."""

    def __init__(self, name: str, raw: IO[bytes], stream: IO[bytes], size: int, encoding: str | None) -> None:
        self.name = name
        self.raw = raw
        self.stream = stream
        self._size = size
        self._encoding = encoding
        self._decoder: codecs.IncrementalDecoder | None = None
        self._pending = b""
        self._free = available_bytes()
        self.start = self._pending = self._read(_START)

    @property
    def done(self) -> float | None:
        """The share of the file that has been read, if that is known."""
        return self.raw.tell() / self._size if self._size else None

    def _read(self, size: int) -> bytes:
        """About so many bytes. They go on past an accent, so that the encoding is never judged by half of one."""
        pending = self._pending
        self._pending = b""
        try:
            block = pending + self.stream.read(size)
            return block if block[-1:].isascii() else block + self.stream.read(4)
        except (MemoryError, PermissionError):
            raise
        except Exception as error:  # Each decompressor has errors of its own.
            raise ValueError(f"cannot read {self.name}: {error}") from error

    def require_room(self, held: float) -> None:
        """Refuse to go on if the whole file will not fit, when what has been read of it takes so many bytes."""
        if (needed := held / (self.done or 1)) > self._free:
            raise ValueError(
                f"{self.name} is too large to read whole: it needs at least {needed / 2**30:,.1f} GiB of memory, and "
                f"{self._free / 2**30:,.1f} GiB is free"
            )

    def content(self, growth: float) -> bytes:
        """All of it, which will take so many times its size once it is read as a table."""
        content = io.BytesIO()
        while content.write(self._read(1 << 22)):
            self.require_room(content.tell() * growth)
        return content.getvalue()

    def text(self) -> str:
        return self._decode(self.content(50)).removeprefix("\ufeff")

    def utf8(self, size: int) -> bytes:
        """About so many more bytes of the text, as UTF-8. ASCII is the same in every encoding that is detected."""
        block = self._read(size)
        if not self._encoding and block.isascii():
            return block
        text = self._decode(block)
        return block if self._encoding == "utf-8" else text.encode()

    def _decode(self, content: bytes) -> str:
        try:
            if self._decoder is None:
                self._encoding = (self._encoding or self._detect(content)).removesuffix("-BOM")
                errors = (
                    "backslashreplace" if self._encoding == "Windows-1252" else "strict"
                )  # Five of its bytes are no character.
                self._decoder = codecs.getincrementaldecoder(self._encoding)(errors)
            return self._decoder.decode(content, final=not content)
        except (UnicodeError, LookupError) as error:
            raise ValueError(f"cannot decode {self.name} ({error}); pass {argument('encoding')}") from error

    def _detect(self, content: bytes) -> str:
        import chardet

        found = chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=len(content) + 1)["encoding"]
        if found is None:
            raise ValueError(f"{self.name} is not text in UTF-8, UTF-16 or Windows-1252; pass {argument('encoding')}")
        if found == "Windows-1252" and not content.isascii():
            warn(f"{self.name} was read as Windows-1252; if its accents look wrong, pass {argument('encoding')}")
        return found


@contextmanager
def opened(source: PathOrFile, encoding: str | None = None) -> Iterator[OpenFile]:
    from xopen import xopen  # Imported late, to keep `import pyc50` quick.

    with ExitStack() as stack:
        raw: Any = source
        name = str(getattr(source, "name", "the file") if hasattr(source, "read") else source)
        size = 0
        if not hasattr(source, "read"):
            file = stack.enter_context((path := Path(source).expanduser()).open("rb"))
            raw = stack.enter_context(open(file.fileno(), "rb", closefd=False))  # With no name, xopen goes by content.
            size = path.stat().st_size if path.is_file() else 0
        elif not isinstance(source, io.BufferedReader):
            content = source.read()
            if isinstance(content, str):
                content = content.encode(errors="replace")
                encoding = "utf-8"
            raw = io.BytesIO(content)
            size = len(content)
        yield OpenFile(name, raw, stack.enter_context(xopen(raw, "rb", threads=0)), size, encoding)
