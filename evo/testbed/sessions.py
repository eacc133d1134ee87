"""Sessions as the paper ran them: a subject plays game after game against the TG bot.

The database holds all of it, so a session goes on after a reload or a restart.
"""

import sqlite3
import time
import unicodedata
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from evo.board.board import Board
from evo.board.points import Point, parse_point, point_name
from evo.board.rules import Colour, Outcome, Rule
from evo.errors import IllegalMoveError, SettingError
from evo.players.tg import LEVELS, TgBot
from evo.testbed import store

SIZE = 20
RULE = Rule.FREESTYLE
WINS_TO_RISE = 2
MAX_LABEL = 64
MAX_LATENCY_MS = 365 * 24 * 3600 * 1000

Turn = tuple[int, int]  # a game's number, and the count of its stones


class MarkKind(StrEnum):
    DECIDED = "decided"  # "this game is decided"
    NOTICED = "noticed"  # "I noticed something"


class Mark(NamedTuple):
    move: int  # how many stones were on the board
    kind: MarkKind


@dataclass(frozen=True)
class SessionState:
    """A subject's latest game. It leaves out the level, so all of it may be shown."""

    subject: str
    game: int  # counted from 1
    colour: Colour  # the subject's
    moves: tuple[Point, ...]
    outcome: Outcome | None
    marks: tuple[Mark, ...]
    started: str  # when the session did, which tells it from one of that label in another database

    def board(self) -> Board:
        return Board(SIZE, RULE, self.moves)


class Sessions:
    """Every subject's session in one database. Threads and processes may share it.

    Each method gives a state in which the subject is to move, or the game is over.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._turns: dict[str, Turn] = {}  # by subject, those that began while this object lived
        store.create(path)

    def is_known(self, subject: str) -> bool:
        with store.writing(self.path) as db:
            return bool(_games(db, _label(subject)))

    def start(self, subject: str) -> SessionState:
        """Begin a session, or resume the one that has this label."""
        subject = _label(subject)
        with store.writing(self.path) as db:
            if is_new := not _games(db, subject):
                _begin_game(db, subject)
        return self._begin_turn(subject) if is_new else self.state(subject)

    def state(self, subject: str) -> SessionState:
        """The latest game, after any reply that the bot still owes."""
        with store.writing(self.path) as db:
            game = _LatestGame(db, subject)
            game.reply()
            return game.state()

    def play(
        self,
        subject: str,
        point: Point,
        latency_ms: int,
        seen: Turn | None = None,
        interrupted: bool = False,
    ) -> SessionState:
        """Store the subject's move, and then the bot's.

        `seen` is what the subject was looking at. With it, a move from a page that has fallen
        behind is refused. A move is `interrupted` if its latency is not all thought, which holds
        too of a turn that began before a restart.
        """
        if not 0 <= latency_ms <= MAX_LATENCY_MS:
            raise SettingError(f"latency must be from 0 to {MAX_LATENCY_MS:,} ms")
        with store.writing(self.path) as db:
            game = _LatestGame(db, subject)
            if game.owes_reply or seen not in (None, game.turn):
                raise IllegalMoveError("the game has moved on, so that move was not played")
            is_inherited = self._turns.get(game.row["subject"]) != game.turn
            game.play(point, latency_ms, interrupted or is_inherited)
        return self._begin_turn(subject)

    def mark(self, subject: str, kind: MarkKind, seen: Turn | None = None) -> SessionState:
        """Mark the position that the subject has `seen`, or the present one. Twice is as once.

        A mark may be pressed while the bot's reply is on its way. An older one is refused.
        """
        with store.writing(self.path) as db:
            game = _LatestGame(db, subject)
            _, stones = seen = seen or game.turn
            if seen not in (game.turn, game.turn_before_reply):
                raise IllegalMoveError("the game has moved on, so that position was not marked")
            db.execute(
                "INSERT OR IGNORE INTO session_marks VALUES (?, ?, ?)",
                (game.row["id"], stones, MarkKind(kind)),
            )
        return self.state(subject)

    def unmark(self, subject: str, kind: MarkKind, turn: Turn) -> SessionState:
        """Withdraw a mark from any position of the present game."""
        number, stones = turn
        with store.writing(self.path) as db:
            game = _LatestGame(db, subject)
            if number != game.row["number"] or not 0 <= stones <= len(game.board.moves):
                raise IllegalMoveError("only a mark in the present game can be withdrawn")
            db.execute(
                "DELETE FROM session_marks WHERE game = ? AND move = ? AND kind = ?",
                (game.row["id"], stones, MarkKind(kind)),
            )
        return self.state(subject)

    def next_game(self, subject: str) -> SessionState:
        with store.writing(self.path) as db:
            game = _LatestGame(db, subject)
            if game.board.outcome is None:
                raise IllegalMoveError("this game is not over yet")
            _begin_game(db, game.row["subject"])
        return self._begin_turn(subject)

    def _begin_turn(self, subject: str) -> SessionState:
        state = self.state(subject)
        self._turns[state.subject] = state.game, len(state.moves)
        return state


class _LatestGame:
    """A subject's latest game, within one transaction."""

    def __init__(self, db: sqlite3.Connection, subject: str) -> None:
        if not (games := _games(db, _label(subject))):
            raise SettingError(f"no session has the label {subject!r}")
        self.db, self.row, self.started = db, games[-1], games[0]["started"]
        self.colour = Colour[self.row["colour"].upper()]
        moves = db.execute(
            "SELECT point FROM session_moves WHERE game = ? ORDER BY number", (self.row["id"],)
        )
        self.board = Board(SIZE, RULE, [parse_point(name) for (name,) in moves])

    @property
    def turn(self) -> Turn:
        return self.row["number"], len(self.board.moves)

    @property
    def turn_before_reply(self) -> Turn | None:
        """As it stood after the subject's last move, if the bot has answered that."""
        number, stones = self.turn
        is_answered = stones > 1 and Colour(stones % 2) is self.colour
        return (number, stones - 1) if is_answered else None

    @property
    def owes_reply(self) -> bool:
        return self.board.outcome is None and self.board.to_move is not self.colour

    def reply(self) -> None:
        if self.owes_reply:
            began = time.perf_counter()
            point = TgBot(self.row["level"]).move(self.board)
            self.play(point, round(1000 * (time.perf_counter() - began)))

    def play(self, point: Point, latency_ms: int, interrupted: bool = False) -> None:
        self.board.play(point)
        self.db.execute(
            "INSERT INTO session_moves VALUES (?, ?, ?, ?, ?)",
            (self.row["id"], len(self.board.moves), point_name(point), latency_ms, interrupted),
        )
        self.db.execute(
            "UPDATE session_games SET outcome = ? WHERE id = ?",
            (self.board.outcome, self.row["id"]),
        )

    def state(self) -> SessionState:
        marks = self.db.execute(
            "SELECT move, kind FROM session_marks WHERE game = ? ORDER BY move, kind",
            (self.row["id"],),
        )
        return SessionState(
            self.row["subject"],
            self.row["number"],
            self.colour,
            tuple(self.board.moves),
            self.board.outcome,
            tuple(Mark(move, MarkKind(kind)) for move, kind in marks),
            self.started,
        )


def _label(text: str) -> str:
    label = unicodedata.normalize("NFC", " ".join(text.split()))
    if not 1 <= len(label) <= MAX_LABEL or not label.isprintable():
        raise SettingError(f"a subject's label needs 1 to {MAX_LABEL} printable characters")
    return label


def _games(db: sqlite3.Connection, subject: str) -> list[sqlite3.Row]:
    query = "SELECT * FROM session_games WHERE subject = ? ORDER BY number"
    return db.execute(query, (subject,)).fetchall()


def _begin_game(db: sqlite3.Connection, subject: str) -> None:
    games = _games(db, subject)
    level = games[-1]["level"] if games else LEVELS[0]
    # Only wins at the present level count, so that each rise takes two more.
    wins = [game["outcome"] == game["colour"] for game in games if game["level"] == level]
    if sum(wins[-WINS_TO_RISE:]) == WINS_TO_RISE:
        level = min(level + 1, LEVELS[-1])
    db.execute(
        "INSERT INTO session_games (subject, number, level, colour) VALUES (?, ?, ?, ?)",
        (subject, len(games) + 1, level, str(Colour(len(games) % 2))),
    )
