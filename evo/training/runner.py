"""Training a run in its folder."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from evo.roster import founders_named, opponent_named
from evo.runs.recovery import has_begun
from evo.runs.run import Run
from evo.runs.writer import open_for_training, settings_for
from evo.training.hooks import GenerationHook, Hooks
from evo.training.trainer import Trainer
from evo.workers import Workers

NO_HOOKS = Hooks()


def train_with(
    workers: Workers,
    folder: Path,
    wishes: Mapping[str, Any],
    hooks: Hooks = NO_HOOKS,
    on_generation: GenerationHook | None = None,
) -> Run:
    """Train with workers that outlast the run. Every name is checked before a file is written.

    Unlike the one among the `hooks`, this `on_generation` only watches, and is not recorded.
    """
    settings = settings_for(folder, wishes)
    hooks.check(settings)
    opponents = [opponent_named(name, settings.rule) for name in settings.opponents]
    founders = None if has_begun(folder) else founders_named(settings.start, settings)
    with open_for_training(folder, wishes, hooks.names()) as writer:
        Trainer(writer, workers, founders, opponents, hooks).train(on_generation)
    return Run(folder)
