import io
import sys

import pytest

from evo.board.points import point_names
from evo.records.formats import read_records
from tests.commands import python_engine

# The random player does not block, and with this seed it keeps out of the way.
IDLER = ("random", "--seed", 1)
SWAP2 = ("champion1,depth=4", "--swap2", "--seed", 1)


@pytest.fixture
def play(cli, monkeypatch, tmp_path):
    """What a game with these typed lines prints, and its record."""

    def play(lines, *arguments):
        monkeypatch.setattr(sys, "stdin", io.StringIO("\n".join(lines)))
        printed = cli("play", *arguments, "--save", tmp_path / "game.sgf")
        return printed, read_records(tmp_path / "game.sgf")[0]

    return play


def test_a_game_is_played_to_its_end_and_saved(play):
    printed, record = play(["h8", " I8 ", "", "j8\r", "k8", "l8", "a1"], *IDLER)
    assert "Black wins, h8 to l8." in printed
    assert "* * * *[*]" in printed
    assert "the game is over" in printed
    assert (record.black, record.white, record.result) == ("human", "random", "black")


def test_mistakes_cost_a_line_and_no_move(play):
    printed, record = play(["undo", "h8", "h8", "z9", "what", "save", "QUIT", "a1"], "tg1")
    for cause in ("no move to take back", "already taken", "off the", "not a point", "Name the"):
        assert cause in printed
    assert len(record.moves) == 2


def test_undo_takes_back_both_moves_but_not_the_opponents_first(play):
    _, record = play(["a1", "undo", "undo", "b2"], "tg3", "--as", "White", "--size", 9)
    assert point_names(record.moves)[:2] == ["e5", "b2"]
    assert (len(record.moves), record.white) == (3, "human")


def test_undo_after_a_win_takes_back_one_move_and_the_hint_finds_it(play):
    printed, record = play(["a1", "b1", "c1", "d1", "e1", "undo", "hint"], *IDLER)
    assert "Best first: e1" in printed
    assert "Your chance is 100%. Expected: e1\n" in printed
    assert (len(record.moves), record.result) == (8, None)


def test_the_game_just_played_is_reviewed(play):
    printed, _ = play(["h8", "i8", "j8", "k8", "l8", "review"], *IDLER)
    assert "Review: human against random. Black won in 9 moves" in printed
    assert "better line" in printed


def test_a_forbidden_point_is_marked_and_refused(play):
    printed, record = play(["h8", "i8", "g9", "g10", "g8"], *IDLER, "--rule", "renju")
    assert "# X X" in printed
    assert "g8 is forbidden to Black: it makes a double three" in printed
    assert len(record.moves) == 8


def test_a_game_that_was_saved_on_the_way_is_saved_there_again_at_the_end(play, tmp_path):
    _, record = play(["h8", f"save {tmp_path / 'game.sgf'}", "a1"], "tg1")
    assert len(record.moves) == 4


def test_saving_never_overwrites(play, cli, tmp_path):
    path = tmp_path / "My Game.sgf"
    printed, _ = play(["h8", f"save {path}", "a1", f"save {path}"], "champion1,depth=1")
    assert "exists already" in printed
    assert len(read_records(path)[0].moves) == 2
    assert "exists already" in cli.error("play", "--save", path)


def test_a_level_resigns_and_undo_takes_that_back(play, monkeypatch):
    monkeypatch.setattr("evo.cli.terminal_game.would_resign", lambda _: next(answers))
    answers = iter([False, True, True])
    printed, record = play(["h8", "a1", "a2", "undo", "o15"], "level7")
    assert printed.count("level7 resigns.") == 2
    assert "the game is over" in printed
    assert point_names(record.moves)[::2] == ["h8", "o15"]
    assert (len(record.moves), record.result, record.resigned) == (3, "black", True)


def test_an_engine_that_dies_forfeits(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("h8"))
    printed = cli("play", python_engine("-S", "-c", "pass"))
    assert "forfeits" in printed
    assert "the game is over" in printed


def test_swap2_against_a_lopsided_offer_and_no_undo_into_it(play):
    printed, record = play(["h8", "a2", "undo", "a1", "i8", "undo", "c3"], *SWAP2)
    assert "no move to take back since the opening" in printed
    assert point_names(record.moves)[:4] == ["h8", "a1", "i8", "c3"]
    assert (record.white, len(record.moves)) == ("human", 5)
    assert record.comment == "Swap2: human opened; champion1,depth=4 took black."


@pytest.mark.parametrize(("choice", "stones"), [("Black", 4), ("take white", 3)])
def test_swap2_lets_the_second_seat_take_either_colour(play, choice, stones):
    printed, record = play(["h8", choice], *SWAP2, "--as", "white")
    assert "type black, white or add" in printed
    assert (getattr(record, choice.split()[-1].lower()), len(record.moves)) == ("human", stones)


def test_swap2_lets_the_second_seat_add_two_stones(play):
    _, record = play(["add", "undo", "add", "h8", "i9"], *SWAP2, "--as", "white")
    assert point_names(record.moves)[3:5] == ["h8", "i9"]
    assert "human added two stones; champion1,depth=4 took" in record.comment
    assert getattr(record, record.comment[-6:-1]) == "champion1,depth=4"
