"""Where a command may write a user's file. Each asks `destination` before it starts its work.

Games, and any file that is not of the kind being written, are replaced only by force. A run's own
files, and those that the command reads, are never replaced.
"""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from evo.errors import SettingError
from evo.system.files import FileName, user_path

HEAD_BYTES = 4096
# A run's own files, as paths from its folder. Any others there are the user's.
_OF_A_RUN = re.compile(
    r"run\.json|history(\.waiting)?\.csv|(opponents|tensorboard|set-aside)/.+"
    r"|(generations|champions|centres|ratings|lineage|games)/\d{7,}\.\w+",
    re.IGNORECASE,
)


class FileKind(NamedTuple):
    noun: str  # such as "a plot"
    suffixes: tuple[str, ...]
    mark: bytes | None = None  # a pattern in the head of each. Without one, none is replaced


GAMES = FileKind("a record", (".sgf", ".psq", ".pos", ".txt"))
GENOME = FileKind("a genome", (".json",), rb'"format": *"evo-gomoku genome"')
# matplotlib names itself in a PNG or an SVG, and begins a PDF with bytes of its own.
PLOT = FileKind("a plot", (".png", ".svg", ".pdf"), rb"Matplotlib v|\A%PDF-1\.4\n%\xac\xdc \xab")


def destination(
    name: FileName, kind: FileKind, force: bool = False, sources: Iterable[FileName | None] = ()
) -> Path:
    """The path to write, unless that would fail or lose a file. `sources` are being read."""
    path = user_path(name)
    target = Path(os.path.realpath(path))
    if any(_is_own_file(target, folder) for folder in target.parents):
        raise SettingError(f"{path} belongs to a run, and only training writes it")
    if path.suffix.lower() not in kind.suffixes:
        endings = " or ".join(kind.suffixes)
        raise SettingError(f"{path}: {kind.noun}'s name must end in {endings}")
    if not target.parent.is_dir():
        raise SettingError(f"{path}: there is no folder {target.parent}")
    if not os.access(target.parent, os.W_OK):
        raise SettingError(f"{path}: no permission to write in {target.parent}")
    if not target.exists():
        return path
    if not target.is_file():
        raise SettingError(f"{path}: is {'a folder' if target.is_dir() else 'not a regular file'}")
    read = (user_path(source) for source in sources if source is not None)
    if any(source.exists() and source.samefile(target) for source in read):
        raise SettingError(f"{path}: that would overwrite a file that is being read")
    if not (force or _is_replaceable(target, kind)):
        what = f"and is not {kind.noun}" if kind.mark else "already"
        raise SettingError(f"{path} exists {what}; choose another name, or replace it with --force")
    return path


def _is_own_file(path: Path, folder: Path) -> bool:
    """`run.json` alone makes no run, since a user may give a genome that name."""
    is_named_so = bool(_OF_A_RUN.fullmatch(path.relative_to(folder).as_posix()))
    return is_named_so and all((folder / name).exists() for name in ("run.json", "champions"))


def _is_replaceable(path: Path, kind: FileKind) -> bool:
    """An empty file, as `mktemp` leaves, holds nothing to lose."""
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES)
    return not head or bool(kind.mark and re.search(kind.mark, head))
