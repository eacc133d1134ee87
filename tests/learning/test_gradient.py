import math

import numpy as np
import pytest

from evo.arena.games import Game, play_game
from evo.board.board import Board
from evo.board.points import MAX_POINTS, parse_points
from evo.board.rules import Outcome, Rule
from evo.genome.weights import express
from evo.network.layout import LAYOUT, WEIGHT_COUNT, named
from evo.players.agent import Agent
from evo.roster import genome_named
from evo.search.budget import Budget
from evo.search.state import WIN
from evo.training.learning import experience
from evo.training.learning.experience import (
    OPENS_GAME,
    SURE,
    TEACHES_MOVE,
    TEACHES_VALUE,
    experience_of,
    window_of,
)
from evo.training.learning.gradient import MOVE_WEIGHT, Gradient
from evo.training.learning.optimiser import Optimiser, first_state, with_games
from tests.learning.slow_network import judge, random_network

GENOME = genome_named("champion1")
(TABLE,) = express(GENOME.genes[None])
NO_EXPLORATION = np.zeros(MAX_POINTS, bool)


def played(opening, rule=Rule.FREESTYLE, size=9):
    agent, board = Agent(GENOME, Budget(nodes=100)), Board(size, rule)
    game = play_game(board, agent, agent, tuple(parse_points(opening)), max_moves=30)
    return experience_of(game, NO_EXPLORATION, board)


@pytest.mark.parametrize("rule", [Rule.FREESTYLE, Rule.RENJU])
def test_the_gradient_matches_finite_differences(rule):
    moves, weights = played("e5d4f3", rule), random_network(1).as_floats()
    weights *= np.random.default_rng(0).uniform(0.9, 1, WEIGHT_COUNT)  # so no sum is just at a kink
    batch = np.flatnonzero(moves["flags"] == TEACHES_VALUE | TEACHES_MOVE)[:4]

    def loss(numbers):
        total = 0
        for number in batch:
            board = Board(9, rule, moves["point"][:number].tolist())
            odds, chances = judge(board, numbers, TABLE)
            total += np.logaddexp(0, odds) - odds * (int(moves["chance"][number]) / SURE)
            total -= MOVE_WEIGHT * math.log2(chances[moves["point"][number]])
        return total

    slopes = np.zeros_like(weights)
    for_chances, for_moves = Gradient(Board(9, rule)).add(slopes, weights, TABLE, moves, batch)
    assert for_chances + MOVE_WEIGHT * for_moves == pytest.approx(loss(weights), rel=1e-4)
    rng = np.random.default_rng(0)
    for name in LAYOUT:
        nudge = np.zeros(WEIGHT_COUNT)
        named(nudge)[name] = rng.normal(0, 1e-7, LAYOUT[name])
        named(nudge)["parts"][0] = 0
        rise = (loss(weights + nudge) - loss(weights - nudge)) / 2
        assert abs(rise) > 1e-10
        assert slopes @ nudge == pytest.approx(rise, rel=2e-3, abs=1e-12), name


def test_study_lowers_both_losses():
    moves = np.concatenate([played(opening) for opening in ("e5d4f3", "c3c4", "e5f5g7")])
    batch, board = np.flatnonzero(moves["flags"] & TEACHES_VALUE), Board(9)
    before = with_games(first_state(None, np.random.default_rng(0)), [moves])
    after = Optimiser(board, 400).study(before, TABLE, np.random.default_rng(0))
    (chance_before, move_before), (chance_after, move_after) = (
        Gradient(board).add(np.zeros(WEIGHT_COUNT, np.float32), each.average, TABLE, moves, batch)
        for each in (before, after)
    )
    assert chance_after < chance_before
    assert move_after < move_before / 2


def test_results_reach_back_but_not_past_a_detour():
    points = tuple(parse_points("h8a1c12o1m13a15"))
    game, board = Game(points, Outcome.DRAW, scores=(0, 0, 0, WIN - 9)), Board()
    moves = experience_of(game, NO_EXPLORATION, board)
    assert moves["chance"][2:].tolist() == [42, 225, 16, 255]
    assert moves["flags"].tolist() == [OPENS_GAME, 0, *[TEACHES_VALUE | TEACHES_MOVE] * 4]
    moves = experience_of(game, np.arange(MAX_POINTS) == 3, board)
    assert moves["chance"][2:].tolist() == [128, 128, 16, 255]
    assert moves["flags"][3] == TEACHES_VALUE


def test_the_window_is_bounded_and_holds_whole_games(monkeypatch):
    monkeypatch.setattr(experience, "SMALLEST_WINDOW", 50)
    monkeypatch.setattr(experience, "LARGEST_WINDOW", 200)
    game = played("e5d4f3")
    for moves_ever, most in ((0, 50), (240, 120), (10**9, 200)):
        window = window_of([game] * 40, moves_ever)
        assert window.tobytes() == game.tobytes() * (most // len(game))
