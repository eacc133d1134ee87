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
from evo.network.layout import Network, NetworkShape
from evo.players.agent import Agent
from evo.players.player import Player
from evo.players.tg import TgBot
from evo.records.record import Record
from evo.runs.checkpoint import NEVER, Checkpoint
from evo.runs.curve import Curve
from evo.runs.experience import first_game
from evo.runs.history import Row
from evo.runs.networks import NetworkPool
from evo.runs.population import Numbers, Population
from evo.runs.settings import Settings
from evo.runs.writer import PlayoffResult, RunWriter
from evo.search.budget import Budget
from evo.training.fitness import Results, Standings, as_guests, hold_tournament
from evo.training.founders import Founders
from evo.training.hooks import Generation, GenerationHook, Hooks
from evo.training.learning.lessons import after_lessons, lessons_for
from evo.training.learning.optimiser import Optimiser, first_state
from evo.training.learning.selection import resized, selected
from evo.training.playoff import Playoff, affordable_games, is_playoff_due
from evo.training.rating import Rater
from evo.training.strategies.breeder import Breeder
from evo.training.trials import Trial, run_trial
from evo.workers import Workers
from evo.workers.base import WithChores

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
        if run:
            last = run.latest
            work = last.work or last.total_games * settings.budget_at(0).likely_nodes
            self._last = replace(last, work=work, promotions=tuple(run.promotions))
            self._champion = run.champion()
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
        self._workers.prepare(partial(_warm_up, settings.genome))
        list(self._workers.map(_warm_up, [settings.genome] * self._workers.count))
        deadline = time.monotonic() + 60 * (settings.minutes or math.inf)
        for number in count(first):
            (checkpoint, records), result = self._evolve(number), PlayoffResult()
            is_final = number >= goal or time.monotonic() >= deadline
            if has_playoff := is_final or is_playoff_due(number, settings):
                games = None if is_final else affordable_games(checkpoint, settings)
                checkpoint, result = self._hold_playoff(checkpoint, games)
                is_final = is_final or self._has_lost_patience()
            self._last = checkpoint = replace(checkpoint, is_final=is_final)
            row = self._row(checkpoint, result)
            self._writer.commit(checkpoint, row, result, records)
            if watcher:
                watcher(self._report(checkpoint, row))
            hook = self._hooks.on_generation
            answer = hook(self._report(checkpoint, row)) if hook else None
            if is_final:
                return
            if answer is True or answer is np.True_:
                if not has_playoff:
                    checkpoint, result = self._hold_playoff(checkpoint)
                row = self._row(checkpoint, result)
                self._writer.amend(replace(checkpoint, is_final=True), row, result)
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

        results, networks = self._play(number, population, hall_of_fame)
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
            networks=networks,
            last_rated=last.last_rated if last else NEVER,
        )
        return checkpoint, results.records

    def _play(
        self, number: int, population: Population, hall_of_fame: Genes
    ) -> tuple[Results, NetworkPool | None]:
        """Networks learn from the last generation's games while this one's are played."""
        settings, last = self._settings, self._last
        period = settings.save_games_every
        ids = population.ids if period and number % period == 0 else None

        def tournament(workers: Workers, networks: Sequence[Network] = ()) -> Results:
            leader = networks[0] if networks else None
            guests = self._guests(hall_of_fame, leader, settings.budget_at(number))
            rng = rng_for(settings, number, TOURNAMENT)
            genes = population.genes
            return hold_tournament(genes, guests, settings, number, rng, workers, networks, ids)

        if settings.genome is not Kind.LEARNER:
            return tournament(self._workers), None
        rng = rng_for(settings, number, LEARNING)
        if last and last.networks:
            networks, centre = last.networks, last.centre
        else:
            inherited = self._founders.network if self._founders else None
            shape = settings.shape_for(inherited)
            networks, centre = (
                NetworkPool.alone(first_state(inherited or shape, rng)),
                hall_of_fame[0],
            )
        networks, (table,) = resized(networks, settings, number, rng), express(centre[None])
        workers = WithChores(self._workers, lessons_for(networks, settings, table, rng))
        results = tournament(workers, [state.network for state in networks.states])
        networks = after_lessons(networks, workers.results, results.experience, settings.window)
        networks = replace(networks, tally=networks.tally + results.tally)
        networks = selected(networks, settings, number, rng)
        leader = networks.states[0]
        self._losses = Optimiser(settings, leader.shape).measure(leader, table, rng)
        return results, networks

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
    ) -> tuple[Checkpoint, PlayoffResult]:
        began, rng = time.monotonic(), rng_for(self._settings, checkpoint.generation, PLAYOFF)
        playoff = Playoff(self._settings, self._rater, rng, self._workers, games)
        checkpoint, result = playoff.hold(checkpoint, self._champion)
        self._champion = result.champion or self._champion
        return replace(checkpoint, seconds=checkpoint.seconds + time.monotonic() - began), result

    def _has_lost_patience(self) -> bool:
        patience = self._settings.patience
        return patience is not None and self._rater.curve.has_been_level_for(patience)

    def _row(self, checkpoint: Checkpoint, result: PlayoffResult) -> Row:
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
            **result.tg_scores,
            **self._losses,
        }

    def _report(self, checkpoint: Checkpoint, row: Row) -> Generation:
        """With copies, so that a hook may do as it likes with them."""
        assert self._champion is not None
        champion = replace(self._champion, genes=self._champion.genes.copy())
        parts = *deepcopy((checkpoint.population, checkpoint.fitness)), champion, dict(row)
        return Generation(checkpoint.generation, checkpoint.total_games, *parts, self._rater.curve)


def _warm_up(kind: Kind) -> None:
    warm_up_training(kind)
    if kind is Kind.LEARNER:
        state = replace(first_state(NetworkShape(), rng := np.random.default_rng(0)), fresh_moves=1)
        Optimiser(Settings(), state.shape).train(state, express(unevolved()[None])[0], rng)
        first_game(state.experience, 0)


def warm_up_training(kind: Kind) -> None:
    warm_up(Agent(unevolved()), TgBot(1))
    # Two genomes, since arrays of one row have another layout and so other machine code.
    genes, pairings = np.array([unevolved()] * 2), [Pairing(0, 1, all_points(MIN_SIZE)[:1])]
    network = Network.silent() if kind is Kind.LEARNER else None
    run_trial(
        Trial(MIN_SIZE, Rule.FREESTYLE, Budget(depth=1), genes, {}, pairings, 9, True, network)
    )
