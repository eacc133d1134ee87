"""How near `train --minutes` ends to its limit, from launch to exit, on a warm cache.

python experiments/measurements/deadlines.py [MINUTES ...]
"""

import subprocess
import sys
import tempfile
import time

RECIPES = {"default": [], "long": ["long"]}
WARM_UP = ["--generations", "1", "--population", "4", "--set", "playoff_games=2"]


def timed(*arguments: str) -> tuple[float, float]:
    """The seconds that it took, and its longest silence."""
    with tempfile.TemporaryDirectory() as scratch:
        command = [sys.executable, "-m", "evo", "train", "--out", f"{scratch}/run", *arguments]
        command += ["--mirror", f"{scratch}/mirror"]
        times = [time.monotonic()]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as trainer:
            times += [time.monotonic() for _ in trainer.stdout]
        assert trainer.returncode == 0
        times.append(time.monotonic())
    return times[-1] - times[0], max(map(float.__sub__, times[1:], times))


if __name__ == "__main__":
    for name, recipe in RECIPES.items():
        timed(*recipe, *WARM_UP)
        for minutes in sys.argv[1:] or ["1", "10"]:
            seconds, silence = timed(*recipe, "--minutes", minutes)
            print(
                f"{name}, --minutes {minutes}: {seconds:.1f} s; silent for {silence:.0f} s at most"
            )
