"""The built-in hidden layer's value, written as a user's model: its strength and its pace.

python experiments/measurements/model_layer.py FOLDER [GENERATIONS [SEED ...]]
"""

import sys
import time
from pathlib import Path

import numpy as np

import evo
from evo.genome.layout import USUAL_UNITS as UNITS

MEANS, SPREADS = evo.feature_scales()
FIRST = 2  # as in the built-in layer, the counts of lone stones are left out
INPUTS = 2 * (len(MEANS) - FIRST)


def layer(genes: np.ndarray, mine: np.ndarray, theirs: np.ndarray, board: np.ndarray) -> float:
    inputs = np.empty(INPUTS + 1)
    for feature in range(FIRST, len(MEANS)):
        inputs[2 * (feature - FIRST)] = (mine[feature] - MEANS[feature]) / SPREADS[feature]
        inputs[2 * (feature - FIRST) + 1] = (theirs[feature] - MEANS[feature]) / SPREADS[feature]
    inputs[INPUTS] = 1
    signals, value = genes[UNITS:].reshape(UNITS, INPUTS + 1) @ inputs, 0.0
    silence = 0.5 * inputs.sum()
    for unit in range(UNITS):
        activity = min(max(100 * (signals[unit] - silence), 0), 512)
        value += (1 - unit % 2 * 2) * (2 * genes[unit]) ** 4 * activity
    return value


def measure(folder: Path, **keywords: object) -> str:
    marks = []
    run = evo.train(
        folder,
        "network",
        workers=1,
        on_progress=lambda each: marks.append((time.process_time(), each.games)),
        **keywords,
    )
    seconds, games = np.subtract(marks[-1], marks[0])
    centre = evo.Agent(run.centre_genome(), nodes=1000)
    match = evo.match(centre, "champion1,nodes=1000", 1000, workers=1)
    return f"{match.score:.3f} against champion1, {games / seconds:.0f} games a second"


if __name__ == "__main__":
    home, numbers = Path(sys.argv[1]), [int(word) for word in sys.argv[2:]]
    model = evo.Model(layer, genes=UNITS * (INPUTS + 2))
    for seed in numbers[1:] or (1, 2, 3):
        shared = {"generations": numbers[0] if numbers else 200, "seed": seed}
        print(f"seed {seed}, built in: {measure(home / f'built-in-{seed}', **shared)}")
        print(f"seed {seed}, as a model: {measure(home / f'model-{seed}', model=model, **shared)}")
