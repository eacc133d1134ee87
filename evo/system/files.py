"""Reading what users typed, and writing so that a crash leaves the old file or the new one."""

import errno
import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeVar

from evo.errors import EvoError, NotationError

MEGABYTE = 1 << 20
DRAFTS = ".*.draft"  # a glob for what a killed writer leaves behind
BUSY_ERRORS = (errno.EACCES, errno.EBUSY, errno.ETXTBSY)
BUSY_PAUSES = (0.01, 0.03, 0.1, 0.3, 0.5, 1, 1, 2)  # seconds

FileName = str | os.PathLike[str]
Outcome = TypeVar("Outcome")


def user_path(name: FileName) -> Path:
    """With `~` as the home folder, which no shell expands in a script or after `--out=`."""
    return Path(os.path.expanduser(name))  # noqa: PTH111, Path's own raises for `~$name`


def read_text(path: Path, limit: int) -> str:
    """Read UTF-8 text of at most `limit` bytes, without its BOM and with plain line ends."""
    try:
        with user_path(path).open(encoding="utf-8-sig") as file:
            text = file.read(limit + 1)
    except OSError as error:
        raise EvoError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise NotationError(f"{path}: not UTF-8 text; save it as UTF-8") from error
    if len(text) > limit:
        most = f"{limit / MEGABYTE:g} MB" if limit >= MEGABYTE else f"{limit // 1024} kB"
        raise NotationError(f"{path}: larger than the limit of {most}")
    return text


def write_atomically(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that replaces `path` in one step, once all of it is safely on the disk.

    The old file's mode is kept, and a link goes on pointing at the new one.
    """
    target = Path(os.path.realpath(user_path(path)))
    draft = target.parent / f".{target.name[:40]}.{os.urandom(6).hex()}.draft"
    try:
        if target.exists() and not target.is_file():
            raise OSError(errno.EINVAL, "Not a regular file")
        with draft.open("xb") as file:
            with suppress(OSError):  # there is no old file, or the disk has no modes
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        patiently(lambda: draft.replace(target))
    except BaseException as error:
        with suppress(OSError):
            draft.unlink()
        if isinstance(error, OSError):
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise
    _sync_folder(target.parent)


def patiently(step: Callable[[], Outcome]) -> Outcome:
    """Repeat a step for five seconds while its file is busy. On Windows any reader makes it so."""
    for pause in BUSY_PAUSES:
        try:
            return step()
        except OSError as error:
            if error.errno not in BUSY_ERRORS:
                raise
            time.sleep(pause)
    return step()


def _sync_folder(folder: Path) -> None:
    """Until then a power cut can undo the renaming. Windows and some disks cannot do it."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
