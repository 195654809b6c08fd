"""Reading a model file within the size limit, and writing one so that a failure loses nothing."""

import errno
import os
import secrets
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from os import PathLike
from pathlib import Path
from typing import IO

from pyc50._support.limits import MAX_MODEL_BYTES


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
    with writing(path) as file:
        file.write(content)


@contextmanager
def writing(path: str | PathLike[str]) -> Iterator[IO[bytes]]:
    """Write as `open` would, to the same file with the same owner and permissions, but only if all goes well."""
    is_callers = False  # Whether an error comes from the caller's block, which may be reading another file.
    try:
        with _opened(Path(path)) as file:
            is_callers = True
            yield file
            is_callers = False
    except OSError as error:
        if is_callers and error.filename:
            raise
        raise OSError(error.errno, error.strerror or str(error), os.fspath(path)) from error


def _opened(path: Path) -> AbstractContextManager[IO[bytes]]:
    target = Path(os.path.realpath(path))
    if (descriptor := _descriptor_named(path)) is not None:
        # Opening its path again would start from the top of a file that the shell is appending to.
        if sys.stdout is not None:
            sys.stdout.flush()
        return open(descriptor, "wb", closefd=False)
    if not target.exists():
        return _by_draft(target, None)
    if not target.is_file():  # A device or a pipe.
        return target.open("wb")
    old = target.stat()
    if not old.st_mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH):  # Even for root, whom the system would allow.
        raise PermissionError(errno.EACCES, "The file is read-only")
    os.close(os.open(target, os.O_WRONLY))  # A rename would not ask whether we may write to it.
    return _by_draft(target, old)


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


@contextmanager
def _by_draft(target: Path, old: os.stat_result | None) -> Iterator[IO[bytes]]:
    """A finished draft takes the file's place in one step. If it cannot, it is copied into the file."""
    draft = target.with_name(f".{secrets.token_hex(8)}.tmp")
    with ExitStack() as stack:
        file: IO[bytes] | None = None
        can_replace = False
        with _unless_barred(old):
            file = draft.open("x+b")
            stack.callback(draft.unlink, missing_ok=True)
            stack.enter_context(file)  # So that it is closed first, as Windows requires.
            if old is not None:
                new = draft.stat()
                if (new.st_uid, new.st_gid) != (old.st_uid, old.st_gid):
                    os.chown(draft, old.st_uid, old.st_gid)
                shutil.copystat(target, draft)  # With any access control list.
            can_replace = old is None or old.st_nlink == 1
        file = file or stack.enter_context(tempfile.TemporaryFile())
        yield file
        file.flush()
        if can_replace:
            with _unless_barred(old):
                os.utime(draft)
                os.fsync(file.fileno())
                file.close()
                os.replace(draft, target)
                return
        _overwrite(target, stack.enter_context(draft.open("rb")) if file.closed else file)


@contextmanager
def _unless_barred(old: os.stat_result | None) -> Iterator[None]:
    """A file that exists may be in a folder that is not ours to change, have another owner, or be mounted by itself."""
    try:
        yield
    except OSError as error:
        if old is None or error.errno not in (errno.EACCES, errno.EPERM, errno.EINVAL, errno.EROFS, errno.EBUSY):
            raise


def _overwrite(target: Path, content: IO[bytes]) -> None:
    """In place. What lengthens the file goes first, so that a full disk leaves the old content whole."""
    old_size = target.stat().st_size
    for start in (old_size, 0):
        try:
            with target.open("r+b") as file:
                file.seek(start)
                content.seek(start)
                shutil.copyfileobj(content, file)
                if start == 0:
                    file.truncate()
                file.flush()
                os.fsync(file.fileno())
        except BaseException:
            os.truncate(target, old_size)
            raise
