"""A board as text for the terminal."""

from collections.abc import Mapping
from string import ascii_lowercase

from evo.board.board import Board
from evo.board.points import Point, point_at, point_name
from evo.board.rules import Colour, Outcome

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


def verdict_text(board: Board) -> str:
    """How the game stands, in a few words."""
    if board.outcome is None:
        return f"{board.to_move} to move"
    if board.outcome is Outcome.DRAW:
        return "draw on a full board"
    if line := board.winning_line():
        return f"{board.outcome} wins, {point_name(line[0])} to {point_name(line[-1])}"
    return f"{board.outcome} wins, {point_name(board.moves[-1])} is forbidden"


def one_line(text: str, limit: int = 40) -> str:
    """A file's text made fit to show: one short line, with no codes that a terminal would obey."""
    line = " ".join("".join(char if char.isprintable() else " " for char in text).split())
    return line if len(line) <= limit else f"{line[: limit - 1]}…"
