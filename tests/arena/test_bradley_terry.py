import math
from itertools import combinations, count

import numpy as np
import pytest

from evo.arena.bradley_terry import rate
from evo.arena.games import Game
from evo.arena.matches import Match
from evo.arena.ratings import Z_95, elo_of, score_of
from evo.board.rules import Outcome, Rule

OPENINGS = [(number,) for number in range(500)]
SERIALS = count()


def match_of(wins, repeats=1):
    """A match in which the first player wins the games that `wins` marks."""
    games = [
        Game((next(SERIALS),), Outcome.BLACK if won == (number % 2 == 0) else Outcome.WHITE)
        for number, won in enumerate(wins)
    ]
    match = Match(("a", "b"), 15, Rule.FREESTYLE)
    for start in [*range(0, len(games), 2)] * repeats:
        match.add_pair((), games[start : start + 2])
    return match


def width(rating):
    return rating[1].high - rating[1].low


def test_three_players_agree_with_a_search_of_every_rating():
    rng = np.random.default_rng(1)
    chances = {(0, 1): 0.7, (0, 2): 0.95, (1, 2): 0.6}
    matches = {pair: match_of(rng.random(30) < chance) for pair, chance in chances.items()}
    axis = np.arange(-900, 300, 2.0)
    elos = [0, axis[:, None], axis[None]]
    likelihood = 0
    for (first, second), match in matches.items():
        predicted = 1 / (1 + 10 ** ((elos[second] - elos[first]) / 400))
        worth = match.evidence.worth
        likelihood = likelihood + (worth * match.score + 0.25) * np.log(predicted)
        likelihood = likelihood + (worth * (1 - match.score) + 0.25) * np.log(1 - predicted)

    anchor, *others = rate(matches, OPENINGS)
    assert anchor == (0, (0, 0))
    for (elo, interval), profile in zip(
        others, (likelihood.max(1), likelihood.max(0)), strict=True
    ):
        plausible = axis[profile >= profile.max() - Z_95**2 / 2]
        assert elo == pytest.approx(axis[profile.argmax()], abs=2)
        assert interval == pytest.approx((plausible[0], plausible[-1]), abs=3)


def test_a_long_match_gets_the_rating_that_it_has_alone():
    match = match_of(np.random.default_rng(2).random(1000) < 0.3)
    elo, interval = rate({(0, 1): match}, OPENINGS)[1]
    assert elo == pytest.approx(elo_of(1 - match.score), abs=1)
    assert interval == pytest.approx([-end for end in match.elo_interval[::-1]], abs=1)


@pytest.mark.parametrize("games", [1, 5, 200])
def test_clean_sweeps_stay_finite_and_in_order(games):
    matches = {pair: match_of([True] * games) for pair in combinations(range(8), 2)}
    ratings = rate(matches, OPENINGS)
    elos = [elo for elo, _ in ratings]
    assert elos == sorted(elos, reverse=True)
    assert all(-math.inf < low < elo < high < math.inf for elo, (low, high) in ratings[1:])


def test_repeated_games_narrow_nothing():
    wins = [True, True, False, True, False, False]
    once, often = (rate({(0, 1): match_of(wins, n)}, OPENINGS[:3])[1] for n in (1, 50))
    assert often[0] == pytest.approx(once[0])
    assert often[1] == pytest.approx(once[1])


def test_copies_of_an_opponent_do_not_count_as_more_evidence():
    wins = np.random.default_rng(3).random(200) < 0.6
    alone = rate({(0, 1): match_of(wins)}, OPENINGS)[1]
    copies = {(0, copy): match_of(wins) for copy in range(1, 7)}
    copies |= {pair: match_of([True, False] * 100) for pair in combinations(range(1, 7), 2)}
    assert width(rate(copies, OPENINGS)[1]) == pytest.approx(width(alone), rel=0.1)


@pytest.mark.slow
@pytest.mark.parametrize("whim", [0, 400])
def test_intervals_cover_the_truth(whim):
    """With a whim, the first player is that much better on some openings and worse on others."""
    rng = np.random.default_rng(4)
    elos = [0, -100, 50, 150]

    def chance(first, second, mood):
        return score_of(elos[first] + mood * whim * (first == 0) - elos[second])

    def match_ups(moods, luck):
        return {
            pair: match_of(luck(len(moods)) < [chance(*pair, mood) for mood in moods])
            for pair in combinations(range(4), 2)
        }

    truth = rate(match_ups([1, 1, -1, -1] * 5000, rng.random), OPENINGS)
    covered = []
    for _ in range(100):
        ratings = rate(match_ups(np.repeat(rng.choice([-1, 1], 30), 2), rng.random), OPENINGS)
        covered += [ratings[n][1].low < truth[n][0] < ratings[n][1].high for n in (1, 2, 3)]
    assert 0.91 < np.mean(covered) < 0.995
