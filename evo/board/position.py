"""The compiled position: its fields, and putting and lifting stones.

`put` and `lift` keep only stones and line codes, which is all that a referee needs. A search also
needs every point's pattern, and moves through `evo.board.threats` instead.
"""

from functools import cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from evo.board.patterns import PACKED_SHAPES, pattern_table
from evo.board.points import CELLS, MAX_POINTS, NO_POINT, STEPS, all_points
from evo.board.rules import Colour, Rule
from evo.board.shapes import (
    LINE_CODES,
    MAX_REACH,
    POWERS_OF_THREE,
    SIDE_CODES,
    SIDE_OFFSETS,
    Shape,
    reach_of,
    shape_table,
)
from evo.compiling.jit import inlined, integer, kernel, unsigned, wide

BLACK, WHITE, EMPTY, WALL = 0, 1, 2, 3
DIRECTIONS = len(STEPS)
STEP_ARRAY = np.array(STEPS)  # in a kernel, indexing a tuple costs a jump
MAX_CHANGES = 1 + DIRECTIONS * 2 * MAX_REACH  # the points whose patterns one move can change

CHANGE = np.dtype([("point", "u4"), ("shapes", "u4"), ("black", "u2"), ("white", "u2")], align=True)
POSITION = np.dtype(
    [
        ("size", "i8"),
        ("reach", "i8"),
        ("has_fouls", "?"),
        ("mover", "u1"),
        ("count", "u4"),  # stones on the board
        ("moves", "u2", MAX_POINTS),
        ("stones", "u1", CELLS),
        ("lines", "u4", (DIRECTIONS, CELLS)),
        # Kept by evo.board.threats.
        ("key", "i8"),
        ("shapes", "u4", CELLS),  # a byte for each direction, as in `shape_table`
        ("patterns", "u2", (2, CELLS)),
        ("tallies", "i8", (MAX_POINTS + 1, 2)),  # by the count of stones, so undoing is free
        ("journal_ends", "u4", MAX_POINTS + 1),
        ("journal", CHANGE, MAX_POINTS * MAX_CHANGES),  # what each move overwrote
        # Fixed by the size and the rule.
        ("empty_lines", "u4", (DIRECTIONS, CELLS)),
        ("shape_table", "u1", LINE_CODES),
        ("pattern_table", "u2", (2, PACKED_SHAPES)),
    ],
    align=True,
)

Position: TypeAlias = Any  # a POSITION record; kernels read its fields as attributes


def new_position(size: int, rule: Rule) -> Position:
    """An empty board with Black to move."""
    position = np.zeros(1, POSITION)[0]
    position["size"] = size
    position["reach"] = reach_of(rule)
    position["has_fouls"] = rule is Rule.RENJU
    position["stones"], position["empty_lines"] = _empty_board(size, reach_of(rule))
    position["lines"] = position["empty_lines"]
    position["shape_table"] = shape_table(rule)
    position["pattern_table"][Colour.BLACK] = pattern_table(has_fouls=rule is Rule.RENJU)
    position["pattern_table"][Colour.WHITE] = pattern_table(has_fouls=False)
    return position


def copy_of(position: Position) -> Position:
    # NumPy copies bytes many times as fast as records.
    return np.frombuffer(bytearray(position.data), POSITION)[0]


@cache
def _empty_board(size: int, reach: int) -> tuple[Any, Any]:
    points = np.array(all_points(size))
    stones = np.full(CELLS, WALL, np.uint8)
    stones[points] = EMPTY
    lines = np.zeros((DIRECTIONS, CELLS), np.uint32)
    for direction, step in enumerate(STEPS):
        for sign, weight in ((-1, SIDE_CODES), (1, 1)):
            side = points[:, None] + sign * step * np.arange(1, reach + 1)
            room = (stones[side] == EMPTY).sum(axis=1)
            lines[direction, points] += weight * np.array(SIDE_OFFSETS, np.uint32)[room]
    return stones, lines


@inlined
def _mark_lines(position: Position, point: int, digit: int) -> None:
    for direction in range(DIRECTIONS):
        for cell in range(MAX_REACH):
            if cell == MAX_REACH - 1 and position.reach < MAX_REACH:
                break
            span = (cell + 1) * STEP_ARRAY[direction]
            amount = digit * POWERS_OF_THREE[cell]
            position.lines[direction, wide(point - span)] += amount
            position.lines[direction, wide(point + span)] += amount * SIDE_CODES


@inlined
def put(position: Position, point: int, colour: int) -> None:
    """Put a stone on an empty point, and give the turn to the other colour."""
    position.stones[unsigned(point)] = colour
    position.moves[position.count] = point
    position.count += 1
    position.mover = 1 - colour
    _mark_lines(position, integer(point), colour + 1)


@kernel
def put_all(position: Position, points: NDArray[np.int64], colours: NDArray[np.int64]) -> None:
    for index, point in enumerate(points):
        put(position, point, colours[index])


@inlined
def lift(position: Position) -> None:
    """Take the last stone off, and give the turn back to its colour."""
    position.count -= 1
    point = position.moves[position.count]
    colour = position.stones[point]
    position.stones[point] = EMPTY
    position.mover = colour
    _mark_lines(position, integer(point), -1 - colour)


@kernel
def clear(position: Position) -> None:
    for index in range(position.count):
        position.stones[position.moves[index]] = EMPTY
    for direction in range(DIRECTIONS):
        for cell in range(CELLS):
            position.lines[direction, cell] = position.empty_lines[direction, cell]
    position.count = 0
    position.mover = BLACK


@inlined
def shape_at(position: Position, point: int, direction: int, colour: int) -> int:
    """The shape that a stone of `colour` on `point` makes along one line."""
    both: int = position.shape_table[position.lines[direction, unsigned(point)]]
    return both >> 4 * colour & 15


@kernel
def latest_five(position: Position) -> tuple[int, int, int]:
    """The ends of the latest five and the step along it; or NO_POINT for both."""
    for index in range(integer(position.count) - 1, -1, -1):
        first = last = integer(position.moves[index])
        colour = position.stones[first]
        for direction, step in enumerate(STEP_ARRAY):
            if shape_at(position, first, direction, colour) == Shape.FIVE:
                while position.stones[first - step] == colour:
                    first -= step
                while position.stones[last + step] == colour:
                    last += step
                return first, last, step
    return NO_POINT, NO_POINT, 1


@inlined
def recent_move(position: Position, back: int) -> int:
    """The last move when `back` is 1, the one before when it is 2, or NO_POINT."""
    return integer(position.moves[position.count - back]) if position.count >= back else NO_POINT


@inlined
def is_full(position: Position) -> bool:
    return bool(position.count == position.size * position.size)
