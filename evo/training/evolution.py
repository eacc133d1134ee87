"""One generation after another: breed, play, learn and select."""

import time
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from evo.arena.ratings import Evidence
from evo.errors import SettingError
from evo.genome.genome import Genome
from evo.genome.layout import Genes, Kind, centre_of
from evo.network.layout import Network
from evo.players.agent import Agent
from evo.players.player import Player
from evo.records.record import Record
from evo.runs.checkpoint import NEVER, Checkpoint
from evo.runs.history import FITNESS_COLUMNS, Row
from evo.runs.networks import NetworkPool
from evo.runs.population import Numbers, Population
from evo.runs.run import Run
from evo.runs.settings import Settings
from evo.search.budget import Budget
from evo.training.fitness import Results, Round, Standings, as_guests
from evo.training.learning.lessons import learn_and_play
from evo.training.learning.optimiser import first_state
from evo.training.plan import RunPlan
from evo.training.playoff import is_playoff_due
from evo.training.strategies.breeder import Breeder
from evo.training.yardstick import yardstick_scores
from evo.workers import Workers

# Each generation has a random stream of its own for each job, so no generator state is stored.
BREEDING, TOURNAMENT, PLAYOFF, LEARNING, YARDSTICK = range(5)


def rng_for(settings: Settings, generation: int, job: int) -> np.random.Generator:
    return np.random.default_rng([settings.seed, generation, job])


class Evolved(NamedTuple):
    checkpoint: Checkpoint
    records: list[Record]  # its games, if they are to be saved
    measures: Row  # for the history: the fitness curve, and a learner's losses


class Evolution:
    def __init__(self, plan: RunPlan, workers: Workers, run: Run | None) -> None:
        """With a `run`, `resumed` is the generation to go on from."""
        self._plan, self._workers = plan, workers
        self._settings = settings = plan.settings
        self._model = plan.hooks.model
        self._breeder = Breeder(settings, plan.hooks)
        self.resumed: Checkpoint | None = None
        if run:
            last = run.latest
            work = last.work or last.total_games * settings.budget_at(0).likely_nodes
            last = replace(last, work=work, promotions=tuple(run.promotions), model=self._model)
            changed = {each.setting for each in run.changes if each.generation > last.generation}
            memory = None if "strategy" in changed else last.memory
            if len(last.fitness) != settings.population:  # as only a fork's can be
                last = last.resized(settings.population)
                memory = memory if settings.strategy == "averaging" else None  # it has no rows
            self._breeder.begin(last.population.genes, last.fitness, memory)
            self.resumed = last

    def next_after(self, last: Checkpoint | None) -> Evolved:
        settings, founders, began = self._settings, self._plan.founders, time.monotonic()
        if last:
            number, hall_of_fame, centre = last.generation + 1, last.hall_of_fame, last.centre
            brood = self._breeder.ask(rng_for(settings, number, BREEDING), number)
            population = last.population.succeeded_by(brood, number)
        else:
            assert founders is not None
            number, centre = 0, centre_of(founders.genes)
            population, hall_of_fame = Population.founded(founders.genes), centre[None]

        round_for = partial(self._round, number, population, hall_of_fame)
        networks, losses = last.networks if last else None, dict[str, float | None]()
        if settings.genome is Kind.LEARNER:
            rng = rng_for(settings, number, LEARNING)
            origin = (founders and founders.network) or settings.network_shape
            networks = networks or NetworkPool.alone(first_state(origin, rng))
            results, networks, losses = learn_and_play(
                networks, centre, round_for, settings, number, rng, self._workers
            )
        else:
            results = round_for([]).play(self._workers)
        standings, games = results.standings, results.games
        fitness, work = self._fitness(standings), games * settings.budget_at(number).likely_nodes

        if last:
            centre = self._breeder.tell(population.genes, standings.score, fitness)
            if is_playoff_due(number, settings):
                hall_of_fame = np.vstack([hall_of_fame, centre])
        else:
            self._breeder.begin(population.genes, fitness)
        checkpoint = Checkpoint(
            number,
            total_games=games + (last.total_games if last else 0),
            seconds=time.monotonic() - began + (last.seconds if last else 0),
            population=population.after_playing(settings.games, standings.wins),
            fitness=fitness,
            hall_of_fame=hall_of_fame[-max(settings.hall_of_fame, 1) :],
            memory=self._breeder.memory(),
            centre=centre,
            work=work + (last.work if last else 0),
            promotions=last.promotions if last else (),
            gate=last.gate if last else Evidence(),
            networks=networks,
            last_rated=last.last_rated if last else NEVER,
            model=self._model,
        )
        measures = self._fitness_curve(results, checkpoint, work)
        measures |= losses | {"active_units": results.active_units}
        return Evolved(checkpoint, results.records, measures)

    def _fitness_curve(
        self, results: Results, checkpoint: Checkpoint, work: int
    ) -> dict[str, float | None]:
        """Selection is relative, so the curve takes a measure that stays put."""
        settings = self._settings
        marks = (
            results.standings.score if settings.fitness_scale == "opponents" else results.foresight
        )
        if settings.fitness_scale == "yardstick":
            genes, learner = checkpoint.population.genes, checkpoint.learner
            rng = rng_for(settings, checkpoint.generation, YARDSTICK)
            company = [learner.network] if learner else [], self._model
            marks = yardstick_scores(genes, *company, settings, work, rng, self._workers)
        if marks is None:
            return {}
        figures = marks.max(), marks.mean(), marks.min()
        return dict(zip(FITNESS_COLUMNS, map(float, figures), strict=True))

    def _round(
        self, number: int, population: Population, hall_of_fame: Genes, networks: list[Network]
    ) -> Round:
        settings = self._settings
        period = settings.save_games_every
        ids = population.ids if period and number % period == 0 else None
        leader = networks[0] if networks else None
        guests = self._guests(hall_of_fame, leader, settings.budget_at(number))
        rng = rng_for(settings, number, TOURNAMENT)
        genes, has_hook = population.genes, self._plan.hooks.fitness is not None
        return Round(genes, guests, settings, number, rng, networks, ids, self._model, has_hook)

    def _guests(self, hall_of_fame: Genes, network: Network | None, budget: Budget) -> list[Player]:
        """The user's opponents share half of the guest games, or all if there is to be no hall."""
        famous: list[Player] = [
            Agent(Genome(genes, network, self._model), budget, "hall of fame")
            for genes in hall_of_fame
        ]
        opponents = as_guests([*self._plan.opponents, *self._plan.hooks.opponents], budget)
        if opponents and not self._settings.hall_of_fame:
            return opponents
        return famous * max(len(opponents), 1) + opponents * len(famous)

    def _fitness(self, standings: Standings) -> Numbers:
        if self._plan.hooks.fitness is None:
            return standings.fitness
        answer = self._plan.hooks.fitness(
            replace(deepcopy(replace(standings, games=[])), games=standings.games)
        )
        with suppress(TypeError, ValueError):
            fitness = np.array(answer, np.float64)
            if fitness.shape == standings.fitness.shape and np.isfinite(fitness).all():
                return fitness
        raise SettingError("the fitness function must give one finite number for each genome")
