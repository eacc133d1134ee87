"""The search at its root: aspiration windows and iterative deepening."""

from evo.board.patterns import Threat
from evo.board.points import NO_POINT, ORIGIN, STRIDE
from evo.board.position import EMPTY, Position
from evo.board.referee import is_forbidden
from evo.board.threats import board_end, find_threat, is_playable, refresh
from evo.compiling.clock import NODES_BETWEEN_CLOCKS
from evo.compiling.jit import integer, kernel
from evo.genome.tuning import PLY
from evo.genome.weights import Weights
from evo.network.folding import Folded
from evo.search.alphabeta import alpha_beta
from evo.search.state import INFINITE, PROVEN, WIN, Search
from evo.search.table_evaluation import sum_afresh
from evo.search.tactics import list_moves, settled_score
from evo.search.transpositions import Transpositions, bucket_for, is_proof, recall

NO_SCORE = 2 - WIN  # of a position in which every move that the search considers loses at once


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
def take_known_win(search: Search, position: Position, tt: Transpositions) -> bool:
    """Choose a five, an open four or the next move of an earlier proof, unless it is excluded.

    A search prunes, so it might not find that proof again.
    """
    score, mover = settled_score(position, 0), integer(position.mover)
    if score >= WIN - 3:
        move = find_threat(position, mover, Threat.FIVE if score == WIN - 1 else Threat.OPEN_FOUR)
    else:
        score, _, move, bound = recall(bucket_for(tt, position.key), position.key, 0)
        if not is_proof(score, bound) or not is_playable(position, move):
            return False
    search.best_move, search.best_score, search.lines[0].length = move, score, 0
    return not search.is_excluded[move]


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
def unsearched_move(position: Position) -> int:
    """The centre of an empty board. In a lost position, stand in the way of the worst threat."""
    if position.count == 0:
        return ORIGIN + integer(position.size // 2) * (STRIDE + 1)
    mover = integer(position.mover)
    for threat in (Threat.FIVE, Threat.OPEN_FOUR):
        point = find_threat(position, 1 - mover, threat)
        if point != NO_POINT and not is_forbidden(position, point, mover):
            return point
    first_empty = NO_POINT
    for point in range(ORIGIN, board_end(position)):
        if position.stones[point] == EMPTY:
            if not is_forbidden(position, point, mover):
                return point
            first_empty = first_empty if first_empty else point
    return first_empty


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
    """A whole search for a game: its move, its score, its depth and its nodes."""
    if position.count == 0:
        return unsearched_move(position), 0, 0, 0
    has_choice = begin(search, position, weights, max_nodes, deadline, True) > 1
    if not take_known_win(search, position, tt):
        search.best_move, search.best_score = NO_POINT, NO_SCORE
        for depth in range(1, max_depth + 1):
            search_root(search, position, weights, network, tt, depth)
            if search.stopped:
                break
            search.depth = depth
            if abs(search.best_score) >= PROVEN or not has_choice:
                break
    move = unsearched_move(position) if search.best_move == NO_POINT else search.best_move
    return move, search.best_score, search.depth, search.nodes
