"""Where a packed run lies: on a disk, or at a URL that fsspec can reach."""

import io
import os
import re
import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from evo.errors import SettingError, without_password
from evo.system.files import FileName, replacing, user_path

SUFFIX = ".zip"
# A URL that has been through `Path` has lost a slash. One letter would be a drive.
_URL = re.compile(r"([a-z][a-z0-9+]+(?:::[a-z0-9]+)*)(?:://|:[/\\](?![/\\]))(.*)", re.DOTALL)


@dataclass(frozen=True)
class Place(ABC):
    """One file. Reading one that is not there raises FileNotFoundError."""

    name: str  # a path or a URL

    def __str__(self) -> str:
        return without_password(self.name)

    def is_inside(self, folder: Path) -> bool:
        return False

    @abstractmethod
    def open(self) -> BinaryIO:
        """To read a little of it."""

    def fetch(self) -> BinaryIO:
        """To read all of it."""
        return self.open()

    @abstractmethod
    def edition(self) -> Hashable:
        """Something that changes whenever the file does."""

    @abstractmethod
    def replace(self, content: bytes, confirm: Callable[[], object]) -> None:
        """In one step. `confirm` is called just before it, and may raise to call it off."""


class OnDisk(Place):
    @property
    def path(self) -> Path:
        return Path(self.name)

    def is_inside(self, folder: Path) -> bool:
        return self.path.resolve().is_relative_to(folder.resolve())

    def open(self) -> BinaryIO:
        return self.path.open("rb")

    def edition(self) -> Hashable:
        status = self.path.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns

    def replace(self, content: bytes, confirm: Callable[[], object]) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        for draft in self.path.parent.iterdir():
            if _is_draft_of(self.path.name, draft.name):
                with suppress(OSError):
                    draft.unlink()
        with replacing(self.path) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())  # the slow part, which must come before the last look
            confirm()


class Remote(Place):
    def check(self) -> None:
        """Refuse a URL that can never work. This asks no server."""
        try:
            import fsspec
        except ImportError as error:
            raise SettingError(f"{self} needs fsspec: install the extra 'mirror'") from error
        try:
            fsspec.get_filesystem_class(re.split("::|://", self.name)[0])
        except (ImportError, ValueError) as error:
            raise SettingError(f"{self}: {error}") from error

    def _afresh(self) -> tuple[Any, str]:
        import fsspec

        system, path = fsspec.url_to_fs(self.name)
        system.invalidate_cache()  # another machine may have written
        return system, path

    def open(self) -> BinaryIO:
        system, path = self._afresh()
        file: BinaryIO = system.open(path, "rb")
        return file

    def fetch(self) -> BinaryIO:
        system, path = self._afresh()
        return io.BytesIO(system.cat_file(path))

    def edition(self) -> Hashable:
        system, path = self._afresh()
        return str(system.info(path))

    def replace(self, content: bytes, confirm: Callable[[], object]) -> None:
        system, path = self._afresh()
        folder, _, name = path.rpartition("/")
        if system.exists(re.split(r"(?<=.)/", path)[0]):  # or a misspelt bucket would be made
            with suppress(OSError):
                system.makedirs(folder, exist_ok=True)
        with suppress(OSError):
            for other in system.ls(folder, detail=False):
                if _is_draft_of(name, other.rpartition("/")[2]):
                    system.rm_file(other)
        draft = f"{folder}/.{name[:40]}.{secrets.token_hex(6)}.draft"
        system.pipe_file(draft, content)
        confirm()
        system.mv(draft, path)


def is_url(name: FileName) -> bool:
    return bool(_URL.fullmatch(os.fspath(name))) and not os.path.exists(name)  # noqa: PTH110


def place_named(name: FileName, stem: str = "") -> Place:
    """The file `name`, or if that is a folder the one in it with this stem."""
    is_whole = os.fspath(name).lower().endswith(SUFFIX)
    found = _URL.fullmatch(os.fspath(name))
    if not (found and is_url(name)):
        return OnDisk(str(user_path(name) if is_whole else user_path(name) / f"{stem}{SUFFIX}"))
    root = "/" if found[1] == "file" and not found[2].startswith("/") else ""
    url = f"{found[1]}://{root}{found[2]}".replace("\\", "/")
    place = Remote(url if is_whole else f"{url.rstrip('/')}/{stem}{SUFFIX}")
    place.check()
    return place


def packed_run_at(name: FileName) -> Place | None:
    """None if `name` is no packed run's, but a folder's."""
    is_packed = os.fspath(name).lower().endswith(SUFFIX) and not user_path(name).is_dir()
    return place_named(name) if is_packed else None


def _is_draft_of(name: str, other: str) -> bool:
    """As a killed writer leaves. Taking a living one's costs it one copy."""
    return bool(re.fullmatch(rf"\.{re.escape(name[:40])}\.[0-9a-f]{{12}}\.draft", other))
