"""What reading a very long run costs: `status`, a plot and a play-off, at 2,000 and 20,000 dates.

python experiments/measurements/many_dates.py

The runs are simulated: a real one's last generation is repeated, and its centres gain 30 Elo with
each doubling. Run it on a quiet machine.
"""

import math
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

import evo
from evo.arena.ratings import score_of
from evo.runs.history import line_of
from evo.runs.layout import CENTRES, CHECKPOINTS, HISTORY, RATINGS, path_of
from evo.runs.ratings import Meeting
from evo.training.rating import DATES_BACK

PAIRS = 100  # of games, in a meeting


def meeting(first: int, second: int, rng: np.random.Generator) -> Meeting:
    scores = rng.binomial(2, score_of(30 * math.log2(first / second)), PAIRS) / 2
    return Meeting(first, second, 2 * PAIRS, PAIRS, scores.sum(), scores @ scores)


def simulate(folder: Path, dates: int) -> int:
    """A default run with so many dates. Gives its last generation."""
    run, rng = evo.train(folder, generations=50, nodes=20), np.random.default_rng(0)
    first, checkpoint, date = run.generation, run.latest, run.curve.dates[-1]
    row = {name: each[-1] for name, each in run.history.items() if np.isfinite(each[-1])}

    def clock(generation: int) -> dict[str, int]:
        games, seconds = (int(total * generation / first) for total in (run.games, date.seconds))
        return {"generation": generation, "games": games, "seconds": seconds}

    last = first * dates
    for generation in range(2 * first, last + 1, first):
        earlier = (generation - first * back for back in DATES_BACK)
        meetings = [meeting(generation, other, rng) for other in earlier if other > 0]
        news = clock(generation) | {"centre": generation, "meetings": meetings}
        date.model_copy(update=news).write(path_of(folder, RATINGS, generation))
        os.link(path_of(folder, CENTRES, first), path_of(folder, CENTRES, generation))
    with (folder / HISTORY).open("a") as history:
        history.writelines(line_of(row | clock(each)) for each in range(first + 1, last + 1))
    _, games, seconds = clock(last).values()
    totals = {"total_games": games, "seconds": seconds, "work": checkpoint.work * dates * 100}
    aged = replace(checkpoint, generation=last, last_rated=last, **totals)
    aged.write(path_of(folder, CHECKPOINTS, last))
    return last


def cost_of(*arguments: object) -> tuple[float, float]:
    """A command's seconds, and the megabytes of its largest process."""
    began = time.perf_counter()
    command = [sys.executable, "-m", "evo", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return time.perf_counter() - began, usage.ru_maxrss / 1024


def costs(folder: Path, dates: int) -> dict[str, tuple[float, float]]:
    goal = simulate(folder, dates) + 1
    found = {
        "`status`": cost_of("status", folder),
        "`plot`": cost_of("plot", folder),
        "A play-off": cost_of("train", "--out", folder, "--generations", goal, "--json"),
    }
    assert path_of(folder, RATINGS, goal).exists()
    return found


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        few, many = (costs(Path(scratch, str(dates)), dates) for dates in (2000, 20_000))
    for name, (seconds, megabytes) in many.items():
        print(f"| {name} | {few[name][0]:.1f} s | {seconds:.1f} s | {megabytes:.0f} MB |")
