"""Ways to turn one generation's fitness into the next generation's genomes."""

from evo.runs.settings import StrategyName
from evo.training.strategies.asexual import Asexual, SelfAdaptive
from evo.training.strategies.averaging import Averaging
from evo.training.strategies.base import Strategy
from evo.training.strategies.cma import Cma
from evo.training.strategies.walkers import Annealing, HillClimbing

STRATEGIES: dict[StrategyName, type[Strategy]] = {
    "asexual": Asexual,
    "self-adaptive": SelfAdaptive,
    "averaging": Averaging,
    "cma": Cma,
    "hill-climbing": HillClimbing,
    "annealing": Annealing,
}
