"""What evolution and learning each give: `long` with either alone, at equal processor time.

python experiments/measurements/ablation.py FOLDER [SECONDS]

It trains three runs in FOLDER, and prints the tournament that compares them.
"""

import sys
import time
from pathlib import Path

import evo

# Each part alone is spared the other's cost.
ARMS = {
    "both": {},
    "evolution": {"genome": "table"},
    "learning": {"aberrance": 0.0, "foresight": 0.0},
}


def train_for(
    folder: Path, seconds: float, settings: dict[str, object], recipe: str = "long"
) -> evo.Run:
    """One worker plays in this process, so that one clock counts games and learning alike."""
    end = time.process_time() + seconds
    return evo.train(
        folder, recipe, workers=1, on_generation=lambda _: time.process_time() >= end, **settings
    )


if __name__ == "__main__":
    folder, seconds = Path(sys.argv[1]), float(sys.argv[2]) if sys.argv[2:] else 240
    for name, settings in ARMS.items():
        run = train_for(folder / name, seconds, settings)
        print(f"{name}: {run.generation} generations, {run.games:,} games")
    centres = [f"{folder / name}:centre,ms=5" for name in ARMS]
    print("evo-gomoku tournament", *centres, "--games 200")
