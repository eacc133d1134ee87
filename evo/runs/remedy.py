"""What can still be done with a run that has lost something that it needs."""

from contextlib import suppress
from pathlib import Path

from evo.board.rules import DEFAULT_SIZE
from evo.errors import EvoError, RunError
from evo.genome.layout import Kind
from evo.genome.storage import read_genome
from evo.runs.layout import CHAMPIONS, generations_in, path_of
from evo.runs.settings import Settings


class StartAfreshError(RunError):
    """The run in `folder` cannot go on, but a new one can begin from `start`."""

    def __init__(
        self, message: str, folder: Path, start: Path, kind: Kind, size: int | None = None
    ) -> None:
        super().__init__(message)
        self.folder, self.start, self.kind = folder, start, kind
        self.size = size  # of the board, where `start` does not state it


def beyond_repair(cause: str, folder: Path, settings: Settings | None = None) -> RunError:
    """The error for a run that cannot be opened. It names the newest champion that can."""
    for generation in reversed(generations_in(folder, CHAMPIONS)):
        with suppress(EvoError):
            champion = path_of(folder, CHAMPIONS, generation)
            genome = read_genome(champion)
            kind, has_size = genome.layout.kind, "size" in genome.trained_for
            message = f"{cause}. Restore it, or start a new run from its last champion"
            if not (has_size or settings):
                message += f", giving the board's size if it was not {DEFAULT_SIZE}"
            size = settings.size if settings and not has_size else None
            return StartAfreshError(message, folder, champion, kind, size)
    return RunError(f"{cause}. Restore it, or train in another folder")
