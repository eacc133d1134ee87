"""What the seeds say together: each cell's mean, and which cells differ."""

import math
from collections.abc import Iterable, Sequence
from itertools import combinations
from statistics import fmean, stdev
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from evo.arena.ratings import Evidence, Interval
from evo.sweeps.results import Difference, Result, Summary

SIGNIFICANCE = 0.05


class Observation(NamedTuple):
    result: Result
    match: str  # its fingerprint: runs with the same player share one match
    evidence: Evidence


class Sample:
    """One cell's scores over the seeds.

    Seeds can agree by luck, or because they share a player. So they never count as surer than the
    games of their distinct matches.
    """

    def __init__(self, observations: Sequence[Observation]) -> None:
        scores = [observation.result.score for observation in observations]
        self.seeds, self.mean = len(scores), fmean(scores)
        self._spread = stdev(scores) if self.seeds > 1 else 0.0
        self._games = sum({each.match: each.evidence for each in observations}.values(), Evidence())

    @property
    def deviation(self) -> float:
        """The standard deviation of one seed's score."""
        return max(self._spread, math.sqrt(self.seeds * self._games.variance / self._games.count))

    @property
    def interval(self) -> Interval:
        """Student's, at 95%."""
        low, high = self._games.interval(self.mean)
        if self._spread:
            t = float(stats.t.isf(SIGNIFICANCE / 2, self.seeds - 1))
            margin = t * self._spread / math.sqrt(self.seeds)
            low, high = min(low, self.mean - margin), max(high, self.mean + margin)
        return Interval(max(low, 0.0), min(high, 1.0))


def summarise(observations: Iterable[Observation], stage_games: Sequence[int]) -> list[Summary]:
    return [
        Summary(cell, stage, stage_games[stage], each.mean, *each.interval, opponent, each.seeds)
        for (cell, stage, opponent), each in _samples(observations).items()
    ]


def compare(observations: Iterable[Observation], stage_games: Sequence[int]) -> list[Difference]:
    """Every pair of cells after the first stage and the last: which is faster, and which better."""
    rivals: dict[tuple[int, str], list[tuple[str, Sample]]] = {}
    for (cell, stage, opponent), sample in _samples(observations).items():
        if stage in (1, len(stage_games) - 1) and sample.seeds > 1:
            rivals.setdefault((stage, opponent), []).append((cell, sample))
    places, figures = [], []
    for (stage, opponent), cells in rivals.items():
        ranked = sorted(cells, key=lambda cell: -cell[1].mean)
        for (higher, one), (lower, other) in combinations(ranked, 2):
            lead = one.mean - other.mean
            places.append((stage, stage_games[stage], opponent, higher, lower, lead))
            figures.append([(each.mean, each.deviation, each.seeds) for each in (one, other)])
    if not places:
        return []
    welch = stats.ttest_ind_from_stats(*np.reshape(figures, (-1, 6)).T, equal_var=False)
    return [
        Difference(*place, p, p <= SIGNIFICANCE)
        for place, p in zip(places, holm(welch.pvalue).tolist(), strict=True)
    ]


def holm(ps: NDArray[np.float64]) -> NDArray[np.float64]:
    """Corrected so that a threshold bounds the chance of even one false finding among them all."""
    order = np.argsort(ps)
    corrected = np.empty_like(ps)
    corrected[order] = np.maximum.accumulate(ps[order] * np.arange(len(ps), 0, -1))
    return np.minimum(corrected, 1)


def _samples(observations: Iterable[Observation]) -> dict[tuple[str, int, str], Sample]:
    groups: dict[tuple[str, int, str], list[Observation]] = {}
    for observation in observations:
        result = observation.result
        groups.setdefault((result.cell, result.stage, result.opponent), []).append(observation)
    return {place: Sample(group) for place, group in groups.items()}
