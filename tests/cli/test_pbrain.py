import os
import random
import subprocess
import sys
from contextlib import contextmanager

import psutil
import pytest
from pygomo import EngineClient

from evo.board.board import Board
from evo.board.points import coordinates, point_at
from evo.board.rules import RULE_CODES, Outcome, Rule
from evo.engine.settings import LEAST_MEMORY
from evo.genome.genome import Genome
from evo.genome.layout import unevolved
from evo.genome.storage import write_genome
from evo.players.random_player import RandomPlayer

PBRAIN = [sys.executable, "-m", "evo.cli.pbrain"]
FOUR = "START 15\nBOARD\n0,0,1\n1,0,1\n2,0,1\n3,0,1\n9,9,2\nDONE\n"


def pbrain(*arguments, given=b"", **environment):
    command, environment = [*PBRAIN, *map(str, arguments)], os.environ | environment
    return subprocess.run(command, input=given, env=environment, capture_output=True, timeout=300)


def replies(finished):
    assert (finished.returncode, finished.stderr) == (0, b"")
    lines = finished.stdout.decode("ascii").splitlines()
    return [line for line in lines if not line.startswith("MESSAGE")]


@contextmanager
def running(**environment):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with subprocess.Popen(PBRAIN, env=os.environ | environment, **pipes) as engine:
        try:
            yield engine
        finally:
            engine.kill()


@pytest.fixture(scope="module", autouse=True)
def warm_cache():
    assert pbrain("--warm").stdout.endswith(b"MESSAGE Ready to play.\n")


def test_pygomo_plays_it_under_each_rule_within_the_memory_it_asks_for():
    with EngineClient(PBRAIN[0], args=PBRAIN[1:]) as client:
        assert 'name="evo-gomoku"' in client.about()
        for rule in Rule:
            assert client.start(20)
            client.set_rule(RULE_CODES[rule])
            client.set_memory(LEAST_MEMORY)
            client.configure(max_depth=4)
            board, opponent = Board(20, rule), RandomPlayer()
            result = client.begin()
            while True:
                board.play(point_at(result.move.col, result.move.row))
                if board.outcome:
                    break
                board.play(opponent.move(board))
                result = client.turn(coordinates(board.moves[-1]))
            assert board.outcome is Outcome.BLACK
            assert client.takeback(result.move)
            assert client.restart()
        assert psutil.Process(client.process_id).memory_info().rss < LEAST_MEMORY


def test_nothing_heavy_is_imported_before_it_can_answer():
    script = "import sys, evo.cli.pbrain; print({'numpy', 'numba', 'typer'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b"set()"


def test_a_cold_cache_is_announced_and_does_not_hold_up_a_move(tmp_path):
    with running(EVO_CACHE=str(tmp_path)) as engine:
        assert engine.stdout.readline().startswith("MESSAGE Compiling")
        engine.stdin.write(f"INFO timeout_turn 200\n{FOUR}END\n")
        assert engine.stdout.read() == "OK\nMESSAGE no search: still loading\n4,0\n"
        assert engine.wait(10) == 0


def test_stop_and_end_cut_a_search_short():
    with running() as engine:
        engine.stdin.write("START 15\nINFO timeout_turn 600000\nBEGIN\n")
        assert "7,7\n" in engine.stdout
        engine.stdin.write("TURN 0,0\nYXSTOP\n")
        assert engine.stdout.readline().startswith("MESSAGE depth")
        assert "," in next(line for line in engine.stdout if not line.startswith("MESSAGE"))
        engine.stdin.write("TURN 14,14\nEND\n")
        assert engine.wait(10) == 0


def test_it_does_not_search_on_when_its_manager_has_gone():
    with running() as engine:
        engine.stdin.write("START 15\nINFO timeout_turn 600000\nTURN 7,7\n")
        assert any(line.startswith("MESSAGE depth 12") for line in engine.stdout)
        engine.stdin.close()
        engine.stdout.close()
        assert engine.wait(30) == 0


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_what_came_before_end_is_answered(line_end):
    given = f"\ufeff{FOUR}\n end \nABOUT\n".replace("\n", line_end).encode()
    assert replies(pbrain(given=given)) == ["OK", "4,0"]


def test_any_genome_plays_and_the_end_of_input_ends_it(tmp_path):
    write_genome(tmp_path / "mine.json", Genome(unevolved()))
    finished = pbrain("--player", tmp_path / "mine.json", given=FOUR.encode())
    assert replies(finished) == ["OK", "4,0"]


def test_noise_does_not_stop_it():
    noise = random.Random(0).randbytes(100_000) + b"x" * 1_000_000
    *complaints, started, move = replies(pbrain(given=noise + f"\n{FOUR}END\n".encode()))
    assert {line.split()[0] for line in complaints} == {"UNKNOWN"}
    assert (started, move) == ("OK", "4,0")


@pytest.mark.parametrize("given", [b"", f"{FOUR}END\n".encode()])
def test_a_bad_player_is_named_to_the_manager_and_the_user(given):
    finished = pbrain(given=given, EVO_PLAYER="missing.json")
    assert finished.returncode == 2
    assert b"ERROR missing.json" in finished.stdout
    (line,) = finished.stderr.splitlines()
    assert line.startswith(b"error: missing.json")


def test_a_bad_option_costs_one_line():
    finished = pbrain("--players")
    assert finished.returncode == 2
    assert finished.stderr.splitlines() == [b"error: unrecognized arguments: --players"]
