"""A run's settings."""

import difflib
from collections.abc import Collection, Mapping, Sequence
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    ValidationError,
    model_validator,
)

from evo.board.rules import DEFAULT_SIZE, MAX_SIZE, MIN_SIZE, Rule
from evo.errors import SettingError, without_password
from evo.genome.layout import MOST_UNITS, Kind
from evo.genome.mutation import Mutation
from evo.genome.portable import power
from evo.network.layout import SHAPE_SETTINGS, WIDTHS, NetworkShape
from evo.search.budget import LIMITS, Budget
from evo.system.files import MEGABYTE
from evo.workers import WORKER_MEMORY

DEFAULT_GENERATIONS = 300

StrategyName = Literal["asexual", "self-adaptive", "averaging", "cma", "hill-climbing", "annealing"]

SMALLEST_CMA_POPULATION = 6
MOST_NETWORKS = 16
LEARNING_WORKER_MEMORY, FOLDED_MEMORY, MOVE_BYTES = 300 * MEGABYTE, 5 * MEGABYTE, 4

FIXED_SETTINGS = (
    *("size", "rule", "genome", "start", "seed", "strategy", "population", "hidden"),
    *SHAPE_SETTINGS,
)
# What a strategy reads only at the start, so that a run cannot change it.
READ_ONCE: dict[str, tuple[str, ...]] = {"self-adaptive": ("aberrance",), "cma": ("step",)}

# A learner's settings, as they stood for the stored runs and sweeps that do not name them.
FIRST_LEARNING_DEFAULTS = {
    "reuse": 8.0,
    "window": 3_000_000,
    "batch": 512,
    "learning_rate": 0.003,
    "weight_decay": 0.1,
    "td_lambda": 0.875,
    "policy_weight": 0.15,
}
LEARNING_SETTINGS = (
    *FIRST_LEARNING_DEFAULTS,
    *("exploration", "networks", "head_start"),
    *SHAPE_SETTINGS,
)
_IGNORED_BY_STRATEGY: dict[str, tuple[str, ...]] = {
    "averaging": ("mutation", "survival"),
    "cma": ("aberrance", "mutation", "survival"),
    "hill-climbing": ("survival",),
    "annealing": ("survival",),
}

Layer = Mapping[str, Any]  # the settings that one recipe, command or call names

_ANY_CASE = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)
# It may be a packed run's URL, and run.json is passed around.
PlayerName = Annotated[str, PlainSerializer(without_password, when_used="json")]
Share = Annotated[float, Field(ge=0, le=1, strict=True)]
Count = Annotated[int, Field(ge=0, le=10**9, strict=True)]
Width = Annotated[int, Field(ge=WIDTHS[0], le=WIDTHS[-1], multiple_of=WIDTHS.step, strict=True)]
RegionalWidth = Annotated[int, Field(ge=0, le=WIDTHS[-1], multiple_of=WIDTHS.step, strict=True)]
Nodes = Annotated[int, Field(ge=1, le=10**9, strict=True)]


class Settings(BaseModel):
    """docs/reference/settings.md explains each of these."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    size: int = Field(default=DEFAULT_SIZE, ge=MIN_SIZE, le=MAX_SIZE, strict=True)
    rule: Annotated[Rule, _ANY_CASE] = Rule.FREESTYLE
    genome: Annotated[Kind, _ANY_CASE] = Kind.TABLE
    hidden: int | None = Field(default=None, ge=1, le=MOST_UNITS, strict=True)
    start: PlayerName | None = None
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
    opponents: tuple[PlayerName, ...] = ()
    hall_of_fame: int = Field(default=8, ge=0, le=100, strict=True)
    foresight: Share = 0.9

    networks: int = Field(default=1, ge=1, le=MOST_NETWORKS, strict=True)
    channels: Width | None = None
    units: Width | None = None
    regional_units: RegionalWidth | None = None
    reuse: float = Field(default=2.5, gt=0, le=1000, strict=True)
    window: int = Field(default=6_000_000, ge=1000, le=50_000_000, strict=True)
    batch: int = Field(default=1024, ge=16, le=65_536, strict=True)
    learning_rate: float = Field(default=0.007, gt=0, le=1, strict=True)
    weight_decay: Share = 0.07
    td_lambda: Share = 0.8
    policy_weight: float = Field(default=0.12, ge=0, le=100, strict=True)
    exploration: Share = 0.05
    head_start: Count = 0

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
    keep: Annotated[Literal["milestones", "all", "last"], _ANY_CASE] = "milestones"
    lineage: bool = Field(default=False, strict=True)
    tensorboard: bool = Field(default=False, strict=True)
    save_games_every: int | None = Field(default=None, ge=1, strict=True)

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if self.guest_games > self.games:
            raise ValueError("guest_games cannot be more than games")
        if self.opponents and not self.guest_games:
            raise ValueError("opponents need guest_games of 1 or more")
        if self.strategy == "cma" and self.population < SMALLEST_CMA_POPULATION:
            raise ValueError(f"cma needs a population of {SMALLEST_CMA_POPULATION} or more")
        if self.networks > self.population:
            raise ValueError("networks cannot be more than the population")
        if self.networks > 1 and self.guest_games == self.games:
            raise ValueError("several networks must meet, so guest_games must be below games")
        if self.generations is None and self.minutes is None:
            raise ValueError("training needs a goal: generations or minutes")
        if self.nodes is None and (self.final_nodes or not self.depth):
            raise ValueError("nodes is needed, unless depth alone limits the search")
        return self

    def updated(self, *layers: Layer) -> "Settings":
        """Later layers override earlier ones."""
        plain = {name: _plain(value) for name, value in layered(self.model_dump(), *layers).items()}
        try:
            return Settings.model_validate(plain)
        except ValidationError as error:
            raise SettingError(_complaint(error)) from None

    def ignored(self, hooks: Collection[str] = ()) -> dict[str, str]:
        """The settings that have no effect on such a run, each with the one that is the cause."""
        causes = {} if self.genome is Kind.LEARNER else dict.fromkeys(LEARNING_SETTINGS, "genome")
        if self.genome is not Kind.LAYERED:
            causes["hidden"] = "genome"
        if self.final_nodes is None:
            causes["growth_generations"] = "final_nodes"
        if not self.guest_games and self.population % 2 == 0:  # or the odd one out meets a guest
            causes["hall_of_fame"] = "guest_games"
        if "strategy" not in hooks:  # which may read any setting
            causes |= dict.fromkeys(_IGNORED_BY_STRATEGY.get(self.strategy, ()), "strategy")
            if "mutation" in hooks:
                causes |= dict.fromkeys(("aberrance", "step"), "mutation")
        if self.genome is Kind.LEARNER and self.networks > 1:  # their genes mutate at this rate
            causes.pop("aberrance", None)
        return causes

    def check_effect(
        self, before: "Settings", layers: Sequence[Layer], hooks: Collection[str] = ()
    ) -> None:
        """Refuse a new value that has no effect, unless a later layer took its effect away."""
        latest = {name: place for place, layer in enumerate(layers) for name in layer}
        if self.final_nodes is None:  # which these two can lift
            latest["final_nodes"] = max(latest.get(n, 0) for n in ("final_nodes", "depth", "nodes"))
        latest |= dict.fromkeys(hooks, len(layers) - 1)
        for name, cause in self.ignored(hooks).items():
            is_new = getattr(self, name) != getattr(before, name)
            if is_new and name in latest and latest[name] >= latest.get(cause, 0):
                value = "a function" if cause in hooks else getattr(self, cause)
                shown = "none" if value is None else value
                raise SettingError(f"{name} has no effect when {cause} is {shown}")

    @property
    def fitness_scale(self) -> Literal["foresight", "opponents", "yardstick"]:
        """What the fitness curve measures. Selection is relative, and this stays put."""
        if self.opponents and self.guest_games == self.games and not self.hall_of_fame:
            return "opponents"
        return "foresight" if self.foresight else "yardstick"

    @property
    def has_layer(self) -> bool:
        """A hidden layer, or a user's model. A run of an old, raw layer states no `hidden`."""
        return self.genome is Kind.MODEL or (self.genome is Kind.LAYERED and bool(self.hidden))

    @property
    def has_search_genes(self) -> bool:
        return self.genome is Kind.LEARNER or self.hidden is not None

    @property
    def mirrors_meet(self) -> bool:
        """Whether each mirrored pair plays itself, which best tests the search's genes."""
        return self.strategy == "averaging" and self.has_search_genes

    @property
    def worker_memory(self) -> int:
        """In bytes. A learner's worker holds networks, and the window twice."""
        if self.genome is not Kind.LEARNER:
            return WORKER_MEMORY
        folded = FOLDED_MEMORY * (self.network_shape.blocks + 1) * self.networks
        return LEARNING_WORKER_MEMORY + folded + 2 * MOVE_BYTES * self.window

    @property
    def network_shape(self) -> NetworkShape:
        return NetworkShape(**self.model_dump(include=set(SHAPE_SETTINGS), exclude_none=True))

    def budget_at(self, generation: int) -> Budget:
        """The search budget of training games, which grows steadily toward `final_nodes`."""
        if self.nodes is None or self.final_nodes is None:
            return Budget(self.depth, self.nodes)
        progress = min((self.head_start + generation) / self.growth_generations, 1)
        return Budget(
            self.depth, round(self.nodes * power(self.final_nodes / self.nodes, progress))
        )

    def playoff_nodes_at(self, generation: int) -> int:
        """Search genes suit the budget that tunes them, and a smaller one would hide their gain."""
        tuned = self.budget_at(generation).nodes if self.has_search_genes else None
        return max(self.playoff_nodes, tuned or 0)


def layered(*layers: Layer) -> dict[str, Any]:
    """Later layers override earlier ones. Naming one of two alternative limits lifts the other."""
    values: dict[str, Any] = {}
    for layer in layers:
        for alternatives in (("generations", "minutes"), ("depth", "nodes")):
            if layer.keys() & alternatives:
                values |= dict.fromkeys(alternatives)
        if "depth" in layer and layer.get("nodes") is None:
            values["final_nodes"] = None
        nodes, final_nodes = layer.get("nodes"), values.get("final_nodes")
        if isinstance(nodes, int) and isinstance(final_nodes, int) and nodes > final_nodes:
            values["final_nodes"] = None  # a budget that was to grow must not shrink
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
