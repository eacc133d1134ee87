"""Baselines that follow one genome: it plays beside its own mutants, and may move to one."""

from abc import abstractmethod

import numpy as np

from evo.genome.layout import FIRST_GENE, Genes
from evo.genome.mutation import Mutation, mutate
from evo.runs.population import NO_PARENT, Brood, Numbers
from evo.training.strategies.base import Strategy

PEAK_SHARE = 0.1  # a genome that fewer of its mutants beat counts as a peak
PATIENCE = 5  # generations on one peak before a restart
RESTART_STEP = 0.3

FIRST_TEMPERATURE = 0.2
COOLING = 0.98  # each generation


class _Walker(Strategy):
    current: Genes

    def ask(self, rng: np.random.Generator) -> Brood:
        genes = np.tile(self.current, (self.settings.population, 1))
        genes[1:] = self.mutate(genes[1:], rng)
        is_survivor = (np.arange(len(genes)) == 0) & (self.row != NO_PARENT)
        return Brood(genes, np.full(len(genes), self.row), is_survivor)

    def tell(self, genes: Genes, fitness: Numbers) -> None:
        row = self._choose(fitness) if hasattr(self, "current") else int(fitness.argmax())
        self.current, self.row = genes[row], np.array(row)

    def centre(self) -> Genes:
        return self.current

    @abstractmethod
    def _choose(self, fitness: Numbers) -> int:
        """The row to go on from; row 0 is the current genome."""


class HillClimbing(_Walker):
    """Moves to the best mutant, and starts again from random genes when stuck on a peak."""

    stalls = np.array(0)

    def ask(self, rng: np.random.Generator) -> Brood:
        if self.stalls >= PATIENCE:
            fresh = np.full((1, len(self.current)), FIRST_GENE)
            self.current = mutate(fresh, 1.0, RESTART_STEP, Mutation.PER_GENE, rng)[0]
            self.row, self.stalls = np.array(NO_PARENT), np.array(0)
        return super().ask(rng)

    def _choose(self, fitness: Numbers) -> int:
        is_peak = (fitness > fitness[0]).mean() < PEAK_SHARE
        self.stalls = np.array(self.stalls + 1 if is_peak else 0)
        return 0 if is_peak else int(fitness.argmax())


class Annealing(_Walker):
    """Moves to any genome with a chance that favours the fitter, more strictly as it cools."""

    temperature = np.array(FIRST_TEMPERATURE)

    def ask(self, rng: np.random.Generator) -> Brood:
        self._luck = rng.gumbel(size=self.settings.population)
        return super().ask(rng)

    def _choose(self, fitness: Numbers) -> int:
        # The greatest sum with Gumbel noise is a draw from the Boltzmann distribution.
        row = int((fitness + self.temperature * self._luck).argmax())
        self.temperature = np.array(self.temperature * COOLING)
        return row
