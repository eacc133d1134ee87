"""How near a run's verdict comes to the truth, on simulated runs that play no game.

python experiments/measurements/trends.py

The real `Rater` chooses each date's matches, and dice decide them by known strengths. Each centre
strays a little from the smooth curve, and a search's genes lose strength away from the budget that
trained them.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import Any

import numpy as np

from evo.arena.ratings import Evidence, score_of
from evo.runs.curve import Curve
from evo.runs.layout import CENTRES, path_of
from evo.runs.ratings import Rated
from evo.runs.settings import Settings
from evo.training.playoff import is_playoff_due
from evo.training.rating import Bout, Rater

YARDSTICKS = {"unevolved": 0, "tg1": 100, "tg2": 300, "tg3": 350}
STRAY = 5  # Elo, the deviation of one centre from the curve
MISFIT = 3  # Elo lost for the square of the doublings between a budget and that of training
PLAYERS_NODES = 17_000  # a learner's in 10 ms

DEFAULT = Settings()
LONG = Settings(nodes=500, final_nodes=6000, growth_generations=3500).model_copy(
    update={"playoff_every": 40, "rating_nodes": 1000}
)


@dataclass
class Simulation:
    settings: Settings
    games: int  # in a generation
    elo_at: Callable[[float], float]  # by the work of training
    seed: int = 0
    misfit: float = 0

    def __post_init__(self) -> None:
        self.works: list[int] = []

    def curves(self, last: int) -> Iterator[Curve]:
        """The curve after each play-off, up to that generation."""
        rng, strays = np.random.default_rng(self.seed), {}
        with TemporaryDirectory() as folder:
            Path(folder, CENTRES).mkdir()
            rater: Any = Rater(self.settings, Path(folder), Curve([]))
            rater._player = lambda *_: True
            for generation in range(last + 1):
                work = self.games * self.settings.budget_at(generation).likely_nodes
                self.works.append(work := work + sum(self.works[-1:]))
                if generation == last or is_playoff_due(generation, self.settings):
                    strays[generation] = rng.normal(0, STRAY)
                    games = self.games * (generation + 1)
                    now = SimpleNamespace(
                        generation=generation, work=work, total_games=games, seconds=work / 40_000
                    )
                    bouts = rater.bouts(now, None)
                    rater.record(now, bouts, [self._play(b, strays, rng) for b in bouts], [])
                    path_of(Path(folder), CENTRES, generation).touch()
                    yield rater.curve

    def strength(self, player: Rated, nodes: int) -> float:
        if isinstance(player, str):
            return YARDSTICKS[player]
        distance = math.log2(nodes / self.settings.budget_at(player).likely_nodes)
        return self.elo_at(self.works[player]) - self.misfit * distance**2

    def lead_over_half_age(self, generation: int, nodes: int) -> float:
        half = int(np.searchsorted(self.works, self.works[generation] / 2))
        return self.strength(generation, nodes) - self.strength(half, nodes)

    def _play(self, bout: Bout, strays: dict[Any, float], rng: np.random.Generator) -> Any:
        first, second = (self.strength(p, bout.nodes) + strays.get(p, 0) for p in bout.pair)
        scores = rng.binomial(2, score_of(first - second), bout.fixture.games // 2) / 2
        evidence = Evidence(len(scores), float(scores.sum()), float(scores @ scores))
        return SimpleNamespace(games=range(bout.fixture.games), evidence=evidence)


def slowing(first_work: float, top: float, share: float) -> Callable[[float], float]:
    """Each doubling gains that share of what the one before did."""
    return lambda work: top * (1 - share ** math.log2(work / first_work))


def steady(first_work: float, gain: float) -> Callable[[float], float]:
    return lambda work: gain * math.log2(work / first_work)


def night(runs: int) -> None:
    """Gains that shrink as a learner's do, at about 2⅓, 7 and 20 hours."""
    errors: dict[int, list[tuple[float, float]]] = {1200: [], 2400: [], 3920: []}
    for seed in range(runs):
        run = Simulation(LONG, 320, slowing(160_000, 1200, 0.72), seed, MISFIT)
        for curve in run.curves(max(errors)):
            if (generation := curve.dates[-1].generation) in errors and (trend := curve.trend()):
                work = run.works[generation]
                truth = run.lead_over_half_age(generation, PLAYERS_NODES)
                errors[generation].append((trend.gain - truth, truth))
                assert sum(date.rating_work for date in curve.dates) <= work / 10
    for generation, rows in errors.items():
        misses, truth = np.transpose(rows)
        print(
            f"generation {generation}: truth {truth[0]:+.0f}, error {misses.mean():+.0f} ± "
            f"{misses.std():.0f}, within 25 Elo in {np.mean(abs(misses) < 25):.0%}"
        )


def verdicts(name: str, settings: Settings, games: int, last: int, runs: int) -> None:
    for gain in (40, 20, 10, 0):
        level = announced = taken_back = 0
        for seed in range(runs):
            first_work = games * settings.budget_at(0).likely_nodes
            run = Simulation(settings, games, steady(first_work, gain), seed)
            trends = [trend for curve in run.curves(last) if (trend := curve.trend())]
            level += any(trend.is_rising is False for trend in trends)
            announced += (is_announced := any(trend.is_surely_level for trend in trends))
            taken_back += is_announced and trends[-1].is_rising is not False
        print(
            f"{name}, {gain:+} Elo a doubling, of {runs} runs: {level} are ever level, "
            f"{announced} announce it, and {taken_back} of those end otherwise"
        )


if __name__ == "__main__":
    night(50)
    verdicts("default", DEFAULT, 192, 300, 200)
    verdicts("long", LONG, 320, 2400, 30)
