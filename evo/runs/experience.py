"""How a learner's replay buffer is stored: games as one array of moves."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

MOVE = np.dtype([("point", "<u2"), ("chance", "u1"), ("flags", "u1")])  # the chance is the mover's
Experience = NDArray[np.void]  # of MOVE


def no_experience() -> Experience:
    return np.zeros(0, MOVE)


def joined(parts: Sequence[Experience]) -> Experience:
    # NumPy copies plain integers many times as fast as records.
    return np.concatenate([part.view("<u4") for part in (no_experience(), *parts)]).view(MOVE)
