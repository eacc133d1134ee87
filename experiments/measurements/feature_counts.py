"""The mean and the spread of each feature's count, as `evo/genome/features.py` rounds them.

python experiments/measurements/feature_counts.py [GAMES]
"""

import sys

import numpy as np

import evo
from evo.genome.features import FEATURE_COUNTS, FEATURE_NAMES

if __name__ == "__main__":
    games = int(sys.argv[1]) if sys.argv[1:] else 1000
    match = evo.match("champion1,nodes=200", "champion1,nodes=300", games, workers=1)
    counts = []
    for game in match.games:
        board = evo.Board()
        for move in game.moves[:-5][:60]:  # the last few are forced
            board.play(move)
            board.refresh()
            counts += list(FEATURE_COUNTS[board.position["patterns"]].sum(axis=1))
    for name, mean, spread in zip(
        FEATURE_NAMES, np.mean(counts, 0), np.std(counts, 0), strict=False
    ):
        print(f"{name:26} {mean:6.1f} {spread:6.1f}")
