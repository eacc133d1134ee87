"""Training a run in its folder."""

import time
from contextlib import ExitStack, closing

from evo.runs.fork import make_fork
from evo.runs.mirror import Mirror
from evo.runs.run import Run
from evo.runs.writer import open_for_training
from evo.training.deadline import GRACE_SECONDS, Deadline
from evo.training.hooks import GenerationHook
from evo.training.plan import RunPlan
from evo.training.tensorboard import EventLog
from evo.training.trainer import Trainer
from evo.workers import Workers

MIRROR_MARGIN = 1.5  # times what the last copy took is held back for the next


def train_with(
    workers: Workers,
    plan: RunPlan,
    watcher: GenerationHook | None = None,
    mirror: Mirror | None = None,
    began: float | None = None,
    ending: float = 0,
) -> Run:
    """Train with workers that outlast the run. Unlike a hook, `watcher` is not recorded.

    `minutes` count from `began`, by `time.monotonic`, and the last `ending` seconds are left over.
    """
    deadline = Deadline(
        plan.settings.minutes,
        time.monotonic() if began is None else began,
        lambda: ending + (MIRROR_MARGIN * mirror.seconds if mirror else 0),
    )
    if plan.fork:
        make_fork(plan.folder, plan.fork)
    opening = plan.folder, plan.settings, plan.stored, plan.hooks.names(), plan.genomes
    with open_for_training(*opening) as writer, ExitStack() as stops:
        watchers: list[GenerationHook] = []
        if mirror:
            watchers.append(lambda _: mirror.update(writer.check_hold))
            overtime = 2 * GRACE_SECONDS
            stops.callback(
                lambda: mirror.finish(writer.check_hold, max(deadline.left - ending, 0) + overtime)
            )
        if plan.settings.tensorboard:
            watchers.append(stops.enter_context(closing(EventLog(plan.folder, writer.resumed))).add)
        Trainer(writer, workers, plan, deadline).train([*watchers, *filter(None, [watcher])])
    return Run(plan.folder)
