"""What population-based training gives: four networks against one, from good and bad settings.

python experiments/measurements/networks.py FOLDER [SEED ...]

It trains its runs in FOLDER, where they resume, and prints the table in the manual.
"""

import sys
from pathlib import Path

import evo
from evo.runs.settings import Settings

GENERATIONS, GAMES, NODES = 200, 1000, 1000
SLOW = {"learning_rate": Settings().learning_rate / 50}
ARMS = {
    "one": {},
    "four": {"networks": 4},
    "one-slow": SLOW,
    "four-slow": SLOW | {"networks": 4},
}
MATCHES = {
    "From a learning rate 50 times too low: four against one": ("four-slow", "one-slow"),
    "The same four, against one with the tuned rate": ("four-slow", "one"),
    "From the tuned settings: four against one": ("four", "one"),
    "The same at equal time": ("four-in-time", "one"),
}


def centres_for(folder: Path, seed: int) -> dict[str, evo.Agent]:
    in_time, runs = folder / f"four-in-time-{seed}.json", {}

    def keep_at_equal_time(generation: evo.Generation) -> None:
        if generation.row["seconds"] >= runs["one"].latest.seconds and not in_time.exists():
            evo.player(f"{folder}/four-{seed}:centre").save(in_time)

    for name, arm in ARMS.items():
        watcher = keep_at_equal_time if name == "four" else None
        settings = arm | {"seed": seed, "generations": GENERATIONS}
        runs[name] = evo.train(folder / f"{name}-{seed}", "long", on_progress=watcher, **settings)
    names = {name: f"{run.folder}:centre" for name, run in runs.items()} | {"four-in-time": in_time}
    return {arm: evo.player(f"{name},nodes={NODES}") for arm, name in names.items()}


def main(folder: str, *seeds: str) -> None:
    centres = [centres_for(Path(folder), int(seed)) for seed in seeds or "123"]
    for title, (first, second) in MATCHES.items():
        scores = [evo.match(each[first], each[second], GAMES).score for each in centres]
        by_seed = ", ".join(f"{score:.3f}" for score in scores)
        print(f"| {title} | {sum(scores) / len(scores):.3f} | {by_seed} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
