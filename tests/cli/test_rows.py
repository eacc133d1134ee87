"""With `--rows up` the board lies as before, and its points have other names."""

import io
import sys

import pytest

from evo.board.points import point_names
from evo.records.formats import read_records

UP = ("--rows", "up")


@pytest.fixture(autouse=True)
def puzzle(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.sgf").write_text("(;SZ[9]AB[aa:da]AW[ah:dh][ii]PL[W])")


def test_a_record_is_shown_the_same_way_up(cli):
    down, up = cli("replay", "a.sgf").splitlines(), cli("replay", "a.sgf", *UP).splitlines()
    assert (down[1], up[1]) == (" 1 X X X X . . . . . 1", " 9 X X X X . . . . . 9")
    assert "moves   0 after 9 set up" in up


def test_shown_points(cli):
    assert cli.json("solve", "a.sgf", "--nodes", 99)["line"] == ["e8"]
    assert cli.json("solve", "a.sgf", "--nodes", 99, *UP)["line"] == ["e2"]
    assert "white wins, a2 to e2" in cli("solve", "a.sgf", "--nodes", 99, *UP)
    printed = cli("analyze", "a.sgf", "--player", "champion1,depth=1", "--top", 1, *UP)
    assert " 2 O O O O 1 . . . . 2" in printed
    assert "plays e2" in printed


def test_typed_points(cli):
    fork = ("--black", "h3 i3 g4 g5", "--to-move", "black", "--rule", "renju", "--player", "tg1")
    assert cli.json("analyze", *fork, *UP)["forbidden"] == ["g3"]
    assert cli("analyze", *fork, *UP).splitlines()[13].startswith(" 3 . . . . . . # X X")
    assert "b2 is already taken" in cli.error("solve", "--pos", "b2b2", *UP)


def test_pos_files_are_typed_points_too(cli, tmp_path):
    (tmp_path / "typed.txt").write_text("a1 a3 b1 b3 c1 c3 d1 d3 e1")
    assert cli.json("replay", "typed.txt", "--save", "b.sgf", *UP)["five"][0] == "a1"
    assert cli.json("replay", "b.sgf")["five"][0] == "a15"
    cli("replay", "b.sgf", "--save", "c.pos", *UP)
    assert (tmp_path / "c.pos").read_text().startswith("a1a3")


def test_a_game_in_the_terminal(cli, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "stdin", io.StringIO("a1\na1\na16"))
    printed = cli("play", "tg1", "--save", "b.sgf", *UP)
    assert "a1 is already taken" in printed
    assert "a16 is off" in printed
    first, reply = point_names(read_records(tmp_path / "b.sgf")[0].moves)
    assert first == "a15"
    assert f"tg1 plays {reply[0]}{16 - int(reply[1:])}." in printed
