"""A game as it is stored, whatever the file format."""

from dataclasses import dataclass

from evo.board.board import Board
from evo.board.points import Point
from evo.board.rules import DEFAULT_SIZE, Outcome, Rule

Opening = tuple[Point, ...]  # Black's stone first


@dataclass(frozen=True)
class Record:
    moves: tuple[Point, ...]  # Black's first, then in turn
    size: int = DEFAULT_SIZE
    rule: Rule | None = None  # not every format stores it
    black: str = ""
    white: str = ""
    result: Outcome | None = None  # as declared; the board has the last word
    forfeit: str = ""  # why the loser forfeited, if it did
    comment: str = ""

    def board(self, rule: Rule | None = None) -> Board:
        """Replay the moves under `rule`, or else the record's own, or else freestyle."""
        return Board(self.size, rule or self.rule or Rule.FREESTYLE, self.moves)
