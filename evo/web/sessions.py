"""Routes for test-bed sessions. Each answers with the subject's latest game, never its level."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any

from fastapi import APIRouter, Depends

from evo.board.points import parse_point
from evo.errors import SettingError
from evo.testbed.sessions import MarkKind, Sessions, SessionState, Turn
from evo.testbed.store import MissingStoreError, StoreError
from evo.web.games import Body, Name, PointName, position_of


class Subject(Body):
    subject: Name


class SubjectMove(Subject):
    point: PointName
    latency_ms: int
    game: int  # with `stones`, the position that the subject was looking at
    stones: int
    interrupted: bool = False


class SubjectMark(Subject):
    kind: MarkKind
    game: int | None = None
    stones: int | None = None

    @property
    def turn(self) -> Turn | None:
        if self.game is None and self.stones is None:
            return None
        if self.game is None or self.stones is None:
            raise SettingError("game and stones go together")
        return self.game, self.stones


class WithdrawnMark(Subject):
    kind: MarkKind
    game: int
    stones: int


def session_routes(database: Path) -> APIRouter:
    routes = APIRouter(prefix="/session", dependencies=[Depends(_explain_store_errors)])
    opening = Lock()  # `cache` alone lets requests that come together open one each

    @cache
    def opened() -> Sessions:
        """On first use: a server that holds no session writes nothing."""
        database.parent.mkdir(parents=True, exist_ok=True)
        return Sessions(database)

    def sessions() -> Sessions:
        with opening:
            return opened()

    @routes.post("")
    def start_or_resume(request: Subject) -> dict[str, Any]:
        return _shown(sessions().start(request.subject))

    @routes.post("/find")
    def find_subject(request: Subject) -> dict[str, bool]:
        return {"known": sessions().is_known(request.subject)}

    @routes.post("/move")
    def play_move(move: SubjectMove) -> dict[str, Any]:
        point, seen = parse_point(move.point), (move.game, move.stones)
        return _shown(sessions().play(move.subject, point, move.latency_ms, seen, move.interrupted))

    @routes.post("/mark")
    def mark_position(mark: SubjectMark) -> dict[str, Any]:
        return _shown(sessions().mark(mark.subject, mark.kind, mark.turn))

    @routes.post("/unmark")
    def withdraw_mark(mark: WithdrawnMark) -> dict[str, Any]:
        return _shown(sessions().unmark(mark.subject, mark.kind, (mark.game, mark.stones)))

    @routes.post("/next")
    def begin_next_game(request: Subject) -> dict[str, Any]:
        return _shown(sessions().next_game(request.subject))

    return routes


def _explain_store_errors() -> Iterator[None]:
    """It is a subject who reads of a full disk, and who must not play on unrecorded."""
    try:
        yield
    except StoreError as error:
        message = f"Recording has stopped. Please tell the experimenter: {error}"
        if isinstance(error, MissingStoreError):
            message += ". Put it back, or restart the server to begin a new one."
        raise StoreError(message) from error


def _shown(state: SessionState) -> dict[str, Any]:
    return position_of(state.board()) | {
        "subject": state.subject,
        "started": state.started,
        "game": state.game,
        "colour": str(state.colour),
        "marks": [mark._asdict() for mark in state.marks],
    }
