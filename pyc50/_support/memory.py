"""How much more memory this process can have, and giving back what it no longer uses."""

import ctypes
import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath


def available_bytes(root: Path = Path("/")) -> int:
    """The least that any limit leaves. Where the system tells of none, it is more than any table needs."""
    limits = [sys.maxsize]
    with suppress(AttributeError, ValueError, OSError):
        limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    with suppress(OSError, IndexError):
        limits.append(_kilobytes(root / "proc/meminfo", "MemAvailable") * 1024)
    with suppress(OSError, IndexError):
        cap = re.findall(r"Max address space +(\d+)", (root / "proc/self/limits").read_text())[0]
        limits.append(int(cap) - _kilobytes(root / "proc/self/status", "VmSize") * 1024)
    for group in _cgroup_folders(root):
        for name in ("memory.max", "memory.limit_in_bytes"):
            with suppress(OSError, ValueError, IndexError):  # The other version's file, or a limit of "max".
                limits.append(int((group / name).read_text()) - _kilobytes(root / "proc/self/status", "RssAnon") * 1024)
    return max(min(limits), 0)


def _kilobytes(path: Path, field: str) -> int:
    return int(re.findall(rf"{field}:\s*(\d+)", path.read_text())[0])


def _cgroup_folders(root: Path) -> Iterator[Path]:
    """Those of this process's control groups, and of those above them. A container sees only the topmost."""
    mount = root / "sys/fs/cgroup"
    yield from (mount, mount / "memory")
    with suppress(OSError, ValueError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, name = line.split(":", 2)
            if not controllers or "memory" in controllers.split(","):
                own = PurePosixPath(name.lstrip("/"))
                yield from (mount / controllers / group for group in (own, *own.parents))


def release_unused() -> None:
    """Give back the freed memory that Arrow and the GNU C library would keep."""
    if arrow := sys.modules.get("pyarrow"):
        arrow.default_memory_pool().release_unused()
    if sys.platform == "linux" and hasattr(library := ctypes.CDLL(None), "malloc_trim"):
        library.malloc_trim(0)
