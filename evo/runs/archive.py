"""A packed run: a zip file that holds a run folder, and a stamp that says how far the run is."""

import re
import shutil
import tempfile
import weakref
import zipfile
import zlib
from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO, Literal

from pydantic import BaseModel

from evo.errors import EvoError, RunError
from evo.runs.layout import HISTORY, MANIFEST, OPPONENTS, PARTS
from evo.runs.opponents import FILE_NAME
from evo.runs.places import SUFFIX, Place
from evo.system.destinations import FileKind
from evo.system.files import MEGABYTE

VERSION = 1
STAMP = "packed.json"
SIZE_LIMIT = 2048 * MEGABYTE  # unpacked
MOST_FILES = 200_000
STAMP_LIMIT = 1 << 14
EFFORT = 4  # of deflate. Its default takes twice the time, and saves 2% of a learner's window

PACKED_RUN = FileKind("a packed run", (SUFFIX,), rb"(?s)\APK\x03\x04.{26}packed\.json")

# Nothing else is unpacked, so no name can lead out of the folder.
_OWN_FILE = re.compile(
    "|".join(
        [re.escape(MANIFEST), re.escape(HISTORY), f"{OPPONENTS}/{FILE_NAME}"]
        + [rf"{part}/[0-9]{{7,12}}{re.escape(suffix)}" for part, suffix in PARTS.items()]
    )
)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError)


class _Format(BaseModel):
    format: Literal["evo-gomoku packed run"] = "evo-gomoku packed run"
    version: int = VERSION


class Stamp(_Format):
    id: str  # the run's
    generation: int
    is_final: bool
    training_until: float | None = None  # a trainer will have sent a newer copy by this Unix time

    @property
    def progress(self) -> tuple[int, bool]:
        return self.generation, self.is_final


class Unpacked:
    """A packed run in a temporary folder, which lasts as long as this does."""

    def __init__(self, place: Place) -> None:
        scratch = tempfile.mkdtemp(prefix="evo-gomoku-")
        weakref.finalize(self, shutil.rmtree, scratch, ignore_errors=True)
        self.folder = Path(scratch, Path(str(place)).name)  # so a message about a part names it
        with place.fetch() as file, _opened(file, place) as archive:
            self.stamp = _stamp_in(archive, place)
            members = [each for each in archive.infolist() if _OWN_FILE.fullmatch(each.filename)]
            _check_limits(place, [member.file_size for member in members])
            if not {MANIFEST, HISTORY} <= {member.filename for member in members}:
                raise ValueError("it lacks a run's files")
            for member in members:
                archive.extract(_bounded(member), self.folder)


def unpacked(place: Place) -> Unpacked:
    try:
        return _unpacked(place, place.edition())
    except FileNotFoundError:
        raise RunError(f"no run at {place}") from None
    except EvoError:
        raise
    except Exception as error:  # each of fsspec's stores has errors of its own
        raise RunError(f"{place} cannot be read: {cause_of(error)}") from error


@lru_cache(maxsize=2)  # a command looks a player up several times
def _unpacked(place: Place, _: Hashable) -> Unpacked:
    return Unpacked(place)


def stamp_at(place: Place) -> Stamp | None:
    """None if there is no file."""
    try:
        with place.open() as file, _opened(file, place) as archive:
            return _stamp_in(archive, place)
    except (FileNotFoundError, NotADirectoryError):
        return None


def write_archive(file: BinaryIO, stamp: Stamp, members: Mapping[str, bytes]) -> None:
    _check_limits("the run", [len(content) for content in members.values()])
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=EFFORT) as archive:
        archive.writestr(STAMP, stamp.model_dump_json(indent=1))
        for name, content in members.items():
            archive.writestr(name, content)


def cause_of(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error) or type(error).__name__


@contextmanager
def _opened(file: BinaryIO, place: Place) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(file) as archive:
            yield archive
    except _DAMAGE as error:
        raise RunError(f"{place} is damaged, or is no packed run") from error


def _stamp_in(archive: zipfile.ZipFile, place: Place) -> Stamp:
    if STAMP not in archive.namelist():
        raise RunError(f"{place} is no packed run; if it holds a run's folder, unzip it first")
    with archive.open(_bounded(archive.getinfo(STAMP))) as file:
        text = file.read(STAMP_LIMIT)
    if (version := _Format.model_validate_json(text).version) > VERSION:
        raise RunError(f"{place}: version {version} needs a newer evo-gomoku")
    return Stamp.model_validate_json(text)


def _bounded(member: zipfile.ZipInfo) -> zipfile.ZipInfo:
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("zipfile unpacks other methods without a bound")
    return member


def _check_limits(what: object, sizes: list[int]) -> None:
    if sum(sizes) > SIZE_LIMIT or len(sizes) > MOST_FILES:
        raise RunError(
            f"{what} is over the limit for a packed run, which is {SIZE_LIMIT // MEGABYTE:,} MB "
            f"and {MOST_FILES:,} files when unpacked"
        )
