"""Variety in a learner's games. A search meets far stranger positions than good play ever does."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from evo.arena.books import BOOK_SIZE
from evo.board.points import MAX_POINTS, STRIDE, Point, coordinates
from evo.records.record import Opening

# Among the first ten stones, exploratory moves are five times as likely.
_BOLDNESS = np.where(np.arange(MAX_POINTS) < 10, 5, 1)
_NEVER = np.zeros(MAX_POINTS, bool)
FURTHEST_SHIFT = 3  # on the board of the books


def exploratory_turns(game_seed: int, exploration: float) -> NDArray[np.bool_]:
    """By the count of stones, whether the mover leaves its best move."""
    if not exploration:
        return _NEVER
    return np.random.default_rng(game_seed).random(MAX_POINTS) < exploration * _BOLDNESS


def shifted(
    book: Sequence[Opening], count: int, size: int, rng: np.random.Generator
) -> list[Opening]:
    """Openings moved a little over the board. That keeps their form, and so their purpose."""
    furthest = FURTHEST_SHIFT + max(size - BOOK_SIZE, 0) // 2
    steps = rng.integers(-furthest, furthest + 1, (count, 2)).tolist()
    openings = []
    for number, step in zip(rng.integers(len(book), size=count).tolist(), steps, strict=True):
        axes = zip(*map(coordinates, book[number]), strict=True)
        across, down = (
            wanted * (min(axis) + wanted >= 0 and max(axis) + wanted < size)
            for axis, wanted in zip(axes, step, strict=True)
        )
        openings.append(tuple(Point(point + down * STRIDE + across) for point in book[number]))
    return openings
