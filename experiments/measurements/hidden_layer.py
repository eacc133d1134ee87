"""An evolved network and a table, side by side at equal processor time.

python experiments/measurements/hidden_layer.py train FOLDER
python experiments/measurements/hidden_layer.py play FOLDER

Training takes two processor-hours, and goes on where it stopped. Play on a quiet machine.
The table is trained as the network is, but without the layer.
"""

import sys
from itertools import product
from pathlib import Path

from ablation import train_for

import evo
from evo.runs.recipes import read_recipe
from evo.runs.settings import Settings
from evo.training.plan import LAYER_SURVIVORS

STRATEGIES, SEEDS, KINDS = ("averaging", "asexual"), (1, 2, 3), ("network", "table")
MINUTES = 10
POPULATION = Settings().updated(*read_recipe(Path("network"))).population


def train(folder: Path) -> None:
    for strategy, seed, kind in product(STRATEGIES, SEEDS, KINDS):
        name = f"{strategy}-{seed}-{kind}"
        settings = {"strategy": strategy, "seed": seed, "genome": kind, "generations": 10**6}
        if strategy == "asexual":  # a layer's default, for the table too
            settings["survival"] = LAYER_SURVIVORS / POPULATION
        if not (path := folder / f"{name}.json").exists():
            run = train_for(folder / name, 60 * MINUTES, settings, "network")
            evo.Agent(run.centre_genome()).save(path)


def play(folder: Path) -> None:
    for strategy, seed in product(STRATEGIES, SEEDS):
        network, table = (folder / f"{strategy}-{seed}-{kind}.json" for kind in KINDS)
        report(network, Path("champion1"), "nodes=1000", 1000)
        report(network, table, "ms=10", 400)


def report(player: Path, opponent: Path, budget: str, games: int) -> None:
    match = evo.match(f"{player},{budget}", f"{opponent},{budget}", games)
    score = "{:.3f} ({:.3f} to {:.3f})".format(match.score, *match.score_interval)
    elo = "{:+.0f} Elo ({:+.0f} to {:+.0f})".format(match.elo, *match.elo_interval)
    print(f"{player.stem} against {opponent.stem}, {budget}: {score}, {elo}", flush=True)


if __name__ == "__main__":
    {"train": train, "play": play}[sys.argv[1]](Path(sys.argv[2]))
