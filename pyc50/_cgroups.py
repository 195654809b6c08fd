"""Linux's control groups, by which a container limits a process."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath


def cgroup_folders(root: Path, controller: str) -> Iterator[Path]:
    """Those of this process's groups and of the groups above them. A container sees only the topmost."""
    mount = root / "sys/fs/cgroup"
    yield from (mount, mount / controller)
    with suppress(OSError, ValueError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, name = line.split(":", 2)
            if not controllers or controller in controllers.split(","):
                own = PurePosixPath(name.lstrip("/"))
                yield from (mount / controllers / group for group in (own, *own.parents))
