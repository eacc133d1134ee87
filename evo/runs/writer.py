"""Writing a run folder, so that it is whole whenever the process dies.

A generation's genomes, rating and history row go first, and its checkpoint last. The checkpoint's
appearance commits the generation; whatever lies beyond the newest one is set aside on opening.
"""

import errno
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from evo.errors import RunError
from evo.genome.genome import Genome
from evo.genome.storage import write_genome
from evo.records.record import Record
from evo.records.sgf import sgf_text
from evo.runs.checkpoint import Checkpoint
from evo.runs.history import Row, append_row
from evo.runs.hooks import HookNames, check_hooks
from evo.runs.layout import (
    CENTRES,
    CHAMPIONS,
    CHECKPOINTS,
    GAMES,
    HISTORY,
    LINEAGE,
    PARTS,
    RATINGS,
    path_of,
)
from evo.runs.lineage import write_lineage
from evo.runs.lock import CheckHold, ReadOnlyError, is_vacant, locked
from evo.runs.manifest import Manifest, changes_between
from evo.runs.opponents import Opponent, write_opponent
from evo.runs.ratings import RatingDate
from evo.runs.recovery import has_begun, recover
from evo.runs.run import Run
from evo.runs.settings import Settings
from evo.runs.thinning import thin_populations
from evo.system.files import write_atomically


class ReadOnlyRunError(RunError):
    def __init__(self, folder: Path, cause: ReadOnlyError) -> None:
        super().__init__(f"{cause}. Make it writable, or go on in a fork")
        self.folder = folder


@dataclass(frozen=True)
class PlayoffResult:
    """What a play-off leaves in the folder. Most generations have none of it."""

    champion: Genome | None = None
    tg_scores: Row = field(default_factory=dict)  # the new champion's
    centre: Genome | None = None
    rating: RatingDate | None = None


@contextmanager
def open_for_training(
    folder: Path,
    settings: Settings,
    stored: Settings | None,
    hooks: HookNames,
    opponents: Mapping[str, Opponent],
) -> Iterator["RunWriter"]:
    """Create a run, or resume one whose settings are `stored`, and keep other trainers out.

    It gets a copy of any of the `opponents` that it lacks.
    """
    try:
        with locked(folder, "trainer") as check_hold:
            if stored != (None if is_vacant(folder) else Run(folder).settings):
                raise RunError(f"another trainer has just changed {folder}; repeat the command")
            yield RunWriter(folder, settings, hooks, opponents, check_hold)
    except ReadOnlyError as error:
        if not has_begun(folder):
            raise
        raise ReadOnlyRunError(folder, error) from error
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise RunError(
            f"the disk is full ({error.strerror}). {folder} is intact: "
            "make room, then repeat the command"
        ) from error


def prune_run(folder: Path) -> tuple[int, int]:
    """Keep only the newest good population. Gives how many were deleted, and their bytes."""
    if Run(folder).is_packed:
        raise RunError(f"{folder} is a packed run, which holds only one population")
    with locked(folder, "trainer"):
        run = Run(folder)
        paths = [path_of(folder, CHECKPOINTS, each) for each in run.kept_generations]
        sizes = {path: path.stat().st_size for path in paths}
        thin_populations(folder, run.settings.updated({"keep": "last"}), run.generation)
    freed = [size for path, size in sizes.items() if not path.exists()]
    return len(freed), sum(freed)


class RunWriter:
    def __init__(
        self,
        folder: Path,
        settings: Settings,
        hooks: HookNames,
        opponents: Mapping[str, Opponent],
        check_hold: CheckHold,
    ) -> None:
        self.folder = folder
        self.check_hold = check_hold
        self.settings = settings
        self._hooks, self._opponents = dict(hooks), opponents
        self.resumed = Run(folder) if has_begun(folder) else None
        self._committed = self.resumed.generation if self.resumed else -1
        self._has_trained = False
        if self.resumed:
            check_hooks(folder, self.resumed.hooks, hooks)
            self.resumed.champion()  # without it, refuse before anything has moved
        else:
            Manifest(settings=settings).write(self._held())  # without it, a folder is no run
        check_hold()
        is_wanted = {LINEAGE: settings.lineage, GAMES: settings.save_games_every}
        for part in PARTS:
            if is_wanted.get(part, True):
                (folder / part).mkdir(exist_ok=True)
        recover(folder, self._committed)

    def commit(
        self, checkpoint: Checkpoint, row: Row, playoff: PlayoffResult, games: Sequence[Record] = ()
    ) -> None:
        generation = checkpoint.generation
        self.check_hold()
        with self._all_or_nothing(generation):
            self._write_playoff(checkpoint, playoff)
            if games:
                text = sgf_text(games).encode(errors="replace")
                write_atomically(self._path(GAMES, generation), text)
            append_row(self._held() / HISTORY, row)
            # New settings become the run's only with a generation that was trained with them.
            if not self._has_trained:
                self._write_manifest()
            checkpoint.write(self._path(CHECKPOINTS, generation))
        self._committed, self._has_trained = generation, True
        thin_populations(self._held(), self.settings, generation)

    def amend(self, checkpoint: Checkpoint, row: Row, playoff: PlayoffResult) -> None:
        """Add a late play-off to the generation that was committed last."""
        self._write_playoff(checkpoint, playoff)
        append_row(self._held() / HISTORY, row)
        checkpoint.write(self._path(CHECKPOINTS, checkpoint.generation))

    def _held(self) -> Path:
        """The folder, for one write."""
        self.check_hold()
        return self.folder

    def _path(self, part: str, generation: int) -> Path:
        return path_of(self._held(), part, generation)

    @contextmanager
    def _all_or_nothing(self, generation: int) -> Iterator[None]:
        """What this cannot take back is set aside when the run resumes."""
        history = self.folder / HISTORY
        before = history.stat() if history.exists() else None
        try:
            yield
        except BaseException:
            with suppress(OSError, RunError):
                if not self._path(CHECKPOINTS, generation).exists():
                    for part in PARTS:
                        path_of(self.folder, part, generation).unlink(missing_ok=True)
                    if before is None or os.path.samestat(before, history.stat()):
                        os.truncate(history, before.st_size if before else 0)
            raise

    def _write_playoff(self, checkpoint: Checkpoint, playoff: PlayoffResult) -> None:
        generation = checkpoint.generation
        if self.settings.lineage:  # which marks a new champion
            write_lineage(self._held(), checkpoint, playoff.champion)
        origin = {"generation": generation, "rule": self.settings.rule, "size": self.settings.size}
        for part, genome in ((CHAMPIONS, playoff.champion), (CENTRES, playoff.centre)):
            if genome:
                write_genome(self._path(part, generation), genome, **origin)
        if playoff.rating:
            playoff.rating.write(self._path(RATINGS, generation))

    def _write_manifest(self) -> None:
        manifest = self._changed(self.resumed) if self.resumed else Manifest(settings=self.settings)
        manifest.hooks = self._hooks
        for name, opponent in self._opponents.items():
            if name not in manifest.opponents:
                manifest.opponents[name] = write_opponent(self._held(), name, opponent)
        manifest.write(self._held())

    def _changed(self, run: Run) -> Manifest:
        first = self._committed + 1
        changes = run.changes + changes_between(run.settings, self.settings, first)
        changes += changes_between(run.hooks, self._hooks, first)
        manifest = run.manifest.model_copy(deep=True)
        manifest.settings = self.settings
        # After a fallback, the generations that are trained again have the newest settings.
        manifest.changes = [
            change.model_copy(update={"generation": min(change.generation, first)})
            for change in changes
        ]
        return manifest
