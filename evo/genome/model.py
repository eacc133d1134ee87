"""A user's own function of genes and a position, whose result is added to the table's value."""

import pickle
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from evo.errors import SettingError, whole_number
from evo.genome.layout import MOST_MODEL_GENES, TABLE_GENES, Genes


@dataclass(frozen=True, eq=False)
class ModelName:
    """All that is stored of a model."""

    name: str


class Model(ModelName):
    """An evaluation of your own, which evolves beside the table and plays in the same search.

    numba compiles `value(genes, mine, theirs, board)`. It gets the model's own `genes`; each
    feature's count for the side to move and for the other; and the board by rows and columns, with
    1 for the mover's stones and -1 for the other's. What it returns is added to the mover's value,
    in which 200 stands for odds of about e to 1.

    A run stores `name`, which is the function's by default, and never the code.
    """

    def __init__(self, value: Callable[..., Any], genes: int, name: str | None = None) -> None:
        import cloudpickle

        if not callable(value):
            raise SettingError(f"a model needs a function, not {value!r:.40}")
        super().__init__(str(name or getattr(value, "__name__", "model")))
        self.genes = whole_number("genes", genes)
        if not 1 <= self.genes <= MOST_MODEL_GENES:
            raise SettingError(f"a model has 1 to {MOST_MODEL_GENES:,} genes, not {genes}")
        # The function travels to workers with the global values that it has now.
        self._packed = cloudpickle.dumps(getattr(value, "py_func", value))
        _compiled(self._packed, self.genes, self.name)

    def __repr__(self) -> str:
        return f"Model({self.name}, genes={self.genes})"

    def check_length(self, genes: Genes) -> None:
        if (count := genes.shape[-1] - TABLE_GENES) != self.genes:
            raise SettingError(
                f"the model {self.name} has {self.genes} genes, and the genome has {count} for it"
            )

    def unevolved(self) -> Genes:
        return np.full(TABLE_GENES + self.genes, 0.5)


def address_of(model: ModelName | None) -> int:
    """That of the model's code in this process, or 0 for no model."""
    if model is None:
        return 0
    if not isinstance(model, Model):
        raise SettingError(
            f"this genome cannot play without its model {model.name}; in Python, pass that as "
            "model= to evo.Run, evo.Agent or evo.train"
        )
    return int(_compiled(model._packed, model.genes, model.name).address)


@cache
def _compiled(packed: bytes, genes: int, name: str) -> Any:
    from evo.genome.model_code import compile_model

    return compile_model(pickle.loads(packed), genes, name)
