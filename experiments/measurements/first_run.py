"""The first command and `train tg`, beside another version; and how the fitness curve follows Elo.

python experiments/measurements/first_run.py FOLDER OTHER_CLONE [cold] [tg] [curve]

Run `uv sync` in both clones first, since their dependencies differ. Time it on a quiet machine.
"""

import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

import evo

CLONE = Path(__file__).parents[2]


def timed(clone: Path, cache: Path, *arguments: object) -> float:
    """The seconds that `train` takes, from launch to exit."""
    environment = os.environ | {"EVO_CACHE": str(cache)}
    command = [clone / ".venv/bin/evo-gomoku", "train", *map(str, arguments)]
    began = time.perf_counter()
    subprocess.run(command, env=environment, check=True, capture_output=True)
    return time.perf_counter() - began


def cold(folder: Path, clones: dict[str, Path]) -> None:
    ours, other = (
        timed(clone, folder / f"{name}-cache", "--out", folder / name)
        for name, clone in clones.items()
    )
    match = evo.match(*(f"{folder / name},nodes=1000" for name in clones), 1000)
    print(f"The first command: {ours:.0f} s against {other:.0f} s, or {ours / other:.2f} times.")
    print(f"Its champion scores {match.score:.3f} against the other's {match.score_interval}.")


def tg(folder: Path, clones: dict[str, Path]) -> None:
    """On the caches that `cold` filled. Both play the same number of training games."""
    ours, other = (
        timed(clone, folder / f"{name}-cache", "tg", "--out", folder / f"{name}-tg")
        for name, clone in clones.items()
    )
    print(f"train tg: {ours:.0f} s against {other:.0f} s, or {other / ours:.2f} times the games.")


def curve(folder: Path, _: dict[str, Path]) -> None:
    for seed in range(3):
        run = evo.train(folder / ("ours" if seed == 0 else f"seed-{seed}"), seed=seed)
        dates, elos = np.array([(each.generation, each.elo) for each in run.curve.ratings]).T
        means = run.history["fitness_mean"][dates.astype(int)]
        correlation = np.corrcoef(means, elos)[0, 1]
        print(f"Seed {seed}: from {means[0]} to {means[-1]}; a correlation of {correlation:.3f}.")


if __name__ == "__main__":
    home, both = Path(sys.argv[1]), {"ours": CLONE, "other": Path(sys.argv[2])}
    for part in (cold, tg, curve):
        if part.__name__ in sys.argv[3:] or not sys.argv[3:]:
            part(home, both)
