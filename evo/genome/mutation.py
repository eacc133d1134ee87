"""Asexual mutation. A mutated gene is multiplied by a uniform factor within `step` of one."""

from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from evo.genome.layout import Genes, bounded
from evo.genome.portable import uniform

HUTIA_CHANGES = 5


class Mutation(StrEnum):
    PER_GENE = "per-gene"
    HUTIA = "hutia"


def mutate(
    parents: Genes,
    aberrance: float | NDArray[np.float64],
    step: float | Genes,
    operator: Mutation,
    rng: np.random.Generator,
) -> Genes:
    """One child for each row of `parents`, at one aberrance for all or one for each.

    `step` is one for all genes, or one for each.
    """
    aberrances = np.broadcast_to(aberrance, len(parents))
    steps = np.broadcast_to(step, parents.shape[1])
    if operator is Mutation.HUTIA:
        pairs = zip(parents, aberrances, strict=True)
        children = np.array([_hutia_child(parent, own, steps, rng) for parent, own in pairs])
        return bounded(children.reshape(parents.shape))
    is_hit = rng.random(parents.shape) < aberrances[:, None]
    return bounded(parents * np.where(is_hit, uniform(rng, 1 - steps, 1 + steps, parents.shape), 1))


def _hutia_child(parent: Genes, aberrance: float, steps: Genes, rng: np.random.Generator) -> Genes:
    """The 2007 article's operator: aberrance sets the tries, and about five of them succeed."""
    child = parent.copy()
    tries = int(len(parent) * aberrance)
    for _ in range(np.count_nonzero(rng.random(tries) * tries < HUTIA_CHANGES)):
        locus = rng.integers(len(child))
        child[locus] *= uniform(rng, 1 - steps[locus], 1 + steps[locus], ())
    return child
