"""What a search carries from node to node, and its scores."""

from typing import Any, TypeAlias

import numpy as np

from evo.board.points import CELLS, MAX_POINTS
from evo.compiling.clock import NODES_BETWEEN_CLOCKS, clock
from evo.compiling.jit import inlined
from evo.network.heads import WORKSPACE
from evo.search.table_evaluation import SUMS

MAX_PLY = 96
WIN = 30_000  # less the plies to the five
PROVEN = WIN - 1000
INFINITE = WIN + 1

LINE = np.dtype([("length", "u2"), ("moves", "u2", MAX_PLY + 1)])
SEARCH = np.dtype(
    [
        ("workspace", WORKSPACE),  # first, so that it starts on a cache line
        ("sums", SUMS, MAX_PLY + 1),  # by ply
        ("values", "i8", MAX_PLY + 1),
        ("corrections", "i8", MAX_PLY + 1),  # the network's, or else a guess at it
        ("is_cut_node", "u1", MAX_PLY + 1),  # it is expected to fail high
        ("left_out", "u2", MAX_PLY + 1),  # the move whose rivals are being searched
        ("pass_ply", "i8"),  # of the position after a null move, or 0
        ("max_nodes", "i8"),
        ("deadline", "f8"),
        ("nodes", "i8"),
        ("network_cost", "i8"),  # the network's work, in eighths of a node's time
        ("next_check", "i8"),
        ("stopped", "?"),
        ("has_clock", "?"),  # a helper thread has none, and so never needs the GIL
        ("is_called_off", "?"),
        ("best_move", "i8"),
        ("best_score", "i8"),
        ("depth", "i8"),  # of the last whole iteration
        ("lines", LINE, MAX_PLY + 1),  # the principal variation from each ply
        ("is_excluded", "u1", CELLS),  # root moves to leave out, to find the next best
        ("is_listed", "u1", CELLS),  # for a moment, the moves of a shortlist
        ("history", "i4", (2, CELLS)),  # how often each colour's move there refuted another
        ("counters", "i2", (2, CELLS)),  # each colour's latest refutation of a move there
        ("priorities", "i4", MAX_POINTS),  # of the moves that were listed last
        ("logits", "i4", MAX_POINTS),
        ("moves", "i4", (MAX_PLY + 1, MAX_POINTS)),
    ],
    align=True,
)
Search: TypeAlias = Any  # a SEARCH record


@inlined
def is_out_of_budget(search: Search) -> bool:
    """The first iteration always finishes, so that there is a move to play."""
    spent = search.nodes + (search.network_cost >> 3)
    if spent >= search.next_check and search.depth > 0:
        search.next_check = min(spent + NODES_BETWEEN_CLOCKS, search.max_nodes)
        search.stopped = spent >= search.max_nodes or search.is_called_off
        if search.has_clock and not search.stopped:
            search.stopped = clock() >= search.deadline
    return bool(search.stopped)


@inlined
def extend_line(search: Search, ply: int, point: int) -> None:
    line, rest = search.lines[ply], search.lines[ply + 1]
    line.moves[0], line.length = point, rest.length + 1
    for index in range(rest.length):
        line.moves[index + 1] = rest.moves[index]
