"""Games a second of `evo.evaluate` in a loop beside `evo.train`, on the same populations.

python experiments/measurements/evaluate_speed.py [WORKERS [GENERATIONS]]

Training is timed from generation to generation with no play-off, so at its quickest.
"""

import sys
import tempfile
import time
from itertools import pairwise
from statistics import median

import evo

ROUNDS = 3
UNTIMED = 3  # generations, in which the workers load their kernels


def measure(workers: int, generations: int, seed: int) -> tuple[float, float]:
    marks: list[tuple[float, evo.Generation]] = []
    with tempfile.TemporaryDirectory() as folder:
        evo.train(
            folder,
            workers=workers,
            seed=seed,
            generations=UNTIMED + generations,
            playoff_every=10**6,
            playoff_games=2,
            on_progress=lambda generation: marks.append((time.perf_counter(), generation)),
        )
    games = training = evaluating = 0.0
    for (began, last), (ended, generation) in pairwise(marks[:-1]):
        start = time.perf_counter()
        evo.evaluate(generation.population.genes, generation.number, workers=workers)
        has_playoff = generation.number.bit_count() == 1
        if generation.number > UNTIMED and not has_playoff:
            evaluating += time.perf_counter() - start
            training += ended - began
            games += generation.games - last.games
    return games / training, games / evaluating


def main(workers: int = 2, generations: int = 30) -> None:
    ratios = []
    for seed in range(ROUNDS):
        training, evaluating = measure(workers, generations, seed)
        ratios.append(evaluating / training)
        print(f"train {training:,.0f} games/s, evaluate {evaluating:,.0f}: {ratios[-1]:.0%}")
    print(f"Median: {median(ratios):.0%}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
