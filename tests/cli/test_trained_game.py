"""A run plays the game that it was trained for, unless it is told otherwise."""

import io

import pytest

import evo
from evo.roster import game_for
from tests.runs import TINY

FEW = ["--games", 2, "--workers", 1]


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    for name, game in (("small", {"rule": "renju"}), ("large", {"size": 11})):
        evo.train(folder / name, generations=1, workers=1, **TINY | game)
    return folder


@pytest.fixture(autouse=True)
def among_the_runs(runs, monkeypatch):
    monkeypatch.chdir(runs)


def game_of(facts):
    return facts["size"], facts["rule"]


@pytest.mark.parametrize("name", ["small", "small@0:best", "small/champions/0000000.json"])
def test_a_match_takes_the_game_from_a_run_or_a_genome(cli, name):
    assert game_of(cli.json("match", "tg1", f"{name},nodes=20", *FEW)) == (9, "renju")


def test_each_flag_overrides_its_own_part(cli):
    match = "match", "small,nodes=20", "tg1", *FEW
    assert game_of(cli.json(*match, "--size", 10)) == (10, "renju")
    assert "(9x9 freestyle)" in cli(*match, "--rule", "freestyle")


def test_runs_that_disagree_are_refused_with_the_flags_that_settle_it(cli):
    both = "tournament", "small,nodes=20", "large,nodes=20", *FEW
    refusal = cli.error(*both)
    assert all(f in refusal for f in ("--size 9", "--size 11", "--rule renju", "--rule freestyle"))
    assert "--size" not in cli.error(*both, "--size", 9)
    assert game_of(cli.json(*both, "--size", 9, "--rule", "renju")) == (9, "renju")


def test_python_and_the_terminal_game_follow(cli, monkeypatch):
    match = evo.match(evo.Run("small"), "tg1", 2)
    assert (match.size, match.rule) == (9, "renju")
    assert evo.env(white="small").unwrapped.board.size == 9
    monkeypatch.setattr("sys.stdin", io.StringIO("j10\n"))
    printed = cli("play", "small")
    assert "renju" in printed and "9×9" in printed


def test_an_agent_and_its_file_keep_the_game_and_a_shipped_champion_has_none(tmp_path):
    evo.player("small:centre").save(tmp_path / "saved.json")
    for player in (evo.Agent(evo.Run("small")), str(tmp_path / "saved.json")):
        assert game_for([player]) == (9, "renju")
    assert game_for([evo.player("champion1", "standard"), "large"]) == (11, "freestyle")


def test_a_position_takes_the_players_game_where_it_states_none(cli, tmp_path):
    player = "--player", "small,nodes=20"
    double_three = "--black", "c5 d5 e3 e4", "--white", "a1 a9 i1 i9"
    assert cli.json("analyze", *double_three, *player)["forbidden"] == ["e5"]
    assert "9×9" in cli.error("analyze", "--pos", "j10", *player)
    (moves := tmp_path / "a.pos").write_text("e5d4")
    assert game_of(cli.json("review", moves, *player)) == (9, "renju")
    board = evo.review(moves, player="small,nodes=20").record.board()
    assert (board.size, board.rule) == (9, "renju")
    (stated := tmp_path / "a.sgf").write_text("(;GM[4]SZ[15]RU[0];B[hh])")
    assert game_of(cli.json("review", stated, *player)) == (15, "freestyle")
