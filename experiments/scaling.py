"""How training scales: with time, with the population, and on Dask. Run it on a quiet machine.

python experiments/scaling.py [long] [population] [serial] [stop] [dask]
"""

import signal
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import psutil

import evo
from evo.api.training import train_with
from evo.workers.base import InProcess

SMALL = {"size": 7, "population": 4, "nodes": 10, "playoff_games": 4, "playoff_nodes": 10}
QUIET = {"start": "champion", "playoff_games": 2, "playoff_nodes": 10}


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
            scratch / f"{size}-{nodes}",
            QUIET | {"population": size, "nodes": nodes, "generations": last},
            on_generation=lambda _, w=workers, m=marks: m.append((time.perf_counter(), w.busy)),
        )
        whole, parallel = (
            (end - start) / last for start, end in zip(marks[0], marks[-1], strict=True)
        )
        print(
            f"{size} genomes at {nodes} nodes: {whole:.3f} s a generation, "
            f"{1000 * (whole - parallel):.1f} ms serial ({1 - parallel / whole:.2%})"
        )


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


def dask(scratch: Path) -> None:
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        processes=True,
        protocol="tcp",
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
    ) as cluster:
        for turn in range(3):
            places = {"local": {"workers": 2}, "dask": {"scheduler": cluster.scheduler_address}}
            local, remote = (
                seconds_a_generation(scratch / f"{name}{turn}", 20, **place)
                for name, place in places.items()
            )
            is_same = len({evo.Run(scratch / f"{name}{turn}").digest for name in places}) == 1
            print(f"Dask runs at {local / remote:.0%} of local speed; same digest: {is_same}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (long, population, serial, stop, dask)}
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder))
