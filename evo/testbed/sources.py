"""Games on their way to be analysed, from record files and from sessions."""

import sqlite3
from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from evo.board.points import parse_point
from evo.board.rules import DEFAULT_SIZE, Colour, Rule
from evo.errors import SettingError
from evo.records.formats import read_records
from evo.records.record import Record
from evo.testbed import sessions, store
from evo.testbed.archive import RecordedGame, fingerprint, read_sessions
from evo.testbed.sessions import Mark

FOLDER_SUFFIXES = (".sgf", ".psq", ".pos")  # a .txt file in a folder may be anything
UNNAMED = "unnamed"


class Origin(StrEnum):
    SESSION = "session"
    RECORD = "record"
    RUN = "run"


@dataclass(frozen=True)
class Entry:
    """A game, with what is known about it."""

    identity: str  # the same whenever this game is imported
    origin: Origin
    source: str
    number: int
    record: Record
    opening: int = 0  # the stones that neither player chose
    learner: Colour | None = None  # the subject's or the champion's side
    level: int | None = None
    generation: int | None = None
    latencies: tuple[int, ...] = ()
    marks: tuple[Mark, ...] = ()
    interrupted: tuple[int, ...] = ()  # the numbers of such moves

    def digest(self, nodes: int) -> str:
        """Changes whenever the analysis would."""
        record = self.record
        game = record.moves, record.size, record.rule, record.black, record.white, record.result
        # Version 1 knew of neither, so only a game that has one needs analysing again.
        extras = *self.interrupted, *(kind for move, kind in self.marks if move == 0)
        story = record.forfeit, record.comment
        return fingerprint((*game, *story), self.opening, self.marks, nodes, *extras)


def record_files(folder: Path) -> list[Path]:
    files = [path for path in folder.rglob("*") if path.suffix.lower() in FOLDER_SUFFIXES]
    if not files:
        raise SettingError(f"{folder} is not a run, and holds no {', '.join(FOLDER_SUFFIXES)} file")
    return sorted(files)


def record_entries(path: Path, rule: Rule | None = None, size: int = DEFAULT_SIZE) -> list[Entry]:
    """A recorded game is known by its players and moves, whichever file holds it."""
    entries = []
    for number, read in enumerate(read_records(path, rule, size), 1):
        names = read.black or UNNAMED, read.white or UNNAMED
        record = Record(read.moves, read.size, read.rule or Rule.FREESTYLE, *names, read.result)
        identity = fingerprint(names, record.size, record.moves)
        entries.append(Entry(identity, Origin.RECORD, str(path), number, record))
    return entries


def session_entries(path: Path, subjects: Container[str] | None = None) -> list[Entry]:
    """Every game in which something has happened, finished or not; or only those of `subjects`."""
    with store.reading(path) as db:
        return [
            entry
            for subject, entry in _entries_by_subject(db, path)
            if subjects is None or subject in subjects
        ]


def _entries_by_subject(db: sqlite3.Connection, path: Path) -> Iterator[tuple[str, Entry]]:
    analysed = {identity for (identity,) in db.execute("SELECT identity FROM games")}
    seen = set()
    for subject, session in read_sessions(db).items():
        for game in session:
            entry = _session_entry(game, path)
            if entry.identity in seen:  # two copies of a session, which went on in different ways
                entry = replace(entry, identity=fingerprint(entry.identity, subject))
            seen.add(entry.identity)
            if game.moves or game.marks or entry.identity in analysed:
                yield subject, entry


def count_unanalysed(db: sqlite3.Connection, path: Path) -> int:
    """The session games that are new, or have changed, since they were analysed."""
    analysed = {row["identity"]: row for row in db.execute("SELECT * FROM games")}
    return sum(
        not (row := analysed.get(entry.identity)) or row["digest"] != entry.digest(row["nodes"])
        for _, entry in _entries_by_subject(db, path)
    )


def _session_entry(game: RecordedGame, path: Path) -> Entry:
    row = game.row
    colour = Colour[row["colour"].upper()]
    names = {str(colour): row["subject"], str(colour.other): f"tg{row['level']}"}
    points = tuple(parse_point(move["point"]) for move in game.moves)
    return Entry(
        game.identity,
        Origin.SESSION,
        row["copied_from"] or str(path),
        row["number"],
        Record(points, sessions.SIZE, sessions.RULE, names["black"], names["white"]),
        learner=colour,
        level=row["level"],
        latencies=tuple(move["latency_ms"] for move in game.moves),
        marks=tuple(sorted(game.marks)),
        interrupted=tuple(move["number"] for move in game.moves if move["interrupted"]),
    )
