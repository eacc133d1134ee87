"""Saving the games of a match or a tournament, which may have taken hours."""

import logging
import os
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol, TypeVar

from evo.errors import EvoError, SettingError
from evo.records.formats import check_writable, write_records
from evo.records.record import Record


class _Played(Protocol):
    def records(self) -> list[Record]: ...


Result = TypeVar("Result", bound=_Played)
Outcome = TypeVar("Outcome")

log = logging.getLogger(__name__)


def check_save_place(path: Path, games: int, openings: str | os.PathLike[str] | None) -> None:
    """A bad place should cost no games."""
    check_writable(path, games)
    if openings and Path(openings).exists() and path.exists() and path.samefile(openings):
        raise SettingError(f"{path} holds the openings; save the games under another name")


def insist(step: Callable[[], Outcome]) -> Outcome:
    """Take a step that must not be lost. If Ctrl-C breaks it off, take it again before stopping."""
    try:
        return step()
    except KeyboardInterrupt:
        step()
        raise


def hand_over(
    result: Result,
    save: str | os.PathLike[str] | None,
    on_result: Callable[[Result], object] | None,
) -> None:
    """Neither step is lost because the other fails."""
    try:
        if on_result:
            on_result(result)
    finally:
        if save is not None:
            _save_games(Path(save), result.records())


def _save_games(path: Path, records: Sequence[Record]) -> None:
    """If `path` has become unusable, the error says where the games went instead."""
    try:
        write_records(path, records)
    except (OSError, EvoError) as error:
        cause = f"{path}: {error.strerror}" if isinstance(error, OSError) else str(error)
        try:
            refuge = Path(tempfile.mkdtemp(prefix="evo-gomoku-")) / "games.sgf"
            write_records(refuge, records)
        except (OSError, EvoError):
            raise EvoError(f"{cause}. The games could not be saved") from error
        raise EvoError(f"{cause}. The games are saved in {refuge} instead") from error
    log.info("Saved %s games in %s", f"{len(records):,}", path)
