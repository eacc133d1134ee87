"""The numbers that steer a search. A learner's genes can set them; other genomes take them as here.

Depths and reductions are in quarter plies, and margins in the units of a position's value.
"""

from typing import Any, TypeAlias

import numpy as np

PLY = 4

USUAL = {
    # What forced play costs.
    "defence_cost": 2,  # the depth spent on parrying an open three; blocking a four is free
    "parry_horizon": 3,  # an open three is still parried this far past the leaves
    "leaf_fours": 8,  # in one run at a leaf
    # When a value is trusted without a search.
    "shallow_depth": 6 * PLY,
    "ahead_margin": 12,  # for each ply left
    "behind_margin": 80,
    # Which moves are dropped.
    "fewest_moves": 5,
    "move_growth": 40,  # in 64ths of a move, times the square of the plies left
    "improving_moves": 4,  # more, where the mover stands better than a turn ago
    "faint_depth": 4 * PLY,
    "faint_share": 64,  # in 256ths of the top priority
    "delay_depth": 4 * PLY,  # below this, a four that only puts off a parry is skipped
    # Which moves get less depth.
    "late_reduction": 88,
    "delay_reduction": 6,
    "threat_relief": 6,  # a move that makes a three is reduced by this much less
    "unknown_depth": 3 * PLY,  # from here on, a position with no transposition move is reduced
    "unknown_reduction": PLY,
    # The order of moves.
    "history_ceiling": 4096,
    "history_rate": 48,
    "counter_bonus": 48,  # in 64ths
    # The root.
    "aspiration_depth": 5 * PLY,  # from here on, a score is first sought near the last one
    "aspiration_width": 25,
    # A learner's network.
    "trust": 48,  # in 64ths of its correction
    "lazy_margin": 120,  # it is not asked where the value is this far from mattering
    "inheritance": 10,  # there the last correction stands in, in 16ths
    "policy_depth": 2,  # from here on, it orders the moves
    "policy_mass": 16384,  # the sum of its priorities
}

TUNING = np.dtype([(name, "i4") for name in USUAL])
Tuning: TypeAlias = Any  # a TUNING record
