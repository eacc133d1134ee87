"""The plain front of the forced-win solver."""

import math
import time
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from evo.board.board import Board
from evo.board.points import Point
from evo.board.rules import Colour
from evo.errors import IllegalMoveError
from evo.search.budget import LIMITS, Budget
from evo.search.fours import ATTEMPT, BOUND, MOST_FOURS, Bounds, find_fours
from evo.search.proof import IMPOSSIBLE, PROOF, PROOF_ENTRY, Proof, prove
from evo.search.proof_moves import THREAT_FOURS

GLANCE = 1 << 11  # the nodes, and the entries of a table, that settle most positions
LONG_BOUNDS = 1 << 21  # 32 MB
SHORT_BOUNDS = 1 << 18  # 4 MB, for the few fours of a threat
PROOF_ENTRIES = 1 << 21  # 48 MB

Line = list[tuple[Point, Colour]]


class Solution(NamedTuple):
    """Whether the side to move has a forced win: None if the budget ran out first."""

    win: bool | None
    line: list[Point]  # both sides' moves, up to the five or the defender's foul
    nodes: int
    by_fours: bool = False  # the line is a win by fours alone, and none has fewer


def solve(
    board: Board,
    ms: int | None = None,
    nodes: int | None = None,
    threes: bool = True,
    prover: "Prover | None" = None,
) -> Solution:
    """Look for the shortest win by fours, and then, with `threes`, for one by fours and threes.

    False rules out only the kinds of win that were looked for. Without `ms` the result is
    repeatable. The board is left as it was. Another thread can stop a `prover` that is given.
    """
    budget = Budget(nodes=nodes, ms=ms)
    if board.outcome is not None:
        raise IllegalMoveError("the game is over, so there is no win to find")
    if budget.ms:
        _load_kernels(threes)
    start = time.perf_counter()
    seconds = budget.ms / 1000 if budget.ms else math.inf
    max_nodes = budget.nodes or LIMITS["nodes"]
    prover = prover or Prover()

    # Idle fours can be played in so many orders that they would otherwise use up the budget.
    share = 0.5 if threes else 1
    line = _win_by_fours(prover, board, math.ceil(share * max_nodes), start + share * seconds)
    by_fours = bool(line)
    if threes and not line:
        prover.allow(max_nodes, start + seconds)
        prover.aim(board, board.to_move, SHORT_BOUNDS, PROOF_ENTRIES)
        line = prover.winning_line(board)
    win = True if line else None if prover.gave_up else False
    return Solution(win, [point for point, _ in line], prover.nodes, by_fours)


@cache
def _load_kernels(threes: bool) -> None:
    """Compiling and loading must not count against a time limit."""
    solve(Board(), threes=threes)


def _win_by_fours(prover: "Prover", board: Board, max_nodes: int, deadline: float) -> Line:
    # Clearing the large table takes far longer than most searches, so a small one goes first.
    for entries, allowance in ((GLANCE, min(GLANCE, max_nodes)), (LONG_BOUNDS, max_nodes)):
        prover.allow(allowance, deadline)
        line = prover.shortest_fours(board, entries)
        if line or not prover.gave_up or prover.nodes >= max_nodes:
            break
    return line


class Prover:
    """Drives the kernels. A line is empty if there is no win, or if the allowance ran out.

    The sizes of its tables, which are powers of two, are the caller's choice: large for one hard
    position, and quick to clear for thousands of easy ones. Boards are left as they were.
    """

    def __init__(self) -> None:
        self._attempt = np.zeros(1, ATTEMPT)[0]
        self.is_called_off = False

    @cached_property
    def _proof(self) -> Proof:
        """Clearing its 12 MB takes longer than most searches for fours, which do not need it."""
        return np.zeros(1, PROOF)[0]

    @property
    def nodes(self) -> int:
        return int(self._attempt["nodes"])

    @property
    def gave_up(self) -> bool:
        """Did the last search use up its allowance?"""
        return bool(self._attempt["stopped"])

    def allow(self, max_nodes: int = LIMITS["nodes"], deadline: float = math.inf) -> None:
        """Let searches go on until `nodes` or the clock reaches its limit."""
        attempt = self._attempt
        attempt["max_nodes"], attempt["deadline"], attempt["stopped"] = max_nodes, deadline, False
        attempt["next_check"] = min(self.nodes + GLANCE, max_nodes)
        if self.is_called_off:
            self.stop()

    def stop(self) -> None:
        """From another thread: end the search that is under way, and every later one."""
        self.is_called_off = True
        self._attempt["deadline"] = -math.inf

    def shortest_fours(self, board: Board, bounds: int) -> Line:
        """The mover's shortest win by fours."""
        return self._fours(board, np.zeros(bounds, BOUND), MOST_FOURS)

    def aim(self, board: Board, attacker: Colour, bounds: int, entries: int) -> None:
        """Begin a proof by fours and threes, on new tables. Either side may be to move."""
        self._attacker = attacker
        self._proof["attacker"], self._proof["root_count"] = attacker, len(board.moves)
        self._bounds, self._table = np.zeros(bounds, BOUND), np.zeros(entries, PROOF_ENTRY)

    def is_won(self, board: Board) -> bool:
        """Does the attacker win by force?"""
        to_move, tables = board.to_move, (self._bounds, self._table)
        board.refresh()
        try:
            to_win, to_lose = prove(
                self._proof, self._attempt, board.position, *tables, IMPOSSIBLE, IMPOSSIBLE
            )
        finally:
            board.drop_search_stones(to_move)
        return not self.gave_up and (to_win if to_move is self._attacker else to_lose) == 0

    def winning_line(self, board: Board, may_pass: bool = False) -> Line:
        """The attacker's win, against the defence that is most work to beat.

        A defender that has no defence puts a stone in the threat's way, or else `may_pass`.
        """
        board = board.copy()
        line: Line = []
        while board.outcome is None:
            is_attack = board.to_move is self._attacker
            moves = self._attack(board) if is_attack else self._defence(board, may_pass)
            if self.gave_up or (is_attack and not moves):
                return []
            if not moves:
                board.position["mover"] = self._attacker
            for point, _ in moves:
                board.play(point)
            line += moves
        return line

    def _attack(self, board: Board) -> Line:
        """The closing fours, or else the winning move with the smallest proof, if there is one."""
        if fours := self._fours(board, self._bounds, THREAT_FOURS):
            return fours
        return [(point, board.to_move) for point, wins in self._moves_by_effort(board) if wins][:1]

    def _defence(self, board: Board, may_pass: bool) -> Line:
        if defences := self._moves_by_effort(board):
            return [(defences[-1][0], board.to_move)]
        if may_pass:
            return []
        allowed = board.allowed_points()
        in_the_way = [point for point in self._latest_fours() if point in allowed]
        return [((in_the_way or allowed or board.empty_points())[0], board.to_move)]

    def _moves_by_effort(self, board: Board) -> list[tuple[Point, bool]]:
        """Settle the position, and list its moves, each with whether it is proven to succeed."""
        self.is_won(board)
        choices = self._proof["choices"][len(board.moves)]
        moves = np.sort(choices["moves"][: choices["count"]], order="nodes")
        return [(Point(int(move["point"])), move["to_win"] == 0) for move in moves]

    def _fours(self, board: Board, bounds: Bounds, most: int) -> Line:
        colours = board.to_move, board.to_move.other
        board.refresh()
        try:
            if not find_fours(self._attempt, board.position, bounds, most):
                return []
        finally:
            board.drop_search_stones(colours[0])
        return [(point, colours[ply % 2]) for ply, point in enumerate(self._latest_fours())]

    def _latest_fours(self) -> list[Point]:
        return list(self._attempt["line"][: self._attempt["length"]].tolist())
