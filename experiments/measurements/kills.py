"""Kill a training run at random moments, and check that it ends as an undisturbed one does.

python experiments/measurements/kills.py [KILLS] [GENOME]
"""

import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

import evo

RECIPE = """
size = 9
population = 8
nodes = 30
playoff_every = 5
playoff_games = 8
playoff_nodes = 50
generations = 1_000_000
"""


def wait_for_progress(history: Path) -> None:
    def newest() -> int:
        return max(
            (int(path.stem) for path in history.parent.glob("generations/[0-9]*")), default=-1
        )

    before, deadline = newest(), time.monotonic() + 120
    while newest() == before:
        assert time.monotonic() < deadline, "training has hung"
        time.sleep(0.01)


def kill_at_random(folder: Path, kills: int, rng: random.Random) -> None:
    """Half of the kills hit the trainer, and half a worker. Most wait until games are under way."""
    command = [
        sys.executable,
        "-m",
        "evo",
        "train",
        "recipe.toml",
        "--out",
        "killed",
        "--workers",
        "2",
    ]
    while kills:
        trainer = psutil.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)
        try:
            for is_trainers_turn in (False, True)[-kills:]:
                if rng.random() < 0.8:
                    wait_for_progress(folder / "killed/history.csv")
                time.sleep(rng.uniform(0, 0.3))
                while not is_trainers_turn and not kill_a_worker(trainer, rng):
                    time.sleep(0.01)
                kills -= 1
            assert trainer.poll() is None, "the trainer gave up"
        finally:
            children = trainer.children(recursive=True)
            trainer.kill()
            trainer.wait()
        deadline = time.monotonic() + 10
        while any(map(is_alive, children)):
            assert time.monotonic() < deadline, "a worker outlived its trainer"
            time.sleep(0.02)


def kill_a_worker(trainer: psutil.Process, rng: random.Random) -> bool:
    with suppress(psutil.NoSuchProcess, IndexError):
        rng.choice([c for c in trainer.children() if "popen_loky" in " ".join(c.cmdline())]).kill()
        return True
    return False


def is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def check(folder: Path, kills: int, genome: str = "table") -> evo.Run:
    (folder / "recipe.toml").write_text(f"{RECIPE}genome = {genome!r}")
    kill_at_random(folder, kills, random.Random(0))
    goal = evo.Run(folder / "killed").generation + 2
    killed, calm = (
        evo.train(folder / name, folder / "recipe.toml", generations=goal, workers=1)
        for name in ("killed", "calm")
    )
    assert killed.digest == calm.digest
    assert killed.promotions == calm.promotions
    rows = (folder / "killed/history.csv").read_text().splitlines()[1:]
    assert [int(row.partition(",")[0]) for row in rows] == list(range(goal + 1))
    return killed


if __name__ == "__main__":
    kills = int(sys.argv[1]) if len(sys.argv) > 1 else 100
    with tempfile.TemporaryDirectory() as scratch:
        run = check(Path(scratch), kills, *sys.argv[2:])
        print(f"{kills} kills in {run.generation} generations: the same digest, and each row once")
