"""A board as text for the terminal."""

from collections.abc import Mapping
from string import ascii_lowercase

from evo.board.board import Board
from evo.board.points import Point, point_at
from evo.board.rules import Colour

STONES = {Colour.BLACK: "X", Colour.WHITE: "O"}
EMPTY = "."
FORBIDDEN = "#"


def board_text(
    board: Board, marks: Mapping[Point, str] | None = None, show_last: bool = True
) -> str:
    """X is Black, O is White, # is forbidden to Black, and the last move is in brackets.

    `marks` puts one character of the caller's on any points, such as a hint.
    """
    cells = {} if board.outcome else dict.fromkeys(board.forbidden_points(), FORBIDDEN)
    cells |= {point: STONES[colour] for point, colour in board.stones()}
    cells |= marks or {}
    last = board.moves[-1] if board.moves and show_last else None

    letters = "   " + " ".join(ascii_lowercase[: board.size])
    lines = [letters]
    for row in range(board.size):
        points = [point_at(column, row) for column in range(board.size)]
        gaps = [" "] * (board.size + 1)
        if last in points:
            column = points.index(last)
            gaps[column : column + 2] = "[]"
        middle = "".join(
            gap + cells.get(point, EMPTY) for gap, point in zip(gaps, points, strict=False)
        )
        lines.append(f"{row + 1:2}{middle}{gaps[-1]}{row + 1}")
    return "\n".join([*lines, letters])
