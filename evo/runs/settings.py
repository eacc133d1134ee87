"""A run's settings."""

import difflib
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from evo.board.rules import DEFAULT_SIZE, MAX_SIZE, MIN_SIZE, Rule
from evo.errors import SettingError
from evo.genome.layout import Kind
from evo.genome.mutation import Mutation
from evo.network.layout import WIDTHS, Network, NetworkShape
from evo.search.budget import LIMITS, Budget
from evo.system.files import MEGABYTE
from evo.workers import WORKER_MEMORY

DEFAULT_GENERATIONS = 300

StrategyName = Literal["asexual", "self-adaptive", "averaging", "cma", "hill-climbing", "annealing"]

SMALLEST_CMA_POPULATION = 6
MOST_NETWORKS = 16
LEARNING_WORKER_MEMORY, FOLDED_MEMORY, MOVE_BYTES = 300 * MEGABYTE, 5 * MEGABYTE, 4

FIXED_SETTINGS = (
    *("size", "rule", "genome", "start", "seed", "strategy", "population"),
    *NetworkShape._fields,
)
# What a strategy ignores, or reads only at the start, so that a run cannot change it.
FIXED_BY_STRATEGY: dict[StrategyName, tuple[str, ...]] = {
    "asexual": (),
    "self-adaptive": ("aberrance",),
    "averaging": ("mutation", "survival"),
    "cma": ("aberrance", "mutation", "step", "survival"),
    "hill-climbing": ("survival",),
    "annealing": ("survival",),
}

_ANY_CASE = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)
Share = Annotated[float, Field(ge=0, le=1, strict=True)]
Count = Annotated[int, Field(ge=0, le=10**9, strict=True)]
Width = Annotated[int, Field(ge=WIDTHS[0], le=WIDTHS[-1], multiple_of=WIDTHS.step, strict=True)]
RegionalWidth = Annotated[int, Field(ge=0, le=WIDTHS[-1], multiple_of=WIDTHS.step, strict=True)]
Nodes = Annotated[int, Field(ge=1, le=10**9, strict=True)]


class Settings(BaseModel):
    """docs/training.md explains each of these."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    size: int = Field(default=DEFAULT_SIZE, ge=MIN_SIZE, le=MAX_SIZE, strict=True)
    rule: Annotated[Rule, _ANY_CASE] = Rule.FREESTYLE
    genome: Annotated[Kind, _ANY_CASE] = Kind.TABLE
    start: str | None = None
    seed: int = Field(default=0, ge=0, lt=2**63, strict=True)

    strategy: Annotated[StrategyName, _ANY_CASE] = "asexual"
    population: int = Field(default=64, ge=2, le=100_000, strict=True)
    aberrance: Share = 0.1
    mutation: Annotated[Mutation, _ANY_CASE] = Mutation.PER_GENE
    step: float = Field(default=0.1, gt=0, le=0.5, strict=True)
    survival: float = Field(default=0.25, gt=0, lt=1, strict=True)

    games: int = Field(default=5, ge=1, le=1000, strict=True)
    max_moves: int = Field(default=60, ge=10, le=MAX_SIZE**2, strict=True)
    guest_games: Count = 1
    opponents: tuple[str, ...] = ()
    hall_of_fame: int = Field(default=8, ge=0, le=100, strict=True)
    foresight: Share = 0.9

    networks: int = Field(default=1, ge=1, le=MOST_NETWORKS, strict=True)
    channels: Width | None = None
    units: Width | None = None
    regional_units: RegionalWidth | None = None
    reuse: float = Field(default=8.0, gt=0, le=1000, strict=True)
    window: int = Field(default=3_000_000, ge=1000, le=50_000_000, strict=True)
    batch: int = Field(default=512, ge=16, le=65_536, strict=True)
    learning_rate: float = Field(default=0.003, gt=0, le=1, strict=True)
    weight_decay: Share = 0.1
    td_lambda: Share = 0.875
    policy_weight: float = Field(default=0.15, ge=0, le=100, strict=True)
    exploration: Share = 0.05

    depth: int | None = Field(default=None, ge=1, le=LIMITS["depth"], strict=True)
    nodes: Nodes | None = 200
    final_nodes: Nodes | None = None
    growth_generations: int = Field(default=DEFAULT_GENERATIONS, ge=1, strict=True)

    playoff_every: int = Field(default=50, ge=1, strict=True)
    playoff_games: int = Field(default=200, ge=2, le=100_000, strict=True)
    playoff_nodes: Nodes = 1000
    rating_nodes: Nodes | None = None

    generations: Count | None = DEFAULT_GENERATIONS
    minutes: float | None = Field(default=None, gt=0, strict=True)
    patience: int | None = Field(default=None, ge=1, le=1000, strict=True)
    keep: Annotated[Literal["milestones", "all"], _ANY_CASE] = "milestones"
    lineage: bool = Field(default=False, strict=True)
    save_games_every: int | None = Field(default=None, ge=1, strict=True)

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if self.guest_games > self.games:
            raise ValueError("guest_games cannot be more than games")
        if self.opponents and not self.guest_games:
            raise ValueError("opponents need guest_games of 1 or more")
        if self.strategy == "cma" and self.population < SMALLEST_CMA_POPULATION:
            raise ValueError(f"cma needs a population of {SMALLEST_CMA_POPULATION} or more")
        if self.networks > 1 and self.genome is not Kind.LEARNER:
            raise ValueError('several networks need genome = "learner"')
        if self.networks > self.population:
            raise ValueError("networks cannot be more than the population")
        if self.networks > 1 and self.guest_games == self.games:
            raise ValueError("several networks must meet, so guest_games must be below games")
        if self.generations is None and self.minutes is None:
            raise ValueError("training needs a goal: generations or minutes")
        if self.nodes is None and (self.final_nodes or not self.depth):
            raise ValueError("nodes is needed, unless depth alone limits the search")
        return self

    def updated(self, changes: Mapping[str, Any]) -> "Settings":
        plain = {name: _plain(value) for name, value in changes.items()}
        try:
            return Settings.model_validate(layered(self.model_dump(), plain))
        except ValidationError as error:
            raise SettingError(_complaint(error)) from None

    @property
    def mirrors_meet(self) -> bool:
        """Whether each mirrored pair plays itself, which best tests the search's genes."""
        return self.strategy == "averaging" and self.genome is Kind.LEARNER

    @property
    def worker_memory(self) -> int:
        """In bytes. A learner's worker holds networks, and the window twice."""
        if self.genome is not Kind.LEARNER:
            return WORKER_MEMORY
        blocks = NetworkShape(self.channels or NetworkShape().channels).blocks
        folded = FOLDED_MEMORY * blocks * self.networks
        return LEARNING_WORKER_MEMORY + folded + 2 * MOVE_BYTES * self.window

    def shape_for(self, inherited: Network | None) -> NetworkShape:
        """That of a new run's network."""
        overrides = self.model_dump(include=set(NetworkShape._fields), exclude_none=True)
        shape = inherited.shape if inherited else NetworkShape()
        for name, width in overrides.items():
            if inherited and width != getattr(shape, name):
                raise SettingError(
                    f"{name} cannot be {width}: the network of {self.start} has "
                    f"{getattr(shape, name)}"
                )
        return shape._replace(**overrides)

    def budget_at(self, generation: int) -> Budget:
        """The search budget of training games, which grows steadily toward `final_nodes`."""
        if self.nodes is None or self.final_nodes is None:
            return Budget(self.depth, self.nodes)
        progress = min(generation / self.growth_generations, 1)
        return Budget(self.depth, round(self.nodes * (self.final_nodes / self.nodes) ** progress))


def layered(*layers: Mapping[str, Any]) -> dict[str, Any]:
    """Later layers override earlier ones. Naming one of two alternative limits lifts the other."""
    values: dict[str, Any] = {}
    for layer in layers:
        for alternatives in (("generations", "minutes"), ("depth", "nodes")):
            if layer.keys() & alternatives:
                values |= dict.fromkeys(alternatives)
        if "depth" in layer and layer.get("nodes") is None:
            values["final_nodes"] = None
        values |= layer
    return values


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else value


def _complaint(error: ValidationError) -> str:
    first = error.errors()[0]
    if not first["loc"]:
        return first["msg"].removeprefix("Value error, ")
    name = str(first["loc"][0])
    if first["type"] == "extra_forbidden":
        near = difflib.get_close_matches(name.lower(), Settings.model_fields, n=1)
        return f"unknown setting {name!r}" + "".join(f"; did you mean {n!r}?" for n in near)
    cause = first["msg"].removeprefix("Input ").replace("a valid tuple", "a list")
    return f"{name} {cause}, not {first['input']!r:.40}"
