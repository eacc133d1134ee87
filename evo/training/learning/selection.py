"""Population-based training: a network that plays worse gives way to a mutant of the best."""

from dataclasses import replace
from statistics import NormalDist

import numpy as np

from evo.genome.layout import FIRST_GENE, Genes, bounded
from evo.genome.portable import uniform
from evo.runs.networks import ALIVE, GAMES, POINTS, NetworkPool
from evo.runs.settings import Settings

STEP = 0.2  # of a mutation, which so changes a setting up to threefold
# A rate that is far too low gains too little from a small rise for results to show it.
FIRST_RATE_STEP, HALVING_GENERATIONS = 0.7, 24
# A copy needs time to show what its genes do, since the network in play is an average of steps.
FEWEST_GENERATIONS, AGE_SHARE = 8, 16
CHANCE_REPLACEMENTS = 0.1  # at most this share of comparisons among equals replaces one
MEMORY = 7 / 8  # of the tally, after a comparison that replaced none


def factors_of(genes: Genes) -> Genes:
    """What each row's genes multiply the rate, the decay, the policy's weight and 1 - λ by."""
    cubes = np.square(genes / FIRST_GENE) * (genes / FIRST_GENE)
    return np.where([True, True, True, False], np.square(cubes), cubes)


def expressed(settings: Settings, genes: Genes) -> Settings:
    """How a network with these learning genes learns. None of them changes the time it takes."""
    rate, decay, policy, forgetting = factors_of(genes).tolist()
    changes = {
        "learning_rate": min(settings.learning_rate * rate, 1),
        "weight_decay": min(settings.weight_decay * decay, 1),
        "policy_weight": min(settings.policy_weight * policy, 100),
        "td_lambda": max(1 - (1 - settings.td_lambda) * forgetting, 0),
    }
    return settings.model_copy(update=changes)


def resized(
    networks: NetworkPool, settings: Settings, generation: int, rng: np.random.Generator
) -> NetworkPool:
    """With as many as the settings ask for: the first ones, or mutants of the leader besides."""
    if len(networks.ids) == settings.networks:
        return networks
    kept = list(range(min(len(networks.ids), settings.networks)))
    return _bred(networks, kept, settings, generation, rng)


def selected(
    networks: NetworkPool, settings: Settings, generation: int, rng: np.random.Generator
) -> NetworkPool:
    """When a comparison is due, the best takes the lead, and those surely worse are replaced."""
    count, (points, games) = len(networks.ids), networks.tally.T[[POINTS, GAMES]]
    is_due = generation - networks.judged >= max(FEWEST_GENERATIONS, generation // AGE_SHARE)
    if count == 1 or not is_due or not games.all():
        return networks
    scores = points / games
    order = np.argsort(-scores, kind="stable").tolist()
    # Any two could differ by chance, and one's wins are partly the other's losses.
    bar = NormalDist().inv_cdf(1 - CHANCE_REPLACEMENTS / (count * (count - 1)))
    errors = np.sqrt((1 / games + 1 / games[order[0]]) / 4 * count / (count - 1))
    kept = [row for row in order if scores[order[0]] - scores[row] <= bar * errors[row]]
    bred = _bred(networks, kept, settings, generation, rng)
    return replace(bred, tally=networks.tally[kept] * MEMORY) if len(kept) == count else bred


def _bred(
    networks: NetworkPool,
    kept: list[int],
    settings: Settings,
    generation: int,
    rng: np.random.Generator,
) -> NetworkPool:
    """The `kept` rows, and copies of the first of them, with its optimiser and mutated genes."""
    family, ids = networks.family.copy(), networks.ids[kept]
    family["died"][np.setdiff1d(networks.ids, ids)] = generation
    children = family[[ids[0]] * (settings.networks - len(kept))]
    children["parent"], children["born"], children["died"] = ids[0], generation, ALIVE
    children["genes"] = _mutated(children["genes"], settings.aberrance, generation, rng)
    return NetworkPool(
        tuple(networks.states[row] for row in kept + kept[:1] * len(children)),
        np.append(ids, len(family) + np.arange(len(children))),
        np.append(family, children),
        np.zeros((settings.networks, 2)),
        generation,
    )


def _mutated(genes: Genes, aberrance: float, generation: int, rng: np.random.Generator) -> Genes:
    """With so few siblings, none is spent on a slight change, and they try each gene both ways."""
    rate_step = max(FIRST_RATE_STEP / (1 + generation / HALVING_GENERATIONS), STEP)
    factors = 1 + uniform(rng, 0.5, 1, genes.shape) * [rate_step, STEP, STEP, STEP]
    turns = np.arange(len(genes))[:, None] + rng.integers(2, size=genes.shape[1])
    mutants = np.where(rng.permuted(turns % 2, axis=0), genes * factors, genes / factors)
    return bounded(np.where(rng.random(genes.shape) < aberrance, mutants, genes))
