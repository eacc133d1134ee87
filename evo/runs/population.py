"""A population: its genes, and each individual's lineage and record."""

import hashlib
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from evo.genome.layout import Genes

Integers = NDArray[np.int64]
Numbers = NDArray[np.float64]

NO_PARENT = -1  # of founders, and of genomes drawn from a distribution


class Brood(NamedTuple):
    """The genomes that a strategy wants tested next."""

    genes: Genes
    sources: Integers  # each one's row in the last population, or NO_PARENT
    is_survivor: NDArray[np.bool_]  # the source itself, not a child of it

    @classmethod
    def orphans(cls, genes: Genes) -> Self:
        return cls(genes, np.full(len(genes), NO_PARENT), np.zeros(len(genes), bool))


@dataclass(frozen=True)
class Population:
    """One row for each individual, in every field."""

    genes: Genes
    ids: Integers
    parents: Integers  # the parent's id
    births: Integers  # the generation
    games: Integers  # over its whole life
    wins: Integers

    @classmethod
    def founded(cls, genes: Genes) -> Self:
        zeros = np.zeros(len(genes), np.int64)
        return cls(genes, np.arange(len(genes)), zeros + NO_PARENT, zeros, zeros, zeros)

    def succeeded_by(self, brood: Brood, generation: int) -> "Population":
        """Survivors keep their identity and their record; children get new ones."""
        sources, is_survivor = brood.sources, brood.is_survivor
        new_ids = self.ids.max() + np.cumsum(~is_survivor)
        new_parents = np.where(sources == NO_PARENT, NO_PARENT, self.ids[sources])
        return Population(
            brood.genes,
            ids=np.where(is_survivor, self.ids[sources], new_ids),
            parents=np.where(is_survivor, self.parents[sources], new_parents),
            births=np.where(is_survivor, self.births[sources], generation),
            games=self.games[sources] * is_survivor,
            wins=self.wins[sources] * is_survivor,
        )

    def after_playing(self, games: int, wins: Integers) -> Self:
        return replace(self, games=self.games + games, wins=self.wins + wins)

    @property
    def digest(self) -> str:
        """SHA-256 of the genes, as little-endian doubles row by row."""
        return hashlib.sha256(self.genes.astype("<f8").tobytes()).hexdigest()

    @property
    def diversity(self) -> float:
        """The standard deviation of a gene's logarithm, averaged over the genes."""
        return float(np.log(self.genes).std(axis=0).mean())
