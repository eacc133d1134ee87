"""The plain front of the forced-win solver."""

import math
import time
from typing import NamedTuple

import numpy as np

from evo.board.board import Board
from evo.board.points import Point
from evo.errors import IllegalMoveError
from evo.search.budget import LIMITS, Budget
from evo.search.fours import ATTEMPT, BOUND, MOST_FOURS, Attempt, find_fours

GLANCE = 1 << 11  # nodes, and entries of a table, that settle most positions
BOUNDS = 1 << 21  # 32 MB


class Solution(NamedTuple):
    """Whether the side to move has a forced win: None if the budget ran out first."""

    win: bool | None
    line: list[Point]  # both sides' moves, up to the five or the defender's foul
    nodes: int


def solve(
    board: Board, ms: int | None = None, nodes: int | None = None, threes: bool = True
) -> Solution:
    """Look for a win by fours, and then, with `threes`, for one by fours and threes.

    A win by fours is the shortest. False rules out only the kinds of win that were looked for.
    Without `ms` the result is repeatable. The board is left as it was.
    """
    budget = Budget(nodes=nodes, ms=ms)
    if board.outcome is not None:
        raise IllegalMoveError("the game is over, so there is no win to find")
    attempt = np.zeros(1, ATTEMPT)[0]
    attempt["deadline"] = time.perf_counter() + budget.ms / 1000 if budget.ms else math.inf
    to_move = board.to_move
    board.refresh()
    try:
        line = _win_by_fours(attempt, board, budget.nodes or LIMITS["nodes"])
    finally:
        board.drop_search_stones(to_move)
    win = True if line else None if attempt["stopped"] else False
    return Solution(win, line, int(attempt["nodes"]))


def _win_by_fours(attempt: Attempt, board: Board, max_nodes: int) -> list[Point]:
    # Clearing the large table takes far longer than most searches, so a small one goes first.
    for entries, allowance in ((GLANCE, min(GLANCE, max_nodes)), (BOUNDS, max_nodes)):
        attempt["max_nodes"], attempt["stopped"] = allowance, False
        if find_fours(attempt, board.position, np.zeros(entries, BOUND), MOST_FOURS):
            return list(attempt["line"][: attempt["length"]].tolist())
        if not attempt["stopped"] or attempt["nodes"] >= max_nodes:
            break
    return []
