import numpy as np
import pytest

from evo.arena.games import Game
from evo.board.board import Board
from evo.board.points import MAX_POINTS, parse_points
from evo.board.rules import Outcome
from evo.search.state import WIN
from evo.training.learning import experience
from evo.training.learning.annotation import experience_of
from evo.training.learning.experience import (
    LOOKS_AHEAD,
    OPENS_GAME,
    SURE,
    TEACHES_MOVE,
    TEACHES_VALUE,
    target_of,
    window_of,
)
from evo.training.targets import LAMBDA_ONE
from tests.learning.games import NO_EXPLORATION, played

GAME = Game(tuple(parse_points("h8a1c12o1m13a15")), Outcome.DRAW, scores=(0, 0, 0, WIN - 9))


def targets(moves, td_lambda):
    return [target_of(moves, number, round(td_lambda * LAMBDA_ONE)) for number in range(2, 6)]


@pytest.mark.parametrize("td_lambda", [0, 0.5, 0.875, 1])
def test_a_result_reaches_back_by_lambda(td_lambda):
    moves = experience_of(GAME, NO_EXPLORATION, Board())
    expected = [0.5 + (-td_lambda) ** plies / 2 for plies in (3, 2, 1, 0)]
    assert targets(moves, td_lambda) == pytest.approx(expected, abs=0.005)
    both = TEACHES_VALUE | TEACHES_MOVE
    assert moves["flags"].tolist() == [OPENS_GAME, 0, *[both | LOOKS_AHEAD] * 3, both]


def test_it_does_not_reach_past_an_exploratory_move():
    moves = experience_of(GAME, np.arange(MAX_POINTS) == 3, Board())
    assert targets(moves, 0.875) == pytest.approx([0.5, 0.5, 1 / 16, 1], abs=0.005)
    assert moves["flags"][3] == TEACHES_VALUE


def test_moves_that_were_stored_with_their_targets_keep_them():
    moves = played("e5d4f3")
    moves["flags"] &= ~np.uint8(LOOKS_AHEAD)
    assert targets(moves, 1) == pytest.approx(moves["chance"][2:6] / SURE, abs=1e-3)


def test_the_window_is_bounded_and_holds_whole_games(monkeypatch):
    monkeypatch.setattr(experience, "SMALLEST_WINDOW", 50)
    game = played("e5d4f3")
    for moves_ever, most in ((0, 50), (240, 120), (10**9, 200)):
        window = window_of([game] * 40, moves_ever, 200)
        assert window.tobytes() == game.tobytes() * (most // len(game))
