"""Making a run folder end at its newest good checkpoint, without deleting anything.

What lies beyond it may be an unfinished generation, or finished ones whose checkpoints are lost.
The files cannot say which, so both are moved aside.
"""

import logging
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path

from evo.runs.history import ends_with, goes_beyond, text_up_to, waiting_rows
from evo.runs.layout import (
    CHECKPOINTS,
    HISTORY,
    MANIFEST,
    PARTS,
    SET_ASIDE,
    generations_in,
    path_of,
)
from evo.runs.manifest import Fork
from evo.system.files import DRAFTS, patiently, write_atomically

log = logging.getLogger(__name__)


def has_begun(folder: Path) -> bool:
    """Whether anything shows that a generation was once committed."""
    return bool(generations_in(folder, CHECKPOINTS)) or _holds_later(folder, 0)


def is_unfinished_fork(folder: Path, fork: Fork) -> bool:
    """Whether the folder holds only part of a copy of its parent, whose checkpoint comes last."""
    return not generations_in(folder, CHECKPOINTS) and not _holds_later(folder, fork.generation)


def recover(folder: Path, generation: int) -> None:
    """Make the folder end at `generation`, and say what that took."""
    is_beyond = _holds_later(folder, generation)
    aside = set_aside_after(folder, generation)
    if aside and is_beyond:
        log.warning(
            "Warning: no good checkpoint covers generation %d or later. What the run held of "
            "them has been moved to %s, and they will be trained again.",
            generation + 1,
            aside,
        )
    elif aside:
        log.warning(
            "Warning: %s goes on without its lines that are no whole rows. The file as it "
            "was is kept in %s.",
            folder / HISTORY,
            aside,
        )


def set_aside_after(folder: Path, generation: int) -> Path | None:
    """Gives the folder that it moved things to, if there were any."""
    history, aside = folder / HISTORY, None
    text, is_cut = None, False
    if history.exists() and not ends_with(history, generation):
        text, is_cut = text_up_to(history, generation)
    strays = _files_after(folder, generation)
    if strays or is_cut:
        names = (folder / SET_ASIDE / str(number) for number in count(1))
        aside = next(name for name in names if not name.exists())
        aside.mkdir(parents=True)
        for path in filter(Path.exists, (history, waiting_rows(history))) if is_cut else ():
            write_atomically(aside / path.name, path.read_bytes())
        for path in strays:
            (aside / path.parent.name).mkdir(exist_ok=True)
            patiently(partial(path.rename, aside / path.relative_to(folder)))
    if text is not None:
        with suppress(PermissionError):  # it is busy, and the first row that gets in mends it
            write_history(folder, text)
    # Other drafts at the top may be those of a plot that is being drawn.
    for drafts in (
        *(f"{part}/{DRAFTS}" for part in PARTS),
        f".{MANIFEST}{DRAFTS}",
        f".{HISTORY}{DRAFTS}",
    ):
        for draft in folder.glob(drafts):
            draft.unlink()
    return aside


def write_history(folder: Path, text: str) -> None:
    write_atomically(folder / HISTORY, text.encode())
    waiting_rows(folder / HISTORY).unlink(missing_ok=True)


def _holds_later(folder: Path, generation: int) -> bool:
    history = folder / HISTORY
    if _files_after(folder, generation):
        return True
    is_in_order = history.exists() and ends_with(history, generation)  # which is quick to see
    return not is_in_order and goes_beyond(history, generation)


def _files_after(folder: Path, generation: int) -> list[Path]:
    return [
        path_of(folder, part, later)
        for part in PARTS
        for later in generations_in(folder, part)
        if later > generation
    ]
