"""A game in a few words for the terminal."""

from evo.board.board import Board
from evo.board.diagram import STONES, board_text
from evo.board.points import point_name
from evo.board.rules import Outcome

__all__ = ["STONES", "board_text", "one_line", "verdict_text"]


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
