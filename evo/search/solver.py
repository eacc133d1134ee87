"""The plain front of the forced-win solver."""

import math
import time
from functools import cache
from typing import NamedTuple

import numpy as np

from evo.board.board import Board
from evo.board.points import Point
from evo.errors import IllegalMoveError
from evo.search.budget import LIMITS, Budget
from evo.search.fours import ATTEMPT, BOUND, MOST_FOURS, Attempt, find_fours
from evo.search.proof import FINDING, IMPOSSIBLE, PROOF, prove
from evo.search.proof_moves import THREAT_FOURS
from evo.search.state import clock, plain_interrupts

GLANCE = 1 << 11  # the nodes, and the entries of a table, that settle most positions
LONG_BOUNDS = 1 << 21  # 32 MB
SHORT_BOUNDS = 1 << 18  # 4 MB, for the few fours of a threat
FINDINGS = 1 << 21  # 48 MB


class Solution(NamedTuple):
    """Whether the side to move has a forced win: None if the budget ran out first."""

    win: bool | None
    line: list[Point]  # both sides' moves, up to the five or the defender's foul
    nodes: int
    by_fours: bool = False  # the line is a win by fours alone, and none has fewer


def solve(
    board: Board, ms: int | None = None, nodes: int | None = None, threes: bool = True
) -> Solution:
    """Look for the shortest win by fours, and then, with `threes`, for one by fours and threes.

    False rules out only the kinds of win that were looked for. Without `ms` the result is
    repeatable. The board is left as it was.
    """
    budget = Budget(nodes=nodes, ms=ms)
    if board.outcome is not None:
        raise IllegalMoveError("the game is over, so there is no win to find")
    if budget.ms:
        _load_kernels(threes)
    start = time.perf_counter()
    seconds = budget.ms / 1000 if budget.ms else math.inf
    max_nodes = budget.nodes or LIMITS["nodes"]
    attempt = np.zeros(1, ATTEMPT)[0]

    # Idle fours can be played in so many orders that they would otherwise use up the budget.
    share = 0.5 if threes else 1
    with plain_interrupts():
        line = _win_by_fours(attempt, board, math.ceil(share * max_nodes), start + share * seconds)
        by_fours = bool(line)
        if threes and not line:
            _allow(attempt, max_nodes, start + seconds)
            line = _Prover(attempt, board).winning_line()
    win = True if line else None if attempt["stopped"] else False
    return Solution(win, line, int(attempt["nodes"]), by_fours)


@cache
def _load_kernels(threes: bool) -> None:
    """Compiling and loading must not count against a time limit."""
    solve(Board(), threes=threes)
    clock()


def _allow(attempt: Attempt, max_nodes: int, deadline: float) -> None:
    attempt["max_nodes"], attempt["deadline"], attempt["stopped"] = max_nodes, deadline, False
    attempt["next_check"] = min(attempt["nodes"] + GLANCE, max_nodes)


def _line_of(attempt: Attempt) -> list[Point]:
    return list(attempt["line"][: attempt["length"]].tolist())


def _win_by_fours(attempt: Attempt, board: Board, max_nodes: int, deadline: float) -> list[Point]:
    to_move = board.to_move
    board.refresh()
    try:
        # Clearing the large table takes far longer than most searches, so a small one goes first.
        for entries, allowance in ((GLANCE, min(GLANCE, max_nodes)), (LONG_BOUNDS, max_nodes)):
            _allow(attempt, allowance, deadline)
            if find_fours(attempt, board.position, np.zeros(entries, BOUND), MOST_FOURS):
                return _line_of(attempt)
            if not attempt["stopped"] or attempt["nodes"] >= max_nodes:
                break
    finally:
        board.drop_search_stones(to_move)
    return []


class _Prover:
    """Proves a win by fours and threes, then plays one line of the proof on its own board."""

    def __init__(self, attempt: Attempt, board: Board) -> None:
        self.attempt = attempt
        self.board = board.copy()
        self.attacker = board.to_move
        self.proof = np.zeros(1, PROOF)[0]
        self.proof["attacker"], self.proof["root_count"] = self.attacker, len(board.moves)
        self.bounds = np.zeros(SHORT_BOUNDS, BOUND)
        self.findings = np.zeros(FINDINGS, FINDING)

    def winning_line(self) -> list[Point]:
        """Empty if there is no win, or the budget ran out."""
        line = []
        while self.board.outcome is None:
            self.board.refresh()
            moves = self._attack() if self.board.to_move is self.attacker else [self._defence()]
            if not moves or self.attempt["stopped"]:
                return []
            for move in moves:
                self.board.play(move)
            line += moves
        return line

    def _attack(self) -> list[Point]:
        """The closing fours, or else the winning move with the smallest proof, if there is one."""
        if find_fours(self.attempt, self.board.position, self.bounds, THREAT_FOURS):
            return _line_of(self.attempt)
        return [point for point, wins in self._moves_by_effort() if wins][:1]

    def _defence(self) -> Point:
        """The defence that was the most work to beat. With none, a stone in the threat's way."""
        if defences := self._moves_by_effort():
            return defences[-1][0]
        allowed = self.board.allowed_points()
        in_the_way = [point for point in _line_of(self.attempt) if point in allowed]
        return (in_the_way or allowed or self.board.empty_points())[0]

    def _moves_by_effort(self) -> list[tuple[Point, bool]]:
        """Settle the position, and list its moves, each with whether it is proven to succeed."""
        tables = self.bounds, self.findings
        prove(self.proof, self.attempt, self.board.position, *tables, IMPOSSIBLE, IMPOSSIBLE)
        choices = self.proof["choices"][len(self.board.moves)]
        moves = np.sort(choices["moves"][: choices["count"]], order="nodes")
        return [(Point(int(move["point"])), move["to_win"] == 0) for move in moves]
