"""The SQLite file. Every use is one transaction on a connection of its own.

So threads and processes may share a file, and a killed one leaves a whole change or none of it.
With the write-ahead log, a reader never holds up a move.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from evo.errors import EvoError

VERSION = 1
APPLICATION_ID = int.from_bytes(b"EvoG")
SCHEMA = Path(__file__).with_name("schema.sql")
PATIENCE = 30  # seconds to wait for another writer


class StoreError(EvoError):
    """A database that is missing, busy, damaged or something else altogether."""


def create(path: Path) -> None:
    """Make the database unless it is there. A file that holds anything else is left alone."""
    if not path.parent.is_dir():
        raise StoreError(f"{path}: there is no folder {path.parent}")
    with _connection(path, "rwc") as db:
        db.execute("BEGIN IMMEDIATE")
        if not db.execute("SELECT 1 FROM sqlite_schema").fetchone():
            for statement in SCHEMA.read_text(encoding="utf-8").split(";\n"):
                db.execute(statement)
            db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            db.execute(f"PRAGMA user_version = {VERSION}")
        _check_version(db, path)
        db.commit()
        db.execute("PRAGMA journal_mode = WAL")


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """The database as it stands now, whatever is written meanwhile."""
    # Not mode=ro: such a connection cannot clear its log files away when it closes.
    with _connection(path, "rw") as db:
        db.execute("PRAGMA query_only = ON")
        db.execute("BEGIN")
        _check_version(db, path)
        yield db


@contextmanager
def writing(path: Path) -> Iterator[sqlite3.Connection]:
    """The changes are on the disk when the block ends. An exception discards them."""
    with _connection(path, "rw") as db:
        db.execute("PRAGMA foreign_keys = ON")
        db.execute("PRAGMA synchronous = FULL")
        db.execute("BEGIN IMMEDIATE")
        _check_version(db, path)
        yield db
        db.commit()


@contextmanager
def _connection(path: Path, mode: str) -> Iterator[sqlite3.Connection]:
    if mode != "rwc" and not path.exists():
        raise StoreError(f"no database at {path}")
    address = f"{path.resolve().as_uri()}?mode={mode}"
    try:
        with closing(sqlite3.connect(address, PATIENCE, isolation_level=None, uri=True)) as db:
            db.row_factory = sqlite3.Row
            yield db
    except sqlite3.DatabaseError as error:
        raise StoreError(f"{path}: {error}") from error


def _check_version(db: sqlite3.Connection, path: Path) -> None:
    if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise StoreError(f"{path} is not a test-bed database")
    if (version := db.execute("PRAGMA user_version").fetchone()[0]) > VERSION:
        raise StoreError(f"{path}: version {version} needs a newer evo-gomoku")
