"""Points and their names.

A point is an index into a grid 32 cells wide that has walls on every side of the board. So it
means the same on any size, and a step along a line never needs a bounds check.
"""

import re
from collections.abc import Iterable
from string import ascii_lowercase
from typing import NewType

from evo.board.rules import MAX_SIZE
from evo.errors import NotationError

Point = NewType("Point", int)
"""A place on the board. It is not row × size + column, so convert it with `point_name`."""

STRIDE = 32
WALL_ROWS = 6
ORIGIN = WALL_ROWS * STRIDE
CELLS = (MAX_SIZE + 2 * WALL_ROWS) * STRIDE
MAX_POINTS = MAX_SIZE * MAX_SIZE
NO_POINT = 0  # a wall cell

# One step along a row, a column, a falling diagonal and a rising diagonal.
STEPS = (1, STRIDE, STRIDE + 1, STRIDE - 1)
SYMMETRIES = 8

_POINT_OR_STRAY = re.compile(r"([a-z])([0-9]{1,2})(?![0-9])|[^\s,;]{1,12}")


def point_at(column: int, row: int) -> Point:
    """The point in a column and row, both counted from zero at the top left."""
    if not (0 <= column < MAX_SIZE and 0 <= row < MAX_SIZE):
        raise NotationError(f"column {column + 1}, row {row + 1} is off the board")
    return Point(ORIGIN + row * STRIDE + column)


def coordinates(point: Point) -> tuple[int, int]:
    """The column and the row."""
    row, column = divmod(point - ORIGIN, STRIDE)
    return column, row


def all_points(size: int) -> tuple[Point, ...]:
    """Every point of a board, row by row."""
    return tuple(point_at(column, row) for row in range(size) for column in range(size))


def point_name(point: Point) -> str:
    """As in `h8`: the column's letter, then the row counted from 1 at the top."""
    column, row = coordinates(point)
    return f"{ascii_lowercase[column]}{row + 1}"


def point_names(points: Iterable[Point]) -> list[str]:
    return [point_name(point) for point in points]


def parse_points(text: str) -> list[Point]:
    """Read pos notation, such as `h8i9g7` or `H8, I9 G7`."""
    points = []
    for found in _POINT_OR_STRAY.finditer(text.lower()):
        letter, number = found.groups()
        if letter is None or not 1 <= int(number) <= MAX_SIZE:
            raise NotationError(f"{found[0]!r} is not a point such as h8")
        points.append(point_at(ascii_lowercase.index(letter), int(number) - 1))
    return points


def parse_point(text: str) -> Point:
    points = parse_points(text)
    if len(points) != 1:
        raise NotationError(f"{text[:20]!r} is not one point such as h8")
    return points[0]


def turned(across: int, down: int, symmetry: int) -> tuple[int, int]:
    """An offset under one of the eight rotations and reflections; 0 leaves it as it is."""
    if symmetry & 1:
        across = -across
    if symmetry & 2:
        down = -down
    return (down, across) if symmetry & 4 else (across, down)
