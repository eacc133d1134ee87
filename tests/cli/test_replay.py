import json
import os
import subprocess

import pytest

from evo.board.points import point_names
from evo.records.formats import read_records
from tests.commands import EVO_GOMOKU

WIN = "a1a3b1b3c1c3d1d3e1"


@pytest.fixture(autouse=True)
def games(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "games.pos").write_text(f"h8i9\n{WIN}\n")
    (tmp_path / "odd.sgf").write_text("(;SZ[9]PB[a\x1b[2J\nb]RE[W+F]FR[x: hung]C[hi];B[aa])")


def test_json_has_one_line_a_game(cli):
    lines = map(json.loads, cli("replay", "games.pos", "odd.sgf", "--json").splitlines())
    assert [[line[key] for key in ("file", "size", "moves", "winner")] for line in lines] == [
        ["games.pos", 15, 2, None],
        ["games.pos", 15, 9, "black"],
        ["odd.sgf", 9, 1, None],
    ]


def test_several_games_make_a_table_and_one_game_a_board(cli):
    _, first, second = cli("replay", "games.pos").splitlines()
    assert first.endswith("black to move")
    assert second.endswith("black wins, a1 to e1")
    assert " 1 X X X X[X]" in cli("replay", "games.pos", "--game", 2)
    assert cli("replay", "games.pos", "--board").count("a b c") == 4


def test_a_declared_result_is_told_apart_and_names_stay_text(cli):
    page = cli("replay", "odd.sgf")
    assert "white to move; declared: white; forfeit by x: hung" in page
    assert "black   a [2J b\n" in page
    assert "comment hi" in page


def test_the_rule_decides_the_winner(cli, tmp_path):
    (tmp_path / "six.pos").write_text("a1a3b1b3c1c3e1e3f1f3d1")
    winners = [
        cli.json("replay", "six.pos", "--rule", rule)["winner"]
        for rule in ("freestyle", "standard", "renju")
    ]
    assert winners == ["black", None, "white"]


def test_converting_adds_the_result_and_can_stop_at_a_move(cli, tmp_path):
    cli("replay", "games.pos", "--save", "all.sgf")
    assert [game.result for game in read_records(tmp_path / "all.sgf")] == [None, "black"]
    cli("replay", "all.sgf", "--game", 2, "--move", 3, "--save", "a.psq", "--out", "a.svg")
    assert point_names(read_records(tmp_path / "a.psq")[0].moves) == ["a1", "a3", "b1"]
    assert "move 3: white to move" in (tmp_path / "a.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("missing.sgf", "missing.sgf: No such file"),
        ("games.pos --size 4", "--size"),
        ("games.pos --out a.png", "--out draws one game, not 2"),
        ("odd.sgf --out a.bmp --save a.sgf", "must end in .png or .svg"),
        ("odd.sgf --out a.png --save odd.sgf", "would overwrite"),
        ("games.pos --save a.psq", "holds one game, not 2"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(cli, tmp_path, arguments, cause):
    assert cause in cli.error("replay", *arguments.split())
    assert sorted(path.name for path in tmp_path.iterdir()) == ["games.pos", "odd.sgf"]


def test_a_puzzle_is_shown_and_saved_but_only_as_sgf(cli, tmp_path):
    (tmp_path / "a.sgf").write_text("(;AB[aa:da]AW[hh]PL[B];B[ea])")
    cli("replay", "a.sgf", "--move", 0, "--save", "b.sgf")
    found = cli.json("replay", "b.sgf")
    assert (found["set_up"], found["moves"], found["to_move"]) == (5, 0, "black")
    assert "cannot hold set-up stones" in cli.error("replay", "a.sgf", "--save", "a.psq")


def test_a_warning_is_given_even_if_the_rest_is_left_unread(cli, tmp_path, caplog):
    (tmp_path / "a.sgf").write_bytes("(;PB[黑方])(;)".encode("gbk"))
    assert cli.json("replay", "a.sgf", "--game", 1, "--encoding", "gbk")["black"] == "黑方"
    assert not caplog.text
    cli("replay", "a.sgf", "--game", 1)
    assert "--encoding" in caplog.text


def test_a_pipe_that_lacks_a_names_letters_still_gets_the_game(tmp_path):
    (tmp_path / "a.sgf").write_bytes("(;PB[黑é])".encode())
    narrow = os.environ | {"PYTHONIOENCODING": "cp1252"}
    printed = subprocess.check_output([*EVO_GOMOKU, "replay", "a.sgf"], env=narrow)
    assert "black   \\u9ed1é" in printed.decode("cp1252")
