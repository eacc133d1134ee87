"""Speed as ratios measured side by side. Run it on a quiet machine:

uv run --group bench python experiments/measurements/speed.py [ENGINE]

With the command of an engine that reports its speed as Rapfi does, it is timed too.
"""

import random
import re
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path

import psutil
import pyspiel

import evo
from evo.arena.books import book
from evo.arena.openings import Purpose
from evo.board.points import coordinates
from evo.board.rules import Rule

ROUNDS = 5
GENERATIONS = 8
MILLISECONDS = 100


def open_spiel_moves_per_second() -> float:
    """At its fastest: every game's moves are shuffled beforehand."""
    game, moves = pyspiel.load_game("gomoku"), 0
    orders = [random.sample(range(225), 225) for _ in range(4000)]
    began = time.perf_counter()
    for order in orders:
        state = game.new_initial_state()
        apply_action, is_terminal = state.apply_action, state.is_terminal
        for action in order:
            apply_action(action)
            if is_terminal():
                break
        moves += state.move_number()
    return moves / (time.perf_counter() - began)


@cache
def positions() -> list[evo.Board]:
    """From the first moves of some games."""
    player, boards = evo.player("champion,nodes=5000"), []
    for opening in book(15, Rule.FREESTYLE, Purpose.EVALUATION)[:6]:
        board = evo.Board(moves=opening)
        while board.outcome is None and len(board.moves) < 16:
            boards.append(board.copy())
            board.play(player.move(board))
    return boards[::3]


def nodes_per_second(name: str) -> float:
    searcher = evo.player(f"{name},ms={MILLISECONDS}").searcher
    searcher.think(positions()[0])
    searcher.forget()
    began = time.perf_counter()
    nodes = sum(searcher.think(board).nodes for board in positions())
    return nodes / (time.perf_counter() - began)


def engine_nodes_per_second(command: str) -> float:
    """By its own account, which leaves out its start and the protocol."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    nodes = seconds = 0.0
    with subprocess.Popen([command], cwd=Path(command).parent, **pipes) as engine:
        print(f"START 15\nINFO timeout_turn {MILLISECONDS + 30}", file=engine.stdin)
        for board in positions():
            stones = [
                "{},{},{}".format(*coordinates(point), 1 + (len(board.moves) - number) % 2)
                for number, point in enumerate(board.moves)
            ]
            print("BOARD", *stones, "DONE", sep="\n", file=engine.stdin, flush=True)
            while not re.match(r"\d+,\d+", line := engine.stdout.readline()):
                assert line, "the engine has exited"
                if found := re.search(r"Speed (\d+)K .* Time (\d+)ms", line):
                    nodes += int(found[1]) * int(found[2])
                    seconds += int(found[2]) / 1000
        engine.communicate("END\n")
    return nodes / seconds


def games_per_second(**workers: object) -> float:
    """Training games under the default recipe, once the workers have started, between play-offs."""
    marks = []

    def mark(generation: evo.Generation) -> None:
        marks.append((time.perf_counter(), generation.games))

    with tempfile.TemporaryDirectory() as folder:
        evo.train(
            folder,
            start="champion1",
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
    table, learner = nodes_per_second("champion1"), nodes_per_second("champion")
    return {
        "OpenSpiel, million moves a second": peer / 1e6,
        "tg3 moves / OpenSpiel": speed.moves_per_second / peer,
        "the table, million nodes a second": table / 1e6,
        "the table's nodes / OpenSpiel": table / peer,
        "the learner's nodes / the table's": learner / table,
        **{
            f"the learner's / {Path(command).name}": learner / engine_nodes_per_second(command)
            for command in sys.argv[1:]
        },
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
