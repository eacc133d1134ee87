"""A game in a few words for the terminal."""

from evo.board.board import Board
from evo.board.points import point_name
from evo.board.rules import Outcome


def verdict_text(board: Board) -> str:
    """How the game stands, in a few words."""
    if board.outcome is None:
        return f"{board.to_move} to move"
    if board.outcome is Outcome.DRAW:
        return "draw on a full board"
    if line := board.winning_line():
        return f"{board.outcome} wins, {point_name(line[0])} to {point_name(line[-1])}"
    return f"{board.outcome} wins, {point_name(board.moves[-1])} is forbidden"
