"""From what was asked for to a run's settings. They are settled here, once, and nothing is written.

A new run begins with the defaults and with what it inherits from `start`. A run that resumes
begins with its own settings, and a fork with its parent's.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from evo.errors import RunError, SettingError, without_password
from evo.genome.genome import Genome
from evo.genome.layout import USUAL_UNITS, Kind
from evo.network.layout import SHAPE_SETTINGS
from evo.players.agent import Agent
from evo.players.player import Player
from evo.roster import ENGINE_PREFIX, opponent_named, run_named
from evo.runs.fork import ForkPlan, fork_manifest, needs_copying, settings_at
from evo.runs.layout import CHAMPIONS, MANIFEST, RATINGS, generations_in
from evo.runs.lock import is_vacant
from evo.runs.manifest import Fork, is_same_source
from evo.runs.opponents import Opponent, read_opponent
from evo.runs.recovery import has_begun, is_unfinished_fork
from evo.runs.run import Run
from evo.runs.settings import FIXED_SETTINGS, READ_ONCE, Layer, Settings, layered
from evo.search.budget import Budget
from evo.training.founders import Founders, founders_for, inheritance
from evo.training.hooks import NO_HOOKS, Hooks
from evo.training.tensorboard import check_installed

# A run cannot change these, and a fork can.
OPEN_TO_FORKS = ("seed", "strategy", "population")
# Most mutations of a layer do harm, and only hard selection weeds them out as fast as they come.
LAYER_SURVIVORS = 10


@dataclass(frozen=True)
class RunPlan:
    folder: Path
    settings: Settings
    stored: Settings | None  # those that the folder holds, once any fork is copied
    hooks: Hooks
    opponents: list[Player | Genome]  # a genome searches with the budget of each generation
    genomes: dict[str, Opponent]  # those of the opponents that the run keeps a copy of
    founders: Founders | None  # if the run has no generation yet
    fork: ForkPlan | None  # if the parent is still to be copied


def plan_run(
    folder: Path, layers: Sequence[Layer], hooks: Hooks = NO_HOOKS, fork: str | None = None
) -> RunPlan:
    """Every name is looked up, and every mistake is refused."""
    to_copy = stored = None
    if fork is not None and needs_copying(folder, fork):
        to_copy = _plan_fork(fork, layers, hooks)
        settings = stored = to_copy.manifest.settings
    elif is_vacant(folder):
        settings = new_settings(layers)
        settings.check_effect(Settings(), layers, hooks.names())
    else:
        stored, settings = _resumed_settings(folder, layers, hooks)
    return _completed(folder, settings, stored, hooks, to_copy)


def plan_with(folder: Path, settings: Settings) -> RunPlan:
    """For settings that are settled already, as a sweep's are."""
    stored = None if is_vacant(folder) else Run(folder).settings
    return _completed(folder, settings, stored, NO_HOOKS, None)


def _completed(
    folder: Path,
    settings: Settings,
    stored: Settings | None,
    hooks: Hooks,
    fork: ForkPlan | None,
) -> RunPlan:
    hooks.check(settings)
    if settings.tensorboard:
        check_installed()
    earlier = fork.parent if fork else Run(folder) if stored else None
    named = [(without_password(it), _opponent(it, settings, earlier)) for it in settings.opponents]
    opponents = [_as_guest(name, each) for name, each in named]
    genomes = {name: each for name, each in named if isinstance(each, Opponent)}
    founders = None if fork or has_begun(folder) else founders_for(settings, hooks.model)
    return RunPlan(folder, settings, stored, hooks, opponents, genomes, founders, fork)


def _opponent(name: str, settings: Settings, run: Run | None) -> Player | Opponent:
    """A name that the run has met before means what it meant then."""
    if run and (stored := run.manifest.opponents.get(without_password(name))):
        return read_opponent(run.files, name, stored)
    found = opponent_named(name, settings.rule)
    if isinstance(found, Genome):
        return Opponent(found, Budget())
    return Opponent(found.genome, found.budget) if isinstance(found, Agent) else found


def _as_guest(name: str, opponent: Player | Opponent) -> Player | Genome:
    if isinstance(opponent, Player):
        return opponent
    return Agent(*opponent, name) if opponent.budget else opponent.genome


def new_settings(layers: Sequence[Layer]) -> Settings:
    named = Settings().updated(*layers)
    settings = Settings().updated(inheritance(named, layers), *layers)
    is_layered = settings.genome is Kind.LAYERED
    hidden = (settings.hidden or USUAL_UNITS) if is_layered else named.hidden
    settings = settings.model_copy(update={"hidden": hidden})
    is_unset = "survival" not in layered(*layers)
    if settings.has_layer and is_unset and "survival" not in settings.ignored():
        survival = min(settings.survival, LAYER_SURVIVORS / settings.population)
        return settings.model_copy(update={"survival": survival})
    return settings


def _resumed_settings(
    folder: Path, layers: Sequence[Layer], hooks: Hooks
) -> tuple[Settings, Settings]:
    if not (folder / MANIFEST).exists() and not generations_in(folder, CHAMPIONS):
        raise RunError(f"{folder} holds something other than a run; choose another --out")
    run = Run(folder)
    if run.fork and is_unfinished_fork(folder, run.fork):
        run.checkpoint(run.fork.generation)  # which says so
    stored, settings = run.settings, run.settings.updated(*layers)
    if name := next(_changed_fixed_settings(run, stored, settings), None):
        old, new = getattr(stored, name), getattr(settings, name)
        raise SettingError(
            f"{name} cannot change from {old} to {new} in {folder}; choose another --out"
        )
    settings = settings.model_copy(update={name: getattr(stored, name) for name in FIXED_SETTINGS})
    settings.check_effect(stored, layers, hooks.names())
    return stored, settings


def _plan_fork(name: str, layers: Sequence[Layer], hooks: Hooks) -> ForkPlan:
    parent, generation = run_named(name)
    fork = Fork(source=name, generation=parent.generation if generation is None else generation)
    checkpoint = parent.checkpoint(fork.generation)
    before = settings_at(parent, fork.generation)
    settings = before.updated(*layers)
    for fixed in _changed_fixed_settings(parent, before, settings):
        if fixed not in OPEN_TO_FORKS:
            raise SettingError(
                f"a fork cannot change {fixed}; begin a new run with --start instead"
            )
    settings.check_effect(before, layers, hooks.names())
    engines = [each for each in settings.opponents if each.strip().startswith(ENGINE_PREFIX)]
    if engines and parent.is_packed and not any("opponents" in layer for layer in layers):
        raise SettingError(
            f"{name} would start the program {engines[0]!r:.80}, and a packed run may come from "
            "anyone; give the setting opponents yourself"
        )
    return ForkPlan(parent, checkpoint, fork_manifest(parent, fork, before, settings))


def _changed_fixed_settings(run: Run, before: Settings, after: Settings) -> Iterator[str]:
    """It is no change to spell a setting another way, or to name the value that it took."""
    fixed = [*FIXED_SETTINGS, *["rating_nodes"] * bool(generations_in(run.files, RATINGS))]
    fixed += READ_ONCE.get(before.strategy, ()) if after.strategy == before.strategy else ()
    for name in fixed:
        old, new = getattr(before, name), getattr(after, name)
        if old == new or (name == "start" and old and new and is_same_source(old, new)):
            continue
        if name == "rating_nodes" and new in (None, run.curve.nodes):
            continue
        if name in SHAPE_SETTINGS and has_begun(run.files):
            learner = run.latest.learner
            if learner and new in (None, getattr(learner.shape, name)):
                continue
        yield name
