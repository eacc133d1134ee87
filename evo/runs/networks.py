"""A population of networks, which learn from one experience, and how it is stored."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evo.genome.layout import FIRST_GENE, Genes
from evo.network.layout import UNSTATED_SHAPE
from evo.network.storage import stored_shape
from evo.runs.learner_state import LearnerState
from evo.runs.population import NO_PARENT, Integers, Numbers

LEARNING_GENES = ("learning_rate", "weight_decay", "policy_weight", "td_lambda")
ALIVE = -1  # as the generation of a death
# One for every network that has lived. Its id is its row.
LIFE = np.dtype(
    [("parent", "<i8"), ("born", "<i8"), ("died", "<i8"), ("genes", "<f8", len(LEARNING_GENES))]
)
POINTS, GAMES = 0, 1

_OWN = ("weights", "average", "momenta", "variances")
_SHARED = ("experience", "steps", "moves_ever", "fresh_moves")
_LEADER, _OTHERS = "schooling.", "networks."


@dataclass(frozen=True, eq=False)
class NetworkPool:
    states: tuple[LearnerState, ...]  # the leader's first
    ids: Integers
    family: NDArray[np.void]  # of LIFE
    tally: Numbers  # each one's POINTS and GAMES against the others, since the last replacement
    judged: int = 0  # the generation in which they were last compared

    @classmethod
    def alone(cls, state: LearnerState) -> "NetworkPool":
        family = np.array([(NO_PARENT, 0, ALIVE, FIRST_GENE)], LIFE)
        return cls((state,), np.zeros(1, np.int64), family, np.zeros((1, 2)))

    @property
    def genes(self) -> Genes:
        return self.family["genes"][self.ids]

    def ancestry(self) -> list[int]:
        """The ids of the leader's line, oldest first."""
        line = [int(self.ids[0])]
        while (parent := int(self.family["parent"][line[-1]])) != NO_PARENT:
            line.append(parent)
        return line[::-1]

    def arrays(self) -> dict[str, Any]:
        leader, *others = self.states
        arrays = {_LEADER + name: getattr(leader, name) for name in (*_OWN, *_SHARED, "shape")}
        if len(self.family) > 1:
            for name in ("ids", "family", "tally", "judged"):
                arrays[_OTHERS + name] = getattr(self, name)
            for row, state in enumerate(others, 1):
                arrays |= {f"{_OTHERS}{row}.{name}": getattr(state, name) for name in _OWN}
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> "NetworkPool | None":
        """Raises a KeyError or a ValueError if they are not whole."""
        if not any(name.startswith(_LEADER) for name in arrays):
            return None
        parts = [arrays[_LEADER + name] for name in (*_OWN, *_SHARED)]
        values: list[Any] = [part if part.ndim else part.item() for part in parts]
        widths = np.array(arrays.get(_LEADER + "shape", UNSTATED_SHAPE)).tolist()
        leader = replace(LearnerState(*values), shape=stored_shape(*widths))
        if leader.average.shape != (leader.shape.weight_count,):
            raise ValueError("the weights do not fit the shape")
        if _OTHERS + "ids" not in arrays:
            return cls.alone(leader)
        ids, family, tally, judged = (
            arrays[_OTHERS + name] for name in ("ids", "family", "tally", "judged")
        )
        if (family["parent"] >= np.arange(len(family))).any():
            raise ValueError("a network is older than its parent")
        own: list[dict[str, Any]] = [
            {name: arrays[f"{_OTHERS}{row}.{name}"] for name in _OWN} for row in range(1, len(ids))
        ]
        others = (replace(leader, **each) for each in own)
        return cls((leader, *others), ids, family, tally, int(judged))
