"""The key descriptor: what a pattern that wins by force is called, and how it is written."""

from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from evo.board.board import Board
from evo.board.patterns import Threat, threat_of
from evo.board.points import STEPS, SYMMETRIES, Point, coordinates, turned
from evo.board.position import EMPTY
from evo.board.rules import Colour
from evo.board.shapes import Shape
from evo.players.tg import GROUP

FORCING = (Shape.OPEN_THREE, Shape.FREE_THREE, Shape.FOUR, Shape.OPEN_FOUR, Shape.FIVE)


class Kind(IntEnum):
    """From the simplest up. In the comments, "a point" is one where the maker can play."""

    OPEN_FOUR = 0  # two points make five
    OPEN_THREE = 1  # a point makes an open four
    DOUBLE_FOUR = 2  # a point makes two fours
    FOUR_THREE = 3  # a point makes a four and an open three
    CROSSED_THREES = 4  # a point makes two open threes
    WIN_BY_FOURS = 5  # any other run of fours
    WIN_BY_THREES = 6  # any other run of threats, such as follows from a small L

    def __str__(self) -> str:
        return self.name.lower()


class Key(NamedTuple):
    kind: Kind
    point: Point  # the move that uses it
    stones: frozenset[Point]  # those of the maker's that the win is built on

    @property
    def form(self) -> str:
        """The stones' rows, as in `xx/x.`: the same wherever the key lies."""
        return _picture(map(coordinates, self.stones))

    @property
    def free_form(self) -> str:
        """The same however the key is rotated or reflected, too."""
        cells = [coordinates(stone) for stone in self.stones]
        return max(_picture(turned(*cell, way) for cell in cells) for way in range(SYMMETRIES))


def _picture(cells: Iterable[tuple[int, int]]) -> str:
    filled = set(cells)
    columns, rows = (range(min(places), max(places) + 1) for places in zip(*filled, strict=True))
    return "/".join("".join(".x"[(column, row) in filled] for column in columns) for row in rows)


def kind_at(board: Board, point: Point, colour: Colour) -> Kind | None:
    """The kind of key that a move here would use, if it has a name and turns out to win."""
    shapes = board.shapes_at(point, colour)
    match threat_of(tuple(sorted(shapes, reverse=True))):
        case Threat.FIVE:
            return Kind.OPEN_FOUR
        case Threat.OPEN_FOUR:
            return Kind.OPEN_THREE if Shape.OPEN_FOUR in shapes else Kind.DOUBLE_FOUR
        case Threat.FOUR_THREE:
            return Kind.FOUR_THREE
        case Threat.DOUBLE_THREE:
            return Kind.CROSSED_THREES
    return None


def supporting_stones(board: Board, point: Point, colour: Colour) -> set[Point]:
    """The stones with which a move here makes its threes, fours or five."""
    support: set[Point] = set()
    for step, shape in zip(STEPS, board.shapes_at(point, colour), strict=True):
        if shape not in FORCING:
            continue
        line = [Point(point + distance * step) for distance in range(1 - GROUP, GROUP)]
        contents = dict(zip(line, board.position["stones"][line].tolist(), strict=True))
        groups = [
            [cell for cell in group if contents[cell] == colour]
            for group in (line[first : first + GROUP] for first in range(GROUP))
            if all(contents[cell] in (colour, EMPTY) for cell in group)
        ]
        most = max(map(len, groups))
        support.update(*(group for group in groups if len(group) == most))
    return support
