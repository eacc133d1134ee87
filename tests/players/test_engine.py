import copy
import itertools
import os
import pickle
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

import evo
from evo.arena.games import Batch, Pairing, play_batch, play_game
from evo.arena.swap2 import play_swap2
from evo.board.board import Board
from evo.board.points import parse_point, parse_points
from evo.board.rules import Colour, Outcome, Rule
from evo.errors import EvoError, SettingError
from evo.players import engine, engine_process
from evo.players.player import Forfeit
from evo.roster import player_named
from tests.commands import python_engine

MOCK = Path(__file__).with_name("mock_engine.py")
OPENING = tuple(parse_points("e5 f6"))


class Mock:
    def __init__(self, folder):
        self.folder = folder

    def name(self, fault=""):
        return python_engine("-S", MOCK, self.folder, fault)

    def player(self, fault="", budget=""):
        return closing(player_named(self.name(fault) + budget))

    def heard(self):
        return (self.folder / "heard").read_text().splitlines()

    def launches(self):
        return (self.folder / "processes").read_text().splitlines()

    def survivors(self):
        """Of the engines and their children, after a wait for the signals to land."""
        for _ in range(500):
            alive = []
            for number in " ".join(self.launches()).split():
                with suppress(psutil.NoSuchProcess):
                    if psutil.Process(int(number)).status() != psutil.STATUS_ZOMBIE:
                        alive.append(number)
            if not alive:
                break
            time.sleep(0.01)
        return alive


@pytest.fixture
def mock(tmp_path, monkeypatch):
    monkeypatch.setattr(engine, "SECONDS_TO_SETTLE", 0)
    monkeypatch.setattr(engine, "LOADING_PAUSE", 0)
    return Mock(tmp_path)


def two_games(mock, fault):
    with mock.player(fault) as player:
        pairings = [Pairing(0, 1, OPENING)] * 2
        return play_batch(Batch(9, Rule.FREESTYLE, {0: player, 1: player_named("tg1")}, pairings))


@pytest.mark.parametrize("habit", ["", "cr", "crlf", "chatter", "suggest", "linger", "loading"])
def test_one_process_plays_every_game(mock, habit):
    first, second = two_games(mock, habit)
    assert first == second
    assert not first.forfeit
    assert first.moves[2] == parse_point("a1")
    assert len(mock.launches()) == 1
    assert mock.heard()[-1] == "END"
    assert not mock.survivors()


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("hang", "gave no answer within 1.2 s"),
        ("exit", "exited with status 3"),
        ("orphan", "exited with status 4"),
        ("flood", "flooded its output"),
        ("flood_blank", "flooded its output"),
        ("flood_one_line", f"gave no answer within 1.2 s, after saying '{'x' * 120}'"),
        ("refuse", "answered 'ERROR too small'"),
        ("say:UNKNOWN", "answered 'UNKNOWN'"),
        ("say:4,4", "illegal move: 4,4 is already taken"),
        ("say:9,0", "illegal move: 9,0 is off the 9x9 board"),
        ("say:-1,-1", "illegal move: -1,-1 is off the 9x9 board"),
        ("mumble", r"exited with status 5, after saying '\x1b[2J'"),
    ],
)
def test_a_fault_costs_one_game_and_leaves_no_process(mock, monkeypatch, fault, reason):
    if fault in ("hang", "orphan", "flood_one_line"):
        monkeypatch.setattr(engine, "SECONDS_OF_GRACE", 1)
    first, second = two_games(mock, fault)
    assert first.outcome is Outcome.WHITE
    assert first.forfeit.endswith(f": {reason}")
    assert not second.forfeit
    assert len(mock.launches()) == 2
    assert not mock.survivors()


def test_an_engine_that_never_starts_forfeits(mock, monkeypatch):
    monkeypatch.setattr(engine, "SECONDS_TO_START", 0.2)
    with mock.player("mute") as player, pytest.raises(Forfeit, match="no answer within"):
        player.start(Board(), 0)


def test_what_the_engine_is_told(mock):
    board = Board(20, "renju", parse_points("h8 i9 g7"))
    with mock.player(budget=",ms=50,depth=3,nodes=900") as player:
        player.start(board, 0)
        board.play(player.move(board))
        board.play(parse_point("t20"))
        player.move(board)
    assert "; ".join(mock.heard()) == (
        "START 20; INFO rule 4; INFO timeout_turn 50; INFO timeout_match 0; INFO max_depth 3; "
        "INFO max_node 900; INFO thread_num 1; INFO time_left 2147483647; "
        "BOARD; 7,7,2; 8,8,1; 6,6,2; DONE; INFO time_left 2147483647; TURN 19,19; END"
    )


def test_a_position_out_of_sequence_is_sent_afresh(mock):
    with mock.player() as player:
        assert player.move(Board()) == parse_point("a1")
        assert player.move(Board(moves=parse_points("c3 d4"))) == parse_point("a1")
    commands = [line for line in mock.heard() if not line.startswith("INFO")]
    assert commands == ["START 15", "BEGIN", "START 15", "BOARD", "2,2,1", "3,3,2", "DONE", "END"]


@pytest.mark.parametrize("duplicate", [copy.copy, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_copy_gets_a_process_of_its_own(mock, duplicate):
    with mock.player() as player:
        player.start(Board(), 0)
        with closing(duplicate(player)) as twin:
            assert not play_game(Board(9), player, twin, ()).forfeit
    assert len(mock.launches()) == 2


def test_the_engine_outlives_the_thread_that_started_it(mock):
    with mock.player() as player:
        with ThreadPoolExecutor() as threads:
            threads.submit(player.start, Board(), 0).result()
        assert player.move(Board()) == parse_point("a1")
    assert len(mock.launches()) == 1


def test_nothing_outlives_a_killed_worker(mock):
    script = (
        "import sys; from evo.players.engine_process import EngineProcess;"
        "engine = EngineProcess(sys.argv[1:]); engine.send(['START 9'], 30);"
        "print(engine.receive(), flush=True); input()"
    )
    command = [sys.executable, "-c", script, sys.executable, str(MOCK), str(mock.folder)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as worker:
        assert worker.stdout.readline().strip() == b"OK"
        worker.kill()
    assert not mock.survivors()


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("", "needs a command"),
        ("no-such-engine --flag", "'no-such-engine' is not a program"),
        ("'unclosed", "No closing quotation"),
        (str(MOCK.parent), "is not a program"),
    ],
)
def test_a_bad_command_is_refused_up_front(command, cause):
    with pytest.raises(SettingError, match=cause):
        player_named(f"engine:{command}")


def test_no_shell_reads_the_command(mock):
    with closing(player_named(f"{mock.name()} > {mock.folder / 'redirected'}")) as player:
        player.start(Board(), 0)
    assert not (mock.folder / "redirected").exists()


def test_a_program_that_is_gone_by_the_game_forfeits(tmp_path):
    program = tmp_path / "my engine.exe"
    program.touch(0o755)
    player = player_named(f"engine:{program}")
    program.unlink()
    game = play_game(Board(), player, player_named("tg1"), ())
    assert "could not be started" in game.forfeit


def test_an_answer_to_swap2_that_had_no_search_is_asked_for_again(mock):
    with mock.player("loading") as player:
        assert player.swap2_answer(Board(9, moves="e5 f6 g7")).takes is Colour.BLACK


def test_an_engine_that_never_loads_forfeits_and_is_replaced(mock):
    first, second = two_games(mock, "stuck")
    assert first.forfeit.endswith("never finished loading")
    assert not second.forfeit


def test_pbrain_evo_searches_even_a_first_move_that_falls_due_while_it_loads():
    board = Board(moves=OPENING)
    with closing(player_named(python_engine("-m", "evo.cli.pbrain") + ",ms=30")) as player:
        player.start(board, 0)
        player.move(board)
        assert player._process.replies[0].startswith("MESSAGE depth 1 ")


def test_pbrain_evo_plays_as_its_genome_does():
    board, opponent = Board(rule="renju"), player_named("tg3")
    direct = play_game(board, player_named("champion,depth=3", Rule.RENJU), opponent, OPENING)
    name = python_engine("-m", "evo.cli.pbrain")
    with closing(player_named(f"{name},depth=3,ms=300000")) as player:
        assert play_game(board, player, opponent, OPENING)[:3] == direct[:3]


@pytest.mark.parametrize(
    ("stones", "reply", "added", "takes"),
    [
        ("", "0,0 1,0 2, 0", "a1 b1 c1", None),
        ("e5 f6 g7", "swap", "", Colour.BLACK),
        ("e5 f6 g7", "0,0", "a1", Colour.WHITE),
        ("e5 f6 g7", "0,0 1,0", "a1 b1", None),
        ("e5 f6 g7 h8 i9", "SWAP", "", Colour.BLACK),
        ("e5 f6 g7 h8 i9", "0,0", "a1", Colour.WHITE),
    ],
)
def test_an_engine_makes_each_choice_of_swap2(mock, stones, reply, added, takes):
    with mock.player(f"swap2:{reply}") as player:
        answer = player.swap2_answer(Board(9, moves=parse_points(stones)))
    assert answer == (tuple(parse_points(added)), takes)


@pytest.mark.parametrize("reply", ["SWAP", "0,0", "0,0 1,1 1,1", "0,0 1,1 9,9", "UNKNOWN"])
def test_an_engine_that_makes_no_offer_forfeits(mock, reply):
    with mock.player(f"swap2:{reply}") as player:
        game = play_swap2(Board(9), player, player_named("tg1"), player_named("unevolved"))
    assert (game.outcome, game.bargain) == (Outcome.WHITE, None)
    assert game.forfeit.startswith("engine:")


def test_time_in_which_the_job_was_suspended_does_not_count(mock, monkeypatch):
    def clock():
        """Each look at it finds that a minute has passed."""
        return next(minutes) * 60

    minutes = itertools.count()
    monkeypatch.setattr(engine_process, "time", SimpleNamespace(monotonic=clock))
    assert not any(game.forfeit for game in two_games(mock, "chatter"))


@pytest.mark.skipif(os.name == "nt", reason="it needs sh")
def test_an_engine_starts_in_its_own_folder_unless_it_has_arguments(tmp_path, monkeypatch):
    (program := tmp_path / "rival/pbrain").parent.mkdir()
    program.write_text("#!/bin/sh\nread line; touch was-here; echo OK\n")
    program.chmod(0o755)
    monkeypatch.chdir(tmp_path)
    for name, folder in (("engine:rival/pbrain", "rival"), ("engine:rival/pbrain a.cfg", ".")):
        with closing(player_named(name)) as player:
            player.start(Board(), 0)
        Path(folder, "was-here").unlink()


@pytest.mark.parametrize("games", [2, 1000])
def test_an_engine_that_forfeits_every_game_gets_no_rating(games):
    broken, results = python_engine("-S", "-c", "pass"), []
    with pytest.raises(EvoError, match=r"nothing to rate.*exited with status 0"):
        evo.match("tg1", broken, games, workers=1, on_result=results.append)
    assert not results


def test_a_tournament_rates_those_that_played_before_a_broken_engine():
    broken, results = python_engine("-S", "-c", "pass"), []
    with pytest.raises(EvoError, match="nothing to rate"):
        evo.tournament("tg1", "tg2", broken, games=2, workers=1, on_result=results.append)
    assert [rating.name for rating in results[0].ratings] == ["tg1", "tg2"]
