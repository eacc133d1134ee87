"""TD(λ): what a position is worth, in the light of how its game went on."""

from evo.jit import inlined
from evo.players.chances import CERTAIN

LAMBDA_ONE = 256  # fixed point


@inlined
def td_target(own_chance: int, next_target: int, td_lambda: int) -> int:
    """The mover's target, from its search's chance and the other side's target a move later."""
    blend = td_lambda * (CERTAIN - next_target) + (LAMBDA_ONE - td_lambda) * own_chance
    return (blend + LAMBDA_ONE // 2) // LAMBDA_ONE
