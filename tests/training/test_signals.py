import os
import signal
import subprocess
import sys

import psutil
import pytest

import evo
from experiments.measurements import kills
from tests.commands import EVO_GOMOKU
from tests.runs import TINY, write_recipe


@pytest.mark.slow
@pytest.mark.parametrize("genome", ["table", "learner"])
def test_random_kills_end_in_the_same_digest(tmp_path, genome):
    assert kills.check(tmp_path, 6, genome).generation > 2


@pytest.mark.parametrize(
    ("workers", "signals"),
    [
        (2, [signal.SIGINT] * 2),
        (1, [signal.SIGINT]),
        pytest.param(2, [signal.SIGINT], marks=pytest.mark.slow),
        pytest.param(2, [signal.SIGTERM], marks=pytest.mark.slow),
    ],
)
def test_a_signal_stops_training_and_says_how_to_resume(tmp_path, workers, signals):
    recipe = write_recipe(tmp_path / "r.toml", generations=10**6, nodes=3000)
    arguments = ["train", str(recipe), "--out", str(tmp_path / "run"), "--workers", str(workers)]
    arguments += ["--mirror", str(tmp_path)]
    trainer = psutil.Popen(
        EVO_GOMOKU + arguments, stderr=subprocess.PIPE, text=True, start_new_session=True
    )
    try:
        kills.wait_for_progress(tmp_path / "run/history.csv")
        for number in signals:
            os.killpg(trainer.pid, number)  # as a terminal does: to the workers too
        _, printed = trainer.communicate(timeout=60)
    finally:
        if trainer.poll() is None:
            trainer.kill()
    assert trainer.returncode == 128 + signals[0]
    assert printed.splitlines()[-1].endswith(f"To resume: evo-gomoku {' '.join(arguments)}")
    assert "Traceback" not in printed
    run = evo.Run(tmp_path / "run")
    assert len((run.folder / "history.csv").read_text().splitlines()) == run.generation + 2
    mirror = evo.Run(tmp_path / "run.zip")
    assert (mirror.digest, mirror.state) == (run.digest, "stopped")


def test_a_script_needs_no_main_guard_and_may_define_opponents(tmp_path):
    (tmp_path / "script.py").write_text(f"""
import evo

class First(evo.Player):
    name = "first"
    def move(self, board):
        return board.empty_points()[0]

run = evo.train({str(tmp_path / "run")!r}, generations=2, workers=2, opponents=[First()], **{TINY})
print(run.generation)
""")
    assert subprocess.check_output([sys.executable, tmp_path / "script.py"], timeout=120) == b"2\n"
