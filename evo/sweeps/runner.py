"""Running a sweep: every cell with every seed, trained and measured stage by stage."""

import hashlib
import logging
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import product
from pathlib import Path

from evo.arena.books import book
from evo.arena.games import warm_up
from evo.arena.matches import Arena
from evo.arena.openings import Purpose
from evo.players.agent import Agent
from evo.players.player import Player
from evo.roster import player_named
from evo.runs.recovery import has_begun
from evo.runs.run import Run
from evo.runs.settings import Settings
from evo.sweeps.plan import Plan
from evo.sweeps.results import Difference, Result, Summary, Sweep
from evo.sweeps.store import SUMMARY, Measurement, Store, facts_of, fingerprint
from evo.sweeps.summary import Observation, compare, summarise
from evo.training.founders import founders_for
from evo.training.hooks import Generation
from evo.training.plan import plan_with
from evo.training.runner import train_with
from evo.workers import Workers

log = logging.getLogger(__name__)


class Sweeper:
    def __init__(self, plan: Plan, on_progress: Callable[[float, str], object] | None) -> None:
        """Every name in the plan is looked up now, before a file is written."""
        self._plan = plan
        self._on_progress = on_progress
        cells, measure = plan.cells(), plan.measure
        self._origins = {cell.name: _origin(cell.settings) for cell in cells}
        self._opponents = {
            (name, rule): player_named(name, rule, measure.budget)
            for name, rule in product(measure.opponent, {cell.settings.rule for cell in cells})
        }
        # Seed by seed, so that all cells have a run before any has two.
        self._runs = list(product(plan.seeds, cells))
        self._found: dict[tuple[int, int, int], Observation] = {}  # by run, stage and opponent

    def run(self, store: Store, workers: Workers) -> Sweep:
        """Stored results are gathered first, so an interrupted sweep's tables have them all."""
        try:
            self._gather(store, None)
            self._gather(store, workers)
        except BaseException:
            with suppress(OSError):  # which would hide the cause
                if self._found:
                    self._write_tables(store)
                    log.info("%s has the results so far.", store.folder / SUMMARY)
            raise
        summary, results = self._write_tables(store)
        differences = compare(self._observations(), self._plan.stage_games)
        store.write_table(Difference, differences)
        return Sweep(store.folder, summary, results, differences, self._plan.measure.player)

    def _gather(self, store: Store, workers: Workers | None) -> None:
        """Without workers, only what needs no game."""
        for number, (seed, cell) in enumerate(self._runs):
            # A stage ends in a play-off, so its length is part of what decides the champions.
            stage_length = str(Fraction(self._plan.training_games, self._plan.stages))
            key = fingerprint(self._origins[cell.name], seed, stage_length)
            folder = store.run_folder(cell.name, seed, key)
            for stage, stop in enumerate(cell.stops):
                if not has_begun(folder) or Run(folder).generation < stop:
                    if workers is None:
                        break
                    run = cell.settings.updated({"seed": seed, "generations": stop})
                    train_with(workers, plan_with(folder, run), partial(self._report, number))
                self._measure(number, stage, folder, store, workers)

    def _measure(
        self, number: int, stage: int, folder: Path, store: Store, workers: Workers | None
    ) -> None:
        (seed, cell), measure = self._runs[number], self._plan.measure
        size, rule, stop = cell.settings.size, cell.settings.rule, cell.stops[stage]
        openings = book(size, rule, Purpose.EVALUATION)
        conditions = size, rule, measure.games, openings[: measure.games]
        for column, opponent in enumerate(measure.opponent):
            if (number, stage, column) in self._found:
                continue
            run = Run(folder)
            genome_at = run.centre_genome if measure.player == "centre" else run.champion
            players = Agent(genome_at(stop), measure.budget), self._opponents[opponent, rule]
            key = fingerprint(*map(_identity, players), *conditions)
            if not (measured := store.recall(key)):
                if workers is None:
                    continue
                workers.prepare(partial(warm_up, *players))
                match = Arena(size, rule, openings, workers).match(*players, measure.games)
                measured = Measurement(
                    score=match.score, evidence=match.evidence, forfeits=len(match.forfeits)
                )
                store.keep(key, measured)
            result = Result(
                cell.name,
                seed,
                stage,
                (stop + 1) * cell.generation_games if stage else 0,
                stop,
                measured.score,
                *measured.evidence.interval(measured.score),
                forfeits=measured.forfeits,
                run=folder.relative_to(store.folder).as_posix(),
                opponent=opponent,
            )
            self._found[number, stage, column] = Observation(result, key, measured.evidence)
            if workers and stage == self._plan.stages:
                log.info("%s, seed %d: %.3f against %s", cell.name, seed, result.score, opponent)

    def _observations(self) -> list[Observation]:
        return [self._found[place] for place in sorted(self._found)]

    def _write_tables(self, store: Store) -> tuple[list[Summary], list[Result]]:
        observations = self._observations()
        summary = summarise(observations, self._plan.stage_games)
        results = [observation.result for observation in observations]
        store.write_table(Result, results)
        store.write_table(Summary, summary)
        return summary, results

    def _report(self, number: int, generation: Generation) -> None:
        if self._on_progress:
            seed, cell = self._runs[number]
            runs, last = len(self._runs), cell.stops[-1]
            self._on_progress(
                (number + generation.number / last) / runs,
                f"run {number + 1}/{runs}: {cell.name}, seed {seed}, "
                f"generation {generation.number}/{last}",
            )


def _origin(settings: Settings) -> str:
    """A fingerprint of the settings, and of the genomes that names among them stand for today."""
    genes, network, *_ = founders_for(settings)
    founders = hashlib.sha256(genes.tobytes()).hexdigest() + (network.digest if network else "")
    opponents = [_identity(player_named(name, settings.rule)) for name in settings.opponents]
    return fingerprint(facts_of(settings), founders, opponents)


def _identity(player: Player) -> object:
    if not isinstance(player, Agent):
        return player.name
    network = player.genome.network
    return player.genes.tolist(), str(player.budget), *([network.digest] if network else [])
