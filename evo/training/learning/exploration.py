"""Variety in a learner's games. A search meets far stranger positions than good play ever does."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from evo.board.board import Board
from evo.board.points import MAX_POINTS, STRIDE, Point, coordinates
from evo.players.agent import Agent
from evo.records.record import Opening
from evo.search.state import PROVEN

# The chance of a detour, a second-best move, by the count of stones.
EXPLORATION = np.where(np.arange(MAX_POINTS) < 10, 0.25, 0.05)
FURTHEST_SHIFT = 3


def exploratory_turns(game_seed: int) -> NDArray[np.bool_]:
    return np.random.default_rng(game_seed).random(MAX_POINTS) < EXPLORATION


class Explorer(Agent):
    """It makes its game's exploratory moves, unless they lose by force."""

    def start(self, board: Board, seed: int) -> None:
        super().start(board, seed)
        self._is_exploratory = exploratory_turns(
            seed // 2
        )  # the two seats' seeds differ in the last bit

    def move(self, board: Board) -> Point:
        if not self._is_exploratory[len(board.moves)]:
            return super().move(board)
        best, *others = self.searcher.best_moves(board, 2)
        self.score = best.score
        return others[0].move if others and others[0].score > -PROVEN else best.move


def shifted(
    book: Sequence[Opening], count: int, size: int, rng: np.random.Generator
) -> list[Opening]:
    """Openings moved a little over the board. That keeps their form, and so their purpose."""
    steps = rng.integers(-FURTHEST_SHIFT, FURTHEST_SHIFT + 1, (count, 2)).tolist()
    openings = []
    for number, step in zip(rng.integers(len(book), size=count).tolist(), steps, strict=True):
        axes = zip(*map(coordinates, book[number]), strict=True)
        across, down = (
            wanted * (min(axis) + wanted >= 0 and max(axis) + wanted < size)
            for axis, wanted in zip(axes, step, strict=True)
        )
        openings.append(tuple(Point(point + down * STRIDE + across) for point in book[number]))
    return openings
