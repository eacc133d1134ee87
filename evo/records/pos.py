"""Moves and nothing else: one game a line (`h8i9g7`), written by hand, or as RenLib's bytes."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from evo.board.points import point_at, point_names
from evo.board.rules import DEFAULT_SIZE, Rule
from evo.errors import NotationError
from evo.records.reading import Warn, listed_lines, log_warning, playable, salvaged, with_moves
from evo.records.record import Record
from evo.records.sheets import RESULTS, Sheet, parse_sheets

BINARY_SIZE = 15

_ONLY_POINTS = re.compile(rb"(?:[\s,;]*[A-Za-z][0-9]{1,2})+[\s,;]*")
_POINT = re.compile(r"[a-z][0-9]+")
_JOINED_POINTS = re.compile(r"[a-z][0-9]+[a-z]")


def parse_pos(
    text: str,
    source: str,
    rule: Rule | None = None,
    size: int = DEFAULT_SIZE,
    warn: Warn = log_warning,
    is_pasted: bool = False,
) -> list[Record]:
    heading = Record((), size, rule)
    lines = [(number, line) for number, line in listed_lines(text, source) if line.strip(" \t,;")]

    def read(sheet: Sheet) -> Record:
        return sheet.game(replace(heading, result=RESULTS.get(sheet.result)))

    if lines and _is_written_down([line.lower() for _, line in lines], is_pasted):
        return parse_sheets(lines, source, read, warn)
    games = (partial(with_moves, heading, line, source, number) for number, line in lines)
    return list(salvaged(games, warn))


def _is_written_down(lines: list[str], is_pasted: bool) -> bool:
    """Whether a game runs on from line to line, as it does when the moves are numbered.

    Without numbers, a line is a game if it is written as programs do, or if all begin alike.
    A file's longer lines are games too, but a paste's have only been wrapped.
    """
    if lines[0].lstrip(" \t,;")[0].isdecimal():
        return True
    if len(lines) == 1:
        return lines[0].split()[-1] in RESULTS
    if any(map(_JOINED_POINTS.search, lines)):
        return False
    if len({first and first[0] for first in map(_POINT.search, lines)}) == 1:
        return False
    return is_pasted or all(len(_POINT.findall(line)) <= 2 for line in lines)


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
