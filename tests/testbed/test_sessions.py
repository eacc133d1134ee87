from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from evo.board.points import parse_point
from evo.board.rules import Colour
from evo.errors import IllegalMoveError, SettingError
from evo.players.tg import TgBot
from evo.testbed import store
from evo.testbed.sessions import MarkKind, Sessions
from tests.subjects import lose_game, win_game

H8 = parse_point("h8")


@pytest.fixture
def sessions(tmp_path):
    sessions = Sessions(tmp_path / "study.db")
    sessions.start("s1")
    return sessions


def column(sessions, query):
    with store.reading(sessions.path) as db:
        return [value for (value,) in db.execute(query)]


def test_a_move_is_stored_with_its_latency_and_answered_by_the_bot(sessions):
    board = sessions.state("s1").board()
    board.play(H8)
    state = sessions.play("s1", H8, 1234)
    assert state.moves == (H8, TgBot(1).move(board))
    assert column(sessions, "SELECT latency_ms FROM session_moves")[0] == 1234
    assert Sessions(sessions.path).start(" s1 ") == state
    assert sessions.start("s2").moves == ()


def test_the_first_move_alternates(sessions):
    lose_game(sessions, "s1")
    second = sessions.next_game("s1")
    assert (second.game, second.colour, len(second.moves)) == (2, Colour.WHITE, 1)
    lose_game(sessions, "s1")
    third = sessions.next_game("s1")
    assert (third.game, third.colour, third.moves) == (3, Colour.BLACK, ())


def test_the_level_rises_after_every_two_wins_in_a_row_up_to_three(sessions, monkeypatch):
    for result in "WLWWWLWWWW":
        win_game(sessions, "s1", monkeypatch) if result == "W" else lose_game(sessions, "s1")
        sessions.next_game("s1")
    levels = column(sessions, "SELECT level FROM session_games ORDER BY number")
    assert levels == [1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3]


def test_a_refused_request_changes_nothing(sessions):
    state = sessions.play("s1", H8, 1)
    for point, seen in (H8, None), (parse_point("u1"), None), (parse_point("a1"), (1, 0)):
        with pytest.raises(IllegalMoveError):
            sessions.play("s1", point, 1, seen)
    with pytest.raises(IllegalMoveError, match="not over"):
        sessions.next_game("s1")
    with pytest.raises(SettingError, match="latency"):
        sessions.play("s1", parse_point("a1"), -1)
    with pytest.raises(SettingError, match="no session"):
        sessions.state("s2")
    assert sessions.state("s1") == state


def test_no_move_follows_the_end(sessions):
    lose_game(sessions, "s1")
    with pytest.raises(IllegalMoveError, match="after the end"):
        sessions.play("s1", parse_point("t20"), 1)


@pytest.mark.parametrize("label", ["", "  ", "x" * 65, "a\x1b[0m", "\ud800"])
def test_a_label_is_short_and_printable(sessions, label):
    with pytest.raises(SettingError, match="label"):
        sessions.start(label)


def test_the_bot_makes_the_reply_that_it_owed_when_the_server_died(sessions, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(TgBot, "move", lambda *_: 1 / 0)
        sessions.play("s1", H8, 7)
    assert column(sessions, "SELECT point FROM session_moves") == ["h8"]
    with pytest.raises(IllegalMoveError):
        sessions.play("s1", parse_point("a1"), 7)
    assert len(Sessions(sessions.path).start("s1").moves) == 2


def test_each_button_marks_a_position_once(sessions):
    sessions.mark("s1", MarkKind.NOTICED)
    sessions.play("s1", H8, 1)
    sessions.mark("s1", MarkKind.DECIDED)
    assert sessions.mark("s1", MarkKind.DECIDED).marks == ((0, "noticed"), (2, "decided"))


def test_a_mark_pressed_before_the_reply_came_is_kept_but_an_older_one_is_not(sessions):
    sessions.play("s1", H8, 1)
    assert sessions.mark("s1", MarkKind.NOTICED, (1, 1)).marks == ((1, "noticed"),)
    stones = len(lose_game(sessions, "s1").moves)
    assert (stones - 1, "decided") in sessions.mark("s1", MarkKind.DECIDED, (1, stones - 1)).marks
    for seen in (1, 1), (1, stones - 2), (1, stones + 1), (2, stones):
        with pytest.raises(IllegalMoveError, match="not marked"):
            sessions.mark("s1", MarkKind.DECIDED, seen)


def test_of_many_clicks_on_one_position_only_one_counts(sessions):
    def click(row):
        with suppress(IllegalMoveError):
            return sessions.play("s1", parse_point(f"a{row}"), 1, seen=(1, 0))

    with ThreadPoolExecutor(8) as threads:
        assert len(list(filter(None, threads.map(click, range(1, 9))))) == 1
    assert len(sessions.state("s1").moves) == 2


def test_a_turn_that_outlasts_a_restart_is_interrupted(sessions):
    sessions.play("s1", H8, 1)
    restarted = Sessions(sessions.path)
    restarted.play("s1", parse_point("a1"), 33_000)
    restarted.play("s1", parse_point("a3"), 1)
    flags = column(sessions, "SELECT interrupted FROM session_moves WHERE number % 2")
    assert flags == [0, 1, 0]
