"""Saving the games of a match or a tournament, which may have taken hours."""

import logging
import tempfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Protocol, TypeVar

from evo.errors import EvoError
from evo.records.formats import check_writable, write_records
from evo.records.record import Record
from evo.records.rows import Rows
from evo.system.destinations import GAMES, destination
from evo.system.files import FileName


class _Played(Protocol):
    def records(self) -> list[Record]: ...


Result = TypeVar("Result", bound=_Played)
Outcome = TypeVar("Outcome")

log = logging.getLogger(__name__)


def games_destination(
    name: FileName, games: int, force: bool = False, sources: Iterable[FileName | None] = ()
) -> Path:
    """As `destination`, for a file that has to hold so many games."""
    path = destination(name, GAMES, force, sources)
    check_writable(path, games)
    return path


def insist(step: Callable[[], Outcome]) -> Outcome:
    """Take a step that must not be lost. If Ctrl-C breaks it off, take it again before stopping."""
    try:
        return step()
    except KeyboardInterrupt:
        step()
        raise


def hand_over(
    result: Result, save: Path | None, force: bool, on_result: Callable[[Result], object] | None
) -> None:
    """Neither step is lost because the other fails."""
    try:
        if on_result:
            on_result(result)
    finally:
        if save is not None:
            save_games(save, result.records(), force)


def save_games(path: Path, records: Sequence[Record], force: bool, rows: Rows = Rows.DOWN) -> None:
    """If `path` has become unusable or taken, the error says where the games went instead."""
    try:
        write_records(destination(path, GAMES, force), records, rows)
    except (OSError, EvoError) as error:
        cause = f"{path}: {error.strerror}" if isinstance(error, OSError) else str(error)
        try:
            refuge = Path(tempfile.mkdtemp(prefix="evo-gomoku-")) / "games.sgf"
            write_records(refuge, records)
        except (OSError, EvoError):
            raise EvoError(f"{cause}. The games could not be saved") from error
        raise EvoError(f"{cause}. The games are saved in {refuge} instead") from error
    log.info("Saved %s games in %s", f"{len(records):,}", path)
