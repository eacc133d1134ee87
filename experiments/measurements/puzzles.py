"""Time the solver on the public renju puzzles, and replay each line under an outside referee.

python experiments/measurements/puzzles.py [CORPUS]      (or set EVO_CORPUS)
"""

import json
import os
import statistics
import sys
import time
from pathlib import Path

import renju

from evo.board.board import Board
from evo.board.points import Point, coordinates, parse_points
from evo.board.rules import Colour, Rule
from evo.cli.output import print_table
from evo.search.solver import solve

MS = {"vcf": 1000, "vct": 10_000}
PASS = (-1, -1)


def read_puzzles(corpus: Path, kind: str) -> list[Board]:
    lines = (corpus / "positions/renju_wins.jsonl").read_text(encoding="utf-8").splitlines()
    return [
        Board.from_stones(
            [(point, colour) for colour in Colour for point in parse_points(puzzle[str(colour)])],
            Colour[puzzle["to_move"].upper()],
            rule=Rule.RENJU,
        )
        for puzzle in map(json.loads, lines)
        if puzzle["kind"] == kind
    ]


def referee_agrees(board: Board, line: list[Point]) -> bool:
    """Does the line end, just at its last move, in a win for the side to move?"""
    referee = renju.RenjuBoard(board_size=board.size, rule=str(board.rule))
    # A puzzle's stones need not alternate or be legal in any order, so they go in unjudged.
    for point, colour in board.stones():
        if len(referee.moves) % 2 != colour:
            referee.moves.append(list(PASS))
        referee.moves.append(list(coordinates(point)))
    if len(referee.moves) % 2 != board.to_move:
        referee.moves.append(list(PASS))
    for point in line:
        referee.play_move(*coordinates(point))
    return referee.status is renju.BoardStatus[f"{board.to_move.name}_WIN"]


def measure(corpus: Path, kind: str) -> list[object]:
    boards = read_puzzles(corpus, kind)
    solve(Board(), ms=1)  # loads the kernels
    times, nodes, proven, replayed = [], [], 0, 0
    for board in boards:
        start = time.perf_counter()
        solution = solve(board, ms=MS[kind], threes=kind == "vct")
        times.append(1000 * (time.perf_counter() - start))
        nodes.append(solution.nodes)
        proven += solution.win is True
        replayed += referee_agrees(board, solution.line)
    spread = f"{statistics.median(times):.1f}", f"{max(times):.0f}", f"{max(nodes):,}"
    return [kind, len(boards), MS[kind], proven, replayed, *spread]


if __name__ == "__main__":
    folder = sys.argv[1] if len(sys.argv) > 1 else os.environ.get("EVO_CORPUS")
    if not folder:
        sys.exit(__doc__)
    header = "kind,puzzles,limit ms,proven,replayed,median ms,most ms,most nodes"
    print_table(header.split(","), [measure(Path(folder), kind) for kind in MS])
