"""Swap2, the opening of tournaments. It imports no kernel, since `pbrain-evo` needs it at once.

The first seat places three stones. The second takes a colour, or places two more stones and leaves
that choice to the first. White then moves.
"""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from evo.board.points import Point, all_points, coordinates
from evo.board.rules import Colour
from evo.errors import IllegalMoveError

if TYPE_CHECKING:
    from evo.board.board import Board
    from evo.players.agent import Agent

OFFER, COUNTER_OFFER = 3, 5  # stones on the board
PROPOSALS = 12
CORNER = 6  # offers lie in a corner this wide, where the edges offset Black's extra stone
REACH = 3  # of the stones that are added, from one that is there
EVEN = 30  # a score that gives no reason to prefer a colour

# White's score after these stones, found in one of so many shares of the time; None if unsearched.
Judge = Callable[[Sequence[Point], int], int | None]


class Answer(NamedTuple):
    """Stones to add, or a colour. An engine that takes White names its first move too."""

    stones: tuple[Point, ...] = ()
    takes: Colour | None = None


def swap2_answer(stones: Sequence[Point], size: int, judge: Judge, rng: random.Random) -> Answer:
    """What to do with the stones on the board. An offer that somebody began is completed."""
    if len(stones) > COUNTER_OFFER:
        raise IllegalMoveError(f"Swap2 is over after {COUNTER_OFFER} stones")
    if len(stones) not in (OFFER, COUNTER_OFFER):
        return Answer(_fairest(stones, size, judge, rng)[0])
    score = judge(stones, 2)
    if score is not None and abs(score) <= EVEN and len(stones) == OFFER:
        added, imbalance = _fairest(stones, size, judge, rng)
        if imbalance <= EVEN:  # nothing is given away, and the opponent has a new problem
            return Answer(added)
    # Unsearched, Black's extra stone is the better guess.
    return Answer(takes=Colour.BLACK if score is None or score < 0 else Colour.WHITE)


def agents_answer(agent: "Agent", board: "Board", rng: random.Random) -> Answer:
    """Any time limit is shared among the proposals; nodes and depth apply to each."""

    def judge(stones: Sequence[Point], _: int) -> int:
        trial = board.copy()
        trial.reset(stones)
        return agent.searcher.think(trial, budget).score

    budget = replace(agent.budget, ms=agent.budget.ms and max(agent.budget.ms // PROPOSALS, 1))
    return swap2_answer(board.moves, board.size, judge, rng)


def _fairest(
    stones: Sequence[Point], size: int, judge: Judge, rng: random.Random
) -> tuple[tuple[Point, ...], float]:
    """The opponent will take the better colour, so the best stones to add are the most even."""
    count = (OFFER if len(stones) < OFFER else COUNTER_OFFER) - len(stones)
    places = _near(stones, size) if stones else _corner(size, rng)
    proposals = []
    for remaining in range(PROPOSALS, 0, -1):
        added = tuple(rng.sample(places, count))
        score = judge([*stones, *added], remaining)
        proposals.append((added, float("inf") if score is None else abs(score)))
    return min(proposals, key=lambda proposal: proposal[1])


def _corner(size: int, rng: random.Random) -> list[Point]:
    last = size - 1
    corner = rng.choice((0, last)), rng.choice((0, last))
    return [point for point in all_points(size) if _distance(point, corner) < CORNER]


def _near(stones: Sequence[Point], size: int) -> list[Point]:
    return [
        point
        for point in all_points(size)
        if 0 < min(_distance(point, coordinates(stone)) for stone in stones) <= REACH
    ]


def _distance(point: Point, place: tuple[int, int]) -> int:
    return max(abs(own - other) for own, other in zip(coordinates(point), place, strict=True))
