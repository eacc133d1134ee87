"""The trainer's side of a strategy. It hands over copies, and checks all that comes back."""

from contextlib import suppress
from typing import Any

import numpy as np

from evo.errors import SettingError
from evo.genome.layout import Genes, centre_of, genes_from
from evo.runs.checkpoint import Memory
from evo.runs.population import NO_PARENT, Brood, Numbers
from evo.runs.settings import Settings
from evo.training.hooks import Hooks
from evo.training.strategies import STRATEGIES
from evo.training.strategies.base import fittest_rows


class Breeder:
    """Methods are called through the class, since an attribute may be called `centre` too."""

    def __init__(self, settings: Settings, hooks: Hooks) -> None:
        self._settings = settings
        self._is_own = hooks.strategy is not None
        self._kind = kind = hooks.strategy or STRATEGIES[settings.strategy]
        self._strategy = strategy = kind.__new__(kind)
        strategy.settings, strategy._own_mutation = settings, hooks.mutation
        kind.__init__(strategy)

    def begin(self, genes: Genes, fitness: Numbers, memory: Memory | None = None) -> None:
        """With the founders, or else with a later population and its `memory`."""
        self._shape = genes.shape
        if memory is None:
            self._kind.tell(self._strategy, genes.copy(), fitness.copy())
        else:
            self._kind.recall(self._strategy, _as_if_saved(memory))

    def ask(self, rng: np.random.Generator, generation: int = 0) -> Brood:
        self._strategy._generation = generation
        answer: Any = self._kind.ask(self._strategy, rng)
        if isinstance(answer, Brood):
            return answer._replace(genes=self._checked(answer.genes, "ask", self._shape))
        has_parents = isinstance(answer, tuple) and len(answer) == 2 and _has_rows(answer[0])
        genes = self._checked(answer[0] if has_parents else answer, "ask", self._shape)
        if not has_parents:
            return Brood.orphans(genes)
        rows = np.zeros(0)
        with suppress(ValueError):  # it may be ragged
            rows = np.asarray(answer[1])
        is_whole = rows.shape == (len(genes),) and rows.dtype.kind in "iu"
        if not is_whole or rows.min() < NO_PARENT or rows.max() >= len(genes):
            raise SettingError(
                f"{self._kind.__name__}.ask must give each genome's parent as a row of the last "
                f"population, from 0 to {len(genes) - 1}, or {NO_PARENT} for none"
            )
        return Brood(genes, rows.astype(np.int64), np.zeros(len(genes), bool))

    def tell(self, genes: Genes, scores: Numbers, fitness: Numbers) -> Genes:
        """Gives the new centre."""
        self._kind.tell_scores(self._strategy, genes.copy(), scores.copy())
        self._kind.tell(self._strategy, genes.copy(), fitness.copy())
        centre = self._kind.centre(self._strategy)
        if centre is None:
            return centre_of(genes[fittest_rows(fitness, self._settings.survival)])
        return self._checked(centre, "centre", self._shape[1:])

    def memory(self) -> Memory:
        memory = self._kind.memory(self._strategy)
        if self._is_own:
            # Saving parts arrays that share their data. A run that never stops must see that too.
            self._kind.recall(self._strategy, _as_if_saved(memory))
        return _as_if_saved(memory)

    def _checked(self, genes: Any, method: str, shape: tuple[int, ...]) -> Genes:
        return genes_from(genes, f"what {self._kind.__name__}.{method} returns", shape)


def _has_rows(numbers: Any) -> bool:
    try:
        return np.ndim(numbers) == 2
    except ValueError:  # ragged rows
        return True


def _as_if_saved(memory: Memory) -> Memory:
    return {name: np.array(array, order="A") for name, array in memory.items()}
