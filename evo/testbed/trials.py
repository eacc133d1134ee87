"""The games that a run's champions play in order to be analysed."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from evo.arena.books import book
from evo.arena.games import warm_up
from evo.arena.matches import Arena
from evo.arena.openings import Purpose
from evo.board.rules import Colour
from evo.genome.genome import Genome
from evo.players.agent import Agent
from evo.players.player import Player
from evo.roster import player_named, run_named, split_budget
from evo.runs.run import Run
from evo.runs.sampling import evenly
from evo.search.budget import Budget
from evo.testbed.archive import fingerprint
from evo.testbed.sources import (
    Entry,
    Origin,
)
from evo.workers import Workers

Progress = Callable[[float, str], object]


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
            {generation: run.champion_genome(generation) for generation in generations},
            [player_named(opponent, run.settings.rule, budget) for opponent in opponents],
        )

    @property
    def source(self) -> str:
        return str(self.run.folder.resolve())

    def play(
        self, name: str, games: int, workers: Workers, on_progress: Progress | None
    ) -> Iterator[Entry]:
        size, rule = self.run.settings.size, self.run.settings.rule
        openings = book(size, rule, Purpose.EVALUATION)
        arena = Arena(size, rule, openings, workers)
        agents = {at: Agent(genome, self.budget, name) for at, genome in self.champions.items()}
        workers.prepare(partial(warm_up, *agents.values(), *self.opponents))
        for done, (generation, agent) in enumerate(agents.items()):
            if on_progress:
                on_progress(done / len(agents), f"playing the champion of generation {generation}")
            for opponent in self.opponents:
                for index, record in enumerate(arena.match(agent, opponent, games).records()):
                    yield Entry(
                        fingerprint(name, generation, opponent.name, index),
                        Origin.RUN,
                        self.source,
                        index + 1,
                        record,
                        opening=len(openings[index // 2 % len(openings)]),
                        learner=Colour(index % 2),
                        generation=generation,
                    )
