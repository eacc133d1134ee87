"""What a review finds."""

from dataclasses import dataclass
from enum import StrEnum

from evo.board.points import Point
from evo.board.rules import Colour, Outcome
from evo.records.record import Record
from evo.records.rows import Rows

DECISIVE = 0.1  # the least chance that a mistake must cost to have turned a game
LOSING = 0.25  # a side that ends with more than this did not lose on the board


class Verdict(StrEnum):
    BEST = "best"  # nothing better was found
    GOOD = "good"
    INACCURACY = "inaccuracy"
    BLUNDER = "blunder"
    MISSED_WIN = "missed_win"  # which the solver has proved
    SLOWER_WIN = "slower_win"
    ALREADY_LOST = "already_lost"  # and the move brings the end nearer
    OPENING = "opening"  # a stone that was set before play

    @property
    def is_mistake(self) -> bool:
        return self in (Verdict.INACCURACY, Verdict.BLUNDER, Verdict.MISSED_WIN)

    @property
    def words(self) -> str:
        return self.replace("_", " ")


@dataclass(frozen=True)
class ReviewedMove:
    number: int  # from 1
    colour: Colour
    point: Point
    verdict: Verdict
    black_wins: float  # after the move, with a draw as half
    black_wins_at_best: float  # after the best move instead
    line: tuple[Point, ...]  # the play expected from the best move on
    moves_off: int = 0  # how much later it wins, or sooner it loses, than the best move

    @property
    def best(self) -> Point:
        return self.line[0]

    @property
    def chance(self) -> float:
        """The mover's own."""
        return chance_for(self.colour, self.black_wins)

    @property
    def chance_at_best(self) -> float:
        return chance_for(self.colour, self.black_wins_at_best)

    @property
    def was_lost(self) -> bool:
        """Whether the mover had lost by force already."""
        return self.chance_at_best == 0

    @property
    def cost(self) -> float:
        return self.chance_at_best - self.chance

    def facts(self, size: int, rows: Rows = Rows.DOWN) -> dict[str, object]:
        """As JSON has it."""
        point, *line = rows.names((self.point, *self.line), size)
        return {
            "number": self.number,
            "colour": str(self.colour),
            "point": point,
            "black_wins": round(self.black_wins, 3),
            "verdict": self.verdict,
            "best": line[0],
            "black_wins_at_best": round(self.black_wins_at_best, 3),
            "line": line,
            "moves_off": self.moves_off,
            "was_lost": self.was_lost,
        }


@dataclass(frozen=True)
class Review:
    """A verdict on every move of one game.

    Attributes:
        record: The game.
        analyst: The name of the player that judged it.
        moves: The moves in order, with the fields of `review --json` and points as `Point`.
    """

    record: Record
    analyst: str
    moves: tuple[ReviewedMove, ...]

    @property
    def result(self) -> Outcome | None:
        """The board's, or else the one that was declared."""
        return self.record.board().outcome or self.record.result

    @property
    def mistakes(self) -> list[ReviewedMove]:
        """The inaccuracies, blunders and missed wins."""
        return [move for move in self.moves if move.verdict.is_mistake]

    @property
    def loser(self) -> Colour | None:
        """The side that lost, or in an unfinished game the side that stands worse."""
        if self.result is Outcome.DRAW or not self.moves:
            return None
        end = self.result.score_for(Colour.BLACK) if self.result else self.moves[-1].black_wins
        return Colour.BLACK if end < 0.5 else Colour.WHITE

    @property
    def turning_point(self) -> ReviewedMove | None:
        """The costliest mistake that left the loser behind for good, if one decided the game.

        A drawn game turned where the last forced win was let go.
        """
        loser = self.loser
        if loser is None:
            wins = [move for move in self.mistakes if move.chance_at_best == 1]
            return wins[-1] if wins else None
        if chance_for(loser, self.moves[-1].black_wins) > LOSING:
            return None
        own = [move for move in self.mistakes if move.colour is loser and move.cost >= DECISIVE]
        return max(filter(self._lasts, own), key=lambda move: move.cost, default=None)

    def _lasts(self, mistake: ReviewedMove) -> bool:
        since = self.moves[mistake.number - 1 :]
        peak = max(chance_for(mistake.colour, move.black_wins) for move in since)
        return peak < min(mistake.chance_at_best, 0.5)


def chance_for(colour: Colour, black_wins: float) -> float:
    """It also turns a colour's own chance into Black's."""
    return float(black_wins if colour is Colour.BLACK else 1 - black_wins)
