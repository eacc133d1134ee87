"""What a sweep measured, and its summary over the seeds."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from evo.arena.ratings import Evidence, Interval


@dataclass(frozen=True)
class Result:
    """One run's champion at the end of one stage."""

    cell: str
    seed: int
    stage: int
    games: int  # the training games behind it: the stage's allowance, in whole generations
    generation: int
    score: float
    low: float
    high: float
    forfeits: int
    run: str  # its folder, within the sweep's


@dataclass(frozen=True)
class Summary:
    """One cell at the end of one stage, over all the seeds."""

    cell: str
    stage: int
    games: int  # the allowance, which is the same for every cell
    score: float
    low: float
    high: float


@dataclass(frozen=True)
class Sweep:
    folder: Path
    opponent: str
    summary: list[Summary] = field(repr=False)
    results: list[Result] = field(repr=False)

    @property
    def curves(self) -> dict[str, list[Summary]]:
        """Each cell's summary, stage by stage."""
        curves: dict[str, list[Summary]] = {}
        for row in self.summary:
            curves.setdefault(row.cell, []).append(row)
        return curves


def over_seeds(scores: Sequence[float], matches: Sequence[Evidence]) -> tuple[float, Interval]:
    """The mean of the seeds' scores, and Student's 95% interval.

    Seeds can agree by luck, or because they share a champion. So the interval is never narrower
    than the games of their distinct `matches` allow.
    """
    mean = statistics.fmean(scores)
    pooled = Evidence(
        sum(match.count for match in matches),
        sum(match.total for match in matches),
        sum(match.squares for match in matches),
    )
    low, high = pooled.interval(mean)
    if len(scores) > 1:
        margin = student_95(len(scores) - 1) * statistics.stdev(scores) / math.sqrt(len(scores))
        low, high = min(low, max(mean - margin, 0.0)), max(high, min(mean + margin, 1.0))
    return mean, Interval(low, high)


def student_95(freedom: int) -> float:
    """The 97.5% quantile of t, whose density is cos(a) ** (freedom - 1) at tan(a) * √freedom."""
    angles = np.linspace(0, math.pi / 2, 10_001)
    mass = np.cumsum(np.cos((angles[:-1] + angles[1:]) / 2) ** (freedom - 1))
    return math.sqrt(freedom) * math.tan(np.interp(0.95 * mass[-1], mass, angles[1:]))
