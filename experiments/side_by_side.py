"""Compare two kinds of workers on the default recipe.

The two runs take turns generation by generation and play the same games, so a machine whose speed
drifts is fair to both.
"""

import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from evo.arena.workers import Workers
from evo.roster import founders_named
from evo.training.trainer import Trainer
from evo.training.writer import open_for_training

WARM_UP = 3  # generations that are not timed
TIMED = 20
WISHES = {"start": "champion", "playoff_games": 2, "playoff_nodes": 10}


def speed_ratio(first: Workers, second: Workers) -> float:
    """How many times as fast `first` trains as `second`. Their digests must agree."""
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        runs = []
        for name, workers in (("first", first), ("second", second)):
            writer = stack.enter_context(open_for_training(Path(scratch, name), WISHES))
            founders = founders_named(writer.settings.start, writer.settings)
            runs.append(Trainer(writer, stack.enter_context(workers), founders).generations())
        seconds = [0.0, 0.0]
        for number in range(WARM_UP + TIMED):
            digests = set()
            for side, run in enumerate(runs):
                began = time.perf_counter()
                digests.add(next(run).population.digest)
                seconds[side] += (time.perf_counter() - began) * (number >= WARM_UP)
            assert len(digests) == 1
    return seconds[1] / seconds[0]
