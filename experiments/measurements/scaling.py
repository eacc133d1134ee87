"""How training scales: with time, with the population, and on Dask. Run it on a quiet machine.

python experiments/measurements/scaling.py [PART ...]

The parts are long, population, serial, busy, pair, stop, dask and hundred.
"""

import signal
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
import psutil
from distributed import LocalCluster

import evo
from evo.api.training import layers_from
from evo.arena.games import Batch
from evo.training.learning.lessons import Lesson
from evo.training.plan import plan_run
from evo.training.runner import train_with
from evo.training.trials import Trial
from evo.workers.base import InProcess
from evo.workers.cluster import Cluster

SMALL = {"size": 7, "population": 4, "nodes": 10, "playoff_games": 4, "playoff_nodes": 10}
QUIET = {"start": "champion1", "playoff_games": 2, "playoff_nodes": 10}
SILENT = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def long(scratch: Path) -> None:
    print("generation  ms a generation  ms to resume  MB in memory  MB on disk")
    for goal in (1000, 2000, 5000, 10_000):
        stamps = [time.perf_counter()]
        evo.train(
            scratch,
            generations=goal,
            workers=1,
            on_generation=lambda _, stamps=stamps: stamps.append(time.perf_counter()),
            **SMALL,
        )
        pace = statistics.median(after - before for before, after in pairwise(stamps[-500:]))
        began = time.perf_counter()
        evo.train(scratch, workers=1)
        resuming = time.perf_counter() - began
        memory = psutil.Process().memory_info().rss / 2**20
        disk = sum(path.stat().st_size for path in scratch.rglob("*")) / 2**20
        print(f"{goal:>10}{1000 * pace:>17.1f}{1000 * resuming:>14.1f}{memory:>14.0f}{disk:>12.1f}")


def seconds_a_generation(folder: Path, generations: int, **settings: object) -> float:
    run = evo.train(folder, generations=generations, **QUIET, **settings)
    return statistics.median(after - before for before, after in pairwise(run.history["seconds"]))


def population(scratch: Path) -> None:
    small, large = (
        seconds_a_generation(scratch / str(size), generations, population=size, workers=1)
        for size, generations in ((64, 15), (640, 3))
    )
    print(f"64 genomes: {small:.2f} s a generation; 640: {large:.2f} s; ratio {large / small:.1f}")


class TimedWorkers(InProcess):
    busy = 0.0

    def map(self, function, tasks):
        for task in tasks:
            began = time.perf_counter()
            result = function(task)
            self.busy += time.perf_counter() - began
            yield result


def serial(scratch: Path) -> None:
    """The share of a generation that only the trainer can do: breeding, drawing and saving."""
    for size, nodes, last in ((64, 200, 16), (640, 200, 2), (64, 20_000, 1)):
        workers, marks = TimedWorkers(), []
        train_with(
            workers,
            plan_run(
                scratch / f"{size}-{nodes}",
                [QUIET, {"population": size, "nodes": nodes, "generations": last}],
            ),
            lambda _, w=workers, m=marks: m.append((time.perf_counter(), w.busy)),
        )
        whole, parallel = (
            (end - start) / last for start, end in zip(marks[0], marks[-1], strict=True)
        )
        print(
            f"{size} genomes at {nodes} nodes: {whole:.3f} s a generation, "
            f"{1000 * (whole - parallel):.1f} ms serial ({1 - parallel / whole:.2%})"
        )


def busy(scratch: Path) -> None:
    """The `long` recipe at the budget of its middle hours, on two workers and with play-offs."""
    marks = []

    def mark(_: evo.Generation) -> None:
        trainer = psutil.Process()
        workers = sum(sum(child.cpu_times()[:2]) for child in trainer.children())
        marks.append((time.perf_counter(), time.process_time(), workers))

    settings = {"start": "champion", "nodes": 2000, "generations": 7, "workers": 2}
    evo.train(scratch, "long", on_generation=mark, **settings)
    wall, trainer, workers = np.subtract(marks[-2], marks[1])
    print(f"Of two cores, the workers use {workers / wall / 2:.1%}", end=", ")
    print(f"and the trainer {trainer / wall / 2:.1%}.")


def pair(scratch: Path) -> None:
    """The default run on two workers, against two runs of one worker side by side."""

    def games_a_second(*runs: tuple[str, int]) -> float:
        command = [sys.executable, "-m", "evo", "train", "--generations", "100"]
        trainers = [
            subprocess.Popen(
                [*command, "--out", scratch / name, "--workers", str(workers)], **SILENT
            )
            for name, workers in runs
        ]
        assert not any(trainer.wait() for trainer in trainers)
        lasts = (evo.Run(scratch / name).latest for name, _ in runs)
        return sum(last.total_games / last.seconds for last in lasts)

    for attempt in range(3):
        together = games_a_second((f"both{attempt}", 2))
        apart = games_a_second((f"left{attempt}", 1), (f"right{attempt}", 1))
        print(f"{together:.0f} games a second against {apart:.0f}: {together / apart:.1%}")


def stop(scratch: Path) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        for workers in ("1", "2"):
            command = [sys.executable, "-m", "evo", "train", "--out", scratch, "--workers", workers]
            trainer = subprocess.Popen([*command, "--nodes", "100000"], stderr=subprocess.DEVNULL)
            time.sleep(3)
            began = time.perf_counter()
            trainer.send_signal(number)
            trainer.wait()
            print(f"{number.name}, {workers} workers: {time.perf_counter() - began:.2f} s to stop")


def loopback_cluster(threads: int) -> LocalCluster:
    return LocalCluster(
        n_workers=2,
        threads_per_worker=threads,
        processes=True,
        protocol="tcp",
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
    )


def dask(scratch: Path) -> None:
    """A default run of 200 generations from launch to exit, on new Dask workers."""

    def seconds_for(name: str, *place: str) -> float:
        command = [sys.executable, "-m", "evo", "train", "--generations", "200", *place]
        began = time.perf_counter()
        subprocess.run([*command, "--out", scratch / name], check=True, capture_output=True)
        return time.perf_counter() - began

    local = seconds_for("local", "--workers", "2")
    with loopback_cluster(threads=1) as cluster:
        remote = seconds_for("dask", "--scheduler", cluster.scheduler_address)
    is_same = evo.Run(scratch / "local").digest == evo.Run(scratch / "dask").digest
    print(f"{local:.0f} s and {remote:.0f} s: {local / remote:.0%}; same digest: {is_same}")


class SleepingCluster(Cluster):
    """A task sleeps for as long as its work would take, and answers with copies of a sample."""

    SAMPLE = 8
    slept = 0.0

    def __init__(self, scheduler: str) -> None:
        super().__init__(scheduler)
        self._samples: dict[object, tuple[float, object]] = {}

    def map(self, function, tasks):
        naps = [self._nap(function, task) for task in tasks]
        for nap, result in zip(naps, super().map(_sleep_through, naps), strict=True):
            self.slept += nap[1]
            yield result

    def _nap(self, function, task) -> tuple[object, float, object]:
        if isinstance(task, partial):  # among chores
            function, task = task.func, task.args[0]
        if isinstance(task, Lesson):
            return task, self._seconds_a_move(task) * task.state.fresh_moves, None
        if not isinstance(task, Trial | Batch):
            return None, 0, function(task)
        seconds, sample = self._sample(function, task)
        return task, seconds * len(task.pairings), sample

    def _seconds_a_move(self, lesson: Lesson) -> float:
        if not lesson.state.fresh_moves:
            return 0
        if Lesson not in self._samples:
            began = time.thread_time()
            lesson()
            self._samples[Lesson] = (time.thread_time() - began) / lesson.state.fresh_moves, None
        return self._samples[Lesson][0]

    def _sample(self, function, task: Trial | Batch) -> tuple[float, object]:
        """The seconds of one game of this kind, and some real results."""
        players = [task] if isinstance(task, Trial) else task.players.values()
        kind = function, *(getattr(player, "budget", None) for player in players)
        if kind not in self._samples:
            few = replace(task, pairings=(task.pairings * self.SAMPLE)[: self.SAMPLE])
            function(replace(few, pairings=few.pairings[:1]))
            began = time.thread_time()
            results = function(few)
            self._samples[kind] = (time.thread_time() - began) / self.SAMPLE, results
        return self._samples[kind]


def _sleep_through(nap):
    task, seconds, sample = nap
    time.sleep(seconds)
    if isinstance(task, Lesson):
        return task.state
    if task is None:
        return sample
    games = len(task.pairings)
    if isinstance(task, Batch):
        return (sample * games)[:games]
    outcomes, experience = (sample.outcomes * games)[:games], (sample.experience * games)[:games]
    errors = np.zeros((len(task.genes), 2), np.int64)
    return sample._replace(outcomes=outcomes, errors=errors, experience=experience)


def hundred(scratch: Path) -> None:
    """`cluster` with eight networks on 100 simulated cores. Only the trainer and Dask work."""
    marks = []
    layers = layers_from("cluster", {"start": "champion", "generations": 6, "networks": 8})
    with (
        loopback_cluster(threads=50) as cluster,
        SleepingCluster(cluster.scheduler_address) as workers,
    ):
        train_with(
            workers,
            plan_run(scratch, layers),
            lambda _: marks.append((time.perf_counter(), workers.slept)),
        )
    wall, slept = np.subtract(marks[-2], marks[2])
    print(f"Generations 3 to 5, with a play-off: {slept:.0f} s of work in {wall:.0f} s,", end=" ")
    print(f"{slept / wall:.0f} times as fast as one core")


if __name__ == "__main__":
    parts = {
        part.__name__: part for part in (long, population, serial, busy, pair, stop, dask, hundred)
    }
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder))
