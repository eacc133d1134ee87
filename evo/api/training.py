"""Training a run."""

import os
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

from evo.api.matches import PlayerLike, name_or_player
from evo.api.runs import Run
from evo.errors import SettingError
from evo.genome.layout import Kind
from evo.genome.model import Model
from evo.players.player import Player
from evo.roster import name_of
from evo.runs.mirror import Mirror
from evo.runs.recipes import read_recipe
from evo.runs.settings import Layer
from evo.system.destinations import PLOT, destination
from evo.system.files import FileName, user_path
from evo.training.hooks import FitnessFunction, GenerationHook, Hooks
from evo.training.plan import plan_run
from evo.training.runner import train_with
from evo.training.strategies.base import MutationFunction, Strategy
from evo.workers import Workers, start_workers

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def train(
    out: str | os.PathLike[str],
    recipe: str | os.PathLike[str] | None = None,
    *,
    workers: int | Workers | None = None,
    scheduler: str | None = None,
    fork: str | os.PathLike[str] | None = None,
    mirror: str | os.PathLike[str] | None = None,
    model: Model | None = None,
    strategy: str | type[Strategy] | None = None,
    mutation: str | MutationFunction | None = None,
    opponents: Sequence[PlayerLike] | None = None,
    fitness: FitnessFunction | None = None,
    on_generation: GenerationHook | None = None,
    on_progress: GenerationHook | None = None,
    **settings: Any,
) -> Run:
    """Create or resume the run in `out`. Any setting may be a keyword, which overrides `recipe`.

    `recipe` is a TOML file, or the name of one that ships with the package.
    `fork`, as `RUN` or `RUN@GENERATION`, makes `out` a copy of that run that goes on from there.
    `mirror` is a folder or an fsspec URL. It keeps a packed copy of the run, from which the same
    call goes on where `out` is missing or older.

    `model` is an evaluation of your own, whose genes evolve after the table's.
    `strategy` may be a subclass of `Strategy`, and `mutation` a function of a parent's genes and
    a random generator. `fitness` turns a generation's `Standings` into one number for each genome.
    `on_generation` is called once a generation is saved; if it returns True, training stops there.
    The run records only the names of these and of `Player` objects, so pass them again to resume.
    `on_progress` sees each generation too, but cannot stop the run and is not recorded.
    """
    began = time.monotonic()
    ways = {"strategy": strategy, "mutation": mutation}
    settings |= {name: way for name, way in ways.items() if isinstance(way, str)}
    settings, own_players = with_names(settings, opponents)
    own_strategy = None if isinstance(strategy, str) else strategy
    own_mutation = None if isinstance(mutation, str) else mutation
    hooks = Hooks(own_strategy, own_mutation, fitness, on_generation, own_players, model)
    if model is not None:
        settings.setdefault("genome", Kind.MODEL)
    parent = name_of(fork) if isinstance(fork, os.PathLike) else fork
    folder, layers = user_path(out), layers_from(recipe, settings)
    copy = restored(folder, mirror)
    plan = plan_run(folder, layers, hooks, parent)
    with ExitStack() as stack:
        if not isinstance(workers, Workers):
            memory = plan.settings.worker_memory
            workers = stack.enter_context(start_workers(workers, scheduler, memory))
        return Run(train_with(workers, plan, on_progress, copy, began), model)


def restored(folder: Path, place: FileName | None) -> Mirror | None:
    """The mirror at `place`, once the folder has been brought up to it."""
    if place is None:
        return None
    mirror = Mirror(place, folder)
    mirror.restore()
    return mirror


def with_names(
    settings: Mapping[str, Any], opponents: Sequence[PlayerLike] | None
) -> tuple[dict[str, Any], list[Player]]:
    """The settings with every player that has a name to store, and the players that have none."""
    if not isinstance(opponents, Iterable | None) or isinstance(opponents, str):
        raise SettingError("opponents must be a list of players, not one name")
    overrides = dict(settings)
    if isinstance(overrides.get("start"), os.PathLike):
        overrides["start"] = name_of(overrides["start"])
    if opponents is None:
        return overrides, []
    entries = list(map(name_or_player, opponents))
    overrides["opponents"] = [entry for entry in entries if isinstance(entry, str)]
    return overrides, [entry for entry in entries if isinstance(entry, Player)]


def layers_from(recipe: str | os.PathLike[str] | None, settings: Layer) -> list[Layer]:
    """A recipe's settings, and then those that override them."""
    return [*(() if recipe is None else read_recipe(user_path(recipe))), settings]


def plot(
    *runs: Run | str | os.PathLike[str],
    out: str | os.PathLike[str] | None = None,
    x: str | None = None,
    panels: str | Sequence[str] | None = None,
    force: bool = False,
) -> "Figure":
    """Draw the runs over one another, and save the figure if `out` is given.

    `x` is "time", "games" or "generations". `panels` names some, such as "elo,tg"; one alone fits
    a column of a paper. `force` lets `out` replace a file that is no plot.
    """
    from evo.report.curves import plot_runs

    path = None if out is None else destination(out, PLOT, force)
    return plot_runs([Run(run) for run in runs], path, x, panels)


def plot_ancestry(
    run: Run | str | os.PathLike[str],
    generation: int | None = None,
    out: str | os.PathLike[str] | None = None,
    force: bool = False,
) -> "Figure":
    """Draw the line of descent of the champion, now or after `generation`."""
    from evo.report.ancestry import plot_ancestors

    path = None if out is None else destination(out, PLOT, force)
    return plot_ancestors(Run(run), generation, path)
