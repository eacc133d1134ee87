"""One writer at a time in a run's or a sweep's folder.

A writer holds the system's lock, which refuses a second one at once, and a lease as well. Some
disks have no locks, and on others a lock succeeds but excludes nobody on another node.
"""

import errno
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from evo.errors import RunError
from evo.runs.lease import Lease, is_leased

LOCK = ".lock"
GRACE_SECONDS = 0.1  # outlasts the moment for which `is_locked` holds the lock
NO_LOCKS = (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP, 524)  # the last is Linux's own ENOTSUPP
READ_ONLY = (errno.EACCES, errno.EPERM, errno.EROFS)
# What a system leaves in any folder, and a job's script, recipe and logs.
_HARMLESS = re.compile(
    r"\..*|thumbs\.db|desktop\.ini|lost\+found"
    r"|.*\.(sh|sbatch|toml|log|out|err|[oe]\d+)"
    r"|(.*[._-])?(logs?|train|output|(std)?(out|err))[\d_-]*(\.txt)?",
    re.IGNORECASE,
)

CheckHold = Callable[[], None]


class ReadOnlyError(RunError):
    pass


@contextmanager
def locked(folder: Path, writer: str) -> Iterator[CheckHold]:
    """Create `folder` and hold it. `writer` says who else could be holding it.

    Gives a check to call before each write, since the folder may be moved or taken over.
    """
    with ExitStack() as held:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            _lock(folder, writer, held)
            lease = held.enter_context(Lease(folder, writer))
        except OSError as error:
            if error.errno in READ_ONLY:
                raise ReadOnlyError(f"{folder} cannot be written ({error.strerror})") from error
            raise
        try:
            yield lease.check
        except FileNotFoundError:
            lease.check()  # it knows the cause, if the folder went in the middle of a write
            raise


def is_locked(folder: Path) -> bool:
    if is_leased(folder):
        return True
    if not (folder / LOCK).exists():
        return False
    try:
        with _lock_of(folder).acquire(timeout=GRACE_SECONDS):
            return False
    except Timeout:
        return True
    except OSError:  # a folder that we may only read, or a disk with no locks
        return False


def is_vacant(folder: Path) -> bool:
    """Whether it is missing, or holds nothing to suggest that it serves another purpose."""
    if not folder.is_dir():
        return not folder.exists()
    return all(_HARMLESS.fullmatch(path.name) for path in folder.iterdir())


def _lock(folder: Path, writer: str, held: ExitStack) -> None:
    try:
        held.enter_context(_lock_of(folder).acquire(timeout=GRACE_SECONDS))
    except Timeout:
        raise RunError(f"{folder} is in use by another {writer}") from None
    except OSError as error:
        if error.errno not in NO_LOCKS:
            raise


def _lock_of(folder: Path) -> BaseFileLock:
    return FileLock(folder / LOCK, fallback_to_soft=False)
