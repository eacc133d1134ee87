"""What goes on around a job: terminals that close, notebooks, signals and users' settings."""

import os
import pty
import re
import subprocess
import sys
from pathlib import Path

import pytest
from matplotlib import rc_context

import evo
from evo.cli.main import COMMANDS
from evo.records.formats import read_records
from tests.commands import EVO_GOMOKU

PATIENCE = 300  # seconds, in case the kernels have to be compiled
HANGS_UP = """
import os, signal, evo
from evo.arena import matches
from evo.cli.main import main
def play(batch, play=matches.play_batch, batches=[]):
    if batches:
        os.kill(os.getpid(), signal.SIGHUP)
    batches.append(batch)
    return play(batch)
matches.play_batch, matches.MAX_BATCH_PAIRS = play, 1
signal.signal(signal.SIGHUP, signal.{})
main()
"""
MEETS_CTRL_C = """
import signal, sys
from evo.cli.main import main
class Importer:
    def find_spec(self, name, *_):
        if name == {!r}:
            try:
                signal.raise_signal(signal.SIGINT)
            except KeyboardInterrupt as error:
                raise ImportError("as a compiled module reports it") from error
sys.meta_path.insert(0, Importer())
main()
"""
MATCH = ["match", "tg1", "random", "--games", "6", "--workers", "1", "--save", "games.sgf"]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(evo.__file__).parents[1]))
    monkeypatch.chdir(tmp_path)


def ended(script, *arguments):
    command = [sys.executable, "-c", script, *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, check=False)


@pytest.mark.parametrize(("handler", "status", "games"), [("SIG_DFL", 129, 2), ("SIG_IGN", 0, 6)])
def test_a_hang_up_saves_the_games_and_nohup_plays_on(handler, status, games):
    assert ended(HANGS_UP.format(handler), *MATCH).returncode == status
    assert len(read_records(Path("games.sgf"))) == games


@pytest.mark.parametrize("module", ["typer", "numba"])
def test_ctrl_c_during_an_import_gives_no_traceback(module):
    process = ended(MEETS_CTRL_C.format(module), "solve", "--pos", "h8")
    assert (process.returncode, process.stderr) == (130, "Stopped.\n")


def test_a_job_outlives_its_terminal_and_a_notebooks_backend():
    screen, line = pty.openpty()
    command = [*EVO_GOMOKU, "tournament", *MATCH[1:]]
    environment = os.environ | {"TERM": "xterm", "MPLBACKEND": "of-the-notebook"}
    with subprocess.Popen(command, stdout=line, stderr=line, env=environment) as job:
        os.close(line)
        os.read(screen, 1)
        os.close(screen)
        assert job.wait(PATIENCE) == 0
    assert Path("tournament.png").exists()


def test_pictures_need_no_tex(cli, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with rc_context({"text.usetex": True}):
        cli("tournament", *MATCH[1:])
        cli("replay", "games.sgf", "--game", 1, "--out", "game.png")
    assert Path("tournament.png").exists() and Path("game.png").exists()


def test_a_tilde_is_the_home_folder(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(home := tmp_path / "home"))
    home.mkdir()
    (home / "book.txt").write_text("h8i9\n")
    evo.match("tg1", "tg2", 1, openings="~/book.txt", save="~/a.sgf")
    cli("replay", "~/a.sgf", "--save=~/b.pos")
    assert (home / "b.pos").read_text().startswith("h8i9")


def test_the_help_gives_each_commands_whole_summary(cli):
    summaries = re.split(rf"\n  (?:{'|'.join(COMMANDS)}) +", cli("--help"))[1:]
    assert len(summaries) == len(COMMANDS)
    assert not any("..." in summary for summary in summaries)
