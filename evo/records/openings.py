"""Opening lists: one opening a line, in pos notation (`h8i9`) or as offsets (`0,0, 1,1`)."""

import re
from pathlib import Path

from evo.board.board import Board
from evo.board.points import Point, coordinates, parse_points, point_at
from evo.board.rules import Rule
from evo.errors import NotationError
from evo.records.reading import blaming, listed_lines
from evo.records.record import Opening
from evo.system.files import MEGABYTE, read_text

MAX_OPENINGS_BYTES = 8 * MEGABYTE

_FIELD = re.compile(r"[^\s,;]+")
_OFFSET = re.compile(r"[+-]?[0-9]{1,3}")


def read_openings(path: Path, size: int, rule: Rule) -> list[Opening]:
    """The openings in file order. Each can be played and leaves the game undecided."""
    board = Board(size, rule)
    openings = []
    for number, line in listed_lines(read_text(path, MAX_OPENINGS_BYTES), str(path)):
        with blaming(str(path), number):
            opening = _parse_opening(line, size)
            board.reset(opening)
            if board.outcome is not None:
                raise NotationError(f"this opening already ends the game under the {rule} rule")
        if opening:
            openings.append(opening)
    if not openings:
        raise NotationError(f"{path}: holds no openings")
    return openings


def parse_offsets(text: str) -> list[tuple[int, int]]:
    """Read one line of offset notation: each stone's columns and rows from the centre."""
    fields = _FIELD.findall(text)
    for field in fields:
        if not _OFFSET.fullmatch(field):
            raise NotationError(f"{field[:12]!r} is not an offset such as -2")
    if len(fields) % 2:
        raise NotationError(f"offsets come in pairs, but there are {len(fields)} numbers")
    numbers = [int(field) for field in fields]
    return list(zip(numbers[::2], numbers[1::2], strict=True))


def format_offsets(opening: Opening, size: int) -> str:
    centre = size // 2
    return ", ".join(
        f"{column - centre},{row - centre}" for column, row in map(coordinates, opening)
    )


def _parse_opening(line: str, size: int) -> Opening:
    if line.lstrip(" \t,;")[:1].isalpha():
        return tuple(parse_points(line))
    return tuple(_point_from_centre(across, down, size) for across, down in parse_offsets(line))


def _point_from_centre(across: int, down: int, size: int) -> Point:
    column, row = size // 2 + across, size // 2 + down
    if not (0 <= column < size and 0 <= row < size):
        raise NotationError(f"offset {across},{down} is off the {size}×{size} board")
    return point_at(column, row)
