"""Moves and nothing else: as text, one game a line (`h8i9g7`), or as RenLib's bytes."""

import re
from collections.abc import Iterable
from functools import partial

from evo.board.points import point_at, point_names
from evo.board.rules import DEFAULT_SIZE, Rule
from evo.errors import NotationError
from evo.records.reading import Warn, listed_lines, log_warning, playable, salvaged, with_moves
from evo.records.record import Record

BINARY_SIZE = 15

_ONLY_POINTS = re.compile(rb"(?:[\s,;]*[A-Za-z][0-9]{1,2})+[\s,;]*")


def parse_pos(
    text: str,
    source: str,
    rule: Rule | None = None,
    size: int = DEFAULT_SIZE,
    warn: Warn = log_warning,
) -> list[Record]:
    games = (
        partial(with_moves, Record((), size, rule), line, source, number)
        for number, line in listed_lines(text, source)
        if line.strip(" \t,;")
    )
    return list(salvaged(games, warn))


def pos_text(records: Iterable[Record]) -> str:
    lines = ["".join(point_names(record.moves)) for record in records]
    if not all(lines):
        raise NotationError("pos notation cannot hold a game without moves; use .sgf")
    return "".join(f"{line}\n" for line in lines)


def is_binary_pos(content: bytes) -> bool:
    """The first byte counts the rest. So it does in 105 bytes of text that begin with `h8`.

    But text repeats its bytes, unless it is so short that it is plainly a list of points.
    """
    if not content or len(content) != content[0] + 1:
        return False
    return len(set(content[1:])) == content[0] and not _ONLY_POINTS.fullmatch(content)


def parse_binary_pos(content: bytes, source: str, rule: Rule | None = None) -> list[Record]:
    moves = tuple(point_at(byte % BINARY_SIZE, byte // BINARY_SIZE) for byte in content[1:])
    record, cause = playable(Record(moves, BINARY_SIZE, rule))
    if cause:
        raise NotationError(f"{source}, move {len(record.moves) + 1}: {cause}")
    return [record]
