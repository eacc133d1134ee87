"""The one interface through which games are played."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from evo.board.board import Board
from evo.board.points import Point
from evo.errors import IllegalMoveError
from evo.players.swap2 import Answer
from evo.search.budget import Budget


class Forfeit(Exception):
    """Raised by a player that cannot go on with this game. The message is the reason."""


@dataclass(frozen=True)
class Thought:
    """A move, with as much as its player can say about it.

    Attributes:
        move: The point that it chose.
        score: The move's worth to the side that plays it, in the player's own units.
        line: The play that it expects, from the move on.
        depth: How many moves ahead it looked. `nodes` counts the positions that it visited.
        plies_to_five: The moves to the end, once the result is forced. Negative for a loss.
        runners_up: The next best moves, best first.
        chance: The chance that the side that plays it wins, with a draw as half.
    """

    move: Point
    score: int | None = None
    line: tuple[Point, ...] = ()
    depth: int | None = None
    nodes: int | None = None
    plies_to_five: int | None = None
    runners_up: tuple["Thought", ...] = ()
    chance: float | None = None


class Player(ABC):
    """Something that chooses moves.

    A player is copied and sent to worker processes before its first game, so it should take up
    large or unpicklable resources only in `start`, and give them back in `close`.
    """

    name: str
    score: int | None = None  # what it thought of its last move, if it can say
    budget = Budget()  # for each move; empty if it does not search

    def __init_subclass__(cls, **keywords: object) -> None:
        super().__init_subclass__(**keywords)
        # A dataclass would take the name for the default of its field.
        if not hasattr(cls, "name") and "name" not in inspect.get_annotations(cls):
            cls.name = cls.__name__

    @property
    def is_slow(self) -> bool:
        """Slow players get one opening to a batch, which keeps progress and SPRTs prompt."""
        return True

    def start(self, board: Board, seed: int) -> None:  # noqa: B027
        """A game begins on `board`, which holds the opening. Any chance must come from `seed`."""

    @abstractmethod
    def move(self, board: Board) -> Point:
        """Choose for the side to move, and leave the board as it is."""

    def think(
        self,
        board: Board,
        budget: Budget | None = None,
        *,
        runners_up: int = 0,
        soft_ms: float | None = None,
        in_game: bool = False,
        on_depth: Callable[[Thought], object] | None = None,
    ) -> Thought:
        """Choose as `move` does, and say why. A player that does not search ignores the rest.

        `budget` replaces the player's own, and is spent again for each of the `runners_up`, which
        deepen together with the best move. After `soft_ms` the search ends as soon as its choice
        holds steady. `in_game` plays an only move at once, with no word on its chance. `on_depth`
        gets each finished depth, and ends the search by returning True.
        """
        point = self.move(board)
        return Thought(point, self.score, (point,))

    def swap2_answer(self, board: Board, rng: Random) -> Answer | None:
        """Its part in a Swap2 opening. With None, an adviser bargains in its place."""
        return None

    def warm_up(self, board: Board) -> None:  # noqa: B027
        """Load any kernels by trying them on `board`, so that workers need not compile them."""

    def stop(self) -> None:  # noqa: B027
        """From another thread: end the search that is under way, if there is one."""

    def close(self) -> None:  # noqa: B027
        """No more games will come."""


def forfeit_reason(player: Player, failure: Exception) -> str:
    """Why `player` loses by `failure`. A fault of our own or of the machine is raised again."""
    if isinstance(failure, Forfeit | IllegalMoveError):
        return f"{player.name}: {failure}"
    # numba reports Ctrl-C as a SystemError if it lands while a kernel's result is unpacked.
    if type(player).__module__.startswith("evo.") or isinstance(failure, MemoryError | SystemError):
        raise failure
    return f"{player.name}: {type(failure).__name__}: {failure}"
