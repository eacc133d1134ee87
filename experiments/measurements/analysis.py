"""Threads, several lines, and how far an analysis can be trusted. Time it on a quiet machine.

python experiments/measurements/analysis.py [threads] [duel] [lines] [blocks] [stress] [protocol]
"""

import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from functools import cache
from itertools import cycle
from unittest.mock import patch

import evo
from evo.arena.books import book
from evo.arena.games import play_game
from evo.arena.openings import Purpose
from evo.board.board import Board
from evo.board.rules import Colour, Rule
from evo.roster import genome_named
from evo.search.budget import Budget
from evo.search.searcher import is_forced
from evo.search.state import PROVEN

ROUNDS = 5


def self_play() -> Iterator[Board]:
    """Every position of some games."""
    player = evo.player("champion,nodes=2000")
    for opening in book(15, Rule.FREESTYLE, Purpose.EVALUATION):
        board = Board(moves=opening)
        player.start(board, 0)
        while board.outcome is None:
            yield board.copy()
            board.play(player.move(board))


@cache
def open_positions() -> list[Board]:
    return [Board(moves=each) for each in book(15, Rule.FREESTYLE, Purpose.EVALUATION)[:12]]


def timed(budget: Budget, lines: int = 1) -> tuple[int, float]:
    """The nodes and the seconds of a fresh analysis of each position."""
    agent, nodes, seconds = evo.player("champion"), 0, 0.0
    agent.think(open_positions()[0], Budget(depth=4, threads=budget.threads))
    for board in open_positions():
        agent.start(board, 0)
        began = time.perf_counter()
        nodes += agent.think(board, budget, runners_up=lines - 1).nodes
        seconds += time.perf_counter() - began
    return nodes, seconds


def spread(ratios: list[float]) -> str:
    return f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"


def threads() -> None:
    def speed(count: int) -> float:
        nodes, seconds = timed(Budget(ms=200, threads=count))
        return nodes / seconds

    print(
        "Nodes a second, two threads over one:",
        spread([speed(2) / speed(1) for _ in range(ROUNDS)]),
    )


def duel() -> None:
    match = evo.match("champion,ms=50,threads=2", "champion,ms=50", 400, workers=1)
    print(
        "Two threads against one: {:.3f} ({:.3f} to {:.3f})".format(
            match.score, *match.score_interval
        )
    )


def lines() -> None:
    ratios = [timed(Budget(depth=14), 3)[1] / timed(Budget(depth=14))[1] for _ in range(ROUNDS)]
    print("Three lines against one, time to depth 14:", spread(ratios))


def blocks() -> None:
    """A block's chance, against what the same budget finds for the attacker a move later."""
    agent, budget, lost, flattered = evo.player("champion"), Budget(nodes=50_000), 0, 0
    forced = (board for board in self_play() if is_forced(board))
    for _ in range(200):
        while True:
            board = next(forced)
            agent.start(board, 0)
            thought = agent.think(board, budget)
            board.play(thought.move)
            if board.outcome is None and thought.plies_to_five != -2:
                break
        agent.start(board, 0)
        if agent.think(board, budget).score >= PROVEN:
            lost += 1
            flattered += thought.chance > 0.1
    print(f"Of 200 forced blocks, {lost} then prove lost, and {flattered} of those showed over 10%")


def stress() -> None:
    """An illegal move or a crash raises. Every announced win that does not come is checked.

    So small a search sometimes loses sight of a true win, on one thread too.
    """
    unwon, budget = [], Budget(nodes=2000, threads=4)
    seats = {
        rule: [evo.Agent(genome_named("champion", rule), budget) for _ in Colour] for rule in Rule
    }
    with patch("evo.system.machine.usable_cores", return_value=budget.threads):
        for number, rule in zip(range(2000), cycle(Rule)):
            opening = book(15, rule, Purpose.EVALUATION)[number // len(Rule)]
            game = play_game(Board(rule=rule), *seats[rule], opening)
            assert not game.forfeit, game
            unwon += [
                Board(rule=rule, moves=game.moves[: ply + 1])
                for ply, score in enumerate(game.scores, len(opening))
                if (score or 0) >= PROVEN and game.outcome.score_for(Colour(ply % 2)) < 1
            ]
    false = [board for board in unwon if not is_lost(board)]
    print(f"In 2,000 games on four threads, {len(unwon)} announcements of a win did not come true.")
    print(f"A deep search on one thread confirms all but {len(false)}.", *false, sep="\n")


def is_lost(board: Board) -> bool:
    judge = evo.Agent(genome_named("champion", board.rule), nodes=20_000_000)
    return judge.think(board).score <= -PROVEN


def protocol() -> None:
    """From `TURN` to the answer, with the smallest search, on a crowded 26x26 board."""
    # Pairs of stones in staggered rows leave no line open.
    owners = {(x, y): 1 + (x // 2 + y) % 2 for y in range(24) for x in range(26)}
    stones = [f"{x},{y},{owner}" for (x, y), owner in list(owners.items())[:600]]
    command = [sys.executable, "-c", "from evo.cli.pbrain import main; main()"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as engine:

        def answer(*lines: str) -> str:
            print(*lines, sep="\n", file=engine.stdin, flush=True)
            while (line := engine.stdout.readline().strip()).startswith("MESSAGE"):
                pass
            assert line[:1].isdigit() or line == "OK", line
            return line

        answer("START 26", "INFO timeout_turn 60000", "INFO max_node 1")
        theirs = next(stone[:-2] for stone in reversed(stones) if stone.endswith("2"))
        ours, times = answer("BOARD", *stones, "DONE"), []
        for _ in range(100):
            answer(f"TAKEBACK {ours}")
            answer(f"TAKEBACK {theirs}")
            began = time.perf_counter()
            ours = answer(f"TURN {theirs}")
            times.append(1000 * (time.perf_counter() - began))
        engine.communicate("END\n")
    print("Milliseconds a move at 600 stones:", spread(times))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (threads, duel, lines, blocks, stress, protocol)}
    for name in sys.argv[1:] or parts:
        parts[name]()
