"""One writer at a time in a run's or a sweep's folder. The system frees a dead writer's lock."""

from contextlib import AbstractContextManager
from pathlib import Path

from filelock import FileLock, Timeout

from evo.errors import RunError

LOCK = ".lock"
GRACE_SECONDS = 0.1  # outlasts the moment for which `is_locked` holds the lock


def locked(folder: Path, writer: str) -> AbstractContextManager[object]:
    """Create `folder` and hold its lock. `writer` says who else could be holding it."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        return FileLock(folder / LOCK).acquire(timeout=GRACE_SECONDS)
    except Timeout:
        raise RunError(f"{folder} is in use by another {writer}") from None


def is_locked(folder: Path) -> bool:
    if not (folder / LOCK).exists():
        return False
    try:
        with FileLock(folder / LOCK).acquire(timeout=GRACE_SECONDS):
            return False
    except Timeout:
        return True
    except OSError:  # a folder that we may only read
        return False


def is_vacant(folder: Path, manifest: str) -> bool:
    """Whether it is missing, or holds only what a start that wrote no `manifest` leaves behind."""
    harmless = (LOCK, f".{manifest}.draft", ".DS_Store")
    if not folder.is_dir():
        return not folder.exists()
    return all(path.name in harmless for path in folder.iterdir())
