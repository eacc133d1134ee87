"""Reading a run folder. This writes nothing, so it works during training."""

import logging
import os
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from evo.errors import EvoError, RunError
from evo.genome.genome import Genome
from evo.genome.layout import Genes
from evo.genome.model import Model
from evo.genome.storage import read_genes, read_genome
from evo.runs.checkpoint import NEVER, Checkpoint, DamagedCheckpointError
from evo.runs.curve import Curve
from evo.runs.exams import newest_scores
from evo.runs.experience import as_arrays
from evo.runs.history import History, read_history
from evo.runs.layout import (
    CENTRES,
    CHAMPIONS,
    CHECKPOINTS,
    HISTORY,
    RATINGS,
    generations_in,
    path_of,
)
from evo.runs.lineage import Individual, read_lineage, trace_ancestry
from evo.runs.lock import is_locked
from evo.runs.manifest import fresh_start, read_manifest, remedy
from evo.runs.ratings import RatingDate, read_dates
from evo.runs.recovery import has_begun
from evo.runs.sampling import evenly

log = logging.getLogger(__name__)


def checkpoint_path(folder: Path, generation: int) -> Path:
    return path_of(folder, CHECKPOINTS, generation)


def champion_path(folder: Path, generation: int) -> Path:
    return path_of(folder, CHAMPIONS, generation)


class Run:
    """A run as it stood when it was first asked about. Make a new one to see later generations."""

    def __init__(self, folder: str | os.PathLike[str], model: Model | None = None) -> None:
        """The genomes of a run that was trained with a `model` need it again to play."""
        self.model = model
        self.folder = Path(folder)
        self.name = self.folder.resolve().name
        manifest = read_manifest(self.folder)
        self.settings = manifest.settings
        self.changes = manifest.changes
        self.hooks = manifest.hooks
        self.fork = manifest.fork

    def __repr__(self) -> str:
        return f"Run({str(self.folder)!r})"

    def __fspath__(self) -> str:
        """So a run goes wherever its folder does, as a player too."""
        return str(self.folder)

    @property
    def kept_generations(self) -> list[int]:
        """Those whose whole population is still stored."""
        return generations_in(self.folder, CHECKPOINTS)

    @cached_property
    def latest(self) -> Checkpoint:
        """The newest checkpoint that can be read."""
        kept = self.kept_generations
        damaged = []
        for generation in reversed(kept):
            try:
                checkpoint = Checkpoint.read(checkpoint_path(self.folder, generation))
            except DamagedCheckpointError as error:
                if self.kept_generations[-1:] > kept[-1:]:
                    return Run(self.folder).latest  # it was thinned out by a quick trainer
                damaged.append(error)
                continue
            for damage in damaged:
                log.warning("Warning: %s; falling back to generation %d.", damage, generation)
            return checkpoint
        if not kept and not has_begun(self.folder):
            raise RunError(f"{self.folder}: no generation has finished yet")
        cause = "every checkpoint is damaged" if kept else "every checkpoint is missing"
        raise RunError(
            f"{self.folder / CHECKPOINTS}: {cause}. {remedy(self.folder, self.settings)}"
        )

    @cached_property
    def state(self) -> Literal["training", "stopped", "finished"]:
        """A run is finished if it reached its goal, and stopped if it was cut short."""
        if is_locked(self.folder):
            return "training"
        is_at_goal = self.generation == self.settings.generations
        return "finished" if self.latest.is_final or is_at_goal else "stopped"

    @property
    def generation(self) -> int:
        return self.latest.generation

    @property
    def games(self) -> int:
        return self.latest.total_games

    @property
    def digest(self) -> str:
        return self.latest.digest

    @cached_property
    def history(self) -> History:
        return read_history(self.folder / HISTORY, self.generation)

    @cached_property
    def curve(self) -> Curve:
        """The Elo of the population's centre, from date to date."""
        stored = [date for date in generations_in(self.folder, RATINGS) if date <= self.generation]
        dates = read_dates(path_of(self.folder, RATINGS, date) for date in stored)
        self._point_out_gaps(dates, set(stored))
        return Curve(dates, self.settings.budget_at(self.generation).nodes)

    @property
    def tg_scores(self) -> dict[str, float]:
        """What the champion scored against each level of the TG bot that it has met."""
        reign = range(self.promotions[-1], self.generation + 1)
        return {each.bot: each.score for each in newest_scores(self.history, reign)}

    @cached_property
    def promotions(self) -> list[int]:
        """The generations in which a new champion took over, even one whose file is lost."""
        known = {0, *self.latest.promotions, *generations_in(self.folder, CHAMPIONS)}
        if not self.latest.promotions:  # an older checkpoint, which does not list them
            with suppress(RunError):
                crowned = self.history["champion"]
                known.update(map(int, np.unique(crowned[np.isfinite(crowned)])))
        return sorted(generation for generation in known if generation <= self.generation)

    def champion(self, generation: int | None = None) -> Genome:
        """The genome that held the title after `generation`, or that holds it now."""
        crowned = self._promotion_before(generation)
        try:
            champion = read_genome(champion_path(self.folder, crowned))
        except EvoError as error:
            game = self.settings.genome, self.settings.size, self.settings.rule
            start = fresh_start(self.folder, self.folder, *game)
            raise RunError(
                f"{error}. It held the champion of generation {crowned}: restore it, play "
                f"{self.folder}:centre, or go on with {start}"
            ) from error
        return self._whole(champion)

    def some_centres(self, most: int) -> dict[int, Genes]:
        """Evenly taken, up to the newest. Where none are stored, kept populations give them."""
        stored = [each for each in generations_in(self.folder, CENTRES) if each < self.generation]
        centres = self._genes_in(CENTRES, evenly(stored, most))
        for generation in evenly(self.kept_generations[:-1], most) if not stored else ():
            with suppress(RunError):
                centres[generation] = self.checkpoint(generation).centre
        return centres | {self.generation: self.latest.centre}

    def centre_genome(self, generation: int | None = None) -> Genome:
        """The centre of a generation that had a play-off, or whose population is kept."""
        if generation is None:
            return self._whole(self.latest.centre_genome())
        stored = [each for each in generations_in(self.folder, CENTRES) if each <= self.generation]
        self._check_among(generation, sorted({*stored, *self.kept_generations}), "centre")
        if generation in stored:
            return self._whole(read_genome(path_of(self.folder, CENTRES, generation)))
        return self._whole(self.checkpoint(generation).centre_genome())

    def best_genome(self, generation: int | None = None) -> Genome:
        """The fittest of a generation whose population is kept."""
        checkpoint = self.latest if generation is None else self.checkpoint(generation)
        return self._whole(checkpoint.fittest(1)[0])

    def checkpoint(self, generation: int) -> Checkpoint:
        self._check_among(generation, self.kept_generations, "population")
        return Checkpoint.read(checkpoint_path(self.folder, generation))

    def experience(self, generation: int | None = None) -> dict[str, NDArray[Any]]:
        """A learner's latest games, as arrays with a row for each position."""
        learner = (self.latest if generation is None else self.checkpoint(generation)).learner
        if learner is None:
            raise RunError(
                f"{self.folder} is a run of {self.settings.genome}s, which keep no experience; "
                "only learners do, as in the recipe long"
            )
        return as_arrays(learner.experience, self.settings.size, self.settings.td_lambda)

    def lineage(self, generation: int) -> list[Individual]:
        """Every individual of a generation, with its parent and its fitness."""
        return read_lineage(self.folder, generation)

    def ancestry(self, generation: int | None = None) -> list[Individual]:
        """The line of descent of `champion(generation)`, oldest first.

        A champion that is a centre, and so no individual, is given the line of the nearest one.
        """
        return trace_ancestry(self.folder, self._promotion_before(generation))

    def _whole(self, genome: Genome) -> Genome:
        game = {"size": self.settings.size, "rule": self.settings.rule.value}
        return replace(genome, trained_for=game).using(self.model)

    def _genes_in(self, part: str, generations: list[int]) -> dict[int, Genes]:
        genes = {}
        for generation in generations:
            try:
                genes[generation] = read_genes(path_of(self.folder, part, generation))
            except EvoError as error:
                log.warning("Warning: %s; that %s is not shown.", error, part.removesuffix("s"))
        return genes

    def _point_out_gaps(self, dates: list[RatingDate], stored: set[int]) -> None:
        """Each date meets the one before, and the checkpoint knows the last."""
        centres = set(generations_in(self.folder, CENTRES))
        rated = {date.centre for date in dates if isinstance(date.centre, int)}
        known = {m.second for date in dates for m in date.meetings if isinstance(m.second, int)}
        known |= {self.latest.last_rated} - {NEVER}
        known |= centres & {0} if self.settings.start is None else set()
        for part, lost in ((RATINGS, known - stored), (CENTRES, rated - centres)):
            if lost:
                more = f", with {len(lost) - 1} more" if len(lost) > 1 else ""
                path = path_of(self.folder, part, min(lost))
                log.warning("Warning: %s is missing%s; the Elo curve does without.", path, more)

    def _promotion_before(self, generation: int | None) -> int:
        generation = self.generation if generation is None else generation
        if not 0 <= generation <= self.generation:
            raise RunError(
                f"{self.folder} has generations 0 to {self.generation}, not {generation}"
            )
        return max(promotion for promotion in self.promotions if promotion <= generation)

    def _check_among(self, generation: int, kept: list[int], what: str) -> None:
        if generation not in kept:
            below = [each for each in kept if each < generation]
            above = [each for each in kept if each > generation]
            nearest = sorted(below[-1:] + above[:1], key=lambda other: abs(other - generation))
            choices = " or ".join(map(str, nearest or [self.generation]))
            raise RunError(
                f"{self.folder} keeps no {what} of generation {generation}; try {choices}"
            )
