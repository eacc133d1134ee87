"""What a run of learners keeps between generations, so that its network can go on learning."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from evo.network.layout import UNSTATED_SHAPE, Network, NetworkShape


@dataclass(frozen=True, eq=False)
class LearnerState:
    weights: NDArray[np.float32]
    average: NDArray[np.float32]  # of the latest steps' weights
    momenta: NDArray[np.float32]  # Adam's
    variances: NDArray[np.float32]
    experience: NDArray[np.void]  # the latest games
    steps: int = 0
    moves_ever: int = 0
    fresh_moves: int = 0  # in the games that have not been studied yet
    shape: NetworkShape = UNSTATED_SHAPE

    @cached_property
    def network(self) -> Network:
        """The one that the next generation plays with."""
        return Network.rounded(self.average, self.shape)
