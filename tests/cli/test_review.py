import json

import pytest
from sgfmill import sgf as sgfmill

import evo
from evo.board.points import point_at, point_name
from evo.records.formats import read_records

JUDGE = ("--player", "champion1,nodes=5000")
NAME = r"a]\$x^$"
# White ignores a three, Black fails to use it, and White ignores it again.
MOVES = ";B[hh];W[hi];B[ih];W[ii];B[jh];W[aa];B[ao];W[oa];B[kh];W[lh];B[gh]"


@pytest.fixture(autouse=True)
def game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.sgf").write_text(rf"(;PB[a\]\\$x^$]C[mine]{MOVES})")
    (tmp_path / "two.pos").write_text("h8i9\nh8h9i9\n")


def test_json_has_a_line_for_each_game(cli):
    games = [json.loads(line) for line in cli("review", "two.pos", "--json", *JUDGE).splitlines()]
    assert [(game["game"], len(game["moves"])) for game in games] == [(1, 2), (2, 3)]
    assert cli.json("review", "two.pos", "--game", 2, *JUDGE) == games[1]
    found = cli.json("review", "a.sgf", "--ms", 5, *JUDGE)
    assert (found["black"], found["result"], found["moves"][6]["verdict"]) == (
        NAME,
        "black",
        "missed_win",
    )
    last = {"point": "g8", "black_wins": 1, "best": "g8", "line": ["g8"], "verdict": "best"}
    assert last.items() <= found["moves"][-1].items()
    assert cli.json("review", "a.sgf", "--rows", "up", *JUDGE)["moves"][5]["point"] == "a15"


def test_the_text_names_the_turn_and_lists_the_mistakes(cli):
    printed = cli("review", "a.sgf", *JUDGE)
    assert (
        "Black won in 11 moves, with five in a row.\nThe game turned at move 8: o1 left White 0%"
        in printed
    )
    assert "7     black  a15    missed win" in printed
    assert " ! " in printed


def test_the_saved_game_keeps_its_main_line_and_gains_the_better_ones(cli, tmp_path):
    found = cli.json("review", "a.sgf", "--save", "b.sgf", *JUDGE)
    (before,), (after,) = (read_records(tmp_path / name) for name in ("a.sgf", "b.sgf"))
    assert (after.moves, after.black, after.result) == (before.moves, NAME, "black")
    assert after.comment.startswith("mine\n\nReviewed by champion1")

    nodes = sgfmill.Sgf_game.from_bytes((tmp_path / "b.sgf").read_bytes()).get_main_sequence()
    for node, move in zip(nodes[1:], found["moves"], strict=True):
        assert move["verdict"].replace("_", " ") in node.get("C").lower()
        line, branch = [], node.parent[1:]
        while branch:
            row, column = branch[0].get_move()[1]
            line.append(point_name(point_at(column, 14 - row)))
            branch = branch[0]
        assert line == ([] if move["verdict"] in ("best", "good") else move["line"])


def test_the_picture_has_the_graph_and_the_names_as_text(cli, tmp_path):
    for name in ("a.png", "a.svg"):
        cli("review", "a.sgf", "--out", name, *JUDGE)
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    for words in (NAME, "Black's chance", "missed win", "turned at move 8"):
        assert words in (tmp_path / "a.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("a.sgf --save ./a.sgf", "would overwrite"),
        ("a.sgf --save b.psq", "must end in .sgf"),
        ("a.sgf --out b.jpg", "must end in .png or .svg"),
        ("a.sgf --save nowhere/b.sgf", "nowhere"),
        ("two.pos --out b.png", "choose it with --game"),
        ("two.pos --game 3", "there is no game 3"),
        ("a.sgf --player level9 --save b.sgf", "level9 cannot review"),
        ("a.sgf --ms 0", "--ms"),
        ("b.sgf", "b.sgf"),
    ],
)
def test_a_mistake_costs_one_line_and_no_file(cli, tmp_path, arguments, cause):
    files = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert cause in cli.error("review", *arguments.split())
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == files


def test_the_library_reviews_a_game_of_a_file():
    assert len(evo.review("two.pos", 2, player=JUDGE[1]).moves) == 3
    with pytest.raises(evo.EvoError, match="there is no game 3"):
        evo.review("two.pos", 3)
