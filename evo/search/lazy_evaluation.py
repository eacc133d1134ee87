"""A node's value and the order of its moves: the table's, and the network's where that pays."""

from evo.board.position import Position, recent_move
from evo.compiling.jit import inlined, integer, kernel
from evo.genome.tuning import Tuning
from evo.genome.weights import Weights
from evo.network.folding import Folded
from evo.network.heads import correction, policy_head, softmax, value_head
from evo.search.moves import list_priorities, rank_moves
from evo.search.state import Search
from evo.search.table_evaluation import MAX_VALUE, evaluate
from evo.search.tactics import list_moves
from evo.search.transpositions import Entry

# Using the network costs about this many nodes' time. A node budget is charged for it, or genes
# that call on it more would get strength for nothing.
BLOCK_COST = 2  # up to the first layer, and one more for each of these many units
REGIONAL_SHARE, HEAD_SHARE = 32, 96
VALUE_COST, POLICY_COST = 1, 1  # the policy's also counts once for each block


@inlined
def _trunk_cost(network: Folded) -> int:
    for_block = BLOCK_COST + network.regional_units // REGIONAL_SHARE + network.units // HEAD_SHARE
    return integer(network.block_count * for_block)


@inlined
def trusted_correction(tuning: Tuning, network: Folded, own_part: int, table_value: int) -> int:
    added = correction(network, own_part, table_value) * tuning.trust >> 6
    return integer(min(max(added, -MAX_VALUE), MAX_VALUE))


@inlined
def evaluate_lazily(
    search: Search,
    position: Position,
    weights: Weights,
    network: Folded,
    entry: Entry,
    ply: int,
    low: int,
    high: int,
) -> int:
    """The mover's value. Outside `low` to `high` its size does not matter, and a guess will do."""
    value = evaluate(search.sums[ply], position, weights)
    if not network.block_count:
        return value
    tuning = weights.tuning
    check, margin = position.key >> 48, tuning.lazy_margin
    added = -search.corrections[ply - 1] * tuning.inheritance >> 4 if ply else 0
    known = integer(entry.correction)
    if known >> 16 == check:
        added = known << 48 >> 48
    elif low - margin < value + added < high + margin and low < high:
        search.network_cost += VALUE_COST + _trunk_cost(network)
        own_part = value_head(search.workspace, position, network)
        added = trusted_correction(tuning, network, own_part, value)
        entry.correction = check << 16 | added & 0xFFFF
    search.corrections[ply] = added
    return value + added


@kernel
def list_ranked_moves(
    search: Search, position: Position, weights: Weights, network: Folded, depth: int, ply: int
) -> int:
    """Fill `search.moves[ply]` with ranked moves, and count them."""
    moves = search.moves[ply, : list_moves(position, search.moves[ply])]
    mover, priorities = position.mover, search.priorities
    list_priorities(position, weights, moves, priorities)
    if network.block_count and depth >= weights.tuning.policy_depth and len(moves) > 1:
        search.network_cost += POLICY_COST * (1 + network.block_count)
        search.network_cost += _trunk_cost(network) * (search.workspace.key != position.key)
        logits = search.logits[: len(moves)]
        policy_head(search.workspace, position, network, moves, logits)
        softmax(network, logits, priorities, weights.tuning.policy_mass)
    counter = search.counters[mover, recent_move(position, 1)]
    rank_moves(weights.tuning, search.history[mover], moves, priorities, counter)
    return len(moves)
