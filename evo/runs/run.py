"""Reading a run. This writes nothing in its folder, so it works during training."""

import logging
import time
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Literal

import numpy as np

from evo.errors import EvoError, RunError, without_password
from evo.genome.genome import Genome
from evo.genome.layout import Genes
from evo.genome.model import Model
from evo.genome.storage import read_genes, read_genome
from evo.runs.archive import unpacked
from evo.runs.checkpoint import NEVER, Checkpoint, DamagedCheckpointError
from evo.runs.curve import Curve
from evo.runs.exams import newest_scores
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
from evo.runs.manifest import read_manifest
from evo.runs.places import packed_run_at
from evo.runs.ratings import RatingDate, read_dates
from evo.runs.recovery import has_begun, is_unfinished_fork
from evo.runs.remedy import StartAfreshError, beyond_repair
from evo.runs.sampling import evenly
from evo.system.files import FileName, user_path

log = logging.getLogger(__name__)


class Run:
    """A run as it stood when it was first asked about. Make a new one to see later generations."""

    def __init__(self, folder: FileName, model: Model | None = None) -> None:
        """`folder` may also be the path or the URL of a packed run, whose name ends in `.zip`.

        The genomes of a run that was trained with a `model` need it again to play.
        """
        self.model = model
        self.folder = user_path(folder)
        place = packed_run_at(folder)
        self._unpacked = unpacked(place) if place else None
        self.files = self._unpacked.folder if self._unpacked else self.folder
        self.name = self.folder.stem if place else self.folder.resolve().name
        self.manifest = manifest = read_manifest(self.files)
        self.settings = manifest.settings
        self.changes = manifest.changes
        self.hooks = manifest.hooks
        self.fork = manifest.fork

    def __repr__(self) -> str:
        return f"Run({self.location!r})"

    def __fspath__(self) -> str:
        """So a run goes wherever its folder does, as a player too."""
        return str(self.folder)

    @property
    def location(self) -> str:
        """Its folder, file or URL, fit to be shown: a URL's password is left out."""
        return without_password(str(self.folder))

    @property
    def is_packed(self) -> bool:
        return self._unpacked is not None

    @property
    def kept_generations(self) -> list[int]:
        """Those whose whole population is still stored."""
        return generations_in(self.files, CHECKPOINTS)

    @cached_property
    def latest(self) -> Checkpoint:
        """The newest checkpoint that can be read."""
        kept = self.kept_generations
        damaged = []
        for generation in reversed(kept):
            try:
                checkpoint = Checkpoint.read(path_of(self.files, CHECKPOINTS, generation))
            except DamagedCheckpointError as error:
                if self.kept_generations[-1:] > kept[-1:]:
                    return Run(self.folder).latest  # it was thinned out by a quick trainer
                damaged.append(error)
                continue
            for damage in damaged:
                log.warning("Warning: %s; falling back to generation %d.", damage, generation)
            return checkpoint
        if self.fork and is_unfinished_fork(self.files, self.fork):
            raise RunError(
                f"{self.folder} is a fork of {self.fork.source} that was stopped while it was "
                "being copied; fork it again into the same folder"
            )
        if not kept and not has_begun(self.files):
            raise RunError(f"{self.folder}: no generation has finished yet")
        cause = "every checkpoint is damaged" if kept else "every checkpoint is missing"
        raise beyond_repair(f"{self.folder / CHECKPOINTS}: {cause}", self.folder, self.settings)

    @cached_property
    def state(self) -> Literal["training", "stopped", "finished"]:
        """A run is finished if it reached its goal, and stopped if it was cut short."""
        promised = self._unpacked.stamp.training_until if self._unpacked else None
        if is_locked(self.files) or (promised and time.time() < promised):
            return "training"
        is_at_goal = self.generation == self.settings.generations
        return "finished" if self.latest.is_final or is_at_goal else "stopped"

    @property
    def generation(self) -> int:
        """The newest one that was saved."""
        return self.latest.generation

    @property
    def games(self) -> int:
        """The training games so far."""
        return self.latest.total_games

    @property
    def digest(self) -> str:
        """A hash of the population, which is the same wherever the run is repeated."""
        return self.latest.digest

    @cached_property
    def history(self) -> History:
        """The columns of `history.csv`, as arrays by name."""
        return read_history(self.files / HISTORY, self.generation)

    @cached_property
    def curve(self) -> Curve:
        """The Elo of the population's centre over time, with its `ratings` and `is_rising`."""
        dates, stored = self.rating_dates, generations_in(self.files, RATINGS)
        self._point_out_gaps(dates, set(stored))
        return Curve(dates, self.settings.budget_at(self.generation).nodes)

    @cached_property
    def rating_dates(self) -> list[RatingDate]:
        stored = [date for date in generations_in(self.files, RATINGS) if date <= self.generation]
        return read_dates(path_of(self.files, RATINGS, date) for date in stored)

    @property
    def tg_scores(self) -> dict[str, float]:
        """What the champion scored against each level of the TG bot that it has met."""
        reign = range(self.promotions[-1], self.generation + 1)
        return {each.bot: each.score for each in newest_scores(self.history, reign)}

    @cached_property
    def promotions(self) -> list[int]:
        """The generations in which a new champion took over, even one whose file is lost."""
        known = {0, *self.latest.promotions, *generations_in(self.files, CHAMPIONS)}
        if not self.latest.promotions:  # an older checkpoint, which does not list them
            with suppress(RunError):
                crowned = self.history["champion"]
                known.update(map(int, np.unique(crowned[np.isfinite(crowned)])))
        return sorted(generation for generation in known if generation <= self.generation)

    @cached_property
    def kept_champions(self) -> list[int]:
        """The promotions, without those whose champions a packed copy left out."""
        kept = {*generations_in(self.files, CHAMPIONS), self.promotions[-1]}
        return [each for each in self.promotions if each in kept or each > self.manifest.thinned]

    def champion(self, generation: int | None = None) -> Genome:
        """The genome that held the title after `generation`, or that holds it now."""
        crowned = self._promotion_before(generation)
        self._check_among(crowned, self.kept_champions, "champion")
        try:
            champion = read_genome(path_of(self.files, CHAMPIONS, crowned))
        except EvoError as error:
            message = (
                f"{error}. It held the champion of generation {crowned}: restore it, play "
                f"{self.folder}:centre, or start a new run from this one"
            )
            raise StartAfreshError(
                message, self.folder, self.folder, self.settings.genome
            ) from error
        return self._whole(champion)

    def some_centres(self, most: int) -> dict[int, Genes]:
        """Evenly taken, up to the newest. Where none are stored, kept populations give them."""
        stored = [each for each in generations_in(self.files, CENTRES) if each < self.generation]
        centres = {}
        for generation in evenly(stored, most):
            try:
                centres[generation] = read_genes(path_of(self.files, CENTRES, generation))
            except EvoError as error:
                log.warning("Warning: %s; that centre is not shown.", error)
        for generation in evenly(self.kept_generations[:-1], most) if not stored else ():
            with suppress(RunError):
                centres[generation] = self.checkpoint(generation).centre
        return centres | {self.generation: self.latest.centre}

    def centre_genome(self, generation: int | None = None) -> Genome:
        """The centre of a generation that had a play-off, or whose population is kept."""
        if generation is None:
            return self._whole(self.latest.centre_genome())
        stored = [each for each in generations_in(self.files, CENTRES) if each <= self.generation]
        self._check_among(generation, sorted({*stored, *self.kept_generations}), "centre")
        if generation in stored:
            return self._whole(read_genome(path_of(self.files, CENTRES, generation)))
        return self._whole(self.checkpoint(generation).centre_genome())

    def best_genome(self, generation: int | None = None) -> Genome:
        """The fittest of a generation whose population is kept."""
        checkpoint = self.latest if generation is None else self.checkpoint(generation)
        return self._whole(checkpoint.fittest(1)[0])

    def checkpoint(self, generation: int) -> Checkpoint:
        """The whole population of a generation that is still kept."""
        if generation == self.generation:  # whose file a trainer may have deleted by now
            return self.latest
        self._check_among(generation, self.kept_generations, "population")
        return Checkpoint.read(path_of(self.files, CHECKPOINTS, generation))

    def lineage(self, generation: int) -> list[Individual]:
        """Every individual of a generation, with its parent and its fitness."""
        return read_lineage(self.files, generation)

    def ancestry(self, generation: int | None = None) -> list[Individual]:
        """The line of descent of `champion(generation)`, oldest first.

        A champion that is a centre, and so no individual, is given the line of the nearest one.
        """
        return trace_ancestry(self.files, self._promotion_before(generation))

    def _whole(self, genome: Genome) -> Genome:
        game = {"size": self.settings.size, "rule": self.settings.rule.value}
        return replace(genome, trained_for=game).using(self.model)

    def _point_out_gaps(self, dates: list[RatingDate], stored: set[int]) -> None:
        """Each date meets the one before, and the checkpoint knows the last."""
        centres = set(generations_in(self.files, CENTRES))
        rated = {date.centre for date in dates if isinstance(date.centre, int)}
        known = {m.second for date in dates for m in date.meetings if isinstance(m.second, int)}
        known |= {self.latest.last_rated} - {NEVER}
        known |= centres & {0} if self.settings.start is None else set()
        rated = {centre for centre in rated if centre > self.manifest.thinned}
        for part, lost in ((RATINGS, known - stored), (CENTRES, rated - centres)):
            if lost:
                more = f", with {len(lost) - 1} more" if len(lost) > 1 else ""
                path = path_of(self.files, part, min(lost))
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
