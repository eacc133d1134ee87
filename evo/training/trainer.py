"""The generation loop: evolve, hold a play-off when one is due, save, and stop at the goal."""

import math
import time
from copy import deepcopy
from dataclasses import replace
from functools import partial
from itertools import count

import numpy as np

from evo.runs.checkpoint import Checkpoint
from evo.runs.curve import Curve
from evo.runs.history import Row
from evo.runs.writer import PlayoffResult, RunWriter
from evo.training.evolution import PLAYOFF, Evolution, rng_for
from evo.training.hooks import Generation, GenerationHook
from evo.training.plan import RunPlan
from evo.training.playoff import Playoff, affordable_games, is_playoff_due
from evo.training.rating import Rater
from evo.training.warm_up import warm_up_training
from evo.workers import Workers


class Trainer:
    def __init__(self, writer: RunWriter, workers: Workers, plan: RunPlan) -> None:
        self._writer, self._workers = writer, workers
        self._settings = settings = plan.settings
        self._hooks = plan.hooks
        run = writer.resumed
        self._evolution = Evolution(plan, workers, run)
        self._last = self._evolution.resumed
        self._champion = run.champion().using(plan.hooks.model) if run else None
        self._rater = Rater(settings, writer.folder, run.curve if run else Curve([]), plan.founders)

    def train(self, watcher: GenerationHook | None = None) -> None:
        """Go on to the settings' goal, or until a hook, which sees saved generations, says so."""
        settings = self._settings
        goal = math.inf if settings.generations is None else settings.generations
        first = self._last.generation + 1 if self._last else 0
        if first > goal:
            return
        # Compiling is not training time, here or on any worker.
        self._workers.prepare(partial(warm_up_training, settings.genome))
        list(self._workers.map(warm_up_training, [settings.genome] * self._workers.count))
        deadline = time.monotonic() + 60 * (settings.minutes or math.inf)
        for number in count(first):
            checkpoint, records, measures = self._evolution.next_after(self._last)
            result = PlayoffResult()
            is_final = number >= goal or time.monotonic() >= deadline
            if has_playoff := is_final or is_playoff_due(number, settings):
                games = None if is_final else affordable_games(checkpoint, settings)
                checkpoint, result = self._hold_playoff(checkpoint, games)
                is_final = is_final or self._has_lost_patience()
            self._last = checkpoint = replace(checkpoint, is_final=is_final)
            row = self._row(checkpoint, result, measures)
            self._writer.commit(checkpoint, row, result, records)
            if watcher:
                watcher(self._report(checkpoint, row))
            hook = self._hooks.on_generation
            answer = hook(self._report(checkpoint, row)) if hook else None
            if is_final:
                return
            if answer is True or answer is np.True_:
                if not has_playoff:
                    checkpoint, result = self._hold_playoff(checkpoint)
                row = self._row(checkpoint, result, measures)
                self._writer.amend(replace(checkpoint, is_final=True), row, result)
                return

    def _hold_playoff(
        self, checkpoint: Checkpoint, games: int | None = None
    ) -> tuple[Checkpoint, PlayoffResult]:
        began, rng = time.monotonic(), rng_for(self._settings, checkpoint.generation, PLAYOFF)
        playoff = Playoff(self._settings, self._rater, rng, self._workers, games)
        checkpoint, result = playoff.hold(checkpoint, self._champion)
        self._champion = result.champion or self._champion
        return replace(checkpoint, seconds=checkpoint.seconds + time.monotonic() - began), result

    def _has_lost_patience(self) -> bool:
        patience = self._settings.patience
        return patience is not None and self._rater.curve.has_been_level_for(patience)

    def _row(self, checkpoint: Checkpoint, result: PlayoffResult, measures: Row) -> Row:
        return {
            "generation": checkpoint.generation,
            "games": checkpoint.total_games,
            "seconds": checkpoint.seconds,
            "nodes": self._settings.budget_at(checkpoint.generation).nodes,
            "best": float(checkpoint.fitness.max()),
            "mean": float(checkpoint.fitness.mean()),
            "spread": float(checkpoint.fitness.std()),
            "diversity": checkpoint.population.diversity,
            "champion": checkpoint.promotions[-1],
            **result.tg_scores,
            **measures,
        }

    def _report(self, checkpoint: Checkpoint, row: Row) -> Generation:
        """With copies, so that a hook may do as it likes with them."""
        assert self._champion is not None
        champion = replace(self._champion, genes=self._champion.genes.copy())
        parts = *deepcopy((checkpoint.population, checkpoint.fitness)), champion, dict(row)
        return Generation(checkpoint.generation, checkpoint.total_games, *parts, self._rater.curve)
