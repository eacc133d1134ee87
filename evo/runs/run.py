"""Reading a run folder. This takes no lock and writes nothing, so it works during training."""

import json
import logging
import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, ValidationError

from evo.errors import RunError
from evo.files import MEGABYTE, read_text
from evo.genome.genome import Genome
from evo.genome.layout import Genes
from evo.genome.storage import read_genome
from evo.players.tg import LEVELS
from evo.runs.checkpoint import Checkpoint, DamagedCheckpointError
from evo.runs.history import History, read_history
from evo.runs.settings import Settings

MANIFEST = "run.json"
HISTORY = "history.csv"
CHECKPOINTS = "generations"
CHAMPIONS = "champions"
VERSION = 1
MANIFEST_LIMIT = 16 * MEGABYTE

log = logging.getLogger(__name__)


class Change(BaseModel):
    """A setting that was changed on resuming."""

    generation: int  # the first one played with the new value
    setting: str
    old: Any
    new: Any


class Manifest(BaseModel):
    format: Literal["evo-gomoku run"] = "evo-gomoku run"
    version: int = VERSION
    settings: Settings
    changes: list[Change] = []


def checkpoint_path(folder: Path, generation: int) -> Path:
    return folder / CHECKPOINTS / f"{generation:07d}.npz"


def champion_path(folder: Path, generation: int) -> Path:
    return folder / CHAMPIONS / f"{generation:07d}.json"


def generations_of(paths: Iterable[Path]) -> list[int]:
    return sorted(int(path.stem) for path in paths if path.stem.isdecimal())


class Run:
    """A run as it stood when it was first asked about. Make a new one to see later generations."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder)
        self.name = self.folder.resolve().name
        manifest = _read_manifest(self.folder)
        self.settings = manifest.settings
        self.changes = manifest.changes

    def __repr__(self) -> str:
        return f"Run({str(self.folder)!r})"

    @property
    def kept_generations(self) -> list[int]:
        """Those whose whole population is still stored."""
        return generations_of(self.folder.glob(f"{CHECKPOINTS}/*.npz"))

    @cached_property
    def latest(self) -> Checkpoint:
        """The newest checkpoint that can be read."""
        kept = self.kept_generations
        for generation in reversed(kept):
            try:
                return Checkpoint.read(checkpoint_path(self.folder, generation))
            except DamagedCheckpointError as error:
                if self.kept_generations[-1:] > kept[-1:]:
                    return Run(self.folder).latest  # it was thinned out by a quick trainer
                log.warning("Warning: %s; falling back to the generation before.", error)
        cause = "every checkpoint is damaged" if kept else "no generation has finished yet"
        raise RunError(f"{self.folder}: {cause}")

    @property
    def generation(self) -> int:
        return self.latest.generation

    @property
    def games(self) -> int:
        return self.latest.total_games

    @property
    def digest(self) -> str:
        return self.latest.population.digest

    @cached_property
    def history(self) -> History:
        return read_history(self.folder / HISTORY, self.generation)

    @property
    def tg_scores(self) -> dict[str, float]:
        """What the champion scored against each level of the TG bot when it was crowned."""
        columns = {f"tg{level}": self.history[f"tg{level}"] for level in LEVELS}
        tested = {bot: scores[~np.isnan(scores)] for bot, scores in columns.items()}
        return {bot: float(scores[-1]) for bot, scores in tested.items() if len(scores)}

    @cached_property
    def promotions(self) -> list[int]:
        """The generations in which a new champion took over, starting with 0."""
        last = self.generation
        stored = generations_of(self.folder.glob(f"{CHAMPIONS}/*.json"))
        if not stored or stored[0] > last:
            raise RunError(f"{self.folder / CHAMPIONS} has lost its files")
        return [generation for generation in stored if generation <= last]

    def champion(self, generation: int | None = None) -> Genes:
        """The genes of `champion_genome`."""
        return self.champion_genome(generation).genes

    def champion_genome(self, generation: int | None = None) -> Genome:
        """The genome that held the title after `generation`, or that holds it now."""
        generation = self.generation if generation is None else generation
        reigns = [promotion for promotion in self.promotions if promotion <= generation]
        if not reigns or generation > self.generation:
            raise RunError(
                f"{self.folder} has generations 0 to {self.generation}, not {generation}"
            )
        return read_genome(champion_path(self.folder, reigns[-1]))

    def checkpoint(self, generation: int) -> Checkpoint:
        kept = self.kept_generations
        if generation not in kept:
            nearest = min(kept or [0], key=lambda other: abs(other - generation))
            raise RunError(
                f"{self.folder} keeps no population of generation {generation}; try {nearest}"
            )
        return Checkpoint.read(checkpoint_path(self.folder, generation))


def _read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        raise RunError(f"{folder} is not a run" if folder.exists() else f"no run at {folder}")
    try:
        content = json.loads(read_text(path, MANIFEST_LIMIT))
        if (
            content["format"] == Manifest.model_fields["format"].default
            and content["version"] > VERSION
        ):
            raise RunError(f"{path}: version {content['version']} needs a newer evo-gomoku")
        return Manifest.model_validate(content)
    except (ValidationError, json.JSONDecodeError, KeyError, TypeError) as error:
        raise RunError(f"{path} is damaged, or does not belong to a run") from error
