"""The solver, set up for thousands of easy positions, with either side to move."""

from evo.board.board import Board
from evo.board.rules import Colour
from evo.search.solver import Line, Prover

MOST_ENTRIES = 1 << 20


class WinSearch:
    """Each search finds a line or gives an empty one, and leaves the board as it was."""

    def __init__(self, nodes: int) -> None:
        self._prover = Prover()
        # Every search gets new tables, so that its result depends on its position alone.
        self._entries = min(1 << (nodes // 4 + 64).bit_length(), MOST_ENTRIES)

    @property
    def gave_up(self) -> bool:
        """Did the last search run out of nodes?"""
        return self._prover.gave_up

    def by_fours(self, board: Board, nodes: int) -> Line:
        """The mover's shortest win by fours."""
        self._prover.allow(self._prover.nodes + nodes)
        return self._prover.shortest_fours(board, self._entries)

    def by_threats(self, board: Board, attacker: Colour, nodes: int) -> Line:
        """A win by fours and threes, against the defence that is most work to beat."""
        prover = self._prover
        prover.allow(prover.nodes + nodes)
        prover.aim(board, attacker, self._entries, self._entries)
        if not prover.is_won(board):
            return []
        prover.allow()  # the rest only retraces the proof
        return prover.winning_line(board, may_pass=True)
