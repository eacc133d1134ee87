"""Writing a run folder, so that it is whole whenever the process dies.

A generation's champion and history row go first, and its checkpoint last. The checkpoint's
appearance commits the generation; whatever lies beyond the newest one is cleared on opening.
"""

import errno
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from evo.errors import RunError, SettingError
from evo.files import write_atomically
from evo.genome.genome import Genome
from evo.genome.layout import Genes
from evo.genome.storage import write_genome
from evo.runs.checkpoint import Checkpoint
from evo.runs.history import Row, append_row, drop_rows_after
from evo.runs.run import (
    CHAMPIONS,
    CHECKPOINTS,
    HISTORY,
    MANIFEST,
    Change,
    Manifest,
    Run,
    champion_path,
    checkpoint_path,
    generations_of,
)
from evo.runs.settings import FIXED_BY_STRATEGY, Settings

LOCK = ".lock"
RECENT = 10  # the newest populations, which are always kept
FIXED_SETTINGS = ("size", "rule", "genome", "start", "seed", "strategy", "population")
GOALS = ("generations", "minutes")  # they say when to stop, so a new value is no change of course

_HARMLESS = {LOCK, f".{MANIFEST}.draft", ".DS_Store"}


def is_milestone(generation: int) -> bool:
    """0 to 9, 10, 20, ... 90, 100, 200, ...: nine more for each tenfold of the run's length."""
    return len(str(generation).rstrip("0")) <= 1


def settings_for(folder: Path, wishes: Mapping[str, Any]) -> Settings:
    """The settings to train with in `folder`: its own if it is a run, updated by `wishes`."""
    if not (folder / MANIFEST).exists():
        if folder.exists() and (folder.is_file() or {p.name for p in folder.iterdir()} - _HARMLESS):
            raise RunError(f"{folder} holds something other than a run; choose another --out")
        return Settings().updated(wishes)
    before = Run(folder).settings
    settings = before.updated(wishes)
    for name in (*FIXED_SETTINGS, *FIXED_BY_STRATEGY[before.strategy]):
        old, new = getattr(before, name), getattr(settings, name)
        if old != new:
            raise SettingError(
                f"{name} cannot change from {old} to {new} in {folder}; choose another --out"
            )
    return settings


@contextmanager
def open_for_training(folder: Path, wishes: Mapping[str, Any]) -> Iterator["RunWriter"]:
    """Create or resume a run, and keep other trainers out of it."""
    settings_for(folder, wishes)  # refuse before touching anything
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / LOCK)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise RunError(f"{folder} is in use by another trainer") from None
    try:
        yield RunWriter(folder, settings_for(folder, wishes))
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise RunError(
            f"the disk is full ({error.strerror}). {folder} is intact: "
            "make room, then repeat the command"
        ) from error
    finally:
        lock.release()


class RunWriter:
    def __init__(self, folder: Path, settings: Settings) -> None:
        self.folder = folder
        self.settings = settings
        self.resumed: Run | None = None
        changes = []
        if (folder / MANIFEST).exists() and (run := Run(folder)).kept_generations:
            self.resumed = run
            changes = run.changes + _changes(run.settings, settings, run.generation + 1)
        manifest = Manifest(settings=settings, changes=changes).model_dump_json(indent=1)
        write_atomically(folder / MANIFEST, f"{manifest}\n".encode())
        for part in (CHECKPOINTS, CHAMPIONS):
            (folder / part).mkdir(exist_ok=True)
        self._committed = self.resumed.generation if self.resumed else -1
        self._clear_uncommitted()
        for generation in self.resumed.kept_generations if self.resumed else ():
            self._thin(generation)

    def commit(self, checkpoint: Checkpoint, row: Row, new_champion: Genes | None) -> None:
        generation = checkpoint.generation
        path = checkpoint_path(self.folder, generation)
        try:
            if new_champion is not None:
                origin = {"generation": generation, "rule": self.settings.rule}
                write_genome(champion_path(self.folder, generation), Genome(new_champion), **origin)
            append_row(self.folder / HISTORY, row)
            path.unlink(missing_ok=True)  # a damaged one, from before a fallback
            checkpoint.write(path)
        except BaseException:
            if not path.exists():
                with suppress(OSError):
                    self._clear_uncommitted()
            raise
        self._committed = generation
        self._thin(generation - RECENT)

    def _clear_uncommitted(self) -> None:
        drop_rows_after(self.folder / HISTORY, self._committed)
        for generation in generations_of(self.folder.glob(f"{CHAMPIONS}/*.json")):
            if generation > self._committed:
                champion_path(self.folder, generation).unlink()
        for draft in self.folder.glob("*/.*.draft"):
            draft.unlink()

    def _thin(self, generation: int) -> None:
        is_old = 0 <= generation <= self._committed - RECENT
        if is_old and self.settings.keep == "milestones" and not is_milestone(generation):
            checkpoint_path(self.folder, generation).unlink(missing_ok=True)


def _changes(before: Settings, after: Settings, generation: int) -> list[Change]:
    old, new = before.model_dump(mode="json"), after.model_dump(mode="json")
    return [
        Change(generation=generation, setting=name, old=old[name], new=new[name])
        for name in old
        if old[name] != new[name] and name not in GOALS
    ]
