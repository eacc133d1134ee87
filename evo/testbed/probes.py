"""Heuristic probes: questions put to the database, which they can read but never change."""

import math
import runpy
import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from traceback import extract_tb
from typing import Any, NamedTuple

from evo.errors import EvoError, SettingError
from evo.system.files import MEGABYTE, read_text
from evo.testbed import store
from evo.testbed.defaults import PROBES
from evo.testbed.lessons import LessonRow, lesson_rows
from evo.testbed.subjects import SubjectRow, subject_rows

QUERIES = Path(__file__).with_name("queries")

MAX_SECONDS = 120
MAX_ROWS = 1_000_000
MAX_CELL_BYTES = MEGABYTE
STEPS_BETWEEN_CLOCKS = 100_000
READS = (
    sqlite3.SQLITE_SELECT,
    sqlite3.SQLITE_READ,
    sqlite3.SQLITE_FUNCTION,
    sqlite3.SQLITE_RECURSIVE,
)


class ProbeError(EvoError):
    """A user's probe that cannot run."""


class Answer(NamedTuple):
    question: str
    columns: tuple[str, ...]
    rows: list[tuple[Any, ...]]

    def records(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]


def run_probe(path: Path, probe: str) -> Answer:
    """Run a built-in probe by name, a `.sql` file or a `.py` file."""
    if probe.lower() in PROBES:
        with _guarded(path, probe) as db:
            return ask(db, probe.lower())
    file = Path(probe).expanduser()
    match file.suffix.lower():
        case ".sql":
            return run_sql(path, read_text(file, MEGABYTE), probe)
        case ".py":
            return _run_python(path, file)
    raise SettingError(f"no probe {probe!r}; use {', '.join(PROBES)}, FILE.sql or FILE.py")


def run_sql(path: Path, query: str, name: str = "SQL") -> Answer:
    """Run one SELECT. A comment on its first line is the question that it answers."""
    with _guarded(path, name) as db:
        return select(db, query, name)


def ask(db: sqlite3.Connection, probe: str) -> Answer:
    """A built-in probe, put to an open database."""
    match probe:
        case "subjects":
            question = "How did each subject play, and from which game better?"
            return Answer(question, SubjectRow._fields, [*subject_rows(db)])
        case "learning":
            question = "By which generation did a run learn to use each key, and to block it?"
            return Answer(question, LessonRow._fields, [*lesson_rows(db)])
    return select(db, read_text(QUERIES / f"{probe}.sql", MEGABYTE), probe)


def select(db: sqlite3.Connection, query: str, name: str = "SQL") -> Answer:
    first_line = query.strip().partition("\n")[0]
    question = first_line.removeprefix("--").strip() if first_line.startswith("--") else name
    return _answer(question, db.execute(query))


def _run_python(path: Path, file: Path) -> Answer:
    """The file's `probe(db)` gives a cursor, or a dict for each row."""
    with _guarded(path, str(file)) as db:
        try:
            probe = runpy.run_path(str(file)).get("probe")
            if not callable(probe):
                raise ProbeError(f"{file}: it must define probe(db)")
            return _answer((probe.__doc__ or str(file)).strip(), probe(db))
        except (EvoError, sqlite3.Error, OSError):
            raise
        except Exception as error:
            lines = [
                at.lineno for at in extract_tb(error.__traceback__) if at.filename == str(file)
            ]
            place = f"{file}, line {lines[-1]}" if lines else file
            raise ProbeError(f"{place}: {type(error).__name__}: {error}") from error


@contextmanager
def _guarded(path: Path, name: str) -> Iterator[sqlite3.Connection]:
    """A connection that only reads, this database alone, and not for ever."""
    deadline = time.monotonic() + MAX_SECONDS
    with store.reading(path) as db:
        db.execute("PRAGMA query_only = ON")
        db.set_authorizer(
            lambda action, *_: sqlite3.SQLITE_OK if action in READS else sqlite3.SQLITE_DENY
        )
        db.set_progress_handler(lambda: time.monotonic() > deadline, STEPS_BETWEEN_CLOCKS)
        db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_CELL_BYTES)
        try:
            yield db
        except sqlite3.Error as error:
            cause = str(error)
            if cause in ("not authorized", "authorization denied"):
                cause = "a probe may only read, with SELECT"
            elif time.monotonic() > deadline:
                cause = f"past the limit of {MAX_SECONDS} seconds"
            raise ProbeError(f"{name}: {cause}") from error


def _answer(question: str, result: sqlite3.Cursor | Iterable[Mapping[str, Any]]) -> Answer:
    found = list(islice(result, MAX_ROWS + 1))
    if len(found) > MAX_ROWS:
        raise ProbeError(f"{question}: past the limit of {MAX_ROWS:,} rows")
    if isinstance(result, sqlite3.Cursor):
        if result.description is None:
            raise ProbeError(f"{question}: holds no query")
        columns = [column[0] for column in result.description]
        rows = [tuple(row) for row in found]
    else:
        columns = list(found[0].keys()) if found else []
        rows = [tuple(row[column] for column in columns) for row in found]
    return Answer(question, tuple(map(str, columns)), [tuple(map(_plain, row)) for row in rows])


def _plain(cell: object) -> object:
    """Whatever JSON cannot hold becomes text."""
    if cell is None or isinstance(cell, str | int):
        return cell
    if isinstance(cell, float) and math.isfinite(cell):
        return cell
    return cell.hex() if isinstance(cell, bytes) else str(cell)
