"""A sweep file, and the cells that it asks for."""

import logging
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from evo.arena.matches import MAX_GAMES
from evo.errors import SettingError
from evo.genome.mutation import Mutation
from evo.runs.manifest import GOALS
from evo.runs.recipes import locate, read_toml, with_extended
from evo.runs.settings import Layer, Settings
from evo.search.budget import DEFAULT_BUDGET, Budget
from evo.training.founders import founders_for
from evo.training.pairings import draw, split_into_leagues
from evo.training.plan import new_settings

MAX_CELLS = 200
MAX_SEEDS = 100
MAX_STAGES = 100
MAX_OPPONENTS = 10

_SET_BY_SWEEP = {"seed": "seeds"} | dict.fromkeys(GOALS, "training_games")
_VARIANT_NAME = re.compile(r"[^\W_][\w .+-]{0,39}")  # safe in a terminal and a spreadsheet

log = logging.getLogger(__name__)


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)


class Measure(_Section):
    """The matches that a run plays after each stage."""

    player: Literal["champion", "centre"] = "champion"
    opponent: list[str] = Field(default=["tg3"], min_length=1, max_length=MAX_OPPONENTS)
    games: int = Field(default=200, ge=2, le=MAX_GAMES)
    depth: int | None = None
    nodes: int | None = None
    ms: int | None = None

    @field_validator("player", mode="before")
    @classmethod
    def _in_any_spelling(cls, word: object) -> object:
        return word.strip().lower().replace("center", "centre") if isinstance(word, str) else word

    @field_validator("opponent", mode="before")
    @classmethod
    def _as_list(cls, names: object) -> object:
        return names if isinstance(names, list) else [names]

    @property
    def budget(self) -> Budget:
        return Budget(self.depth, self.nodes, self.ms) or DEFAULT_BUDGET


@dataclass(frozen=True)
class Cell:
    """One combination of settings, which is trained once for each seed."""

    name: str
    settings: Settings
    generation_games: int
    stops: list[int]  # the generation that ends each stage, from stage 0


class Plan(_Section):
    """docs/guides/sweeps.md explains each of these."""

    training_games: int = Field(ge=1, le=10**12)
    stages: int = Field(default=4, ge=1, le=MAX_STAGES)
    seeds: list[Annotated[int, Field(ge=0, lt=2**63)]] = Field(
        default=[1, 2, 3], min_length=1, max_length=MAX_SEEDS
    )
    extends: str | None = None
    settings: dict[str, Any] = {}
    grid: dict[str, Annotated[list[Any], Field(min_length=1)]] = {}
    variants: dict[str, dict[str, Any]] = {}
    measure: Measure = Measure()
    _path: Path = Path("sweep")  # recipes that it extends lie beside it

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if len(set(self.seeds)) < len(self.seeds):
            raise ValueError("seeds has a seed twice")
        if len(set(self.measure.opponent)) < len(self.measure.opponent):
            raise ValueError("measure.opponent has a name twice")
        count = max(len(self.variants), 1) * math.prod(map(len, self.grid.values()))
        if count > MAX_CELLS:
            raise ValueError(f"a sweep has at most {MAX_CELLS} cells, not {count:,}")
        for name, variant in self.variants.items():
            if not _VARIANT_NAME.fullmatch(name):
                raise ValueError(
                    f"variant {name!r:.50} needs a name of up to 40 letters, digits, spaces or "
                    ".+-_ that starts with a letter or digit"
                )
            if shared := sorted(variant.keys() & self.grid.keys()):
                raise ValueError(f"{shared[0]!r} is set both by the grid and by variant {name}")
        for section in (self.settings, self.grid, *self.variants.values()):
            if taken := sorted(section.keys() & _SET_BY_SWEEP.keys()):
                raise ValueError(f"in a sweep, use {_SET_BY_SWEEP[taken[0]]} and not {taken[0]}")
            if misplaced := sorted(section.keys() & Plan.model_fields.keys() - {"extends"}):
                raise ValueError(f"{misplaced[0]} belongs above the first [section]")
        return self

    @property
    def stage_games(self) -> list[int]:
        """The training games allowed by the end of each stage, from stage 0."""
        return [self.training_games * stage // self.stages for stage in range(self.stages + 1)]

    def cells(self) -> list[Cell]:
        """Every variant at every point of the grid."""
        cells: dict[Settings, Cell] = {}
        shared = self._layers({"extends": self.extends} if self.extends else {}, self.settings)
        for name, own in self._combinations():
            try:
                cell = self._cell(name, new_settings([*shared, *own]))
                cell.settings.check_effect(Settings(), own)
            except SettingError as error:
                raise SettingError(f"cell {name!r:.100}: {error}") from None
            if (twin := cells.setdefault(cell.settings, cell)) is not cell:
                raise SettingError(f"cells {twin.name!r} and {name!r} have the same settings")
            if cause := _why_no_mutation(cell.settings):
                log.warning("Warning: cell %r can never mutate: %s.", name, cause)
        for setting, value in self.settings.items():  # each must count in one cell at least
            if all(setting in settings.ignored() for settings in cells):
                next(iter(cells)).check_effect(Settings(), [{setting: value}])
        return list(cells.values())

    def _combinations(self) -> Iterator[tuple[str, list[Layer]]]:
        for variant, overrides in (self.variants or {"": {}}).items():
            for values in product(*self.grid.values()):
                point = dict(zip(self.grid, values, strict=True))
                words = [variant, *(f"{setting}={value}" for setting, value in point.items())]
                yield " ".join(words).strip() or "base", self._layers(overrides | point)

    def _layers(self, *sections: Layer) -> list[Layer]:
        """The sweep sets the seeds and the goals, so those of a recipe are left out."""
        return [
            {name: value for name, value in layer.items() if name not in _SET_BY_SWEEP}
            for section in sections
            for layer in with_extended(section, self._path)
        ]

    def _cell(self, name: str, settings: Settings) -> Cell:
        games = _games_in_generation(settings)
        # Generation 0 plays games too, but its champion owes nothing to them.
        stops = [0, *(allowed // games - 1 for allowed in self.stage_games[1:])]
        if stops[1] < 1:
            raise SettingError(
                f"a generation takes {games:,} games, so {self.stages} stages need "
                f"training_games of {2 * games * self.stages:,} or more"
            )
        settings.updated({"generations": stops[-1]})
        return Cell(name, settings, games, stops)


def read_plan(name: Path) -> Plan:
    path = locate(name, "sweeps")
    try:
        plan = Plan.model_validate(read_toml(path))
    except ValidationError as error:
        raise SettingError(f"{name}: {_complaint(error)}") from None
    plan._path = path
    return plan


def _complaint(error: ValidationError) -> str:
    # A misspelt key is also a missing one, and the misspelling says more.
    fault = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    key = ".".join(part for part in fault["loc"] if isinstance(part, str))
    match fault["type"]:
        case "value_error":
            return str(fault["ctx"]["error"])
        case "extra_forbidden":
            known = (Measure if len(fault["loc"]) > 1 else Plan).model_fields
            return f"unknown key {key!r}; choose from {', '.join(known)}"
        case "missing":
            return f"{key} is needed, above the first [section]"
        case "dict_type" | "model_type":
            return f"{key!r} should be a [section]"
        case "too_short" | "too_long":
            return f"{key!r} has too {'many' if fault['input'] else 'few'} values"
    return f"{key!r} {fault['msg'].removeprefix('Input ')}, not {fault['input']!r:.40}"


def _why_no_mutation(settings: Settings) -> str | None:
    if settings.strategy in ("cma", "self-adaptive"):  # they find their own rates
        return None
    is_hutia = settings.mutation is Mutation.HUTIA and settings.strategy != "averaging"
    if is_hutia and (genes := founders_for(settings).genes.shape[1]) * settings.aberrance < 1:
        least = math.ceil(10_000 / genes) / 10_000
        return f"hutia tries none of {genes} genes; give it an aberrance of {least} or more"
    return None if settings.aberrance else "its aberrance is 0"


def _games_in_generation(settings: Settings) -> int:
    """Chance decides who meets whom, but not how many games there are."""
    leagues = split_into_leagues(settings.population, settings)
    sizes = [league.stop - league.start for league in leagues]
    rng = np.random.default_rng(0)
    return sum(sizes.count(size) * len(draw(size, 1, settings, [()], rng)) for size in set(sizes))
