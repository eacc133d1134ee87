"""The generation loop: evolve, hold a play-off when one is due, save, and stop at the goal."""

import logging
import math
import time
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from functools import partial

import numpy as np

from evo.errors import RunError
from evo.runs.checkpoint import Checkpoint
from evo.runs.curve import Curve
from evo.runs.history import Row
from evo.runs.writer import PlayoffResult, RunWriter
from evo.training.deadline import Deadline, Pace, Timetable
from evo.training.evolution import PLAYOFF, Evolution, rng_for
from evo.training.hooks import Generation, GenerationHook
from evo.training.plan import RunPlan
from evo.training.playoff import Playoff, affordable_games, is_playoff_due
from evo.training.rating import Rater
from evo.training.warm_up import compile_for_training, warm_up_training
from evo.workers import Workers
from evo.workers.base import OutOfTimeError

FIRST_SECONDS = 60

log = logging.getLogger(__name__)


class Trainer:
    def __init__(
        self, writer: RunWriter, workers: Workers, plan: RunPlan, deadline: Deadline
    ) -> None:
        self._writer, self._workers, self._deadline = writer, workers, deadline
        self._settings = settings = plan.settings
        self._goal = math.inf if settings.generations is None else settings.generations
        self._hooks = plan.hooks
        run = writer.resumed
        self._evolution = Evolution(plan, workers, run)
        self._last = self._evolution.resumed
        self._champion = run.champion().using(plan.hooks.model) if run else None
        self._rater = Rater(settings, writer.folder, run.curve if run else Curve([]), plan.founders)

    def train(self, watchers: Sequence[GenerationHook] = ()) -> None:
        """Go on to the settings' goal, or until a hook, which sees saved generations, says so."""
        if self._last and self._last.generation >= self._goal:
            return
        try:
            self._limit_games()
            kind, count = self._settings.genome, self._workers.count
            self._workers.prepare(partial(compile_for_training, kind, count))
            self._limit_games()
            # So that no worker compiles during a generation, whose time is recorded.
            list(self._workers.map(warm_up_training, [kind] * count))
            timetable = Timetable(self._deadline, self._settings)
            while self._advance(timetable, watchers):
                self._limit_games()
        except OutOfTimeError:
            if self._last is None:
                raise RunError("the time ran out before the first generation was over") from None
            log.info("The time ran out before generation %d was over.", self._last.generation + 1)
        finally:
            self._workers.deadline = math.inf

    def _limit_games(self) -> None:
        """A new run gets some time in any case, or there would be no run."""
        least = -math.inf if self._last else time.monotonic() + FIRST_SECONDS
        self._workers.deadline = max(self._deadline.cutoff, least)

    def _advance(self, timetable: Timetable, watchers: Sequence[GenerationHook]) -> bool:
        """Make and save one generation. Gives whether to go on."""
        settings = self._settings
        checkpoint, records, measures = self._evolution.next_after(self._last)
        pace = Pace.of(checkpoint, self._last, self._rater.curve, settings)
        is_at_goal, is_closing = checkpoint.generation >= self._goal, timetable.is_closing(pace)
        is_last = is_at_goal or is_closing
        result, is_final = PlayoffResult(), False
        if has_playoff := is_last or is_playoff_due(checkpoint.generation, settings):
            wanted = settings.playoff_games if is_last else affordable_games(checkpoint, settings)
            games = timetable.games_that_fit(pace, wanted)
            checkpoint, result = self._hold_playoff(checkpoint, games, is_last)
            is_out_of_time = is_closing and not timetable.reopens(pace)
            is_final = is_at_goal or is_out_of_time or self._has_lost_patience()
        self._last = checkpoint = replace(checkpoint, is_final=is_final)
        row = self._row(checkpoint, result, measures)
        self._writer.commit(checkpoint, row, result, records)
        for watcher in watchers:
            watcher(self._report(checkpoint, row))
        hook = self._hooks.on_generation
        answer = hook(self._report(checkpoint, row)) if hook else None
        if is_final or not (answer is True or answer is np.True_):
            return not is_final
        if not has_playoff:
            games = timetable.games_that_fit(pace, settings.playoff_games)
            checkpoint, result = self._hold_playoff(checkpoint, games, is_last=True)
        row = self._row(checkpoint, result, measures)
        self._writer.amend(replace(checkpoint, is_final=True), row, result)
        return False

    def _hold_playoff(
        self, checkpoint: Checkpoint, games: int, is_last: bool
    ) -> tuple[Checkpoint, PlayoffResult]:
        """If the time runs out in it, the generation goes without."""
        began, rng = time.monotonic(), rng_for(self._settings, checkpoint.generation, PLAYOFF)
        settings = self._settings.model_copy(update={"playoff_games": games} if is_last else {})
        limit = None if is_last else games
        playoff = Playoff(settings, checkpoint.generation, self._rater, rng, self._workers, limit)
        curve, result = self._rater.curve, PlayoffResult()
        try:
            checkpoint, result = playoff.hold(checkpoint, self._champion)
        except OutOfTimeError:
            if self._champion is None:
                raise
            log.info("The time ran out in the play-off of generation %d.", checkpoint.generation)
            self._rater.curve = curve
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
