"""One writer at a time in a run's or a sweep's folder.

The system frees a dead writer's lock. On a disk that has no locks, as some clusters mount, the
writer renews a lease instead, and another may take over once that has stood still.
"""

import errno
import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from filelock import BaseFileLock, FileLock, SoftFileLease, Timeout

from evo.errors import RunError

LOCK, LEASE = ".lock", ".lease"
GRACE_SECONDS = 0.1  # outlasts the moment for which `is_locked` holds the lock
LEASE_SECONDS = 30.0
NO_LOCKS = (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP, 524)  # the last is Linux's own ENOTSUPP

log = logging.getLogger(__name__)


@contextmanager
def locked(folder: Path, writer: str) -> Iterator[Callable[[], None]]:
    """Create `folder` and hold it. `writer` says who else could be holding it.

    Gives a check to call before each write, since a lease can be lost during a long pause.
    """
    folder.mkdir(parents=True, exist_ok=True)
    lock = _lock_of(folder)
    try:
        lock.acquire(timeout=GRACE_SECONDS)
    except Timeout:
        raise RunError(f"{folder} is in use by another {writer}") from None
    except OSError as error:
        if error.errno not in NO_LOCKS:
            raise
        lock = _lease_of(folder, writer)
    try:
        yield partial(_check, lock, folder, writer)
    finally:
        lock.release()


def is_locked(folder: Path) -> bool:
    with suppress(OSError):
        return time.time() - (folder / LEASE).stat().st_mtime < LEASE_SECONDS
    if not (folder / LOCK).exists():
        return False
    try:
        with _lock_of(folder).acquire(timeout=GRACE_SECONDS):
            return False
    except Timeout:
        return True
    except OSError:  # a folder that we may only read, or a disk with no locks
        return False


def _lock_of(folder: Path) -> BaseFileLock:
    return FileLock(folder / LOCK, fallback_to_soft=False)


def _lease_of(folder: Path, writer: str) -> SoftFileLease:
    lease = SoftFileLease(folder / LEASE, lease_duration=LEASE_SECONDS)
    with suppress(Timeout):
        lease.acquire(timeout=GRACE_SECONDS)
        return lease
    log.warning("Waiting %.0f s to see if the last %s in %s lives.", LEASE_SECONDS, writer, folder)
    try:
        lease.acquire(timeout=1.2 * LEASE_SECONDS)
    except Timeout:
        where = f", process {owner.pid} on {owner.hostname}" if (owner := lease.owner) else ""
        raise RunError(
            f"{folder} is in use by another {writer}{where}. Stop that one; if there is none, "
            f"delete {folder / LEASE}"
        ) from None
    return lease


def _check(lock: BaseFileLock, folder: Path, writer: str) -> None:
    if isinstance(lock, SoftFileLease) and not lock.is_lock_held_by_us:
        raise RunError(f"another {writer} took {folder} over while this one stood still")


def is_vacant(folder: Path, manifest: str) -> bool:
    """Whether it is missing, or holds only what a start that wrote no `manifest` leaves behind."""
    harmless = (LOCK, LEASE, f".{manifest}.draft", ".DS_Store")
    if not folder.is_dir():
        return not folder.exists()
    return all(path.name in harmless for path in folder.iterdir())
