"""The TG bot of St. Quinton and Andrew's "A Database for A.I.".

On one line through an empty point, T is the most stones of one colour in a five-cell group that
holds none of the other, and G is how many groups hold that many. The bot plays the point with the
greatest (T, G) pairs for either colour, so it may block when it could win.
"""

from functools import cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from evo.board.board import Board
from evo.board.points import CELLS, ORIGIN, STEPS, Point, all_points, coordinates
from evo.board.position import DIRECTIONS, EMPTY, Position
from evo.board.referee import is_forbidden
from evo.board.rules import Colour
from evo.board.shapes import BLOCKED, LINE_CODES, MAX_REACH, OWN, SIDE_VIEWS, VIEWS, views_of
from evo.board.threats import board_end
from evo.errors import SettingError
from evo.jit import inlined, integer, kernel, unsigned
from evo.players.player import Player

LEVELS = (1, 2, 3)
GROUP = 5

# A line's entry is its pair, as T * 8 + G, and above that a flag for each colour that could cross
# threes there. The flags are far enough apart to be summed over four lines.
PAIR_BITS = 6
PAIR_MASK = (1 << PAIR_BITS) - 1
CROSS_FLAGS = (1 << 9, 1 << 12)
CROSSED = 6 * sum(CROSS_FLAGS)  # the bits that only two or more flags of one colour can set
URGENT_PAIR = 3 * 8 + 2

# A point's rank holds, from the top: level 3's tier, the best pair, the second, the sweep order.
SWEEP_BITS = 10
SWEEP_MASK = (1 << SWEEP_BITS) - 1
SECOND_SHIFT = SWEEP_BITS
BEST_SHIFT = SECOND_SHIFT + PAIR_BITS
TIER_SHIFT = BEST_SHIFT + PAIR_BITS
_LEVEL_1 = PAIR_MASK << BEST_SHIFT | SWEEP_MASK
_LEVEL_2 = _LEVEL_1 | PAIR_MASK << SECOND_SHIFT
LEVEL_MASKS = np.array([0, _LEVEL_1, _LEVEL_2, _LEVEL_2 | 3 << TIER_SHIFT], np.int32)

RANKING = np.dtype(
    [
        ("ranks", "i4", CELLS),  # zero where nothing can be played
        ("sweep_order", "i4", CELLS),  # greatest at the centre
        ("swept_points", "u2", SWEEP_MASK + 1),
        ("entries", "u2", LINE_CODES),
    ],
    align=True,
)
Ranking: TypeAlias = Any  # a RANKING record


class TgBot(Player):
    def __init__(self, level: int) -> None:
        if level not in LEVELS:
            raise SettingError(f"the TG bot has levels 1, 2 and 3, not {level}")
        self.level = level
        self.name = f"tg{level}"
        self._rankings: dict[int, Ranking] = {}

    def ranking_for(self, size: int) -> Ranking:
        if size not in self._rankings:
            self._rankings = {size: _new_ranking(size)}
        return self._rankings[size]

    @property
    def is_slow(self) -> bool:
        return False

    def move(self, board: Board) -> Point:
        ranking = self.ranking_for(board.size)
        rank_all(ranking, board.position)
        return Point(choose(ranking, board.position, self.level))

    def close(self) -> None:
        self._rankings = {}


def tg_pairs(board: Board, point: Point) -> list[tuple[int, int]]:
    """An empty point's (T, G) pair in each direction of `STEPS`."""
    entries = _line_entries()[board.position["lines"][:, point]]
    return [divmod(entry & PAIR_MASK, 8) for entry in entries.tolist()]


def is_crossed_threes(board: Board, point: Point) -> bool:
    """Does one colour have T = 2 and G ≥ 2 in two directions through this empty point?"""
    return bool(_line_entries()[board.position["lines"][:, point]].sum() & CROSSED)


@cache
def _line_entries() -> NDArray[np.uint16]:
    behind, ahead = np.divmod(np.arange(VIEWS), SIDE_VIEWS)
    powers = 3 ** np.arange(MAX_REACH - 1)[:, None]
    cells = np.vstack([behind // powers[::-1] % 3, np.zeros(VIEWS), ahead // powers % 3])
    groups = np.stack([cells[first : first + GROUP] for first in range(GROUP)])
    stones = np.where((groups == BLOCKED).any(axis=1), -1, (groups == OWN).sum(axis=1))
    most = stones.max(axis=0).clip(0)
    ties = (stones == most).sum(axis=0)
    pairs, can_cross = most * 8 + ties, (most == 2) & (ties >= 2)
    black, white = (views_of(colour) for colour in Colour)
    flags = can_cross[black] * CROSS_FLAGS[0] + can_cross[white] * CROSS_FLAGS[1]
    return np.array(np.maximum(pairs[black], pairs[white]) + flags, np.uint16)


@cache
def _sweep(size: int) -> list[Point]:
    def remoteness(point: Point) -> tuple[int, int, Point]:
        across, down = (abs(place - size // 2) for place in coordinates(point))
        return max(across, down), across + down, point

    return sorted(all_points(size), key=remoteness)


def _new_ranking(size: int) -> Ranking:
    ranking = np.zeros(1, RANKING)[0]
    order = SWEEP_MASK - np.arange(size * size)
    ranking["sweep_order"][_sweep(size)] = order
    ranking["swept_points"][order] = _sweep(size)
    ranking["entries"] = _line_entries()
    return ranking


@inlined
def _rank(ranking: Ranking, position: Position, point: int) -> None:
    best = second = total = 0
    for direction in range(DIRECTIONS):
        entry = ranking.entries[position.lines[direction, point]]
        pair = entry & PAIR_MASK
        total += entry
        second = max(second, min(best, pair))
        best = max(best, pair)
    tier = max(2 * (best >= URGENT_PAIR), integer(total & CROSSED != 0))
    pairs = tier << TIER_SHIFT | best << BEST_SHIFT | second << SECOND_SHIFT
    ranking.ranks[point] = (pairs | ranking.sweep_order[point]) * (position.stones[point] == EMPTY)


@kernel
def rank_all(ranking: Ranking, position: Position) -> None:
    for cell in range(ORIGIN, board_end(position)):
        _rank(ranking, position, unsigned(cell))


@inlined
def rank_around(ranking: Ranking, position: Position, point: int) -> None:
    """Bring the ranks up to date after a stone was put on `point`."""
    ranking.ranks[point] = 0
    for step in STEPS:
        for distance in range(1, GROUP):
            _rank(ranking, position, unsigned(point - distance * step))
            _rank(ranking, position, unsigned(point + distance * step))


@kernel
def choose(ranking: Ranking, position: Position, level: int) -> int:
    """The best allowed point, or the best forbidden one when nothing else is left."""
    mask = LEVEL_MASKS[level]
    ranks = ranking.ranks[ORIGIN : board_end(position)]
    ceiling = np.int32(1 << 30)
    first_choice = 0
    while True:
        best = np.int32(0)
        for index in range(len(ranks)):
            rank = np.int32(ranks[index] & mask)
            best = max(best, rank if rank < ceiling else np.int32(0))
        if best == 0:
            return first_choice
        point = integer(ranking.swept_points[best & SWEEP_MASK])
        if not is_forbidden(position, point, position.mover):
            return point
        first_choice = first_choice if first_choice else point
        ceiling = best
