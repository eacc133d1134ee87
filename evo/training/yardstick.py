"""The fitness curve's measure where members only play each other, and so score a half on average.

A sample of the population meets the TG bot, at the smallest depth. No selection follows from it.
"""

import numpy as np

from evo.genome.layout import Genes
from evo.genome.model import Model
from evo.network.layout import Network
from evo.players.tg import LEVELS, TgBot
from evo.runs.population import Numbers
from evo.runs.settings import Settings
from evo.training.fitness import Round
from evo.workers import Workers

SAMPLE = 8  # genomes
WORK_PER_GAME = 1200  # nodes a move of training games for each of these, which then cost 3%
FEWEST_GAMES, MOST_GAMES = 2, 40  # for each genome


def yardstick_scores(
    genes: Genes,
    networks: list[Network],
    model: Model | None,
    settings: Settings,
    work: int,
    rng: np.random.Generator,
    workers: Workers,
) -> Numbers:
    """`work` is the generation's games, each times its budget."""
    affordable = work // WORK_PER_GAME
    count = min(max(affordable // FEWEST_GAMES, 2), SAMPLE, len(genes))
    games = min(max(affordable // count // 2 * 2, FEWEST_GAMES), MOST_GAMES)
    changes = {"games": games, "guest_games": games, "foresight": 0.0, "exploration": 0.0}
    exam = settings.model_copy(update=changes | {"depth": 1, "nodes": None, "final_nodes": None})
    sample = genes[rng.permutation(len(genes))[:count]]
    games_round = Round(sample, [TgBot(max(LEVELS))], exam, 0, rng, networks, model=model)
    return games_round.play(workers).standings.score
