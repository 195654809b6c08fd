"""Reading a model file within the size limit, and writing one so that a failure loses nothing."""

import errno
import os
import secrets
import shutil
import stat
import sys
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


def write_file(path: str | PathLike[str], content: bytes) -> None:
    """Write as `open` would, to the same file with the same owner and permissions, but atomically where possible."""
    try:
        target = Path(os.path.realpath(path))
        if (descriptor := _descriptor_named(Path(path))) is not None:
            _write_to_descriptor(descriptor, content)
        elif not target.exists():
            _replace(target, content, None)
        elif target.is_file():
            _rewrite(target, content)
        else:  # A device or a pipe.
            target.write_bytes(content)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), os.fspath(path)) from error


def _descriptor_named(path: Path) -> int | None:
    """The number in a path that leads to /dev/fd/1 or the like, as /dev/stdout does."""
    folders = {os.path.realpath(folder) for folder in ("/dev/fd", "/proc/self/fd")}
    for _ in range(40):  # As many links as Linux follows.
        if path.name.isdecimal() and os.path.realpath(path.parent) in folders:
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def _write_to_descriptor(descriptor: int, content: bytes) -> None:
    """Opening its path again would start from the top of a file that the shell is appending to."""
    if sys.stdout is not None:
        sys.stdout.flush()
    with open(descriptor, "wb", closefd=False) as file:
        file.write(content)


def _rewrite(target: Path, content: bytes) -> None:
    old = target.stat()
    if not old.st_mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH):  # Even for root, whom the system would allow.
        raise PermissionError(errno.EACCES, "The file is read-only")
    os.close(os.open(target, os.O_WRONLY))  # A rename would not ask whether we may write to it.
    if old.st_nlink == 1:
        try:
            _replace(target, content, old)
            return
        except OSError as error:
            # A folder that is not ours to change, an owner that is not ours to give, or a file mounted by itself.
            if error.errno not in (errno.EACCES, errno.EPERM, errno.EINVAL, errno.EROFS, errno.EBUSY):
                raise
    _overwrite(target, content, old.st_size)


def _replace(target: Path, content: bytes, old: os.stat_result | None) -> None:
    """The file holds either what it held before or all of `content`, whatever happens."""
    draft = target.with_name(f".{secrets.token_hex(8)}.tmp")
    file = draft.open("xb")
    try:
        with file:
            if old is not None:
                new = draft.stat()
                if (new.st_uid, new.st_gid) != (old.st_uid, old.st_gid):
                    os.chown(draft, old.st_uid, old.st_gid)
                shutil.copystat(target, draft)  # With any access control list.
            file.write(content)
            file.flush()
            os.utime(draft)
            os.fsync(file.fileno())
        os.replace(draft, target)
    finally:
        draft.unlink(missing_ok=True)


def _overwrite(target: Path, content: bytes, old_size: int) -> None:
    """In place. What lengthens the file goes first, so that a full disk leaves the old content whole."""
    try:
        with target.open("r+b") as file:
            file.seek(old_size)
            file.write(content[old_size:])
            file.flush()
            os.fsync(file.fileno())
    except BaseException:
        os.truncate(target, old_size)
        raise
    with target.open("r+b") as file:
        file.write(content[:old_size])
        file.truncate(len(content))
        os.fsync(file.fileno())
