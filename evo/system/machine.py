"""The cores and the memory that this process may use, within any container or batch job."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import loky
import psutil

OWN_GROUPS, GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
# By the controller in OWN_GROUPS, which is empty in version 2: the limit, the usage, and the line
# of memory.stat that counts the files which the system would drop from memory.
MEMORY_FILES = {
    "": ("memory.max", "memory.current", "inactive_file", "active_file"),
    "memory": (
        *("memory.limit_in_bytes", "memory.usage_in_bytes"),
        *("total_inactive_file", "total_active_file"),
    ),
}


def usable_cores() -> int:
    return int(loky.cpu_count())


def free_memory() -> int:
    """In bytes."""
    return int(min(psutil.virtual_memory().available, *_room_in_groups(), 2**62))


def _room_in_groups() -> Iterator[int]:
    """Every control group above the process limits it. A container sees its own as the root."""
    lines = OWN_GROUPS.read_text().splitlines() if OWN_GROUPS.exists() else []
    for _, controller, path in (line.split(":", 2) for line in lines):
        own = Path(path.lstrip("/"))
        for group in (own, *own.parents) if controller in MEMORY_FILES else ():
            folder, (limit, usage, *cached) = GROUPS / controller / group, MEMORY_FILES[controller]
            with suppress(OSError, ValueError):  # it is hidden, or its limit is "max"
                room = int((folder / limit).read_text()) - int((folder / usage).read_text())
                counts = (
                    line.split() for line in (folder / "memory.stat").read_text().splitlines()
                )
                yield max(room + sum(int(count) for name, count in counts if name in cached), 0)
