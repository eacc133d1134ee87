"""Brief searches for a forced win, with either side to move.

`evo.search.solver` is built for one hard position. Here there are thousands of easy ones, so the
same kernels run on tables that take no time to clear.
"""

import math

import numpy as np

from evo.board.board import Board
from evo.board.points import Point
from evo.board.rules import Colour
from evo.search.fours import ATTEMPT, BOUND, MOST_FOURS, find_fours
from evo.search.proof import FINDING, IMPOSSIBLE, PROOF, prove
from evo.search.proof_moves import THREAT_FOURS

Line = list[tuple[Point, Colour]]  # a defender that has no defence left may be passed over

MOST_ENTRIES = 1 << 20


class WinSearch:
    """Each search finds a line or gives an empty one, and leaves the board as it was."""

    def __init__(self, nodes: int) -> None:
        entries = min(1 << (nodes // 4 + 64).bit_length(), MOST_ENTRIES)
        self._attempt = np.zeros(1, ATTEMPT)[0]
        self._proof = np.zeros(1, PROOF)[0]
        self._bounds = np.zeros(entries, BOUND)
        self._findings = np.zeros(entries, FINDING)

    @property
    def gave_up(self) -> bool:
        """Did the last search run out of nodes?"""
        return bool(self._attempt["stopped"])

    def by_fours(self, board: Board, nodes: int) -> Line:
        """The mover's shortest win by fours."""
        self._begin(nodes)
        return self._fours(board, MOST_FOURS)

    def by_threats(self, board: Board, attacker: Colour, nodes: int) -> Line:
        """A win by fours and threes, against the defence that is most work to beat."""
        self._begin(nodes)
        self._findings.view(np.uint8).fill(0)
        self._proof["attacker"], self._proof["root_count"] = attacker, len(board.moves)
        if not self._is_won(board, attacker):
            return []
        self._attempt["max_nodes"] = np.iinfo(np.int64).max  # the rest only retraces the proof
        line: Line = []
        to_move = board.to_move
        while not (board.to_move is attacker and (ending := self._fours(board, THREAT_FOURS))):
            self._is_won(board, attacker)
            choices = self._proof["choices"][len(board.moves)]
            moves = np.sort(choices["moves"][: choices["count"]], order="nodes")
            moves = moves[moves["to_win"] == 0] if board.to_move is attacker else moves[::-1]
            if len(moves):
                line.append((Point(int(moves[0]["point"])), board.to_move))
                board.play(line[-1][0])
            else:
                board.position["mover"] = attacker
        for _ in line:
            board.undo()
        board.position["mover"] = to_move
        return line + ending

    def _begin(self, nodes: int) -> None:
        """Forget earlier searches, so that a result depends on its position alone."""
        self._bounds.view(np.uint8).fill(0)
        attempt = self._attempt
        attempt["max_nodes"], attempt["deadline"], attempt["stopped"] = nodes, math.inf, False
        attempt["nodes"], attempt["next_check"] = 0, nodes

    def _fours(self, board: Board, most: int) -> Line:
        board.refresh()
        if not find_fours(self._attempt, board.position, self._bounds, most):
            return []
        points = self._attempt["line"][: self._attempt["length"]].tolist()
        colours = board.to_move, board.to_move.other
        return [(point, colours[ply % 2]) for ply, point in enumerate(points)]

    def _is_won(self, board: Board, attacker: Colour) -> bool:
        board.refresh()
        tables = self._bounds, self._findings
        to_win, to_lose = prove(
            self._proof, self._attempt, board.position, *tables, IMPOSSIBLE, IMPOSSIBLE
        )
        return not self.gave_up and (to_win if board.to_move is attacker else to_lose) == 0
