"""Training a run."""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from evo.arena.books import book
from evo.arena.games import warm_up
from evo.arena.matches import Arena, Match
from evo.arena.openings import Purpose
from evo.errors import SettingError
from evo.players.agent import Agent
from evo.players.player import Player
from evo.players.tg import TgBot
from evo.roster import founders_named, opponent_named
from evo.runs.recipes import read_recipe
from evo.runs.recovery import has_begun
from evo.runs.run import Run
from evo.runs.settings import layered
from evo.runs.writer import open_for_training, settings_for
from evo.training.trainer import FitnessFunction, Generation, Trainer
from evo.workers import Workers, start_workers

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def train(
    out: str | os.PathLike[str],
    recipe: str | os.PathLike[str] | None = None,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    opponents: Sequence[str | Player] | None = None,
    fitness: FitnessFunction | None = None,
    on_generation: Callable[[Generation], object] | None = None,
    **settings: Any,
) -> Run:
    """Create or resume the run in `out`. Any setting may be a keyword, which overrides `recipe`.

    `recipe` is a TOML file, or the name of one that ships with the package.

    `fitness` turns a generation's `Standings` into one number for each genome. `on_generation` is
    called once a generation is saved; if it returns True, training stops there. Functions and
    `Player` objects are not stored, so pass them again to resume with them.
    """
    if isinstance(opponents, str):
        raise SettingError("opponents must be a list of players, not one name")
    if opponents is not None:
        settings["opponents"] = [name for name in opponents if isinstance(name, str)]
    own_players = [player for player in opponents or () if not isinstance(player, str)]
    with start_workers(workers, scheduler) as pool:
        wishes = wishes_from(recipe, settings)
        return train_with(pool, Path(out), wishes, own_players, fitness, on_generation)


def wishes_from(
    recipe: str | os.PathLike[str] | None, settings: Mapping[str, Any]
) -> dict[str, Any]:
    """A recipe's settings, overridden."""
    return layered({} if recipe is None else read_recipe(Path(recipe)), settings)


def train_with(
    workers: Workers,
    folder: Path,
    wishes: Mapping[str, Any],
    own_players: Sequence[Player] = (),
    fitness: FitnessFunction | None = None,
    on_generation: Callable[[Generation], object] | None = None,
) -> Run:
    """Train with workers that outlast the run. Every name is checked before a file is written."""
    settings = settings_for(folder, wishes)
    if own_players and not settings.guest_games:
        raise SettingError("opponents need guest_games of 1 or more")
    opponents = [opponent_named(name, settings.rule) for name in settings.opponents]
    founders = None if has_begun(folder) else founders_named(settings.start, settings)
    with open_for_training(folder, wishes) as writer:
        trainer = Trainer(writer, workers, founders, [*opponents, *own_players], fitness)
        trainer.train(on_generation)
    return Run(folder)


def examine_champion(run: Run, workers: Workers, games: int) -> Match:
    """The run's champion against tg3, on openings that its training never used."""
    size, rule = run.settings.size, run.settings.rule
    players = Agent(run.champion_genome()), TgBot(3)
    workers.prepare(partial(warm_up, *players))
    return Arena(size, rule, book(size, rule, Purpose.EVALUATION), workers).match(*players, games)


def plot(
    *runs: Run | str | os.PathLike[str], out: str | os.PathLike[str] | None = None
) -> "Figure":
    """Draw the runs over one another, and save the figure if `out` is given."""
    from evo.report.curves import plot_runs

    opened = [Run(run.folder if isinstance(run, Run) else run) for run in runs]
    return plot_runs(opened, None if out is None else Path(out))
