"""Games on their way to be analysed, from record files and from sessions."""

import hashlib
import json
from dataclasses import astuple, dataclass
from enum import StrEnum
from pathlib import Path

from evo.board.points import parse_point
from evo.board.rules import DEFAULT_SIZE, Colour, Rule
from evo.errors import SettingError
from evo.records.formats import read_records
from evo.records.record import Record
from evo.testbed import sessions, store
from evo.testbed.sessions import Mark, MarkKind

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

    def digest(self, nodes: int) -> str:
        """Changes whenever the analysis would."""
        return fingerprint(astuple(self.record), self.opening, self.marks, nodes)


def fingerprint(*facts: object) -> str:
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:32]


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


def session_entries(path: Path) -> list[Entry]:
    """Every game that has a move, finished or not."""
    entries = []
    with store.reading(path) as db:
        for game in db.execute("SELECT * FROM session_games ORDER BY subject, number").fetchall():
            moves = db.execute(
                "SELECT * FROM session_moves WHERE game = ? ORDER BY number", (game["id"],)
            ).fetchall()
            marks = db.execute("SELECT * FROM session_marks WHERE game = ?", (game["id"],))
            colour = Colour[game["colour"].upper()]
            names = {str(colour): game["subject"], str(colour.other): f"tg{game['level']}"}
            points = tuple(parse_point(move["point"]) for move in moves)
            entry = Entry(
                fingerprint(game["subject"], game["number"], game["started"]),
                Origin.SESSION,
                str(path),
                game["number"],
                Record(points, sessions.SIZE, sessions.RULE, names["black"], names["white"]),
                learner=colour,
                level=game["level"],
                latencies=tuple(move["latency_ms"] for move in moves),
                marks=tuple(Mark(mark["move"], MarkKind(mark["kind"])) for mark in marks),
            )
            entries.append(entry)
    return [entry for entry in entries if entry.record.moves]
