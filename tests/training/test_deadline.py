"""`minutes`, by a clock that only games move."""

from functools import partial

import pytest

import evo
from evo.workers.base import InProcess
from tests.runs import TINY


class Clock(InProcess):
    """Workers that take a minute to start, and then a second for each game."""

    def __init__(self):
        self.now = 0.0

    def prepare(self, warm_up):
        self.now += 60

    def map(self, function, tasks):
        def timed(task):
            work = task.args[0] if isinstance(task, partial) else task
            self.now += len(getattr(work, "pairings", ()))
            return function(task)

        return super().map(timed, tasks)


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr("time.monotonic", lambda: clock.now)
    return clock


@pytest.mark.slow
def test_compiling_and_the_last_play_off_lie_inside_it(tmp_path, clock):
    settings = TINY | {"playoff_games": 8, "playoff_every": 99, "max_moves": 10}
    run = evo.train(tmp_path, minutes=15, workers=clock, **settings)
    assert 0.8 * 900 < clock.now <= 900
    assert (run.state, run.curve.dates[-1].generation) == ("finished", run.generation)
    assert run.generation > 8


def test_a_generation_that_overruns_is_dropped(tmp_path, clock, caplog):
    def pause(_):
        clock.now += 1000

    caplog.set_level("INFO")
    run = evo.train(tmp_path, minutes=15, workers=clock, on_progress=pause, **TINY)
    assert (run.generation, run.state) == (0, "stopped")
    assert "ran out before generation 1" in caplog.text
    assert evo.train(tmp_path, generations=1, workers=clock).generation == 1


def test_a_new_run_gets_its_first_generation_however_late(tmp_path, clock):
    assert evo.train(tmp_path, minutes=0.1, workers=clock, **TINY).generation == 0


def test_a_first_generation_that_stalls_ends_too(tmp_path, clock):
    with pytest.raises(evo.EvoError, match="ran out before the first generation"):
        evo.train(tmp_path, minutes=0.1, workers=clock, **TINY | {"games": 30})
    assert evo.train(tmp_path, generations=0, workers=clock).generation == 0
