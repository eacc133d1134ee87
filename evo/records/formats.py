"""Reading and writing records in the format that a file's suffix names."""

import io
import os
import re
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path, PurePath

from evo.board.rules import DEFAULT_SIZE, Rule
from evo.errors import EvoError, NotationError, SettingError
from evo.records.decoding import DEFAULT_ENCODING, DecodedFile
from evo.records.playok import is_playok, parse_playok
from evo.records.pos import is_binary_pos, parse_binary_pos, parse_pos, pos_text
from evo.records.psq import parse_psq, parse_rec, psq_text
from evo.records.reading import MAX_GAMES, Warn, log_warning
from evo.records.record import Puzzle, Record
from evo.records.rif import stream_rif
from evo.records.rows import Rows
from evo.records.sav import parse_sav
from evo.records.sgf import parse_sgf, sgf_text
from evo.system.files import MEGABYTE, user_path, write_atomically

WRITTEN_SUFFIXES = (".sgf", ".psq", ".pos", ".txt")
ARCHIVE_SUFFIXES = (".rif", ".xml")
SUFFIXES = (*WRITTEN_SUFFIXES, ".rec", *ARCHIVE_SUFFIXES, ".sav")
MAX_RECORDS_BYTES = 64 * MEGABYTE
MAX_ARCHIVE_BYTES = 256 * MEGABYTE  # of a .rif, which is never held whole
MAX_WARNINGS = 5  # for one file
LONGEST_BINARY_POS = 256
PASTED = "pasted text"  # its name in a message

_SIGNS = {".sgf": re.compile(r"\(\s*;"), ".psq": re.compile(r"\A\W*piskvorky", re.IGNORECASE)}


@dataclass(frozen=True)
class Reader:
    """Reads games and puzzles, each of which replays without error."""

    rule: Rule | None = None  # overrides the file's own
    size: int = DEFAULT_SIZE  # where the file states none
    encoding: str = DEFAULT_ENCODING
    rows: Rows = Rows.DOWN  # in pos notation; the other formats have a way of their own
    warn: Warn = log_warning

    def read(self, path: Path) -> Generator[Record, None, None]:
        path = user_path(path)
        suffix = _suffix(str(path), SUFFIXES)
        try:
            with path.open("rb") as file:
                yield from self._stream(file, str(path), suffix, os.fstat(file.fileno()).st_size)
        except OSError as error:
            raise EvoError(f"{path}: {error.strerror}") from error

    def parse(self, content: bytes, name: str | None = None) -> list[Record]:
        """Without a file's `name`, it is pasted text, whose format is told by its look."""
        if name is None:
            text = content.decode(errors="replace")
            suffix = next((suffix for suffix, sign in _SIGNS.items() if sign.search(text)), ".txt")
        else:
            suffix = _suffix(name, SUFFIXES)
        file: io.BufferedReader = io.BufferedReader(io.BytesIO(content))
        return list(self._stream(file, name or PASTED, suffix, len(content)))

    def _stream(
        self, file: io.BufferedReader, name: str, suffix: str, length: int
    ) -> Iterator[Record]:
        """Warnings wait for the end, so that a file which is refused costs one line."""
        limit = MAX_ARCHIVE_BYTES if suffix in ARCHIVE_SUFFIXES else MAX_RECORDS_BYTES
        decoded = DecodedFile(file, name, self.encoding, limit)
        decoded.check_length(length)
        warnings: dict[str, None] = {}
        if suffix == ".pos" and is_binary_pos(file.peek(LONGEST_BINARY_POS + 1)):
            records: Iterable[Record] = parse_binary_pos(file.read(), name, self.rule)
        else:
            records = self._parse_text(decoded, suffix, warnings.setdefault)
        record = None
        try:
            with suppress(GeneratorExit):  # the caller has the game that it came for
                for record in records:
                    yield record
            if record is None:
                raise NotationError(f"{name}: holds no games")
        except NotationError as error:
            if decoded.complaint:
                raise NotationError(f"{error} ({decoded.complaint})") from None
            raise
        if decoded.complaint:
            self.warn(f"{name}: {decoded.complaint}")
        for warning in islice(warnings, MAX_WARNINGS):
            self.warn(warning)
        if len(warnings) > MAX_WARNINGS:
            self.warn(f"{name}: {len(warnings) - MAX_WARNINGS:,} more warnings")

    def _parse_text(self, decoded: DecodedFile, suffix: str, warn: Warn) -> Iterator[Record]:
        name, rule, size = decoded.name, self.rule, self.size
        if suffix in ARCHIVE_SUFFIXES:
            yield from stream_rif(decoded, name, rule, warn)
            return
        text = "".join(decoded)
        match suffix:
            case ".sgf":
                yield from parse_sgf(text, name, rule, size, warn)
            case ".psq":
                yield from parse_psq(text, name, rule, warn)
            case ".rec":
                yield from parse_rec(text, name, rule, size)
            case ".sav":
                yield from parse_sav(text, name, rule)
            case _ if is_playok(text):
                yield from parse_playok(text, name, rule, size, warn)
            case _:
                games = parse_pos(text, name, rule, size, warn, is_pasted=name == PASTED)
                yield from map(self.rows.record, games)


def read_records(
    path: Path, rule: Rule | None = None, size: int = DEFAULT_SIZE, encoding: str = DEFAULT_ENCODING
) -> list[Record]:
    """The games of a file: one or more, each played in turn from the empty board.

    `rule` overrides the file's own, and `size` applies where the file states none.
    """
    return _only_games(Reader(rule, size, encoding).read(path), str(path))


def write_records(path: Path, records: Sequence[Record], rows: Rows = Rows.DOWN) -> None:
    """Replace `path` in one step. Only SGF keeps every field of a record."""
    check_writable(path, len(records))
    suffix = _suffix(str(path), WRITTEN_SUFFIXES)
    if suffix != ".sgf" and any(isinstance(record, Puzzle) for record in records):
        raise SettingError(f"{path}: a {suffix} file cannot hold set-up stones; use .sgf")
    match suffix:
        case ".sgf":
            text = sgf_text(records)
        case ".psq":
            text = "".join(map(psq_text, records))
        case _:
            text = pos_text(map(rows.record, records))
    write_atomically(path, text.encode(errors="replace"))
    if suffix != ".sgf" and any(record.sgf for record in records):
        log_warning(f"{path}: only .sgf keeps a game's comments, variations, event and date")


def check_writable(path: Path, games: int) -> None:
    """Refuse now, before they are played, more games than the file could hold."""
    if _suffix(str(path), WRITTEN_SUFFIXES) == ".psq" and games > 1:
        raise SettingError(f"{path}: a .psq file holds one game, not {games:,}; use .sgf")
    if games > MAX_GAMES:
        raise SettingError(f"{path}: a file holds at most {MAX_GAMES:,} games, not {games:,}")


def _only_games(records: Iterable[Record], name: str) -> list[Record]:
    games = list(records)
    for number, game in enumerate(games, 1):
        if isinstance(game, Puzzle):
            raise NotationError(f"{name}: number {number} is a set-up position, not a game")
    return games


def _suffix(name: str, known: tuple[str, ...]) -> str:
    suffix = PurePath(name).suffix.lower()
    if suffix == ".lib" and known is SUFFIXES:
        raise SettingError(
            f"{name}: a RenLib library is a tree, not a game; save the line as SGF or .pos there"
        )
    if suffix not in known:
        raise SettingError(f"{name}: a record's name must end in one of {', '.join(known)}")
    return suffix
