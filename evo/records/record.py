"""A game as it is stored, whatever the file format."""

from dataclasses import dataclass, field

from evo.board.board import Board
from evo.board.points import Point
from evo.board.rules import DEFAULT_SIZE, Colour, Outcome, Rule

Opening = tuple[Point, ...]  # Black's stone first
Stone = tuple[Point, Colour]


@dataclass(frozen=True)
class Record:
    moves: tuple[Point, ...]  # in turn; in a game, Black's first
    size: int = DEFAULT_SIZE
    rule: Rule | None = None  # not every format stores it
    black: str = ""
    white: str = ""
    result: Outcome | None = None  # as declared; the board has the last word
    forfeit: str = ""  # why the loser forfeited, if it did
    comment: str = ""
    resigned: bool = field(default=False, kw_only=True)  # whether the loser did
    result_text: str = field(default="", kw_only=True)  # SGF's, where it says more than the above
    opening: int = field(default=0, kw_only=True)  # how many first moves were set before play
    # The game as its file had it, with what no field above holds: comments, variations, the date.
    sgf: str = field(default="", kw_only=True, compare=False, repr=False)

    def board(self, rule: Rule | None = None) -> Board:
        """Replay the moves under `rule`, or else the record's own, or else freestyle."""
        return Board(self.size, rule or self.rule or Rule.FREESTYLE, self.moves)


@dataclass(frozen=True)
class Puzzle(Record):
    """A position that no game in turn leads to. Its `moves` follow the stones that were set up."""

    stones: tuple[Stone, ...] = ()
    first_mover: Colour = Colour.BLACK

    def board(self, rule: Rule | None = None) -> Board:
        rule = rule or self.rule or Rule.FREESTYLE
        board = Board.from_stones(self.stones, self.first_mover, self.size, rule)
        for point in self.moves:
            board.play(point)
        return board
