"""What a stone would make on one line, and the table that tells it from the line's code.

One rule gives every shape: a line is named after the best that one more stone can make of it.
A line that can become five is a four, one that can become an open four is an open three, and so
on down to a line that can never hold five.

A line code packs the cells on both sides of a point. Each side is a base-3 number, nearest cell
first, raised by an offset that says how many cells come before the wall. A new stone therefore
changes each neighbour's code by one addition.
"""

from enum import IntEnum
from functools import cache

import numpy as np
from numpy.typing import NDArray

from evo.board.rules import Colour, Rule
from evo.compiling.jit import kernel


class Shape(IntEnum):
    """In the diagrams, X is an own stone, the new one included, and O blocks."""

    DEAD = 0  #          O . X . O
    CLOSED_ONE = 1  #    O X . . . .
    OPEN_ONE = 2  #      . . . X . .
    CLOSED_TWO = 3  #    O X X . . .
    OPEN_TWO = 4  #      . X . . X .          one or two ways to an open three
    WIDE_TWO = 5  #      . . X . X . .        three ways
    FREE_TWO = 6  #      . . . X X . . .      four ways
    CLOSED_THREE = 7  #  O X X X . .
    OPEN_THREE = 8  #    . X X . X .          one way to an open four
    FREE_THREE = 9  #    . . X X X . .        two ways
    FOUR = 10  #         O X X X X .
    OPEN_FOUR = 11  #    . X X X X .          any two ways to five
    FOUL = 12  #         X X X X X X          Black in renju: an overline, or two fours in a line
    FIVE = 13  #         X X X X X


MAX_REACH = 5  # telling five from six takes five cells on each side
POWERS_OF_THREE = 3 ** np.arange(MAX_REACH)
SIDE_OFFSETS = (0, 1, 4, 13, 40, 121)  # by the number of cells before the wall
SIDE_CODES = 364
LINE_CODES = SIDE_CODES * SIDE_CODES

# A view is a line as one colour sees it: ten base-3 digits, five behind the point and five ahead.
VACANT, OWN, BLOCKED = 0, 1, 2
SIDE_VIEWS = 3**MAX_REACH
VIEWS = SIDE_VIEWS * SIDE_VIEWS


def reach_of(rule: Rule) -> int:
    """How far along a line a stone changes shapes."""
    return MAX_REACH - 1 if rule is Rule.FREESTYLE else MAX_REACH


@cache
def views_of(colour: Colour) -> NDArray[np.int32]:
    """The view for each line code, with walls and the other colour's stones as blocks."""
    sides = np.zeros(SIDE_CODES, np.int32)
    for length, offset in enumerate(SIDE_OFFSETS):
        codes = np.arange(3**length)
        for cell, power in enumerate(POWERS_OF_THREE):
            digit = codes // power % 3
            seen = np.select([digit == 0, digit == colour + 1], [VACANT, OWN], BLOCKED)
            sides[offset + codes] += power * (seen if cell < length else BLOCKED)
    return np.ravel(sides[:, None] * SIDE_VIEWS + sides)


@cache
def shape_table(rule: Rule) -> NDArray[np.uint8]:
    """For each line code, Black's shape in the low four bits and White's in the high four."""
    overline = Shape.DEAD if rule is Rule.STANDARD else Shape.FIVE
    black = _view_shapes(Shape.FOUL if rule is Rule.RENJU else overline)[views_of(Colour.BLACK)]
    white = _view_shapes(overline)[views_of(Colour.WHITE)]
    return (black | white << 4).astype(np.uint8)


@cache
def _view_shapes(overline: Shape) -> NDArray[np.uint8]:
    shapes = np.zeros(VIEWS, np.uint8)
    _classify_views(shapes, np.zeros(len(Shape), np.int64), int(overline))
    return shapes


@kernel
def _classify_views(shapes: NDArray[np.uint8], ways: NDArray[np.int64], overline: int) -> None:
    # A stone only raises a view's number, so going down meets each view after all it can become.
    for view in range(VIEWS - 1, -1, -1):
        run = 1 + _run_length(view // SIDE_VIEWS) + _run_length(view % SIDE_VIEWS)
        if run >= 5:
            shapes[view] = Shape.FIVE.value if run == 5 else overline
            continue
        ways[:] = 0
        for side in (1, SIDE_VIEWS):
            for power in POWERS_OF_THREE[:4]:
                if view // (side * power) % 3 == VACANT:
                    ways[shapes[view + OWN * side * power]] += 1
        shape = _one_stone_short_of(ways)
        is_double_four = shape == Shape.OPEN_FOUR and run < 4
        shapes[view] = Shape.FOUL if is_double_four and overline == Shape.FOUL else shape


@kernel
def _run_length(side: int) -> int:
    length = 0
    while side % 3 == OWN:
        side //= 3
        length += 1
    return length


@kernel
def _one_stone_short_of(ways: NDArray[np.int64]) -> Shape:
    """Name a line by how many of its empty cells would make each shape."""
    if ways[Shape.FIVE]:
        return Shape.OPEN_FOUR if ways[Shape.FIVE] > 1 else Shape.FOUR
    if ways[Shape.OPEN_FOUR]:
        return Shape.FREE_THREE if ways[Shape.OPEN_FOUR] > 1 else Shape.OPEN_THREE
    if ways[Shape.FOUR]:
        return Shape.CLOSED_THREE
    threes = ways[Shape.OPEN_THREE] + ways[Shape.FREE_THREE]
    if threes:
        return Shape.FREE_TWO if threes > 3 else Shape.WIDE_TWO if threes == 3 else Shape.OPEN_TWO
    if ways[Shape.CLOSED_THREE]:
        return Shape.CLOSED_TWO
    if ways[Shape.OPEN_TWO] + ways[Shape.WIDE_TWO] + ways[Shape.FREE_TWO]:
        return Shape.OPEN_ONE
    return Shape.CLOSED_ONE if ways[Shape.CLOSED_TWO] else Shape.DEAD
