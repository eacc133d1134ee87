import sys

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import evo


def action(env, name):
    return env.action_of(evo.parse_points(name)[0])


@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")  # once a game is over
@pytest.mark.parametrize(
    "options",
    [{}, {"rule": "renju", "size": 9}, {"black": "tg2"}, {"white": "champion1,depth=1", "size": 9}],
)
def test_it_passes_pettingzoos_tests(options, capsys):
    api_test(evo.env(**options), num_cycles=250)
    assert "Passed API test" in capsys.readouterr().out


def test_a_seed_fixes_the_seated_players_game():
    def first_move(seed):
        env = evo.env(black="random")
        env.reset(seed)
        return env.board.moves

    seed_test(lambda: evo.env(size=7, white="random"))
    assert first_move(1) == first_move(1) != first_move(2)


def test_each_side_sees_its_own_stones_first():
    env = evo.env(size=5, render_mode="ansi")
    env.reset()
    env.step(1 * 5 + 3)
    assert env.board.moves == evo.parse_points("d2")
    black, white = (env.observe(agent) for agent in env.agents)
    assert black["observation"][1, 3].tolist() == [1, 0, 1]
    assert white["observation"][1, 3].tolist() == [0, 1, 0]
    assert (black["action_mask"].sum(), np.flatnonzero(white["action_mask"] == 0)) == (0, [8])
    assert "[X]" in env.render()


@pytest.mark.parametrize(
    ("opening", "move", "is_masked", "reward", "info"),
    [
        ("h8 a1 i8 c1 j8 e1 k8 o15", "l8", False, 1, {}),
        ("h8 a1 i8 c1 j9 e1 j10 o15", "j8", True, -1, {}),
        ("h8 a1", "a1", True, -1, {"forfeit": "player_0: a1 is already taken"}),
    ],
)
def test_a_five_wins_and_a_masked_move_loses(opening, move, is_masked, reward, info):
    env = evo.env("renju")
    env.reset(options={"opening": opening})
    assert env.last()[0]["action_mask"][action(env, move)] != is_masked
    env.step(action(env, move))
    assert env.rewards == {"player_0": reward, "player_1": -reward}
    assert env.last()[1:] == (reward, True, False, info)


def test_a_seated_player_plays_the_game_that_it_would_in_a_match():
    (game,) = evo.match("tg3", "champion1,depth=2", 1, workers=1).games
    opening = game.moves[: -len(game.scores)]
    env, bot = evo.env(white="champion1,depth=2"), evo.player("tg3")
    env.reset(options={"opening": opening})
    for _ in env.agent_iter():
        _, reward, is_over, *_ = env.last()
        env.step(None if is_over else env.action_of(bot.move(env.board)))
    assert tuple(env.board.moves) == game.moves
    assert reward == {"black": 1, "draw": 0, "white": -1}[game.outcome]


def test_a_seated_player_that_fails_forfeits():
    class Silent(evo.Player):
        def move(self, board):
            pass

    env = evo.env(black=Silent())
    env.reset()
    assert env.last()[1:3] == (1, True)


def test_mistakes_are_named(monkeypatch):
    env = evo.env(size=5)
    env.reset()
    for wrong in (-1, 25, None, 1.5):
        with pytest.raises(evo.EvoError, match="from 0 to 24"):
            env.step(wrong)
    with pytest.raises(evo.EvoError, match="one seat free"):
        evo.env(black="tg1", white="tg2")
    monkeypatch.setitem(sys.modules, "pettingzoo.utils.wrappers", None)
    with pytest.raises(evo.EvoError, match="the extra 'env'"):
        evo.env()


def test_a_game_that_a_wrapper_truncates_ends():
    env = evo.env(size=9)
    env.reset()
    env.step(40)
    env.unwrapped.truncations = dict.fromkeys(env.agents, True)
    for _ in env.agent_iter(max_iter=5):
        assert not env.last()[0]["action_mask"].any()
        env.step(None)
    assert (env.agents, len(env.board.moves)) == ([], 1)
