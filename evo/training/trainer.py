"""The generation loop: breed, play, select, save."""

import math
import time
from collections.abc import Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from functools import partial
from itertools import count

import numpy as np

from evo.arena.games import Pairing, warm_up
from evo.arena.ratings import Evidence
from evo.board.points import all_points
from evo.board.rules import MIN_SIZE, Rule
from evo.errors import SettingError
from evo.genome.genome import Genome
from evo.genome.layout import Genes, Kind, centre_of, unevolved
from evo.genome.weights import express
from evo.network.layout import Network
from evo.players.agent import Agent
from evo.players.player import Player
from evo.players.tg import TgBot
from evo.records.record import Record
from evo.roster import Founders
from evo.runs.checkpoint import NEVER, Checkpoint
from evo.runs.curve import Curve
from evo.runs.history import Row
from evo.runs.learner_state import LearnerState
from evo.runs.population import Numbers, Population
from evo.runs.settings import Settings
from evo.runs.writer import Honours, RunWriter
from evo.search.budget import Budget
from evo.training.fitness import Results, Standings, as_guests, hold_tournament
from evo.training.hooks import Generation, GenerationHook, Hooks
from evo.training.learning.optimiser import Optimiser, first_state, with_games
from evo.training.playoff import Playoff, affordable_games, is_playoff_due
from evo.training.rating import Rater
from evo.training.strategies.breeder import Breeder
from evo.training.trials import Trial, run_trial
from evo.workers import Workers

# Each generation has a random stream of its own for each job, so no generator state is stored.
BREEDING, TOURNAMENT, PLAYOFF, LEARNING = range(4)


def rng_for(settings: Settings, generation: int, job: int) -> np.random.Generator:
    return np.random.default_rng([settings.seed, generation, job])


class Trainer:
    def __init__(
        self,
        writer: RunWriter,
        workers: Workers,
        founders: Founders | None,
        opponents: Sequence[Player | Genome],
        hooks: Hooks,
    ) -> None:
        """`founders` are needed only when the run has no generation yet.

        A genome among `opponents` searches with the budget of each generation.
        """
        self._writer = writer
        self._settings = settings = writer.settings
        self._workers = workers
        self._founders = founders
        self._opponents = [*opponents, *hooks.opponents]
        self._hooks = hooks
        self._last: Checkpoint | None = None
        self._champion: Genome | None = None
        self._breeder: Breeder
        self._losses: Row = {}
        run = writer.resumed
        self._rater = Rater(settings, writer.folder, run.curve if run else Curve([]), founders)
        self._optimiser = None
        if settings.genome is Kind.LEARNER:
            learner = run.latest.learner if run else None
            self._inherited = founders.network if founders else None
            self._shape = learner.shape if learner else settings.shape_for(self._inherited)
            self._optimiser = Optimiser(settings, self._shape)
        if run:
            last = run.latest
            work = last.work or last.total_games * settings.budget_at(0).likely_nodes
            self._last = replace(last, work=work, promotions=tuple(run.promotions))
            self._champion = run.champion_genome()
            changed = {each.setting for each in run.changes if each.generation > last.generation}
            memory = None if "strategy" in changed else last.memory
            if len(last.fitness) != settings.population:  # as only a fork's can be
                self._last = last = self._last.resized(settings.population)
                memory = memory if settings.strategy == "averaging" else None  # it has no rows
            self._breeder = Breeder(settings, hooks, last.population.genes, last.fitness, memory)

    def train(self, watcher: GenerationHook | None = None) -> None:
        """Go on to the settings' goal, or until a hook, which sees saved generations, says so."""
        settings = self._settings
        goal = math.inf if settings.generations is None else settings.generations
        first = self._last.generation + 1 if self._last else 0
        if first > goal:
            return
        # Compiling is not training time, here or on any worker.
        self._workers.prepare(partial(warm_up_training, settings.genome))
        list(self._workers.map(warm_up_training, [settings.genome] * self._workers.count))
        if self._optimiser:
            self._optimiser.warm_up(express(unevolved()[None])[0])
        deadline = time.monotonic() + 60 * (settings.minutes or math.inf)
        for number in count(first):
            (checkpoint, records), honours = self._evolve(number), Honours()
            is_final = number >= goal or time.monotonic() >= deadline
            if has_playoff := is_final or is_playoff_due(number, settings):
                games = None if is_final else affordable_games(checkpoint, settings)
                checkpoint, honours = self._hold_playoff(checkpoint, games)
                is_final = is_final or self._has_lost_patience()
            self._last = checkpoint = replace(checkpoint, is_final=is_final)
            row = self._row(checkpoint, honours)
            self._writer.commit(checkpoint, row, honours, records)
            if watcher:
                watcher(self._report(checkpoint, row))
            hook = self._hooks.on_generation
            answer = hook(self._report(checkpoint, row)) if hook else None
            if is_final:
                return
            if answer is True or answer is np.True_:
                if not has_playoff:
                    checkpoint, honours = self._hold_playoff(checkpoint)
                row = self._row(checkpoint, honours)
                self._writer.amend(replace(checkpoint, is_final=True), row, honours)
                return

    def _evolve(self, number: int) -> tuple[Checkpoint, list[Record]]:
        """The generation, and its games if they are to be saved."""
        settings, last, began = self._settings, self._last, time.monotonic()
        if last:
            brood = self._breeder.ask(rng_for(settings, number, BREEDING))
            population = last.population.succeeded_by(brood, number)
            hall_of_fame = last.hall_of_fame
        else:
            assert self._founders is not None
            population = Population.founded(self._founders.genes)
            hall_of_fame = centre_of(self._founders.genes)[None]

        results, learner = self._play(number, population, hall_of_fame)
        standings, games = results.standings, results.games
        fitness = self._fitness(standings)

        if last:
            centre = self._breeder.tell(population.genes, standings.score, fitness)
        else:
            self._breeder = Breeder(settings, self._hooks, population.genes, fitness)
            centre = hall_of_fame[0]
        if last and is_playoff_due(number, settings):
            hall_of_fame = np.vstack([hall_of_fame, centre])
        checkpoint = Checkpoint(
            number,
            total_games=games + (last.total_games if last else 0),
            seconds=time.monotonic() - began + (last.seconds if last else 0),
            population=population.after_playing(settings.games, standings.wins),
            fitness=fitness,
            hall_of_fame=hall_of_fame[-max(settings.hall_of_fame, 1) :],
            memory=self._breeder.memory(),
            centre=centre,
            work=games * settings.budget_at(number).likely_nodes + (last.work if last else 0),
            promotions=last.promotions if last else (),
            gate=last.gate if last else Evidence(),
            learner=learner,
            last_rated=last.last_rated if last else NEVER,
        )
        return checkpoint, results.records

    def _play(
        self, number: int, population: Population, hall_of_fame: Genes
    ) -> tuple[Results, LearnerState | None]:
        """The network learns from the last generation's games while this one's are played."""
        settings = self._settings
        period = settings.save_games_every
        ids = population.ids if period and number % period == 0 else None

        def tournament(network: Network | None) -> Results:
            guests = self._guests(hall_of_fame, network, settings.budget_at(number))
            rng = rng_for(settings, number, TOURNAMENT)
            return hold_tournament(
                population.genes, guests, settings, number, rng, self._workers, network, ids
            )

        if self._optimiser is None:
            return tournament(None), None
        rng = rng_for(settings, number, LEARNING)
        if self._last and self._last.learner:
            learner, centre = self._last.learner, self._last.centre
        else:
            learner, centre = first_state(self._inherited or self._shape, rng), hall_of_fame[0]
        (table,) = express(centre[None])
        with self._optimiser.training(learner, table, rng) as training:
            results = tournament(learner.network)
            learner = with_games(training.result(), results.experience, settings.window)
        self._losses = self._optimiser.measure(learner, table, rng)
        return results, learner

    def _guests(self, hall_of_fame: Genes, network: Network | None, budget: Budget) -> list[Player]:
        """The user's opponents share half of the guest games, or all if there is to be no hall."""
        famous: list[Player] = [
            Agent(Genome(genes, network), budget, "hall of fame") for genes in hall_of_fame
        ]
        opponents = as_guests(self._opponents, budget)
        if opponents and not self._settings.hall_of_fame:
            return opponents
        return famous * max(len(opponents), 1) + opponents * len(famous)

    def _fitness(self, standings: Standings) -> Numbers:
        if self._hooks.fitness is None:
            return standings.fitness
        answer = self._hooks.fitness(deepcopy(standings))
        with suppress(TypeError, ValueError):
            fitness = np.array(answer, np.float64)
            if fitness.shape == standings.fitness.shape and np.isfinite(fitness).all():
                return fitness
        raise SettingError("the fitness function must give one finite number for each genome")

    def _hold_playoff(
        self, checkpoint: Checkpoint, games: int | None = None
    ) -> tuple[Checkpoint, Honours]:
        began, rng = time.monotonic(), rng_for(self._settings, checkpoint.generation, PLAYOFF)
        playoff = Playoff(self._settings, self._rater, rng, self._workers, games)
        checkpoint, honours = playoff.hold(checkpoint, self._champion)
        self._champion = honours.champion or self._champion
        return replace(checkpoint, seconds=checkpoint.seconds + time.monotonic() - began), honours

    def _has_lost_patience(self) -> bool:
        patience = self._settings.patience
        return patience is not None and self._rater.curve.has_been_level_for(patience)

    def _row(self, checkpoint: Checkpoint, honours: Honours) -> Row:
        return {
            "generation": checkpoint.generation,
            "games": checkpoint.total_games,
            "seconds": checkpoint.seconds,
            "nodes": self._settings.budget_at(checkpoint.generation).nodes,
            "best": float(checkpoint.fitness.max()),
            "mean": float(checkpoint.fitness.mean()),
            "spread": float(checkpoint.fitness.std()),
            "diversity": checkpoint.population.diversity,
            "champion": checkpoint.promotions[-1],
            **honours.tg_scores,
            **self._losses,
        }

    def _report(self, checkpoint: Checkpoint, row: Row) -> Generation:
        """With copies, so that a hook may do as it likes with them."""
        assert self._champion is not None
        parts = deepcopy((checkpoint.population, checkpoint.fitness, self._champion.genes, row))
        return Generation(checkpoint.generation, checkpoint.total_games, *parts, self._rater.curve)


def warm_up_training(kind: Kind) -> None:
    warm_up(Agent(unevolved()), TgBot(1))
    # Two genomes, since arrays of one row have another layout and so other machine code.
    genes, pairings = np.array([unevolved()] * 2), [Pairing(0, 1, all_points(MIN_SIZE)[:1])]
    network = Network.silent() if kind is Kind.LEARNER else None
    run_trial(
        Trial(MIN_SIZE, Rule.FREESTYLE, Budget(depth=1), genes, {}, pairings, 9, True, network)
    )
