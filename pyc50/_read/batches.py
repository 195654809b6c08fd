"""Reading a table a batch of rows at a time, so that memory does not grow with the file."""

import io
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from pyc50._checks import optional
from pyc50._read.data import has_names_beside, read_file
from pyc50._read.delimited import ARFF_START, DelimitedText, Options
from pyc50._read.text import NAME_ENCODING, decompressing, held, name_of

_BLOCK = 1 << 23  # Characters of delimited text.
_PARQUET_ROWS = 1 << 16


@dataclass(frozen=True)
class Batch:
    rows: Any  # A `DelimitedText`, a DataFrame or a batch of Arrow's.
    done: float | None  # The share of the file that has now been read, if that is known.


def read_batches(source: Path | IO[bytes], options: Options) -> Iterator[Batch]:
    """At least one batch. ARFF and C4.5's files come whole."""
    from xopen import xopen

    name = name_of(source)
    if isinstance(source, Path) and has_names_beside(source, options):
        yield Batch(read_file(source, options).table, 1.0)
        return
    with ExitStack() as stack:
        raw = stack.enter_context(source.expanduser().open("rb")) if isinstance(source, Path) else source
        size = source.expanduser().stat().st_size if isinstance(source, Path) and raw.seekable() else 0
        file = io.BufferedReader(_Checked(stack.enter_context(xopen(raw, "rb", threads=0)), name), 1 << 16)
        start = file.peek()
        if start.startswith(b"PAR1"):
            if not (size and raw.seek(0) == 0 and raw.read(4) == b"PAR1"):  # Parquet is read from its end.
                shutil.copyfileobj(file, raw := stack.enter_context(tempfile.TemporaryFile()))
            yield from _parquet(raw)
        elif ".arff" in name.lower() or ARFF_START.match(start):
            yield Batch(read_file(held(file.read(), name), options).table, 1.0)
        else:
            yield from _delimited(file, name, options, lambda: raw.tell() / size if size else None)


class _Checked(io.RawIOBase):
    """A decompressed file, whose errors name it."""

    def __init__(self, file: IO[bytes], name: str) -> None:
        self._file, self._name = file, name

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with decompressing(self._name):
            content = self._file.read(len(buffer))
        buffer[: len(content)] = content
        return len(content)


def _parquet(file: IO[bytes]) -> Iterator[Batch]:
    table = optional("pyarrow.parquet", "parquet").ParquetFile(file, buffer_size=1 << 16, pre_buffer=False)
    done, total = 0, table.metadata.num_rows
    for batch in table.iter_batches(_PARQUET_ROWS) if total else [table.schema_arrow.empty_table()]:
        done += len(batch)
        yield Batch(batch, done / max(total, 1))


def _delimited(
    file: "io.BufferedReader[Any]", name: str, options: Options, done: Callable[[], float | None]
) -> Iterator[Batch]:
    """Latin-1 stands in for any encoding whose line ends and quotes are ASCII's; each block is decoded later."""
    from charset_normalizer.utils import identify_sig_or_bom

    encoding = options.encoding or identify_sig_or_bom(file.peek())[0] or ""
    wide = encoding if re.search("16|32", encoding) else None
    lines = io.TextIOWrapper(file, wide or "latin_1", newline="")
    try:
        text = None
        for block in _blocks(lines):
            content = held(block if wide else block.encode("latin_1"), name)
            text = DelimitedText(content, options) if text is None else text.continued(content)
            yield Batch(text, done())
    except UnicodeError as error:
        raise ValueError(f"{name} is not in {wide} ({error}); {NAME_ENCODING}") from error


# A quote opens a field only after a separator. Any other is a letter, as in: 5" disk.
_CLOSED = re.compile(r'(?:[^"]*+(?:(?<=\w)"|"[^"]*+(?:""[^"]*+)*+"))*+[^"]*+')


def _blocks(lines: IO[str]) -> Iterator[str]:
    """Whole records. A block goes on until it is outside any quotes."""
    block = lines.read(_BLOCK) + lines.readline()
    while True:
        more = 1 << 10
        while '"' in block and not _CLOSED.fullmatch(block) and (rest := lines.read(more) + lines.readline()):
            block, more = block + rest, 4 * more
        yield block
        if not (block := lines.read(_BLOCK) + lines.readline()):
            return
