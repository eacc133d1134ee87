"""Reading and writing records in the format that a file's suffix names."""

import io
import os
from collections.abc import Sequence
from pathlib import Path, PurePath

from evo.board.rules import DEFAULT_SIZE, Rule
from evo.errors import NotationError, SettingError
from evo.files import MEGABYTE, read_text, write_atomically
from evo.records.pos import parse_pos, pos_text
from evo.records.psq import parse_psq, psq_text
from evo.records.reading import MAX_GAMES
from evo.records.record import Record
from evo.records.sgf import parse_sgf, sgf_text

SUFFIXES = (".sgf", ".psq", ".pos", ".txt")
MAX_RECORDS_BYTES = 64 * MEGABYTE


def read_records(path: Path, rule: Rule | None = None, size: int = DEFAULT_SIZE) -> list[Record]:
    """The games of a file: one or more, each of which replays without error.

    `rule` overrides the file's own, and `size` applies where the file states none.
    """
    _suffix(str(path))
    return parse_records(read_text(path, MAX_RECORDS_BYTES), str(path), rule, size)


def parse_records(
    text: str, name: str, rule: Rule | None = None, size: int = DEFAULT_SIZE
) -> list[Record]:
    """As `read_records`, for the content of a file called `name`."""
    text = io.StringIO(text.removeprefix("\ufeff"), newline=None).read()
    match _suffix(name):
        case ".sgf":
            records = parse_sgf(text, name, rule, size)
        case ".psq":
            records = parse_psq(text, name, rule)
        case _:
            records = parse_pos(text, name, rule, size)
    if not records:
        raise NotationError(f"{name}: holds no games")
    return records


def write_records(path: Path, records: Sequence[Record]) -> None:
    """Replace `path` in one step. Only SGF keeps every field of a record."""
    check_writable(path, len(records))
    match _suffix(str(path)):
        case ".sgf":
            text = sgf_text(records)
        case ".psq":
            text = "".join(map(psq_text, records))
        case _:
            text = pos_text(records)
    write_atomically(path, text.encode(errors="replace"))


def check_writable(path: Path, games: int) -> None:
    """Refuse now, before they are played, a place where so many games could not be saved."""
    if _suffix(str(path)) == ".psq" and games > 1:
        raise SettingError(f"{path}: a .psq file holds one game, not {games:,}; use .sgf")
    if games > MAX_GAMES:
        raise SettingError(f"{path}: a file holds at most {MAX_GAMES:,} games, not {games:,}")
    if path.is_dir():
        raise SettingError(f"{path}: is a folder")
    if not path.parent.is_dir():
        raise SettingError(f"{path}: there is no folder {path.parent}")
    if not os.access(path.parent, os.W_OK):
        raise SettingError(f"{path}: no permission to write in {path.parent}")


def _suffix(name: str) -> str:
    suffix = PurePath(name).suffix.lower()
    if suffix not in SUFFIXES:
        raise SettingError(f"{name}: a record's name must end in one of {', '.join(SUFFIXES)}")
    return suffix
