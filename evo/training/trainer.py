"""The generation loop: breed, play, select, save."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from evo.arena.games import Pairing, warm_up
from evo.board.points import all_points
from evo.board.rules import MIN_SIZE, Rule
from evo.errors import SettingError
from evo.genome.layout import Genes, centre_of, unevolved
from evo.players.agent import Agent
from evo.players.player import Player
from evo.players.tg import TgBot
from evo.runs.checkpoint import Checkpoint
from evo.runs.history import Row
from evo.runs.population import Numbers, Population
from evo.runs.writer import RunWriter
from evo.search.budget import Budget
from evo.training.fitness import Standings, hold_tournament
from evo.training.playoff import Playoff, is_playoff_due
from evo.training.strategies import STRATEGIES, Strategy
from evo.training.trials import Trial, run_trial
from evo.workers import Workers

FitnessFunction = Callable[[Standings], ArrayLike]

# Each generation has a random stream of its own for each job, so no generator state is stored.
BREEDING, TOURNAMENT, PLAYOFF = range(3)


@dataclass(frozen=True)
class Generation:
    """A generation that has just been saved."""

    number: int
    games: int  # since the run began
    population: Population
    fitness: Numbers
    champion: Genes
    row: Row  # as in history.csv


class Trainer:
    def __init__(
        self,
        writer: RunWriter,
        workers: Workers,
        founders: Genes | None,
        opponents: Sequence[Player] = (),
        fitness: FitnessFunction | None = None,
    ) -> None:
        """`founders` are needed only when the run has no generation yet."""
        self._writer = writer
        self._settings = settings = writer.settings
        self._workers = workers
        self._founders = founders
        self._opponents = opponents
        self._own_fitness = fitness
        self._last: Checkpoint | None = None
        self._strategy: Strategy
        if run := writer.resumed:
            self._last = last = run.latest
            self._champion, self._crowned = run.champion(), run.promotions[-1]
            self._strategy = STRATEGIES[settings.strategy](
                settings, last.population.genes, last.fitness
            )
            self._strategy.recall(last.memory)

    def generations(self) -> Iterator[Generation]:
        """Train until the settings' goal, yielding each generation once it is safe on disk."""
        settings = self._settings
        goal = math.inf if settings.generations is None else settings.generations
        number = self._last.generation + 1 if self._last else 0
        if number > goal:
            return
        self._workers.prepare(_warm_up)
        deadline = time.monotonic() + 60 * (settings.minutes or math.inf)
        is_last = False
        while not is_last:
            began = time.monotonic()
            population, fitness, games = self._evolve(number)
            is_last = number >= goal or time.monotonic() >= deadline
            tg_scores = self._defend_title(number, population.genes, fitness, is_last)
            yield self._save(number, population, fitness, games, tg_scores, began)
            number += 1

    def _rng(self, generation: int, job: int) -> np.random.Generator:
        return np.random.default_rng([self._settings.seed, generation, job])

    def _evolve(self, number: int) -> tuple[Population, Numbers, int]:
        settings = self._settings
        if self._last:
            brood = self._strategy.ask(self._rng(number, BREEDING))
            population = self._last.population.succeeded_by(brood, number)
            hall_of_fame = self._last.hall_of_fame
        else:
            assert self._founders is not None
            population = Population.founded(self._founders)
            hall_of_fame = centre_of(self._founders)[None]

        budget = settings.budget_at(number)
        # The user's opponents share half of the guest games, however full the hall is.
        guests: list[Player] = [Agent(genes, budget) for genes in hall_of_fame]
        guests = guests * max(len(self._opponents), 1) + list(self._opponents) * len(guests)
        rng = self._rng(number, TOURNAMENT)
        standings, games = hold_tournament(
            population.genes, guests, settings, number, rng, self._workers
        )
        fitness = self._fitness(standings)

        if self._last:
            self._strategy.tell(population.genes, fitness)
        else:
            self._strategy = STRATEGIES[settings.strategy](settings, population.genes, fitness)
        return population.after_playing(settings.games, standings.wins), fitness, games

    def _fitness(self, standings: Standings) -> Numbers:
        if self._own_fitness is None:
            return standings.fitness
        fitness = np.asarray(self._own_fitness(standings), np.float64)
        if fitness.shape != standings.fitness.shape or not np.isfinite(fitness).all():
            raise SettingError("the fitness function must give one finite number for each genome")
        return fitness

    def _defend_title(self, number: int, genes: Genes, fitness: Numbers, is_last: bool) -> Row:
        """Hold a play-off if one is due. A new champion's scores against TG come back."""
        playoff = Playoff(self._settings, self._rng(number, PLAYOFF), self._workers)
        winner = None
        if number == 0:
            winner = centre_of(genes)
        elif is_last or is_playoff_due(number, self._settings):
            best_first = genes[np.argsort(-fitness, kind="stable")]
            winner = playoff.challenge(self._champion, self._strategy.centre(), best_first)
        if winner is None:
            return {}
        self._champion, self._crowned = winner, number
        return playoff.test_against_tg(winner)

    def _save(
        self,
        number: int,
        population: Population,
        fitness: Numbers,
        games: int,
        tg_scores: Row,
        began: float,
    ) -> Generation:
        settings, last = self._settings, self._last
        hall_of_fame = last.hall_of_fame if last else self._champion[None]
        if is_playoff_due(number, settings) and number > 0:
            hall_of_fame = np.vstack([hall_of_fame, self._strategy.centre()])
        checkpoint = Checkpoint(
            number,
            total_games=games + (last.total_games if last else 0),
            seconds=time.monotonic() - began + (last.seconds if last else 0),
            population=population,
            fitness=fitness,
            hall_of_fame=hall_of_fame[-settings.hall_of_fame :],
            memory=self._strategy.memory(),
        )
        row = {
            "generation": number,
            "games": checkpoint.total_games,
            "seconds": checkpoint.seconds,
            "nodes": settings.budget_at(number).nodes,
            "best": float(fitness.max()),
            "mean": float(fitness.mean()),
            "spread": float(fitness.std()),
            "diversity": population.diversity,
            "champion": self._crowned,
            **tg_scores,
        }
        self._writer.commit(checkpoint, row, self._champion if self._crowned == number else None)
        self._last = checkpoint
        return Generation(number, checkpoint.total_games, population, fitness, self._champion, row)


def _warm_up() -> None:
    warm_up(Agent(unevolved()), TgBot(1))
    # Two genomes, since arrays of one row have another layout and so other machine code.
    genes, pairings = np.array([unevolved()] * 2), [Pairing(0, 1, all_points(MIN_SIZE)[:1])]
    run_trial(Trial(MIN_SIZE, Rule.FREESTYLE, Budget(depth=1), genes, {}, pairings, 9, True))
