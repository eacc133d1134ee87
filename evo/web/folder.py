"""The served folder. A request picks among the runs found in it, and never supplies a path."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from evo.errors import RunError
from evo.runs.layout import MANIFEST
from evo.runs.run import Run

DEEPEST_RUN = 3  # folders below the served one


class UnknownRunError(RunError):
    pass


class ServedFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()

    def runs(self) -> dict[str, Path]:
        """Each run's folder by its name. A served folder that is itself a run goes by its own."""
        return {
            "/".join(folder.relative_to(self.path).parts) or folder.name: folder
            for folder in _runs_in(self.path, DEEPEST_RUN)
        }

    def run(self, name: str) -> Run:
        folder = self.runs().get(name)
        if folder is None:
            raise UnknownRunError(f"the served folder has no run {name!r}")
        if _holds_link(folder):
            raise RunError(f"run {name!r} holds a symbolic link, and those are not followed")
        return Run(folder)


def _runs_in(folder: Path, depth: int) -> Iterator[Path]:
    with suppress(OSError):  # a folder that is missing or closed to us has none
        if (folder / MANIFEST).is_file():
            yield folder
        elif depth:
            for child in sorted(folder.iterdir()):
                if child.is_dir() and not child.is_symlink():
                    yield from _runs_in(child, depth - 1)


def _holds_link(folder: Path) -> bool:
    with os.scandir(folder) as entries:
        return any(
            entry.is_symlink() or (entry.is_dir() and _holds_link(Path(entry))) for entry in entries
        )
