"""Speed as ratios measured side by side. Run it on a quiet machine:

uv run --group bench python experiments/speed.py
"""

import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
import pyspiel

import evo

ROUNDS = 5
GENERATIONS = 8


def open_spiel_moves_per_second() -> float:
    game, moves = pyspiel.load_game("gomoku"), 0
    began = time.perf_counter()
    while time.perf_counter() - began < 1:
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(random.choice(state.legal_actions()))
            moves += 1
    return moves / (time.perf_counter() - began)


def games_per_second(**workers: object) -> float:
    """Training games under the default recipe, once the workers have started, between play-offs."""
    marks = []

    def mark(generation: evo.Generation) -> None:
        marks.append((time.perf_counter(), generation.games))

    with tempfile.TemporaryDirectory() as folder:
        evo.train(
            folder,
            start="champion",
            generations=2 * GENERATIONS + 8,
            playoff_games=2,
            on_generation=mark,
            **workers,
        )
    (began, games_before), (ended, games_after) = marks[GENERATIONS], marks[-2]
    return (games_after - games_before) / (ended - began)


def seconds_for(*arguments: str) -> float:
    began = time.perf_counter()
    subprocess.run([sys.executable, "-m", "evo", *arguments], check=True, capture_output=True)
    return time.perf_counter() - began


def largest_process_megabytes() -> float:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "evo", "train", "--generations", "2", "--out", folder]
        trainer, peak = (
            psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL),
            0,
        )
        while trainer.poll() is None:
            try:
                peak = max(peak, *(p.memory_info().rss for p in [trainer, *trainer.children()]))
            except psutil.NoSuchProcess:
                continue
            time.sleep(0.02)
        assert (Path(folder) / "fitness.png").exists()
    return peak / 2**20


def measure() -> dict[str, float]:
    peer, speed = open_spiel_moves_per_second(), evo.bench()
    return {
        "OpenSpiel, million moves a second": peer / 1e6,
        "tg3 moves / OpenSpiel": speed.moves_per_second / peer,
        "search nodes / OpenSpiel": speed.nodes_per_second / peer,
        "two workers / one": games_per_second(workers=2) / games_per_second(workers=1),
        "--help, seconds": seconds_for("--help"),
        "a two-game match from launch, seconds": seconds_for(
            "match", "champion", "tg3", "--games=2"
        ),
    }


if __name__ == "__main__":
    rounds = [measure() for _ in range(ROUNDS)]
    for name in rounds[0]:
        figures = sorted(found[name] for found in rounds)
        print(f"{name:<40}{figures[ROUNDS // 2]:6.2f}  ({figures[0]:.2f} to {figures[-1]:.2f})")
    print(f"{'largest training process, MB':<40}{largest_process_megabytes():6.0f}")
