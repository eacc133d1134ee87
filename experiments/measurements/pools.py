"""Our process pool beside loky's executor: the cost of a task, and what a killed worker does.

python experiments/measurements/pools.py [KILLS]    (POSIX only)
"""

import logging
import os
import random
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from multiprocessing import active_children

from loky import BrokenProcessPool, ProcessPoolExecutor

from evo.workers.pool import ProcessPool

TASKS = 1000
RESULT_BYTES = 100_000  # a batch of long games
PATIENCE = 10  # seconds, after which a pool has hung

Map = Callable[[Callable[[int], object], Iterable[int]], Iterator[object]]


def started(kind: str) -> Map:
    map_tasks = (ProcessPool if kind == "ours" else ProcessPoolExecutor)(2).map
    list(map_tasks(time.sleep, [0.3] * 4))
    return map_tasks


def outlives_a_kill(map_tasks: Map) -> bool:
    """An executor that reports itself broken has passed, since it could be replaced."""

    def work() -> None:
        with suppress(BrokenProcessPool):
            for number, _ in enumerate(map_tasks(bytes, [RESULT_BYTES] * TASKS)):
                if number == TASKS // 10:
                    threading.Timer(random.uniform(0, 0.01), os.kill, victim).start()

    victim = active_children()[0].pid, signal.SIGKILL
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    thread.join(PATIENCE)
    return not thread.is_alive()


def trial(kind: str) -> None:
    """In a process of its own, since a pool that has hung cannot be shut down."""
    logging.disable()
    map_tasks = started(kind)
    began = time.perf_counter()
    list(map_tasks(abs, range(TASKS)))
    milliseconds = 1000 * (time.perf_counter() - began) / TASKS
    print(milliseconds, int(not outlives_a_kill(map_tasks)), flush=True)
    for worker in active_children():
        os.kill(worker.pid, signal.SIGKILL)
    os._exit(0)


def compare(kills: int) -> None:
    for kind in ("ours", "loky"):
        command = [sys.executable, __file__, "--trial", kind]
        outputs = (
            subprocess.check_output(command, stderr=subprocess.DEVNULL) for _ in range(kills)
        )
        costs, hangs = zip(*(map(float, output.split()) for output in outputs), strict=True)
        print(f"{kind}: {min(costs):.2f} ms a task; hung after {sum(hangs):.0f} of {kills} kills")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--trial"]:
        trial(sys.argv[2])
    else:
        compare(int(sys.argv[1]) if sys.argv[1:] else 10)
