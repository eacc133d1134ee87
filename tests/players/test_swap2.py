import random

import pytest

from evo.board.points import coordinates, parse_points
from evo.board.rules import Colour, Rule
from evo.players.swap2 import EVEN, swap2_answer

STONES = parse_points("a1 b2 c3 d4 e5")


def answer(count, judge, size=15):
    return swap2_answer(STONES[:count], size, judge, random.Random(0))


@pytest.mark.parametrize("size", [5, 15])
@pytest.mark.parametrize(("count", "total"), [(0, 3), (2, 3), (4, 5)])
def test_the_most_even_proposal_is_offered(count, total, size):
    chances, rng = {}, random.Random(1)

    def judge(stones, shares):
        return chances.setdefault(tuple(stones), rng.random())

    offer = (*STONES[:count], *answer(count, judge, size).stones)
    assert len(set(offer)) == total
    assert offer == min(chances, key=lambda stones: abs(chances[stones] - 0.5))


@pytest.mark.parametrize(("rule", "width"), [(Rule.STANDARD, 6), (Rule.RENJU, 8)])
def test_offers_lie_in_a_corner_that_is_wider_under_renju(rule, width):
    offers = [swap2_answer([], 20, lambda *_: 0.5, random.Random(seed), rule) for seed in range(20)]
    lines = [line for offer in offers for stone in offer.stones for line in coordinates(stone)]
    assert max(min(line, 19 - line) for line in lines) == width - 1


@pytest.mark.parametrize(
    ("count", "chance", "after_adding", "takes"),
    [
        (3, 0.501 + EVEN, 0.5, Colour.WHITE),
        (3, 0.499 - EVEN, 0.5, Colour.BLACK),
        (3, None, None, Colour.BLACK),
        (3, 0.501, 0.5, None),
        (3, 0.501, 0.501 + EVEN, Colour.WHITE),
        (5, 0.499, 0.5, Colour.BLACK),
    ],
)
def test_the_three_choices(count, chance, after_adding, takes):
    found = answer(count, lambda stones, shares: chance if len(stones) == count else after_adding)
    assert (found.takes, len(found.stones)) == (takes, 2 if takes is None else 0)
