"""Running a sweep: every cell with every seed, trained and measured stage by stage."""

import hashlib
import logging
from collections import defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import product

from evo.arena.books import book
from evo.arena.games import warm_up
from evo.arena.matches import Arena
from evo.arena.openings import Purpose
from evo.arena.ratings import Evidence
from evo.board.rules import Rule
from evo.players.agent import Agent
from evo.players.player import Player
from evo.roster import founders_named, player_named
from evo.runs.recovery import has_begun
from evo.runs.run import Run
from evo.runs.settings import Settings
from evo.sweeps.plan import Cell, Plan
from evo.sweeps.results import Result, Summary, Sweep, over_seeds
from evo.sweeps.store import Measurement, Store, facts_of, fingerprint
from evo.training.runner import train_with
from evo.workers import Workers

log = logging.getLogger(__name__)


class Sweeper:
    def __init__(self, plan: Plan, on_progress: Callable[[float, str], object] | None) -> None:
        """Every name in the plan is looked up now, before a file is written."""
        self._plan = plan
        self._on_progress = on_progress
        self._cells = plan.cells()
        self._origins = {cell.name: _origin(cell.settings) for cell in self._cells}
        self._opponents: dict[Rule, Player] = {
            rule: player_named(plan.measure.opponent, rule, plan.measure.budget)
            for rule in {cell.settings.rule for cell in self._cells}
        }
        self._finished_runs = 0

    def run(self, store: Store, workers: Workers) -> Sweep:
        """Seed by seed, so that all cells have a run before any has two."""
        plan = self._plan
        results = []
        scores: dict[tuple[str, int], list[float]] = defaultdict(list)
        matches: dict[tuple[str, int], dict[str, Evidence]] = defaultdict(dict)
        for seed, cell in product(plan.seeds, self._cells):
            for result, key, evidence in self._stages(cell, seed, store, workers):
                results.append(result)
                scores[cell.name, result.stage].append(result.score)
                matches[cell.name, result.stage][key] = evidence
            self._finished_runs += 1
            log.info("%s, seed %d: %.3f", cell.name, seed, results[-1].score)
        summary = []
        for name, stage in scores:
            mean, interval = over_seeds(scores[name, stage], list(matches[name, stage].values()))
            summary.append(Summary(name, stage, plan.stage_games[stage], mean, *interval))
        return Sweep(store.folder, plan.measure.opponent, summary, results)

    def _stages(
        self, cell: Cell, seed: int, store: Store, workers: Workers
    ) -> Iterator[tuple[Result, str, Evidence]]:
        """Each stage's result, with the fingerprint and the evidence of its match."""
        # A stage ends in a play-off, so its length is part of what decides the champions.
        stage_length = str(Fraction(self._plan.training_games, self._plan.stages))
        run_key = fingerprint(self._origins[cell.name], seed, stage_length)
        folder = store.run_folder(cell.name, seed, run_key)
        for stage, stop in enumerate(cell.stops):
            if not has_begun(folder) or Run(folder).generation < stop:
                wishes = cell.settings.model_dump() | {"seed": seed, "generations": stop}
                train_with(
                    workers,
                    folder,
                    wishes,
                    on_generation=lambda generation: self._report(cell, seed, generation.number),
                )
            champion = Agent(Run(folder).champion_genome(stop), self._plan.measure.budget)
            key, measured = self._measure(champion, cell.settings, store, workers)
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
            )
            yield result, key, measured.evidence

    def _measure(
        self, champion: Agent, settings: Settings, store: Store, workers: Workers
    ) -> tuple[str, Measurement]:
        size, rule, games = settings.size, settings.rule, self._plan.measure.games
        players = champion, self._opponents[rule]
        openings = book(size, rule, Purpose.EVALUATION)
        key = fingerprint(*map(_identity, players), size, rule, games, openings[:games])
        measured = store.recall(key)
        if measured is None:
            workers.prepare(partial(warm_up, *players))
            match = Arena(size, rule, openings, workers).match(*players, games)
            measured = Measurement(
                score=match.score, evidence=match.evidence, forfeits=len(match.forfeits)
            )
            store.keep(key, measured)
        return key, measured

    def _report(self, cell: Cell, seed: int, generation: int) -> None:
        if self._on_progress:
            runs, last = len(self._cells) * len(self._plan.seeds), cell.stops[-1]
            self._on_progress(
                (self._finished_runs + generation / last) / runs,
                f"run {self._finished_runs + 1}/{runs}: {cell.name}, seed {seed}, "
                f"generation {generation}/{last}",
            )


def _origin(settings: Settings) -> str:
    """A fingerprint of the settings, and of the genomes that names among them stand for today."""
    genes, network = founders_named(settings.start, settings)
    founders = hashlib.sha256(genes.tobytes()).hexdigest() + (network.digest if network else "")
    opponents = [_identity(player_named(name, settings.rule)) for name in settings.opponents]
    return fingerprint(facts_of(settings), founders, opponents)


def _identity(player: Player) -> object:
    if not isinstance(player, Agent):
        return player.name
    network = player.genome.network
    return player.genes.tolist(), str(player.budget), *([network.digest] if network else [])
