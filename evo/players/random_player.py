"""The random player."""

import random

from evo.board.board import Board
from evo.board.points import Point
from evo.players.player import Player


class RandomPlayer(Player):
    """Plays any allowed point."""

    name = "random"

    def __init__(self) -> None:
        self._rng = random.Random(0)

    def start(self, board: Board, seed: int) -> None:
        self._rng = random.Random(seed)

    @property
    def is_slow(self) -> bool:
        return False

    def move(self, board: Board) -> Point:
        return self._rng.choice(board.allowed_points() or board.empty_points())
