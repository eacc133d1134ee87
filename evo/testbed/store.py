"""The SQLite file. Every use is one transaction on a connection of its own.

So threads and processes may share a file, and a killed one leaves a whole change or none of it.
The journal is SQLite's plain one, since its write-ahead log is unsafe on a network folder.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from evo.errors import EvoError
from evo.testbed.repeats import flag_repeats

VERSION = 3
APPLICATION_ID = int.from_bytes(b"EvoG")
SCHEMA = Path(__file__).with_name("schema")  # N.sql makes version N out of the one before
PATIENCE = 30  # seconds to wait for another writer


class StoreError(EvoError):
    """A database that is missing, busy, damaged or something else altogether."""


class MissingStoreError(StoreError):
    pass


def create(path: Path) -> None:
    """Make the database, or bring it up to date. A file that holds anything else is left alone."""
    if not path.parent.is_dir():
        raise StoreError(f"{path}: there is no folder {path.parent}")
    with _connection(path, may_create=True) as db:
        db.execute("BEGIN IMMEDIATE")
        if db.execute("SELECT 1 FROM sqlite_schema").fetchone():
            _migrate(db, _version(db, path))
        else:
            db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            _migrate(db, 0)
        db.commit()
        db.execute("PRAGMA journal_mode = DELETE")  # version 1 kept a write-ahead log


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """A private copy of the database as it stands now, in the present version.

    A reader of the file itself would hold up a subject's move for as long as it read.
    """
    with _connection(path) as original, closing(_connect("")) as copy:
        original.execute("BEGIN")
        version = _version(original, path)
        original.backup(copy)
        original.close()
        _migrate(copy, version)
        yield copy


@contextmanager
def writing(path: Path) -> Iterator[sqlite3.Connection]:
    """The changes are on the disk when the block ends. An exception discards them."""
    with _connection(path) as db:
        db.execute("PRAGMA foreign_keys = ON")
        db.execute("PRAGMA synchronous = EXTRA")  # or a power cut could bring the journal back
        db.execute("BEGIN IMMEDIATE")
        _migrate(db, _version(db, path))
        yield db
        db.commit()


def insert(db: sqlite3.Connection, table: str, row: dict[str, object], verb: str = "INSERT") -> int:
    """Add a row, and give its id if it has one."""
    columns, slots = ", ".join(row), ", ".join("?" * len(row))
    cursor = db.execute(f"{verb} INTO {table} ({columns}) VALUES ({slots})", [*row.values()])
    return cursor.lastrowid or 0


@contextmanager
def _connection(path: Path, may_create: bool = False) -> Iterator[sqlite3.Connection]:
    if not (may_create or path.exists()):
        raise MissingStoreError(f"no database at {path}")
    try:
        # Not a URI, which SQLite refuses for a Windows share. In full, no name is a special one.
        with closing(_connect(str(path.absolute()))) as db:
            yield db
    except sqlite3.DatabaseError as error:
        raise StoreError(f"{path}: {error}") from error


def _connect(name: str) -> sqlite3.Connection:
    """The empty name gives a temporary database."""
    db = sqlite3.connect(name, PATIENCE, isolation_level=None)
    db.row_factory = sqlite3.Row
    return db


def _version(db: sqlite3.Connection, path: Path) -> int:
    if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise StoreError(f"{path} is not a test-bed database")
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    if version > VERSION:
        raise StoreError(f"{path}: version {version} needs a newer evo-gomoku")
    return version


def _migrate(db: sqlite3.Connection, version: int) -> None:
    for step in range(max(version, 0) + 1, VERSION + 1):
        # One by one, since `executescript` would end the transaction.
        for statement in (SCHEMA / f"{step}.sql").read_text(encoding="utf-8").split(";\n"):
            db.execute(statement)
        db.execute(f"PRAGMA user_version = {step}")
    if version < VERSION:
        flag_repeats(db)  # which SQL alone cannot work out
