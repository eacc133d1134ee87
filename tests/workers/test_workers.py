import logging
import math
import os
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from types import SimpleNamespace

import numpy as np
import pytest

from evo.errors import EvoError
from evo.workers import start_workers
from evo.workers.base import OutOfTimeError
from evo.workers.parcels import Label, ParcelCache


def test_results_come_in_order_and_worker_logs_reach_the_parent(caplog):
    def shout(number):
        logging.getLogger("evo.test").warning("task %d", number)
        time.sleep(0.02)
        return number, os.getpid()

    with start_workers(2) as workers:
        numbers, pids = zip(*workers.map(shout, range(30)), strict=True)
    assert list(numbers) == list(range(30))
    assert os.getpid() not in pids
    assert {f"task {number}" for number in range(30)} <= set(caplog.messages)


def test_a_killed_worker_is_replaced_and_its_task_replayed(tmp_path):
    def die_once(number):
        if number == 3 and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return number

    with start_workers(2) as workers:
        assert list(workers.map(die_once, range(8))) == list(range(8))
    assert (tmp_path / "died").exists()


def test_a_tasks_error_is_raised_and_the_workers_stay_usable(monkeypatch, caplog):
    def fail(error):
        raise error

    monkeypatch.setattr("evo.workers.pool.MOST_WAITED_ON", 1)  # as with many workers on Windows
    with start_workers(2) as workers:
        for error in (ZeroDivisionError, ConnectionError, EOFError):
            with pytest.raises(error):
                list(workers.map(fail, [error]))
        pids = set(workers.map(lambda _: os.getpid(), range(2)))
        abandoned = workers.map(time.sleep, [0, 0.05, 0.05, 0.05])
        next(abandoned)
        abandoned.close()
        assert list(workers.map(abs, [-1, -2, -3])) == [1, 2, 3]
        assert set(workers.map(lambda _: os.getpid(), range(4))) <= pids
    assert "died" not in caplog.text


@pytest.mark.parametrize(("count", "seconds"), [(1, 0.01), (2, 30)])
def test_a_deadline_ends_the_tasks_and_the_workers_stay_usable(count, seconds):
    with start_workers(count) as workers:
        workers.deadline = time.monotonic() + 0.05
        with pytest.raises(OutOfTimeError):
            list(workers.map(time.sleep, [seconds] * 10))
        workers.deadline = math.inf
        assert list(workers.map(abs, [-1, -2])) == [1, 2]


def test_a_task_that_always_kills_ends_in_an_error(monkeypatch):
    monkeypatch.setattr("evo.workers.pool.MAX_FRUITLESS_RESTARTS", 1)
    with start_workers(2) as workers, pytest.raises(EvoError, match="keep dying"):
        list(workers.map(os._exit, [1]))


def test_more_workers_than_memory_holds_are_refused(monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=500 << 20))
    with pytest.raises(EvoError, match="500 MB is free; use --workers 3 or fewer"):
        start_workers(4)


def test_threads_start_workers_at_once_and_leave_the_main_module_alone(monkeypatch):
    main, seen, start = sys.modules["__main__"], [], BaseProcess.start

    def watched_start(process):
        seen.append(sys.modules["__main__"])
        start(process)

    def negate(numbers):
        with start_workers(2) as workers:
            return list(workers.map(lambda number: -number, numbers))

    monkeypatch.setattr(BaseProcess, "start", watched_start)
    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(negate, [(1, 2), (3, 4)])) == [[-1, -2], [-3, -4]]
    assert seen == [main] * 4


def test_a_large_array_is_sent_once_and_a_task_gets_its_own_copy(monkeypatch):
    def spoil(array):
        array += 1
        return array.sum()

    sent, send = [], Connection.send
    monkeypatch.setattr(
        Connection, "send", lambda pipe, job: sent.extend(job[1]) or send(pipe, job)
    )
    with start_workers(2) as workers:
        for _ in range(2):
            assert list(workers.map(spoil, [np.zeros(50_000)] * 6)) == [50_000] * 6
    assert len(sent) == 2


def test_a_cache_drops_what_has_lain_longest(monkeypatch):
    monkeypatch.setattr("evo.workers.parcels.SPARE_ROOM", 10)
    cache, (a, b, c) = ParcelCache(), (Label(name, 10, False) for name in "abc")
    answers = [cache.restock([label]) for label in (a, b, a, c, b)]
    assert answers == [({"a"}, []), ({"b"}, []), (set(), []), ({"c"}, ["b"]), ({"b"}, ["a"])]
