"""Making a run folder end at its newest good checkpoint, without deleting anything.

What lies beyond it may be an unfinished generation, or finished ones whose checkpoints are lost.
The files cannot say which, so both are moved aside.
"""

import logging
from itertools import count
from pathlib import Path

from evo.runs.history import ends_with, goes_beyond, text_up_to
from evo.runs.layout import CHECKPOINTS, HISTORY, PARTS, SET_ASIDE, generations_in, path_of
from evo.system.files import write_atomically

log = logging.getLogger(__name__)


def has_begun(folder: Path) -> bool:
    """Whether anything shows that a generation was once committed."""
    if generations_in(folder, CHECKPOINTS):
        return True
    if any(generation > 0 for part in PARTS for generation in generations_in(folder, part)):
        return True
    history = folder / HISTORY
    return text_up_to(history, 0)[0] != text_up_to(history, 2**63)[0]


def set_aside_after(folder: Path, generation: int) -> None:
    history = folder / HISTORY
    text, is_cut = None, False
    if history.exists() and not ends_with(history, generation):
        text, is_cut = text_up_to(history, generation)
    strays = [
        path_of(folder, part, later)
        for part in PARTS
        for later in generations_in(folder, part)
        if later > generation
    ]
    if strays or is_cut:
        shelves = (folder / SET_ASIDE / str(number) for number in count(1))
        shelf = next(shelf for shelf in shelves if not shelf.exists())
        shelf.mkdir(parents=True)
        if is_cut:
            write_atomically(shelf / HISTORY, history.read_bytes())
        for path in strays:
            (shelf / path.parent.name).mkdir(exist_ok=True)
            path.rename(shelf / path.relative_to(folder))
        if strays or goes_beyond(history, generation):
            log.warning(
                "Warning: no good checkpoint covers generation %d or later. What the run held of "
                "them has been moved to %s, and they will be trained again.",
                generation + 1,
                shelf,
            )
        else:
            log.warning(
                "Warning: %s goes on without its lines that are no whole rows. The file as it "
                "was is kept in %s.",
                history,
                shelf,
            )
    if text is not None:
        write_atomically(history, text.encode())
    for part in PARTS:
        for draft in folder.glob(f"{part}/.*.draft"):
            draft.unlink()
