"""The games that a run's champions play in order to be analysed."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from evo.arena.books import book
from evo.arena.games import warm_up
from evo.arena.matches import Arena
from evo.arena.openings import Purpose
from evo.board.rules import Colour
from evo.genome.genome import Genome
from evo.players.agent import Agent
from evo.players.player import Player
from evo.records.record import Record
from evo.roster import player_named, run_named, split_budget
from evo.runs.places import is_url
from evo.runs.run import Run
from evo.runs.sampling import evenly
from evo.search.budget import Budget
from evo.testbed.archive import fingerprint
from evo.testbed.sources import Entry, Origin
from evo.workers import Workers

Progress = Callable[[float, str], object]

log = logging.getLogger(__name__)


class TrialGame(NamedTuple):
    """The champion has no name yet, since that depends on what the database holds."""

    source: str
    generation: int
    opponent: str
    number: int  # from 0, within its match
    record: Record
    opening: int

    def entry_for(self, name: str) -> Entry:
        colour = Colour(self.number % 2)
        names = (name, self.opponent) if colour is Colour.BLACK else (self.opponent, name)
        return Entry(
            fingerprint(name, self.generation, self.opponent, self.number),
            Origin.RUN,
            self.source,
            self.number + 1,
            replace(self.record, black=names[0], white=names[1]),
            opening=self.opening,
            learner=colour,
            generation=self.generation,
        )


@dataclass(frozen=True)
class Trial:
    """A run's champions, which all meet the same opponents on the same openings."""

    run: Run
    budget: Budget
    champions: dict[int, Genome]
    opponents: list[Player]

    @classmethod
    def of(cls, source: str, champions: int, opponents: Sequence[str]) -> "Trial":
        name, budget = split_budget(source)
        run, generation = run_named(name)
        generations = evenly(run.promotions, champions) if generation is None else [generation]
        return cls(
            run,
            budget,
            {generation: run.champion(generation) for generation in generations},
            [player_named(opponent, run.settings.rule, budget) for opponent in opponents],
        )

    @property
    def source(self) -> str:
        return self.run.location if is_url(self.run) else str(self.run.folder.resolve())

    def fingerprint(self, champion: Genome) -> str:
        settings, network = self.run.settings, champion.network
        circumstances = settings.size, settings.rule, settings.start
        return fingerprint(*circumstances, champion.genes.tolist(), network and network.digest)

    def play(
        self, games: int, workers: Workers, on_progress: Progress | None
    ) -> Iterator[TrialGame]:
        size, rule = self.run.settings.size, self.run.settings.rule
        openings = book(size, rule, Purpose.EVALUATION)
        if games > (most := 2 * len(openings)):
            log.warning("Champions play %s games, since more would repeat them.", f"{most:,}")
            games = most
        arena = Arena(size, rule, openings, workers)
        agents = {
            at: Agent(genome, self.budget, self.source) for at, genome in self.champions.items()
        }
        workers.prepare(partial(warm_up, *agents.values(), *self.opponents))
        for done, (generation, agent) in enumerate(agents.items()):
            if on_progress:
                on_progress(done / len(agents), f"playing the champion of generation {generation}")
            for opponent in self.opponents:
                for number, record in enumerate(arena.match(agent, opponent, games).records()):
                    opening = len(openings[number // 2])
                    yield TrialGame(self.source, generation, opponent.name, number, record, opening)
