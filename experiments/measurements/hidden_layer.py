"""What a hidden layer adds to a table that is trained alike, at equal processor time.

python experiments/measurements/hidden_layer.py train FOLDER
python experiments/measurements/hidden_layer.py play FOLDER

Training takes two processor-hours, and goes on where it stopped. Play on a quiet machine.
"""

import sys
from itertools import product
from pathlib import Path

from ablation import train_for

import evo

STRATEGIES, SEEDS, KINDS = ("averaging", "asexual"), (1, 2, 3), ("network", "table")
MINUTES = (3, 10)


def train(folder: Path) -> None:
    for strategy, seed, kind in product(STRATEGIES, SEEDS, KINDS):
        name = f"{strategy}-{seed}-{kind}"
        settings = {"strategy": strategy, "seed": seed, "genome": kind, "generations": 10**6}
        for before, minutes in zip((0, *MINUTES), MINUTES, strict=False):
            if not (path := folder / f"{name}-{minutes}.json").exists():
                run = train_for(folder / name, 60 * (minutes - before), settings, "network")
                evo.Agent(run.centre_genome()).save(path)


def play(folder: Path) -> None:
    for strategy, seed in product(STRATEGIES, SEEDS):
        network, table = (folder / f"{strategy}-{seed}-{kind}-{MINUTES[-1]}.json" for kind in KINDS)
        for opponent, budget, games in (("champion1", "nodes=1000", 1000), (table, "ms=10", 400)):
            match = evo.match(f"{network},{budget}", f"{opponent},{budget}", games)
            low, high = match.score_interval
            print(f"{network.stem} against {Path(opponent).stem}, {budget}:", end=" ")
            print(f"{match.score:.3f} ({low:.3f} to {high:.3f})", flush=True)


if __name__ == "__main__":
    {"train": train, "play": play}[sys.argv[1]](Path(sys.argv[2]))
