"""The play-off that chooses a champion, and the champion's test against the TG bot.

Neither feeds back into evolution, so where a run is stopped never changes its population.
"""

import numpy as np

from evo.arena.books import book
from evo.arena.matches import Arena, Match
from evo.arena.openings import Purpose
from evo.genome.layout import Genes
from evo.players.agent import Agent
from evo.players.tg import LEVELS, TgBot
from evo.runs.settings import Settings
from evo.search.budget import DEFAULT_BUDGET, Budget
from evo.workers import Workers

TOP_SCORERS = 2  # who enter beside the strategy's centre
HEAT_SHARE = 4  # a heat has this many times fewer games than the final
GATE_Z = 1.0  # a challenger must lead by this many standard errors


def is_playoff_due(generation: int, settings: Settings) -> bool:
    """At generations 1, 2, 4, 8 and so on, until that gives way to a steady interval."""
    if generation < settings.playoff_every:
        return generation.bit_count() == 1
    return generation % settings.playoff_every == 0


class Playoff:
    def __init__(self, settings: Settings, rng: np.random.Generator, workers: Workers) -> None:
        self._settings = settings
        self._rng = rng
        self._workers = workers

    def challenge(self, champion: Genes, centre: Genes, best_first: Genes) -> Genes | None:
        """The new champion, if the best challenger beats the old one clearly on fresh openings."""
        games, budget = self._settings.playoff_games, Budget(nodes=self._settings.playoff_nodes)
        holder, favourite = Agent(champion, budget), Agent(centre, budget)
        # A top scorer is mostly lucky, so it must first beat the centre as clearly.
        for genes in best_first[:TOP_SCORERS]:
            rival = Agent(genes, budget)
            if _is_clear_win(self._arena().match(rival, favourite, max(games // HEAT_SHARE, 2)), 2):
                favourite = rival
        final = self._arena().match(favourite, holder, games)
        return favourite.genes if _is_clear_win(final, GATE_Z) else None

    def test_against_tg(self, champion: Genes) -> dict[str, float]:
        """The columns of the history that give each level's score and its interval."""
        arena = self._arena()
        columns: dict[str, float] = {}
        for level in LEVELS:
            games = max(self._settings.playoff_games // 2, 2)
            match = arena.match(Agent(champion, DEFAULT_BUDGET), TgBot(level), games)
            low, high = match.score_interval
            columns |= {f"tg{level}": match.score, f"tg{level}_low": low, f"tg{level}_high": high}
        return columns

    def _arena(self) -> Arena:
        size, rule = self._settings.size, self._settings.rule
        openings = book(size, rule, Purpose.TRAINING)
        order = self._rng.permutation(len(openings))
        return Arena(size, rule, [openings[number] for number in order], self._workers)


def _is_clear_win(match: Match, standard_errors: float) -> bool:
    return match.evidence.interval(match.score, standard_errors).low > 0.5
