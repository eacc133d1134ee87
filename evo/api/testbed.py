"""Analysing sessions, record files and runs in the Cognitive Test-Bed."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from evo.arena.books import book
from evo.arena.games import warm_up
from evo.arena.matches import Arena
from evo.arena.openings import Purpose
from evo.board.rules import DEFAULT_SIZE, Colour, Rule
from evo.errors import SettingError
from evo.genome.genome import Genome
from evo.players.agent import Agent
from evo.players.player import Player
from evo.records.formats import SUFFIXES
from evo.roster import player_named, run_named, split_budget
from evo.runs.run import MANIFEST, Run
from evo.search.budget import Budget
from evo.testbed import store
from evo.testbed.analysis import Imported, import_games
from evo.testbed.defaults import CHAMPIONS, GAMES, MAX_NODES, NODES, OPPONENTS
from evo.testbed.sources import (
    Entry,
    Origin,
    fingerprint,
    record_entries,
    record_files,
    session_entries,
)
from evo.workers import Workers, start_workers

Progress = Callable[[float, str], object]


def analyze(
    sources: Sequence[str | os.PathLike[str]],
    db: str | os.PathLike[str],
    *,
    rule: str | None = None,
    size: int = DEFAULT_SIZE,
    nodes: int = NODES,
    champions: int = CHAMPIONS,
    games: int = GAMES,
    opponents: Sequence[str] = OPPONENTS,
    workers: int | None = None,
    on_progress: Progress | None = None,
) -> Imported:
    """Analyse databases of sessions, record files, folders of them, and runs, into `db`.

    `rule` and `size` are for records, as in `read_records`. Of a run, at most `champions`
    champions each play `games` games against each opponent. Nothing is written unless every
    source can be read.
    """
    path = Path(db)
    if not 1 <= nodes <= MAX_NODES:
        raise SettingError(f"nodes must be from 1 to {MAX_NODES:,}, not {nodes}")
    if champions < 1:
        raise SettingError(f"champions must be 1 or more, not {champions}")
    entries: list[Entry] = []
    trials: list[_Trial] = []
    for source in (os.fspath(each) for each in sources):
        if _is_run(source):
            trials.append(_Trial.of(source, champions, opponents))
        else:
            entries += _read(Path(source).expanduser(), Rule.named(rule) if rule else None, size)
    store.create(path)
    with start_workers(workers, None) as pool:
        for trial in trials:
            name = _name_for(trial, path, entries)
            entries += trial.play(name, games, pool, on_progress)
        return import_games(path, entries, nodes, pool, on_progress)


def _is_run(source: str) -> bool:
    path = Path(source).expanduser()
    if path.exists():
        return (path / MANIFEST).exists()
    if not Path(split_budget(source)[0].rsplit("@", 1)[0]).expanduser().is_dir():
        raise SettingError(f"{source}: no such file, folder or run")
    return True


def _read(path: Path, rule: Rule | None, size: int) -> list[Entry]:
    if path.is_dir():
        return [entry for file in record_files(path) for entry in record_entries(file, rule, size)]
    if path.suffix.lower() in SUFFIXES:
        return record_entries(path, rule, size)
    return session_entries(path)


@dataclass(frozen=True)
class _Trial:
    """A run's champions, which all meet the same opponents on the same openings."""

    run: Run
    budget: Budget
    champions: dict[int, Genome]
    opponents: list[Player]

    @classmethod
    def of(cls, source: str, champions: int, opponents: Sequence[str]) -> "_Trial":
        name, budget = split_budget(source)
        run, generation = run_named(name)
        generations = _spread(run.promotions, champions) if generation is None else [generation]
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


def _spread(promotions: list[int], count: int) -> list[int]:
    """At most `count`, evenly taken, with the last and then the first among them."""
    places = np.linspace(len(promotions) - 1, 0, min(count, len(promotions)))
    return sorted({promotions[round(place)] for place in places})


def _name_for(trial: _Trial, path: Path, entries: list[Entry]) -> str:
    """The run's own name, or its whole path where another run has that name already."""
    budget = f",{trial.budget}" if trial.budget else ""
    name = trial.run.name + budget
    with store.reading(path) as db:
        query = "SELECT source FROM games WHERE learner = 'black' AND origin = 'run' AND black = ?"
        holders = {source for (source,) in db.execute(query, (name,))}
    holders |= {
        entry.source
        for entry in entries
        if entry.origin is Origin.RUN and entry.record.black == name
    }
    return name if holders <= {trial.source} else trial.source + budget
