"""Why a point is forbidden, in the words of renju."""

from evo.board.board import Board
from evo.board.points import STEPS, Point
from evo.board.rules import Colour
from evo.board.shapes import Shape


def foul_name(board: Board, point: Point) -> str:
    """The foul that Black would commit on a forbidden point."""
    if any(_run(board, point, step) + _run(board, point, -step) > 4 for step in STEPS):
        return "an overline"
    shapes = board.shapes_at(point, Colour.BLACK)
    if Shape.FOUL in shapes or sum(shape >= Shape.FOUR for shape in shapes) > 1:
        return "a double four"
    return "a double three"


def _run(board: Board, point: Point, step: int) -> int:
    """Black's stones in a row beside the point."""
    count = 0
    while board.stone_at(Point(point + (count + 1) * step)) is Colour.BLACK:
        count += 1
    return count
