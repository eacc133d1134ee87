"""Strength against training time, for a table, an evolved network and a learner.

python experiments/measurements/training_time.py train FOLDER [MINUTES]
python experiments/measurements/training_time.py play FOLDER OPENINGS

Training takes twenty processor-hours, or stops at the age of MINUTES, and goes on where it stopped.
Play on a quiet machine. It prints the table of docs/explanations/strength.md, and draws it too.
"""

import sys
from pathlib import Path

import numpy as np
from ablation import train_for
from matplotlib.figure import Figure

import evo
from evo.report.figures import save_figure, tidy

AGES = {3: "3 minutes", 10: "10 minutes", 40: "40 minutes", 140: "2⅓ hours"}
AGES |= {420: "7 hours", 1200: "20 hours"}
# The recipe, the seed and the last age of each kind. The learner is the run of the champion.
KINDS = {
    "table": ("network", 1, 10),
    "network": ("network", 1, 10),
    "learner": ("long", 2034, 1200),
}
ANCHOR, BUDGET, GAMES = "champion1", "ms=10", 60  # the games of each pair


def train(folder: Path, most_minutes: str = "inf") -> None:
    for kind, (recipe, seed, last) in KINDS.items():
        settings = {"genome": kind, "seed": seed, "generations": 10**6}
        for before, age in zip((0, *AGES), AGES, strict=False):
            path = folder / f"{kind}-{age}.json"
            if age <= min(last, float(most_minutes)) and not path.exists():
                run = train_for(folder / kind, 60 * (age - before), settings, recipe)
                evo.Agent(run.centre_genome()).save(path)


def play(folder: Path, openings: str) -> None:
    paths = {(kind, age): folder / f"{kind}-{age}.json" for kind in KINDS for age in AGES}
    names = {entrant: f"{path},{BUDGET}" for entrant, path in paths.items() if path.exists()}
    result = evo.tournament(f"{ANCHOR},{BUDGET}", *names.values(), games=GAMES, openings=openings)
    ratings = zip(names, result.ratings[1:], strict=True)
    elos = {entrant: (rating.elo, *rating.elo_interval) for entrant, rating in ratings}
    cells = {entrant: "{:+.0f} ({:+.0f} to {:+.0f})".format(*elo) for entrant, elo in elos.items()}
    for age, words in AGES.items():
        print("|", " | ".join([words, *(cells.get((kind, age), "") for kind in KINDS)]), "|")
    draw(elos, folder / "training-time.png")


def draw(elos: dict[tuple[str, int], tuple[float, float, float]], path: Path) -> None:
    figure = Figure(figsize=(7, 3.8), layout="constrained")
    axes = figure.subplots()
    for kind in KINDS:
        rows = [(age, *figures) for (its_kind, age), figures in elos.items() if its_kind == kind]
        ages, elo, low, high = np.transpose(rows)
        axes.errorbar(ages, elo, (elo - low, high - elo), marker="o", capsize=3, label=kind)
    axes.set(xscale="log", xlabel="processor time", ylabel=f"Elo above {ANCHOR}")
    axes.set_xticks(list(AGES), AGES.values())
    axes.minorticks_off()
    axes.legend(frameon=False)
    tidy(axes, "Strength at 10 ms a move, with 95% intervals")
    save_figure(figure, path)


if __name__ == "__main__":
    {"train": train, "play": play}[sys.argv[1]](Path(sys.argv[2]), *sys.argv[3:])
