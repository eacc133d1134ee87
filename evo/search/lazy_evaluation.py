"""A node's value: the table's, and the network's correction where that pays."""

from evo.board.position import Position
from evo.compiling.jit import inlined, integer, unsigned
from evo.genome.tuning import Tuning
from evo.genome.weights import Weights
from evo.network.folding import Folded
from evo.network.heads import correction, value_head
from evo.search.state import Search
from evo.search.table_evaluation import MAX_VALUE, evaluate
from evo.search.transpositions import ENTRIES, Bucket

# What the network costs, in eighths of a node's time. A node budget is charged for it, or genes
# that call on it more would get strength for nothing.
BLOCK_COST = 18
REGIONAL_SHARE, HEAD_SHARE = 8, 16  # one more for each block and each so many units
VALUE_COST, POLICY_COST, GATING_COST = 4, 12, 32  # the policy's also counts once for each block


@inlined
def _trunk_cost(network: Folded) -> int:
    for_block = BLOCK_COST + network.regional_units // REGIONAL_SHARE + network.units // HEAD_SHARE
    return integer(network.block_count * for_block)


@inlined
def charge_policy(search: Search, position: Position, network: Folded) -> None:
    search.network_cost += POLICY_COST * (1 + network.block_count) + GATING_COST * network.has_gates
    search.network_cost += _trunk_cost(network) * (search.workspace.key != position.key)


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
    bucket: Bucket,
    ply: int,
    low: int,
    high: int,
) -> int:
    """The mover's value. Outside `low` to `high` its size does not matter, and a guess will do."""
    value = evaluate(search.sums[ply], position, weights)
    if not network.block_count:
        return value
    tuning = weights.tuning
    place, check = unsigned(position.key & ENTRIES - 1), position.key >> 48
    added = -search.corrections[ply - 1] * tuning.inheritance >> 4 if ply else 0
    known, margin = integer(bucket.corrections[place]), tuning.lazy_margin
    if known >> 16 == check:
        added = known << 48 >> 48
    elif low - margin < value + added < high + margin and low < high:
        search.network_cost += VALUE_COST + _trunk_cost(network)
        own_part = value_head(search.workspace, position, network)
        added = trusted_correction(tuning, network, own_part, value)
        bucket.corrections[place] = check << 16 | added & 0xFFFF
    search.corrections[ply] = added
    return value + added
