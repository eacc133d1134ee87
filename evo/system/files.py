"""Reading what users typed, and writing so that a crash leaves the old file or the new one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from evo.errors import EvoError, NotationError

MEGABYTE = 1 << 20


def read_text(path: Path, limit: int) -> str:
    """Read UTF-8 text of at most `limit` bytes, without its BOM and with plain line ends."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(limit + 1)
    except OSError as error:
        raise EvoError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise NotationError(f"{path}: not UTF-8 text; save it as UTF-8") from error
    if len(text) > limit:
        raise NotationError(f"{path}: larger than the limit of {limit / MEGABYTE:g} MB")
    return text


def write_atomically(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that replaces `path` in one step, once all of it is safely on the disk."""
    draft = path.with_name(f".{path.name}.draft")
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        draft.unlink(missing_ok=True)
