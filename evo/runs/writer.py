"""Writing a run folder, so that it is whole whenever the process dies.

A generation's genomes, rating and history row go first, and its checkpoint last. The checkpoint's
appearance commits the generation; whatever lies beyond the newest one is set aside on opening.
"""

import errno
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from evo.errors import RunError
from evo.genome.genome import Genome
from evo.genome.storage import write_genome
from evo.records.record import Record
from evo.records.sgf import sgf_text
from evo.runs.checkpoint import Checkpoint
from evo.runs.history import Row, append_row, line_of, text_up_to
from evo.runs.hooks import HookNames, check_hooks
from evo.runs.layout import (
    CENTRES,
    CHAMPIONS,
    CHECKPOINTS,
    GAMES,
    HISTORY,
    LINEAGE,
    MANIFEST,
    PARTS,
    RATINGS,
    generations_in,
    path_of,
)
from evo.runs.lineage import write_lineage
from evo.runs.lock import is_vacant, locked
from evo.runs.manifest import Manifest, changes_between
from evo.runs.ratings import RatingDate
from evo.runs.recovery import has_begun, set_aside_after
from evo.runs.run import Run
from evo.runs.settings import Settings
from evo.system.files import write_atomically

RECENT = 10  # the newest populations, which are always kept


@dataclass(frozen=True)
class PlayoffResult:
    """What a play-off leaves in the folder. Most generations have none of it."""

    champion: Genome | None = None
    tg_scores: Row = field(default_factory=dict)  # the new champion's
    centre: Genome | None = None
    rating: RatingDate | None = None


def is_milestone(generation: int) -> bool:
    """0 to 9, 10, 20, ... 90, 100, 200, ...: nine more for each tenfold of the run's length."""
    return len(str(generation).rstrip("0")) <= 1


@contextmanager
def open_for_training(
    folder: Path, settings: Settings, stored: Settings | None, hooks: HookNames
) -> Iterator["RunWriter"]:
    """Create a run, or resume one whose settings are `stored`, and keep other trainers out."""
    try:
        with locked(folder, "trainer") as check_hold:
            if stored != (None if is_vacant(folder, MANIFEST) else Run(folder).settings):
                raise RunError(f"another trainer has just changed {folder}; repeat the command")
            yield RunWriter(folder, settings, hooks, check_hold)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise RunError(
            f"the disk is full ({error.strerror}). {folder} is intact: "
            "make room, then repeat the command"
        ) from error


class RunWriter:
    def __init__(
        self, folder: Path, settings: Settings, hooks: HookNames, check_hold: Callable[[], None]
    ) -> None:
        self.folder = folder
        self._check_hold = check_hold
        self.settings = settings
        self._hooks = dict(hooks)
        self.resumed = Run(folder) if has_begun(folder) else None
        self._committed = self.resumed.generation if self.resumed else -1
        self._has_trained = False
        if self.resumed:
            check_hooks(folder, self.resumed.hooks, hooks)
            self.resumed.champion()  # without it, refuse before anything has moved
        else:
            self._write_manifest()
        is_wanted = {LINEAGE: settings.lineage, GAMES: settings.save_games_every}
        for part in PARTS:
            if is_wanted.get(part, True):
                (folder / part).mkdir(exist_ok=True)
        set_aside_after(folder, self._committed)

    def commit(
        self, checkpoint: Checkpoint, row: Row, playoff: PlayoffResult, games: Sequence[Record] = ()
    ) -> None:
        generation, history = checkpoint.generation, self.folder / HISTORY
        self._check_hold()
        path = path_of(self.folder, CHECKPOINTS, generation)
        history_length = history.stat().st_size if history.exists() else 0
        try:
            self._write_playoff(checkpoint, playoff)
            if games:
                text = sgf_text(games).encode(errors="replace")
                write_atomically(path_of(self.folder, GAMES, generation), text)
            append_row(history, row)
            # New settings become the run's only with a generation that was trained with them.
            if self.resumed and not self._has_trained:
                self._write_manifest()
            checkpoint.write(path)
        except BaseException:
            if not path.exists():
                with suppress(OSError):
                    for part in PARTS:
                        path_of(self.folder, part, generation).unlink(missing_ok=True)
                    os.truncate(history, history_length)
            raise
        self._committed = generation
        self._thin()
        self._has_trained = True

    def amend(self, checkpoint: Checkpoint, row: Row, playoff: PlayoffResult) -> None:
        """Add a late play-off to the generation that was committed last."""
        generation, history = checkpoint.generation, self.folder / HISTORY
        self._check_hold()
        self._write_playoff(checkpoint, playoff)
        earlier_rows, _ = text_up_to(history, generation - 1)
        write_atomically(history, (earlier_rows + line_of(row)).encode())
        checkpoint.write(path_of(self.folder, CHECKPOINTS, generation))

    def _write_playoff(self, checkpoint: Checkpoint, playoff: PlayoffResult) -> None:
        generation = checkpoint.generation
        if self.settings.lineage:  # which marks a new champion
            write_lineage(self.folder, checkpoint, playoff.champion)
        origin = {"generation": generation, "rule": self.settings.rule, "size": self.settings.size}
        for part, genome in ((CHAMPIONS, playoff.champion), (CENTRES, playoff.centre)):
            if genome:
                write_genome(path_of(self.folder, part, generation), genome, **origin)
        if playoff.rating:
            playoff.rating.write(path_of(self.folder, RATINGS, generation))

    def _write_manifest(self) -> None:
        manifest = Manifest(settings=self.settings, hooks=self._hooks)
        if run := self.resumed:
            first = self._committed + 1
            changes = run.changes + changes_between(run.settings, self.settings, first)
            # After a fallback, the generations that are trained again have the newest settings.
            manifest.changes = [
                change.model_copy(update={"generation": min(change.generation, first)})
                for change in changes + changes_between(run.hooks, self._hooks, first)
            ]
            manifest.fork = run.fork
        manifest.write(self.folder)

    def _thin(self) -> None:
        if self.settings.keep == "all":
            return
        newest_old = self._committed - RECENT
        stored = [newest_old] if self._has_trained else generations_in(self.folder, CHECKPOINTS)
        for generation in stored:
            if 0 <= generation <= newest_old and not is_milestone(generation):
                path_of(self.folder, CHECKPOINTS, generation).unlink(missing_ok=True)
