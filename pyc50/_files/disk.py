"""Reading a model file within the size limit, and writing one so that a failure loses nothing."""

import os
import secrets
import shutil
from os import PathLike
from pathlib import Path
from typing import IO

from pyc50._limits import MAX_MODEL_BYTES


def read_limited(file: IO[bytes], name: object) -> bytes:
    content = bytearray()
    while block := file.read(1 << 22):
        content += block
        check_size(len(content), name)
    return bytes(content)


def read_file(path: str | PathLike[str]) -> bytes:
    check_size(Path(path).stat().st_size, path)
    with Path(path).open("rb") as file:
        return read_limited(file, path)


def check_size(size: int, name: object) -> None:
    if size > MAX_MODEL_BYTES:
        raise ValueError(f"{name} is larger than the limit for a model file, {MAX_MODEL_BYTES >> 20:,} MiB")


def write_atomically(path: str | PathLike[str], content: bytes) -> None:
    """The file holds either what it held before or all of `content`, whatever happens."""
    if Path(path).exists() and not Path(path).is_file():  # A device or pipe, which must not be replaced.
        Path(path).write_bytes(content)
        return
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        os.replace(draft, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), os.fspath(path)) from error
    finally:
        draft.unlink(missing_ok=True)
