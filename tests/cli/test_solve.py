import json
import subprocess

from tests.commands import EVO_GOMOKU

OPEN_THREE = ("--pos", "h8a1i8a3j8a5")
TWO_TWOS = ("--black", "f8 g8 h6 h7", "--to-move", "black")


def test_a_win_by_fours(cli):
    answer = cli.json("solve", *OPEN_THREE)
    assert (answer["win"], answer["line"], answer["by_fours"]) == (True, ["g8", "f8", "k8"], True)
    assert "Black wins by fours: g8 f8 k8" in cli("solve", *OPEN_THREE)


def test_threes_can_be_left_out(cli):
    assert "Black wins by fours and threes: " in cli("solve", *TWO_TWOS)
    assert "Black has no win by fours." in cli("solve", *TWO_TWOS, "--fours-only")
    assert cli.json("solve", *TWO_TWOS, "--fours-only")["win"] is False


def test_a_line_may_end_in_a_foul(cli):
    stones = ("--black", "f8 g8 h6 h7 c3", "--white", "d4 e5 f6", "--rule", "renju")
    assert "white wins, h8 is forbidden" in cli("solve", *stones)


def test_a_spent_budget_is_null(cli):
    answer = cli.json("solve", *TWO_TWOS, "--nodes", 1)
    assert (answer["win"], answer["line"]) == (None, [])
    assert "Undecided" in cli("solve", *TWO_TWOS, "--nodes", 1)


def test_mistakes_get_one_line(cli):
    assert "--move" in cli.error("solve", "--pos", "h8a1i8a3j8a5k8a7l8")
    assert "ms must be" in cli.error("solve", *OPEN_THREE, "--ms", 0)


def test_a_second_process_agrees_on_a_warm_cache(cli):
    arguments = ("solve", *TWO_TWOS, "--ms", "5000", "--json")
    expected = json.loads(cli(*arguments))
    assert json.loads(subprocess.check_output([*EVO_GOMOKU, *arguments])) == expected
