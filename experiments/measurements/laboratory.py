"""Fit variants of the network to one stored set of games, and compare them.

    python experiments/measurements/laboratory.py play games.npy
    python experiments/measurements/laboratory.py fit games.npy "" channels=64 td_lambda=0.5

A variant is settings joined by commas, over the recipe `long`. `moves` is how much of the set it
may see, and `reuse` how often it studies each move. Every network corrects the teacher's table.
"""

import argparse
import sys
import time
import tomllib
from dataclasses import replace
from pathlib import Path

import numpy as np

import evo
from evo.board.board import Board
from evo.genome.genome import Genome
from evo.genome.layout import Kind, as_kind
from evo.genome.weights import express
from evo.roster import genome_named
from evo.runs.experience import Experience, joined
from evo.runs.recipes import read_recipe
from evo.runs.settings import Settings
from evo.training.fitness import Round
from evo.training.learning.experience import first_game
from evo.training.learning.gradient import Objective
from evo.training.learning.optimiser import Optimiser, draw_batch, first_state
from evo.workers import start_workers

TEACHER = "champion2"
MOVES, TEACHER_NODES = 3_000_000, 300
HELD_OUT, MEASURED = 120_000, 100_000
# The losses of all variants are taken against the games' results, since λ changes the targets.
MEASURING_LAMBDA = 1.0
GAMES, NODES = 2000, 1000


def long_with(changes: dict[str, object]) -> Settings:
    return Settings().updated(*read_recipe(Path("long")), changes)


def play(path: Path) -> None:
    teacher, rng = genome_named(TEACHER), np.random.default_rng(0)
    settings = long_with({"nodes": TEACHER_NODES, "final_nodes": None, "foresight": 0.0})
    # Mirrored pairs of equal genomes would play each game twice.
    settings = settings.updated({"strategy": "asexual", "games": 1, "population": 1000})
    genes = as_kind(np.tile(teacher.genes, (settings.population, 1)), Kind.LEARNER)
    parts: list[Experience] = []
    with start_workers(1) as workers:
        while sum(map(len, parts)) < MOVES + HELD_OUT:
            guests = [evo.Agent(teacher)]
            results = Round(genes, guests, settings, 0, rng, [teacher.network]).play(workers)
            parts.append(results.experience)
            print(f"{sum(map(len, parts)):,} moves", file=sys.stderr)
    np.save(path, joined(parts))


def fit(games: Experience, variant: str) -> str:
    changes = tomllib.loads(variant.replace(",", "\n"))
    cut = first_game(games, HELD_OUT)
    held_out, seen = games[:cut], games[cut:][: changes.pop("moves", MOVES)]
    seen = seen[: first_game(seen, len(seen) - 1000)]
    settings, teacher = long_with(changes), genome_named(TEACHER)
    shape, rng = settings.network_shape, np.random.default_rng(settings.seed)
    (table,) = express(teacher.genes[None])
    optimiser = Optimiser(settings, shape)
    optimiser.train(replace(first_state(shape, rng), fresh_moves=1), table, rng)  # compiles

    began = time.process_time()
    state = replace(first_state(shape, rng), experience=seen, fresh_moves=len(seen))
    state = optimiser.train(state, table, rng)
    speed = state.steps * settings.batch / (time.process_time() - began)

    objective = Objective(Board(), shape, MEASURING_LAMBDA, 0)
    studied, unseen = (
        objective.losses(
            state.average, table, part, draw_batch(part, MEASURED, np.random.default_rng(0))
        )
        for part in (seen[: HELD_OUT * 2], held_out)
    )
    pupil = evo.Agent(Genome(teacher.genes, state.network), nodes=NODES)
    match = evo.match(pupil, f"{TEACHER},nodes={NODES}", GAMES, workers=1)
    return (
        f"| `{variant}` | {studied.value_loss:.4f} | {unseen.value_loss:.4f} "
        f"| {unseen.policy_loss:.3f} | {match.elo:+.0f} | {speed:,.0f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["play", "fit"])
    parser.add_argument("games", type=Path)
    parser.add_argument("variants", nargs="*")
    arguments = parser.parse_args()
    if arguments.job == "play":
        play(arguments.games)
    for variant in arguments.variants:
        print(fit(np.load(arguments.games), variant), flush=True)


if __name__ == "__main__":
    main()
