"""How selective the search is: which values it trusts, and which moves it drops or reduces."""

import numpy as np

from evo.board.patterns import Threat
from evo.genome.tuning import PLY, Tuning
from evo.jit import inlined, integer
from evo.search.state import INFINITE

# Sixteen times the natural logarithm, for reductions that grow with depth and with lateness.
LOGS = np.rint(16 * np.log(np.arange(1024).clip(1))).astype(np.int64)


@inlined
def pruning_margins(
    tuning: Tuning, depth: int, alpha: int, beta: int, is_quiet: bool
) -> tuple[int, int]:
    """A value that is not between these two settles a node without a search of its moves.

    Under a threat no value matters, and the two are equal.
    """
    if not is_quiet:
        return beta, beta
    if depth >= tuning.shallow_depth:
        return -INFINITE, INFINITE
    return alpha - tuning.behind_margin * depth // PLY, beta + tuning.ahead_margin * depth // PLY


@inlined
def moves_worth_trying(tuning: Tuning, depth: int, is_improving: bool) -> int:
    growth = depth * depth * tuning.move_growth // (64 * PLY * PLY)
    return integer(tuning.fewest_moves + growth + tuning.improving_moves * is_improving)


@inlined
def is_pruned_by_policy(tuning: Tuning, depth: int, priority: int, top_priority: int) -> bool:
    return bool(depth < tuning.faint_depth and priority * 256 < top_priority * tuning.faint_share)


@inlined
def late_reduction(tuning: Tuning, depth: int, tried: int, threat: int) -> int:
    for_lateness = LOGS[depth // PLY + 1] * LOGS[tried + 1] * tuning.late_reduction >> 13
    is_sharp = threat >= Threat.THREE and threat != Threat.FOUR
    return integer(for_lateness - tuning.threat_relief * is_sharp)
