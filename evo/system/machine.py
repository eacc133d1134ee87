"""The cores and the memory that this process may use, within any container or batch job."""

import math
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import loky
import psutil

OWN_GROUPS, GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
# By the version of control groups: the files that hold the quota and its period.
CPU_FILES = {2: ("cpu.max",), 1: ("cpu.cfs_quota_us", "cpu.cfs_period_us")}
# The limit, the usage, and the lines of memory.stat that count files which could be dropped.
MEMORY_FILES = {
    2: ("memory.max", "memory.current", "inactive_file", "active_file"),
    1: (
        *("memory.limit_in_bytes", "memory.usage_in_bytes"),
        *("total_inactive_file", "total_active_file"),
    ),
}


def usable_cores() -> int:
    """loky knows the process's affinity, but only the outermost group's quota."""
    return int(min([loky.cpu_count(), *_quotas()]))


def free_memory() -> int:
    """In bytes."""
    return int(min([psutil.virtual_memory().available, *_room_in_groups()]))


def _groups(controller: str) -> Iterator[tuple[Path, int]]:
    """The folder and version of each group above the process, since all of them limit it.

    A container sees its own as the root.
    """
    lines = OWN_GROUPS.read_text().splitlines() if OWN_GROUPS.exists() else []
    for _, controllers, path in (line.split(":", 2) for line in lines):
        if not controllers or controller in controllers.split(","):
            own = Path(path.lstrip("/"))
            for group in (own, *own.parents):
                yield (GROUPS / controller / group, 1) if controllers else (GROUPS / group, 2)


def _quotas() -> Iterator[int]:
    for folder, version in _groups("cpu"):
        with suppress(OSError, ValueError):  # it is hidden, or its quota is "max"
            words = " ".join((folder / name).read_text() for name in CPU_FILES[version]).split()
            quota, period = map(int, words)
            if quota > 0:
                yield math.ceil(quota / period)


def _room_in_groups() -> Iterator[int]:
    for folder, version in _groups("memory"):
        limit, usage, *cached = MEMORY_FILES[version]
        with suppress(OSError, ValueError):
            room = int((folder / limit).read_text()) - int((folder / usage).read_text())
            counts = (line.split() for line in (folder / "memory.stat").read_text().splitlines())
            yield max(room + sum(int(count) for name, count in counts if name in cached), 0)
