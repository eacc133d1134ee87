"""The one interface through which games are played."""

from abc import ABC, abstractmethod

from evo.board.board import Board
from evo.board.points import Point


class Forfeit(Exception):
    """Raised by a player that cannot go on with this game. The message is the reason."""


class Player(ABC):
    """Something that chooses moves.

    A player is copied and sent to worker processes before its first game, so it should take up
    large or unpicklable resources only in `start`, and give them back in `close`.
    """

    name: str
    score: int | None = None  # what it thought of its last move, if it can say

    @property
    def is_slow(self) -> bool:
        """Slow players get one opening to a batch, which keeps progress and SPRTs prompt."""
        return True

    def start(self, board: Board, seed: int) -> None:  # noqa: B027
        """A game begins on `board`, which holds the opening. Any chance must come from `seed`."""

    @abstractmethod
    def move(self, board: Board) -> Point:
        """Choose for the side to move, and leave the board as it is."""

    def close(self) -> None:  # noqa: B027
        """No more games will come."""
