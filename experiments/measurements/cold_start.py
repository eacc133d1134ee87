"""What an empty kernel cache adds to `train`, in time and in the largest process's memory.

    python -m experiments.measurements.cold_start [RECIPE ...]

It measures whichever `evo` is on PYTHONPATH, or installed. The clock's time needs a quiet machine.
"""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

TINY = ["--generations", "1", "--population", "4", "--nodes", "50", "--set", "playoff_games=2"]


def train(recipe, folder, out):
    """Seconds by the clock and of the processors, and megabytes of the trainer and of any other."""
    command = [sys.executable, "-m", "evo", "train", "--out", out, "--workers", "2", *TINY]
    command += [] if recipe == "default" else [recipe]
    environment = os.environ | {"EVO_CACHE": str(folder / "cache")}
    began, used, peaks = time.perf_counter(), sum(os.times()[2:4]), {}
    trainer = psutil.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL)
    while trainer.poll() is None:
        with suppress(psutil.Error):
            for each in trainer, *trainer.children(recursive=True):
                peaks[each.pid] = max(peaks.get(each.pid, 0), each.memory_info().rss >> 20)
        time.sleep(0.1)
    assert trainer.returncode == 0, command
    seconds = time.perf_counter() - began, sum(os.times()[2:4]) - used
    return *seconds, peaks.pop(trainer.pid), max(peaks.values())


if __name__ == "__main__":
    for recipe in sys.argv[1:] or ["default", "long"]:
        with TemporaryDirectory() as name:
            for cache in "cold", "warm":
                clock, processor, trainer, other = train(recipe, Path(name), cache)
                print(
                    f"{recipe:8} {cache}: {clock:5.1f} s, {processor:5.1f} s of processor time; "
                    f"the trainer {trainer} MB, any other process {other} MB"
                )
