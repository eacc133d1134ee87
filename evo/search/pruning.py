"""How selective the search is: which values it trusts, and which moves it drops or reduces."""

import numpy as np

from evo.board.patterns import Threat
from evo.compiling.jit import inlined, integer
from evo.genome.tuning import FINE, PLY, Tuning
from evo.network.heads import LOG_BITS, logarithm
from evo.search.state import INFINITE, PROVEN
from evo.search.transpositions import AT_LEAST, Recalled

# Sixteen times the natural logarithm, for reductions that grow with depth and with lateness.
LOGS = np.rint(16 * np.log(np.arange(1024).clip(1))).astype(np.int64)
NULL_MOVE_LEAD = 384  # over beta
LARGEST_DEFICIT = 384


@inlined
def pruning_margins(
    tuning: Tuning, depth: int, alpha: int, beta: int, is_quiet: bool
) -> tuple[int, int]:
    """A value that is not between these two settles a node, by razoring or by futility.

    Under a threat no value matters, and the two are equal.
    """
    if not is_quiet:
        return beta, beta
    if depth >= tuning.futility_depth:
        return -INFINITE, INFINITE
    behind = max(tuning.razoring_base + tuning.razoring_margin * depth // PLY, 0)
    ahead = max(tuning.futility_base + tuning.futility_margin * depth // PLY, 0)
    return alpha - behind, beta + ahead


@inlined
def may_pass(tuning: Tuning, depth: int, lead: int) -> bool:
    """Whether a null move is worth a try, with a value that is `lead` above beta."""
    needed = max(NULL_MOVE_LEAD - tuning.null_move, 0)
    return bool(tuning.null_move > 0 and depth >= 2 * PLY and lead >= needed)


@inlined
def may_be_singular(tuning: Tuning, depth: int, known: Recalled) -> bool:
    """Whether the transposition move held in a search that was nearly as deep."""
    if tuning.singular_extension <= 0 or depth < tuning.singular_depth:
        return False
    is_recent = known.depth >= depth - 2 * PLY
    return bool(is_recent and known.bound & AT_LEAST != 0 and abs(known.score) < PROVEN)


@inlined
def moves_worth_trying(tuning: Tuning, depth: int, is_improving: bool) -> int:
    growth = depth * depth * tuning.move_growth // (64 * PLY * PLY)
    return integer(tuning.fewest_moves + growth + tuning.improving_moves * is_improving)


@inlined
def least_share(tuning: Tuning, depth: int, is_quiet: bool) -> int:
    """Policy pruning: a move needs this many 256ths of the top priority to be tried."""
    if depth >= tuning.policy_pruning_depth:
        return 0
    if not is_quiet:
        return integer(tuning.defence_pruning_share)
    return integer(tuning.policy_pruning_share - tuning.policy_pruning_slope * depth // PLY)


@inlined
def cost_of(tuning: Tuning, threat: int) -> int:
    """The depth that a move takes, unless it is forced."""
    if threat < Threat.THREE:
        return PLY
    return integer(tuning.three_cost if threat < Threat.FOUR else tuning.four_cost)


@inlined
def node_reduction(
    tuning: Tuning, deficit: int, is_principal: bool, is_cut_node: bool, is_improving: bool
) -> int:
    """What all late moves of a node share, in FINE parts. Its value is `deficit` below alpha."""
    parts = tuning.base_reduction + tuning.improving_reduction * is_improving
    parts += tuning.principal_reduction * is_principal + tuning.cut_reduction * is_cut_node
    return integer(parts + (tuning.deficit_reduction * min(max(deficit, 0), LARGEST_DEFICIT) >> 7))


@inlined
def _for_halvings(parts: int, priority: int, top_priority: int) -> int:
    if parts == 0:
        return 0
    return integer(parts * (logarithm(top_priority) - logarithm(priority)) >> LOG_BITS)


@inlined
def late_move_reduction(
    tuning: Tuning, depth: int, tried: int, threat: int, priority: int, top: int, parts: int
) -> int:
    parts += LOGS[depth // PLY + 1] * LOGS[tried + 1] * tuning.late_reduction >> 9
    parts += _for_halvings(tuning.policy_reduction, priority, top)
    is_sharp = threat >= Threat.THREE and threat != Threat.FOUR
    return integer(parts // FINE - tuning.threat_relief * is_sharp)


@inlined
def late_defence_reduction(tuning: Tuning, priority: int, top: int) -> int:
    parts = tuning.defence_reduction + _for_halvings(tuning.defence_policy_reduction, priority, top)
    return integer(parts // FINE)
