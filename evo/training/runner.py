"""Training a run in its folder."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from evo.genome.layout import Kind
from evo.roster import opponent_named, run_named
from evo.runs.fork import copy_into, fork_manifest, needs_copying
from evo.runs.manifest import Fork, Manifest
from evo.runs.recovery import has_begun
from evo.runs.run import Run
from evo.runs.settings import Settings
from evo.runs.writer import open_for_training, settings_for
from evo.training.founders import founders_named
from evo.training.hooks import GenerationHook, Hooks
from evo.training.trainer import Trainer
from evo.workers import Workers

NO_HOOKS = Hooks()

log = logging.getLogger(__name__)


def train_with(
    workers: Workers,
    folder: Path,
    overrides: Mapping[str, Any],
    hooks: Hooks = NO_HOOKS,
    on_generation: GenerationHook | None = None,
    fork: str | None = None,
) -> Run:
    """Train with workers that outlast the run. Every name is checked before a file is written.

    Unlike the one among the `hooks`, this `on_generation` only watches, and is not recorded.
    """
    new_fork = _new_fork(folder, overrides, fork)
    settings = new_fork[1].settings if new_fork else settings_for(folder, overrides)
    hooks.check(settings)
    opponents = [opponent_named(name, settings.rule) for name in settings.opponents]
    if new_fork:
        copy_into(folder, *new_fork)
    founders = None if has_begun(folder) else founders_named(settings.start, settings)
    if founders and settings.genome is Kind.LEARNER:
        settings.shape_for(founders.network)  # refuse another shape
    if founders and founders.run:
        _point_out_other_game(founders.run, settings, overrides)
    with open_for_training(folder, overrides, hooks.names()) as writer:
        Trainer(writer, workers, founders, opponents, hooks).train(on_generation)
    return Run(folder)


def planned_settings(folder: Path, overrides: Mapping[str, Any], fork: str | None) -> Settings:
    """Those that `train_with` would use. This writes nothing."""
    new_fork = _new_fork(folder, overrides, fork)
    return new_fork[1].settings if new_fork else settings_for(folder, overrides)


def _new_fork(
    folder: Path, overrides: Mapping[str, Any], name: str | None
) -> tuple[Run, Manifest] | None:
    if name is None or not needs_copying(folder, name):
        return None
    parent, generation = run_named(name)
    fork = Fork(source=name, generation=parent.generation if generation is None else generation)
    return parent, fork_manifest(parent, fork, overrides)


def _point_out_other_game(source: Run, settings: Settings, overrides: Mapping[str, Any]) -> None:
    for name in ("size", "rule"):
        ours, theirs = getattr(settings, name), getattr(source.settings, name)
        if ours != theirs and name not in overrides:
            log.warning(
                f"Warning: this run trains with {name} {ours}, and the one that it starts from had "
                f"{theirs}. To keep that, give --{name} {theirs} and a new --out."
            )
