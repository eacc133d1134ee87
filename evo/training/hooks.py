"""The user's own code in a run. It is never stored, so the run keeps its names."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from numpy.typing import ArrayLike

from evo.errors import SettingError
from evo.genome.genome import Genome
from evo.genome.layout import Kind
from evo.genome.model import Model
from evo.players.player import Player
from evo.runs.curve import Curve
from evo.runs.history import Row
from evo.runs.population import Numbers, Population
from evo.runs.settings import Settings
from evo.training.fitness import Standings
from evo.training.strategies.base import MutationFunction, Strategy

OWN_VARIATION = ("self-adaptive", "averaging", "cma")


@dataclass(frozen=True)
class Generation:
    """A generation that has just been saved.

    Attributes:
        number: Its number. Generation 0 is the founders.
        games: The training games since the run began.
        population: Its individuals, whose `genes` have a row for each.
        fitness: A number for each of them.
        champion: The genome that holds the title now.
        row: Its row of `history.csv`, by the columns' names.
        curve: The Elo curve, as of the last play-off.
    """

    number: int
    games: int
    population: Population
    fitness: Numbers
    champion: Genome
    row: Row
    curve: Curve


FitnessFunction = Callable[[Standings], ArrayLike]
GenerationHook = Callable[[Generation], object]


@dataclass(frozen=True)
class Hooks:
    strategy: type[Strategy] | None = None
    mutation: MutationFunction | None = None
    fitness: FitnessFunction | None = None
    on_generation: GenerationHook | None = None
    opponents: Sequence[Player] = ()
    model: Model | None = None

    def check(self, settings: Settings) -> None:
        """Refuse now what would fail after the first games, or be passed over in silence."""
        for hook, function in self._functions().items():
            if not callable(function):
                raise SettingError(f"{hook} must be a function, not {function!r:.40}")
        if not isinstance(self.model, Model | None):
            raise SettingError(f"model must be an evo.Model, not {self.model!r:.40}")
        if self.model and settings.genome is not Kind.MODEL:
            raise SettingError(f"a {settings.genome} genome takes no model")
        if settings.genome is Kind.MODEL and not self.model:
            raise SettingError(
                "this run's genomes need their model; pass it to evo.train as model="
            )
        if self.opponents and not settings.guest_games:
            raise SettingError("opponents need guest_games of 1 or more")
        if self.strategy is not None:
            _check_strategy(self.strategy)
        elif self.mutation and settings.strategy in OWN_VARIATION:
            raise SettingError(
                f"{settings.strategy} varies genes in its own way, so it takes no mutation function"
            )

    def names(self) -> dict[str, str]:
        names = {hook: _name_of(function) for hook, function in self._functions().items()}
        if self.strategy:
            names["strategy"] = _name_of(self.strategy)
        if isinstance(self.model, Model):
            names["model"] = self.model.name
        if self.opponents:
            names["opponents"] = ", ".join(player.name for player in self.opponents)
        return names

    def _functions(self) -> dict[str, object]:
        given = {hook: getattr(self, hook) for hook in ("mutation", "fitness", "on_generation")}
        return {hook: function for hook, function in given.items() if function is not None}


NO_HOOKS = Hooks()


def _check_strategy(kind: object) -> None:
    if not (isinstance(kind, type) and issubclass(kind, Strategy)):
        raise SettingError(
            f"strategy must be a name, or a subclass of evo.Strategy itself, not {kind!r:.60}"
        )
    if inspect.isabstract(kind):
        missing = " and ".join(sorted(kind.__abstractmethods__))
        raise SettingError(f"{kind.__name__} must define {missing}")
    if getattr(kind, "__slots__", ()):
        raise SettingError(f"{kind.__name__}.__slots__ would not be saved; use plain attributes")
    try:
        inspect.signature(kind).bind()
    except TypeError:
        raise SettingError(
            f"{kind.__name__}.__init__ must take nothing; the first tell brings the founders"
        ) from None


def _name_of(function: object) -> str:
    if isinstance(function, partial):
        return _name_of(function.func)
    return getattr(function, "__name__", type(function).__name__)
