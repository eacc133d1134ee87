"""The numbers that steer a search. Genes can set them; a genome without those takes them as here.

Depths, costs and reductions are in quarter plies, and margins in the units of a position's value.
Stored genomes depend on the genes' names and order, so new ones go last.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

PLY = 4
FINE = 16  # the parts of a quarter ply, in the terms that are added to a late-move reduction
RANGE = 4  # the most that a gene multiplies or divides its usual number by
NOTCH = 0.025  # of a gene


class Parameter(NamedTuple):
    """A gene multiplies `usual`. Where that is 0, each NOTCH of it above 0.5 adds `notch`."""

    name: str
    usual: int = 0
    notch: int = 0
    stored_name: str = ""  # if it differs

    @property
    def gene_name(self) -> str:
        return f"search.{self.stored_name or self.name}"


PARAMETERS = (
    # What forced play costs.
    Parameter("defence_cost", 2),  # the depth spent on parrying an open three. A block is free
    Parameter("parry_horizon", 3),  # an open three is still parried this far past the leaves
    Parameter("leaf_fours", 8),  # in one run at a leaf
    # Futility pruning and razoring: when a value is trusted without a search.
    Parameter("futility_depth", 6 * PLY, stored_name="shallow_depth"),
    Parameter("futility_margin", 12, stored_name="ahead_margin"),  # for each ply left
    Parameter("razoring_margin", 80, stored_name="behind_margin"),
    # Late-move and policy pruning: which moves are dropped.
    Parameter("fewest_moves", 5),
    Parameter("move_growth", 40),  # in 64ths of a move, times the square of the plies left
    Parameter("improving_moves", 4),  # more, where the mover stands better than a turn ago
    Parameter("policy_pruning_depth", 4 * PLY, stored_name="faint_depth"),
    Parameter("policy_pruning_share", 64, stored_name="faint_share"),  # of the top priority's 256
    Parameter("delay_depth", 4 * PLY),  # below this, a four that only puts off a parry is skipped
    # Late-move reductions.
    Parameter("late_reduction", 88),
    Parameter("delay_reduction", 6),
    Parameter("threat_relief", 6),  # a move that makes a three is reduced by this much less
    # Internal iterative reduction, of a position with no transposition move.
    Parameter("iterative_depth", 3 * PLY, stored_name="unknown_depth"),
    Parameter("iterative_reduction", PLY, stored_name="unknown_reduction"),
    # The order of moves.
    Parameter("history_ceiling", 4096),
    Parameter("history_rate", 48),
    Parameter("counter_bonus", 48),  # in 64ths
    # The root.
    Parameter("aspiration_depth", 5 * PLY),  # from here on, a score is first sought near the last
    Parameter("aspiration_width", 25),
    # A learner's network.
    Parameter("trust", 48),  # in 64ths of its correction
    Parameter("lazy_margin", 120),  # it is not asked where the value is this far from mattering
    Parameter("inheritance", 10),  # there the last correction stands in, in 16ths
    Parameter("policy_depth", 2),  # from here on, it orders the moves
    Parameter("policy_mass", 16384),  # the sum of its priorities
    # What threats cost.
    Parameter("three_cost", PLY),
    Parameter("four_cost", PLY),
    # Added to the two margins at any depth.
    Parameter("futility_base", notch=16),
    Parameter("razoring_base", notch=24),
    # In 256ths: what policy pruning's share loses for each ply left; its share among defences.
    Parameter("policy_pruning_slope", notch=4),
    Parameter("defence_pruning_share", notch=16),
    # Added to a late move's reduction, in FINE parts.
    Parameter("base_reduction", notch=16),
    Parameter("policy_reduction", notch=10),  # for each halving of the top priority
    Parameter("deficit_reduction", notch=12),  # for each 128 that the value lies below alpha
    Parameter("principal_reduction", notch=20),
    Parameter("cut_reduction", notch=20),  # at a node that looks set to fail high
    Parameter("raised_reduction", notch=24),  # once alpha has risen
    Parameter("improving_reduction", notch=16),
    # The whole reduction of a late defence, likewise.
    Parameter("defence_reduction", notch=24),
    Parameter("defence_policy_reduction", notch=12),
    # Steps that are off until their first number rises above 0.
    Parameter("stale_reduction", notch=2),  # where the principal move is from a shallow search
    Parameter("null_move", notch=128),  # taken off the lead that a pass needs
    Parameter("null_reduction", 3 * PLY),
    Parameter("singular_extension", notch=2),
    Parameter("singular_depth", 4 * PLY),
    Parameter("singular_margin", 96),
)
USUAL = {parameter.name: parameter.usual for parameter in PARAMETERS}
# Training's searches seldom get past these depths, so its games cannot judge greater ones,
# which weaken deep searches. Genes may lower these, but not raise them.
FARTHEST_DEPTHS = ("futility_depth", "aspiration_depth")

TUNING = np.dtype([(name, "i4") for name in USUAL])
Tuning: TypeAlias = Any  # a TUNING record
