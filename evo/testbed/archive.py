"""Sessions as they were recorded: reading them whole, and gathering them into one database."""

import hashlib
import json
import logging
import sqlite3
from dataclasses import dataclass, field
from itertools import chain, count, zip_longest
from pathlib import Path
from typing import Any

from evo.testbed import store
from evo.testbed.sessions import Mark, MarkKind

log = logging.getLogger(__name__)


@dataclass
class RecordedGame:
    """A row of `session_games`, with its moves and marks."""

    row: dict[str, Any]
    moves: list[dict[str, Any]] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)

    @property
    def label(self) -> str:
        """As the subject typed it."""
        return str(self.row["typed_label"] or self.row["subject"])

    @property
    def identity(self) -> str:
        return fingerprint(self.label, self.row["number"], self.row["started"])

    def agrees_with(self, other: "RecordedGame") -> bool:
        """Is it the same game, although one may have gone further?"""
        pairs = zip(self.moves, other.moves, strict=False)
        return self.identity == other.identity and all(a["point"] == b["point"] for a, b in pairs)


Session = list[RecordedGame]


def fingerprint(*facts: object) -> str:
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:32]


def read_sessions(db: sqlite3.Connection) -> dict[str, Session]:
    """Each subject's games, with the subjects in the order of their coming."""
    rows = db.execute("SELECT * FROM session_games ORDER BY number, id")
    games = {row["id"]: RecordedGame(dict(row)) for row in rows}
    own = "WHERE game IN (SELECT id FROM session_games)"  # a game may have been deleted by hand
    for move in db.execute(f"SELECT * FROM session_moves {own} ORDER BY game, number"):
        games[move["game"]].moves.append(dict(move))
    for game, move, kind in db.execute(f"SELECT game, move, kind FROM session_marks {own}"):
        games[game].marks.append(Mark(move, MarkKind(kind)))
    sessions: dict[str, Session] = {}
    for recorded in games.values():
        sessions.setdefault(recorded.row["subject"], []).append(recorded)
    return sessions


def copy_sessions(sessions: dict[str, Session], source: Path, path: Path) -> list[str]:
    """Bring the sessions of `source` into the database at `path`, and give their names there."""
    if source.samefile(path):
        return list(sessions)
    names = []
    with store.writing(path) as db:
        held = read_sessions(db)
        for subject, session in sessions.items():
            name = _name_held(session, held) or _free_name(db, subject, session)
            if name != subject and name not in held:
                log.warning(
                    "Another subject is called %s, so that of %s is %s.", subject, source, name
                )
            copies = {game.row["number"]: game for game in held.get(name, ())}
            for game in session:
                _copy_game(db, game, copies.get(game.row["number"]), name, str(source.resolve()))
            names.append(name)
    return names


def count_uncopied(db: sqlite3.Connection, source: Path) -> int:
    """The games of `source` that have begun, or gone on, since they were copied into `db`."""
    held = read_sessions(db)
    with store.reading(source) as study:
        sessions = read_sessions(study)
    behind = 0
    for session in sessions.values():
        copies = held.get(_name_held(session, held) or "", [])
        for game, copy in zip_longest(session, copies[: len(session)], fillvalue=RecordedGame({})):
            is_remarked = len(game.moves) == len(copy.moves) and {*game.marks} != {*copy.marks}
            behind += len(game.moves) > len(copy.moves) or is_remarked
    return behind


def _name_held(session: Session, held: dict[str, Session]) -> str | None:
    """Whose session this is already, if it has been copied before."""
    for name, copy in held.items():
        if all(map(RecordedGame.agrees_with, session, copy)):
            return name
    return None


def _free_name(db: sqlite3.Connection, subject: str, session: Session) -> str:
    """The subject's own name, or `P01 (2)` if another has it."""
    taken = {name for (name,) in db.execute("SELECT subject FROM session_games")}
    # Version 1 analysed the sessions of other databases without copying them.
    firsts = db.execute(
        "SELECT player, identity, min(id) FROM sides JOIN games ON id = game "
        "WHERE role = 'subject' GROUP BY player"
    )
    own = {game.identity for game in session}
    taken |= {name for name, identity, _ in firsts if identity not in own}
    names = chain([subject], (f"{session[0].label} ({number})" for number in count(2)))
    return next(name for name in names if name not in taken)


def _copy_game(
    db: sqlite3.Connection, game: RecordedGame, copy: RecordedGame | None, name: str, source: str
) -> None:
    """A copy only ever grows, so an old backup cannot take moves or marks away."""
    if copy is None:
        facts = {"id": None, "subject": name, "copied_from": source, "typed_label": game.label}
        copy = RecordedGame(game.row | facts)
        copy.row["id"] = store.insert(db, "session_games", copy.row)
    if len(game.moves) < len(copy.moves):
        return
    own = {"game": copy.row["id"]}
    for move in game.moves[len(copy.moves) :]:
        store.insert(db, "session_moves", move | own)
    db.execute(
        "UPDATE session_games SET outcome = ? WHERE id = ?", (game.row["outcome"], copy.row["id"])
    )
    if len(game.moves) > len(copy.moves) or copy.row["copied_from"] == source:
        db.execute("DELETE FROM session_marks WHERE game = :game", own)  # some may be withdrawn
    for mark in game.marks:
        store.insert(db, "session_marks", own | mark._asdict(), "INSERT OR IGNORE")
