"""The order in which a node tries its moves: the table's, or the network's where that pays.

The network's first answer is a shortlist, which the transposition table keeps for the next visit.
Few nodes get to its end and ask for the rest.
"""

from evo.board.position import Position, recent_move
from evo.board.threats import is_playable
from evo.compiling.jit import inlined, kernel, unsigned
from evo.compiling.simd import load, store, total
from evo.genome.weights import Weights
from evo.network.folding import Folded
from evo.network.heads import policy_head, softmax
from evo.search.lazy_evaluation import charge_policy
from evo.search.moves import (
    ABOVE_ALL,
    POINT_MASK,
    Moves,
    add_bonuses,
    list_priorities,
    next_move,
    rank_moves,
)
from evo.search.state import Search
from evo.search.tactics import list_moves
from evo.search.transpositions import SHORTLIST, Bucket, check_of


@kernel
def list_ranked_moves(
    search: Search,
    position: Position,
    weights: Weights,
    network: Folded,
    bucket: Bucket,
    depth: int,
    ply: int,
    listed: int,
) -> tuple[int, bool]:
    """Fill `search.moves[ply]`, in place of the `listed` ones. Gives a count, and if more wait."""
    moves, tuning = search.moves[ply], weights.tuning
    asks_network = network.block_count > 0 and depth >= tuning.policy_depth
    count = _recall_shortlist(position, bucket, moves) if asks_network and not listed else 0
    if count == 0:
        for move in moves[:listed]:
            search.is_listed[unsigned(move & POINT_MASK)] = True
        count = list_moves(position, moves)
        asks_network = asks_network and count > 1
        list_priorities(position, weights, moves[:count], search.priorities)
        if asks_network:
            charge_policy(search, position, network)
            logits = search.logits[:count]
            policy_head(search.workspace, position, network, moves[:count], logits)
            softmax(network, logits, search.priorities, tuning.policy_mass)
        rank_moves(moves[:count], search.priorities)
        if listed:
            count = _drop_listed(search, moves[:count])
        elif asks_network:
            count = _keep_shortlist(position, bucket, moves, count, search.priorities)
    counter = search.counters[position.mover, recent_move(position, 1)]
    add_bonuses(tuning, search.history[position.mover], moves[:count], counter)
    return count, asks_network and not listed and count == SHORTLIST


@inlined
def _check(position: Position, shortlist: Moves) -> int:
    """It covers the moves too, which another thread may be writing."""
    return check_of(position.key, total(load(shortlist)) - shortlist[SHORTLIST] & 0xFFFF_FFFF)


@inlined
def _keep_shortlist(
    position: Position, bucket: Bucket, moves: Moves, count: int, scratch: Moves
) -> int:
    move = ABOVE_ALL
    for place in range(SHORTLIST):
        move = scratch[place] = next_move(moves[:count], move)
    scratch[SHORTLIST] = _check(position, scratch)
    store(bucket.shortlist, load(scratch))
    store(moves, load(scratch))
    return min(count, SHORTLIST)


@inlined
def _recall_shortlist(position: Position, bucket: Bucket, moves: Moves) -> int:
    """Gives 0 if it is not this position's. Two can share a check, so each move is tested."""
    store(moves, load(bucket.shortlist))
    if moves[SHORTLIST] != _check(position, moves):
        return 0
    count = 0
    while count < SHORTLIST and moves[count]:
        if not is_playable(position, moves[count] & POINT_MASK):
            return 0
        count += 1
    return count


@inlined
def _drop_listed(search: Search, moves: Moves) -> int:
    count = 0
    for move in moves:
        moves[unsigned(count)] = move
        count += not search.is_listed[unsigned(move & POINT_MASK)]
    search.is_listed[:] = False
    return count
