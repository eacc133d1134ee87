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
from evo.board.points import CELLS, MAX_POINTS, NO_POINT, Point, all_points, coordinates
from evo.board.position import DIRECTIONS, EMPTY, STEP_ARRAY, Position
from evo.board.referee import is_forbidden
from evo.board.rules import Colour
from evo.board.shapes import BLOCKED, LINE_CODES, MAX_REACH, OWN, SIDE_VIEWS, VIEWS, views_of
from evo.compiling.jit import inlined, integer, kernel, short, unsigned
from evo.compiling.simd import BLOCK, at_least, trailing_zeros
from evo.errors import SettingError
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

# A point's rank holds, from the top: that it is free, level 3's tier, the best pair, the second.
TIER_SHIFT = 2 * PAIR_BITS
FREE = 4 << TIER_SHIFT
_LEVEL_1 = FREE | PAIR_MASK << PAIR_BITS
_LEVEL_2 = _LEVEL_1 | PAIR_MASK
LEVEL_MASKS = np.array([0, _LEVEL_1, _LEVEL_2, _LEVEL_2 | 3 << TIER_SHIFT], np.uint16)

# Points are held in slots, in the order of the sweep, so the first greatest rank is the move.
SLOTS = (MAX_POINTS // BLOCK + 1) * BLOCK
WALL_SLOT = SLOTS - 1

RANKING = np.dtype(
    [
        ("entries", "u2", (DIRECTIONS, SLOTS)),
        ("vacancies", "u2", SLOTS),  # all ones where the point is empty
        ("ranks", "u2", SLOTS),
        ("points", "u2", SLOTS),
        ("slots", "u2", CELLS),
        ("entry_table", "u2", LINE_CODES),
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
        read_board(ranking, board.position)
        return Point(choose(ranking, board.position, self.level))

    def close(self) -> None:
        self._rankings = {}


def tg_pairs(board: Board, point: Point) -> list[tuple[int, int]]:
    """An empty point's (T, G) pair in each direction of `STEPS`."""
    entries = _line_entries()[board.position["lines"][:, point]]
    return [divmod(entry & PAIR_MASK, 8) for entry in entries.tolist()]


def level_2_ranks(board: Board, points: list[Point]) -> list[int]:
    """For empty points, numbers that order them by their best pair and then by their second."""
    *_, second, best = np.sort(_line_entries()[board.position["lines"][:, points]] & PAIR_MASK, 0)
    return list((best << PAIR_BITS | second).tolist())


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
    ranking["points"][: size * size] = _sweep(size)
    ranking["slots"] = WALL_SLOT
    ranking["slots"][_sweep(size)] = np.arange(size * size)
    ranking["entry_table"] = _line_entries()
    return ranking


@inlined
def _read_line(ranking: Ranking, position: Position, point: int, direction: int) -> None:
    entry = ranking.entry_table[position.lines[direction, point]]
    ranking.entries[direction, ranking.slots[point]] = entry


@kernel
def read_board(ranking: Ranking, position: Position) -> None:
    for slot in range(position.size * position.size):
        point = ranking.points[slot]
        ranking.vacancies[slot] = 0xFFFF * (position.stones[point] == EMPTY)
        for direction in range(DIRECTIONS):
            _read_line(ranking, position, point, direction)


@inlined
def read_move(ranking: Ranking, position: Position, point: int) -> None:
    """Catch up with a stone that was put on `point`."""
    ranking.vacancies[ranking.slots[point]] = 0
    for direction in range(DIRECTIONS):
        for distance in range(1, GROUP):
            span = distance * STEP_ARRAY[direction]
            _read_line(ranking, position, unsigned(point - span), direction)
            _read_line(ranking, position, unsigned(point + span), direction)


@inlined
def _rank_all(ranking: Ranking, slots: int, mask: int) -> int:
    """Fill in the ranks and give the greatest. Narrowing every step lets the loop vectorise."""
    top = short(0)
    for slot in range(slots):
        best = second = total = short(0)
        for direction in range(DIRECTIONS):
            entry = ranking.entries[direction, unsigned(slot)]
            pair = short(entry & PAIR_MASK)
            total = short(total + entry)
            second = max(second, min(best, pair))
            best = max(best, pair)
        crossed_tier = short(1 << TIER_SHIFT) if short(total & CROSSED) else short(0)
        tier = short(2 << TIER_SHIFT) if best >= short(URGENT_PAIR) else crossed_tier
        rank = short(FREE | tier | best << PAIR_BITS | second)
        rank = short(rank & mask & ranking.vacancies[unsigned(slot)])
        ranking.ranks[unsigned(slot)] = rank
        top = max(top, rank)
    return top


@kernel
def choose(ranking: Ranking, position: Position, level: int) -> int:
    """The best allowed point, or the best forbidden one when nothing else is left."""
    slots = (position.size * position.size + BLOCK - 1) // BLOCK * BLOCK
    top = _rank_all(ranking, slots, LEVEL_MASKS[level])
    first_choice = NO_POINT
    while top:
        start = 0
        while not at_least(ranking.ranks, start, top):
            start += BLOCK
        slot = start + trailing_zeros(at_least(ranking.ranks, start, top))
        point = integer(ranking.points[slot])
        if not is_forbidden(position, point, position.mover):
            return point
        first_choice = first_choice if first_choice else point
        ranking.ranks[slot] = top = short(0)
        for rank in ranking.ranks[:slots]:
            top = max(top, rank)
    return first_choice
