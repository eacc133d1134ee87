"""Which way rows are counted in the points that people type and read."""

from collections.abc import Iterable
from dataclasses import replace
from enum import StrEnum
from functools import cache
from typing import TYPE_CHECKING

from evo.board.points import Point, all_points, coordinates, point_at, point_name

if TYPE_CHECKING:
    from evo.board.board import Board
    from evo.records.record import Record


class Rows(StrEnum):
    """Counting up is a mirror: the image of a point has, counted down, the name that is wanted.

    So the same methods lead from the board to what is shown, and from what is typed to the board.
    """

    DOWN = "down"  # row 1 is the top, as for Gomocup's managers
    UP = "up"  # row 1 is the bottom, as in renju

    def point(self, point: Point, size: int) -> Point:
        """A point off the board stays where it is, to be refused by the name that was typed."""
        return _mirror(size).get(point, point) if self is Rows.UP else point

    def names(self, points: Iterable[Point], size: int) -> list[str]:
        return [point_name(self.point(point, size)) for point in points]

    def board(self, board: "Board") -> "Board":
        if self is Rows.DOWN:
            return board
        stones = [(self.point(point, board.size), colour) for point, colour in board.stones()]
        image = board.from_stones(stones, board.to_move, board.size, board.rule)
        image.outcome = board.outcome
        return image

    def record(self, record: "Record") -> "Record":
        from evo.records.record import Puzzle  # which loads numba, as naming a point must not

        if self is Rows.DOWN:
            return record
        mirror = _mirror(record.size)
        if isinstance(record, Puzzle):
            stones = tuple((mirror[point], colour) for point, colour in record.stones)
            record = replace(record, stones=stones)
        return replace(record, moves=tuple(map(mirror.__getitem__, record.moves)))


@cache
def _mirror(size: int) -> dict[Point, Point]:
    places = {point: coordinates(point) for point in all_points(size)}
    return {point: point_at(column, size - 1 - row) for point, (column, row) in places.items()}
