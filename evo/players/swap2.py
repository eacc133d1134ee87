"""Swap2, the opening of tournaments. It imports no kernel, since `pbrain-evo` needs it at once.

The first seat places three stones. The second takes a colour, or places two more stones and leaves
that choice to the first. White then moves.
"""

import random
from collections.abc import Callable, Sequence
from typing import NamedTuple

from evo.board.points import Point, all_points, coordinates
from evo.board.rules import Colour, Rule
from evo.errors import IllegalMoveError

OFFER, COUNTER_OFFER = 3, 5  # stones on the board
PROPOSALS = 12
# Offers lie in a corner this wide, where the edges offset Black's extra stone. Renju's fouls do
# part of that.
CORNER, RENJU_CORNER = 6, 8
REACH = 3  # of the stones that are added, from one that is there
EVEN = 0.03  # chances this near to a half give no reason to prefer a colour

# White's chance after these stones, found in one of so many shares of the time; None if unsearched.
Judge = Callable[[Sequence[Point], int], float | None]


class Answer(NamedTuple):
    """Stones to add, or a colour. An engine that takes White names its first move too."""

    stones: tuple[Point, ...] = ()
    takes: Colour | None = None


def swap2_answer(
    stones: Sequence[Point],
    size: int,
    judge: Judge,
    rng: random.Random,
    rule: Rule = Rule.FREESTYLE,
    must_add: bool = False,
) -> Answer:
    """What to do with the stones on the board. An offer that somebody began is completed.

    With `must_add`, the choice to add two stones has been made already.
    """

    def whites_lead(stones: Sequence[Point], shares: int) -> float | None:
        chance = judge(stones, shares)
        return None if chance is None else chance - 0.5

    if len(stones) > COUNTER_OFFER:
        raise IllegalMoveError(f"Swap2 is over after {COUNTER_OFFER} stones")
    places = _near(stones, size) if stones else _corner(size, rule, rng)
    if len(stones) not in (OFFER, COUNTER_OFFER) or (must_add and len(stones) == OFFER):
        return Answer(_fairest(stones, places, whites_lead, rng)[0])
    lead = whites_lead(stones, 2)
    if lead is not None and abs(lead) <= EVEN and len(stones) == OFFER:
        added, imbalance = _fairest(stones, places, whites_lead, rng)
        if imbalance <= EVEN:  # nothing is given away, and the opponent has a new problem
            return Answer(added)
    # Unsearched, Black's extra stone is the better guess.
    return Answer(takes=Colour.BLACK if lead is None or lead < 0 else Colour.WHITE)


def _fairest(
    stones: Sequence[Point], places: list[Point], whites_lead: Judge, rng: random.Random
) -> tuple[tuple[Point, ...], float]:
    """The opponent will take the better colour, so the best stones to add are the most even."""
    count = (OFFER if len(stones) < OFFER else COUNTER_OFFER) - len(stones)
    proposals = []
    for remaining in range(PROPOSALS, 0, -1):
        added = tuple(rng.sample(places, count))
        lead = whites_lead([*stones, *added], remaining)
        proposals.append((added, float("inf") if lead is None else abs(lead)))
    return min(proposals, key=lambda proposal: proposal[1])


def _corner(size: int, rule: Rule, rng: random.Random) -> list[Point]:
    last, width = size - 1, RENJU_CORNER if rule is Rule.RENJU else CORNER
    corner = rng.choice((0, last)), rng.choice((0, last))
    return [point for point in all_points(size) if _distance(point, corner) < width]


def _near(stones: Sequence[Point], size: int) -> list[Point]:
    return [
        point
        for point in all_points(size)
        if 0 < min(_distance(point, coordinates(stone)) for stone in stones) <= REACH
    ]


def _distance(point: Point, place: tuple[int, int]) -> int:
    return max(abs(own - other) for own, other in zip(coordinates(point), place, strict=True))
