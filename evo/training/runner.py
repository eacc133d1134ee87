"""Training a run in its folder."""

from evo.runs.fork import copy_into
from evo.runs.run import Run
from evo.runs.writer import open_for_training
from evo.training.hooks import GenerationHook
from evo.training.plan import RunPlan
from evo.training.trainer import Trainer
from evo.workers import Workers


def train_with(workers: Workers, plan: RunPlan, watcher: GenerationHook | None = None) -> Run:
    """Train with workers that outlast the run. Unlike a hook, `watcher` is not recorded."""
    if plan.fork:
        copy_into(plan.folder, *plan.fork)
    with open_for_training(plan.folder, plan.settings, plan.stored, plan.hooks.names()) as writer:
        Trainer(writer, workers, plan).train(watcher)
    return Run(plan.folder, plan.hooks.model)
