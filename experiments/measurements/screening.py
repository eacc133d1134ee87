"""Which way seven settings of `long` should move, from eight real runs of equal processor time.

python experiments/measurements/screening.py FOLDER

It is a fractional factorial design: each setting is high in four runs, among which every other
setting is high twice. It keeps the runs in FOLDER, and prints the table in the manual.
"""

import sys
from itertools import product
from pathlib import Path

import numpy as np
from ablation import train_for

import evo

SECONDS, GAMES, NODES = 1000, 2000, 2000
LEVELS = {
    "reuse": (1.25, 2.5),
    "nodes": (280, 640),
    "td_lambda": (0.55, 0.82),
    "exploration": (0.02, 0.08),
    "learning_rate": (0.004, 0.01),
    "policy_weight": (0.07, 0.25),
    "weight_decay": (0.05, 0.25),
}
DESIGN = np.array(
    [(a, b, c, a ^ b, a ^ c, b ^ c, a ^ b ^ c) for a, b, c in product((0, 1), repeat=3)]
)
SHARED = {"growth_generations": 4000, "playoff_every": 100_000, "rating_nodes": 100}


def elo_of(folder: Path, number: int) -> float:
    centre = folder / f"{number}.json"
    if not centre.exists():
        arm = {key: LEVELS[key][level] for key, level in zip(LEVELS, DESIGN[number], strict=True)}
        run = train_for(folder / str(number), SECONDS, SHARED | arm | {"seed": 100 + number})
        evo.player(f"{run.folder}:centre").save(centre)
    return evo.match(f"{centre},nodes={NODES}", f"champion2,nodes={NODES}", GAMES).elo


if __name__ == "__main__":
    elos = np.array([elo_of(Path(sys.argv[1]), number) for number in range(len(DESIGN))])
    print("Elo of the runs:", *elos.round())
    for (key, (low, high)), is_high in zip(LEVELS.items(), DESIGN.T == 1, strict=True):
        print(f"| `{key}` | {low} | {high} | {elos[is_high].mean() - elos[~is_high].mean():+.0f} |")
