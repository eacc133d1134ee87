"""A board and its points in the terminal, with rows counted either way."""

from collections.abc import Iterable, Mapping

from evo.board.board import Board
from evo.board.diagram import board_text
from evo.board.points import Point
from evo.records.rows import Rows
from evo.report.verdict import verdict_text


class BoardView:
    """It follows the board as that changes."""

    def __init__(self, board: Board, rows: Rows) -> None:
        self.board = board
        self.rows = rows

    def diagram(self, marks: Mapping[Point, str] | None = None, show_last: bool = True) -> str:
        size, rows = self.board.size, self.rows
        marks = {rows.point(point, size): mark for point, mark in (marks or {}).items()}
        lines = board_text(rows.board(self.board).diagram(), marks, show_last).split("\n")
        return "\n".join(reversed(lines) if rows is Rows.UP else lines)

    def verdict(self) -> str:
        return verdict_text(self.rows.board(self.board))

    def name(self, point: Point) -> str:
        return self.names([point])[0]

    def names(self, points: Iterable[Point]) -> list[str]:
        return self.rows.names(points, self.board.size)
