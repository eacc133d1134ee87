import json
import signal
import threading

import pytest

from evo.board.points import parse_point
from evo.players.player import Forfeit, Player
from tests.signals import handlers_restored

QUICK = ("--player", "champion1,depth=2")
FOUR = "a1a3b1b3c1c3d1h8"


def test_a_win_comes_first_with_its_distance(cli):
    found = cli.json("analyze", "--pos", FOUR, "--top", 1)
    assert (found["move"], found["best"][0]["plies_to_five"]) == ("e1", 1)
    assert "wins in 1" in cli("analyze", "--pos", FOUR, *QUICK)


def test_each_move_has_its_chance_and_its_line(cli):
    ahead, behind = (cli.json("analyze", "--pos", pos, *QUICK) for pos in ("h8a1i9a15", "h8a1i9"))
    assert ahead["best"][0]["chance"] > 0.7 > 0.3 > behind["best"][0]["chance"]
    for choice in behind["best"]:
        assert choice["line"][0] == choice["move"]
    best = behind["best"][0]
    row = cli("analyze", "--pos", "h8a1i9", *QUICK).splitlines()[-5].split()
    assert (row[2], row[6:]) == (f"{best['chance']:.0%}", best["line"])


def test_the_best_moves_differ_and_the_answer_repeats(cli):
    question = "analyze", "--pos", "h8i9i8", "--top", 3, "--player", "champion1"
    found = cli.json(*question)
    assert len({choice["move"] for choice in found["best"]}) == 3
    assert found["move"] == found["best"][0]["move"]
    assert cli.json(*question) == found


def test_forbidden_points_are_listed_and_not_advised(cli):
    position = ("--black", "h8 i8 g9 g10", "--to-move", "black", "--rule", "renju", *QUICK)
    found = cli.json("analyze", *position)
    assert found["forbidden"] == ["g8"]
    assert "g8" not in [choice["move"] for choice in found["best"]]
    assert "Forbidden to Black: g8" in cli("analyze", *position)


def test_the_published_forbidden_verdicts_agree(cli, corpus):
    lines = (corpus / "positions/renju_forbidden.jsonl").read_text().splitlines()
    assert len(lines) == 80
    for case in map(json.loads, lines):
        stones = ("--black", case["black"], "--white", case["white"])
        found = cli.json("analyze", *stones, "--rule", "renju", "--player", "tg1")
        assert (case["point"] in found["forbidden"]) == case["forbidden"], case


def test_an_empty_board_and_a_finished_game(cli):
    assert cli.json("analyze", "--pos", "", "--size", 20)["move"] == "k11"
    found = cli.json("analyze", "--pos", FOUR + "e1")
    assert (found["move"], found["best"], found["winner"]) == (None, [], "black")
    assert "The game is over: black wins" in cli("analyze", "--pos", FOUR + "e1")


def test_a_bot_gives_just_a_move(cli):
    (choice,) = cli.json("analyze", "--pos", FOUR, "--player", "tg3")["best"]
    assert (choice["move"], choice["score"], choice["chance"]) == ("e1", None, None)
    assert cli("analyze", "--pos", FOUR, "--player", "tg3").endswith("tg3 plays e1.\n")


@pytest.mark.parametrize(("reply", "cause"), [(None, "it hung"), ("h8", "h8 is already taken")])
def test_a_player_that_fails_is_reported_and_closed(cli, monkeypatch, reply, cause):
    calls = []

    class Faulty(Player):
        name = "faulty"

        def start(self, board, seed):
            calls.append("start")

        def move(self, board):
            if reply is None:
                raise Forfeit("it hung")
            return parse_point(reply)

        def close(self):
            calls.append("close")

    monkeypatch.setattr("evo.roster.player_named", lambda *_: Faulty())
    assert cli.error("analyze", "--pos", "h8") == f"error: faulty gave no move: {cause}"
    assert calls == ["start", "close"]


def test_ctrl_c_ends_an_endless_analysis_and_keeps_what_it_found(cli, monkeypatch):
    depths = []

    def interrupt(header, rows):
        depths.append(next(rows)[4])
        if depths[-1] == 7:
            threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()

    monkeypatch.setattr("evo.cli.analyze.table_text", interrupt)
    with handlers_restored():
        found = cli.json("analyze", "--pos", "h8h9j10g7", "--top", 2, "--infinite")
    assert [line["depth"] for line in found["best"]] == [depths[-1]] * 2
