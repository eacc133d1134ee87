"""The search at its root: aspiration windows and iterative deepening."""

from typing import cast

import numpy as np

from evo.board.patterns import Threat
from evo.board.points import NO_POINT
from evo.board.position import Position
from evo.board.threats import find_threat, refresh
from evo.compiling.clock import NODES_BETWEEN_CLOCKS
from evo.compiling.jit import integer, kernel
from evo.genome.tuning import PLY
from evo.genome.weights import Weights
from evo.network.folding import Folded
from evo.search.alphabeta import alpha_beta
from evo.search.state import INFINITE, PROVEN, WIN, Search
from evo.search.table_evaluation import sum_afresh
from evo.search.tactics import list_moves, settled_score
from evo.search.transpositions import Transpositions

NO_SCORE = 2 - WIN  # of a position in which every move that the search considers loses at once
_HAS_CLOCK = cast(bool, np.True_)  # a plain True would compile `begin` a second time


@kernel
def begin(
    search: Search,
    position: Position,
    weights: Weights,
    max_nodes: int,
    deadline: float,
    has_clock: bool,
) -> int:
    """Get ready for a new search, and count the moves that it will consider."""
    search.max_nodes, search.deadline, search.has_clock = max_nodes, deadline, has_clock
    search.nodes = search.network_cost = search.depth = search.pass_ply = 0
    search.next_check = min(NODES_BETWEEN_CLOCKS, max_nodes)
    search.stopped = search.is_called_off = False
    search.workspace.key = 0  # what the last search left there must not spare this one a cost
    search.history[:] = 0
    search.left_out[:] = NO_POINT  # Ctrl-C may have left one
    search.counters[:] = NO_POINT
    refresh(position)
    sum_afresh(search.sums[0], position, weights)
    return list_moves(position, search.moves[0])


@kernel
def take_plain_win(search: Search, position: Position) -> bool:
    """Choose a five or an open four, if there is one that is not excluded."""
    settled = settled_score(position, 0)
    if settled < WIN - 3:
        return False
    threat = Threat.FIVE if settled == WIN - 1 else Threat.OPEN_FOUR
    search.best_move, search.best_score = find_threat(position, position.mover, threat), settled
    search.lines[0].length = 0
    return not search.is_excluded[search.best_move]


@kernel
def search_root(
    search: Search,
    position: Position,
    weights: Weights,
    network: Folded,
    tt: Transpositions,
    plies: int,
) -> None:
    """One iteration, in a window around the last score that widens until the new one fits."""
    score, width = search.best_score, integer(weights.tuning.aspiration_width)
    while not search.stopped:
        alpha, beta = integer(score - width), integer(score + width)
        if plies * PLY < weights.tuning.aspiration_depth or abs(score) + width >= PROVEN:
            alpha, beta = integer(-INFINITE), integer(INFINITE)
        score = alpha_beta(
            search, position, weights, network, tt, plies * PLY, alpha, beta, integer(0)
        )
        if alpha < score < beta:
            return
        width *= 3


@kernel
def choose_move(
    search: Search,
    position: Position,
    weights: Weights,
    network: Folded,
    tt: Transpositions,
    max_depth: int,
    max_nodes: int,
    deadline: float,
) -> tuple[int, int, int, int]:
    """A whole search for a game: its move or NO_POINT, its score, its depth and its nodes."""
    has_choice = begin(search, position, weights, max_nodes, deadline, _HAS_CLOCK) > 1
    if not take_plain_win(search, position):
        search.best_move, search.best_score = NO_POINT, NO_SCORE
        for depth in range(1, max_depth + 1):
            search_root(search, position, weights, network, tt, depth)
            if search.stopped:
                break
            search.depth = depth
            if abs(search.best_score) >= PROVEN or not has_choice:
                break
    return search.best_move, search.best_score, search.depth, search.nodes
