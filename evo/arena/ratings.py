"""Scores, Elo differences and how sure one can be of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from evo.errors import SettingError

Z_95 = 1.96


class Interval(NamedTuple):
    low: float
    high: float


def elo_of(score: float) -> float:
    return 400 * math.log10(score / (1 - score))


def score_of(elo: float) -> float:
    return 1 / (1 + math.pow(10, -elo / 400))


@dataclass
class Evidence:
    """Independent samples of a score. The two games of one opening make one sample.

    The variance counts one extra won and one extra lost sample, so a short streak proves little.
    """

    count: int = 0
    total: float = 0.0
    squares: float = 0.0

    def add(self, scores: Sequence[float]) -> None:
        if scores:
            sample = sum(scores) / len(scores)
            self.count += 1
            self.total += sample
            self.squares += sample * sample

    def __add__(self, other: "Evidence") -> "Evidence":
        return Evidence(
            self.count + other.count, self.total + other.total, self.squares + other.squares
        )

    @property
    def _hedged_mean(self) -> float:
        return (self.total + 1) / (self.count + 2)

    @property
    def variance(self) -> float:
        return (self.squares + 1) / (self.count + 2) - self._hedged_mean**2

    @property
    def worth(self) -> float:
        """How many independent games, each won or lost, would say as much."""
        return self.count * self._hedged_mean * (1 - self._hedged_mean) / self.variance

    def interval(self, score: float, z: float = Z_95) -> Interval:
        """Wilson's interval round `score`."""
        pull = z * z / self.worth
        margin = math.sqrt(pull * score * (1 - score) + pull * pull / 4)
        low, high = ((score + pull / 2 + side * margin) / (1 + pull) for side in (-1, 1))
        return Interval(max(0.0, min(low, score)), min(1.0, max(high, score)))

    def elo(self, score: float) -> tuple[float, Interval]:
        """The Elo difference and its 95% interval. A clean sweep counts as just short of one."""

        def finite(value: float, shortfall: float) -> float:
            margin = shortfall / (2 * self.count + 1)
            return elo_of(min(max(value, margin), 1 - margin))

        low, high = self.interval(score)
        elo = finite(score, 0.25)
        return elo, Interval(min(finite(low, 0.025), elo), max(finite(high, 0.025), elo))


class SequentialTest(Protocol):
    def verdict(self, evidence: Evidence, /) -> bool | None:
        """None while more games are needed."""


@dataclass(frozen=True)
class Sprt:
    """A sequential test of "stronger by `elo1`" against "stronger by only `elo0`"."""

    elo0: float = 0.0
    elo1: float = 20.0
    error_rate: float = 0.05  # of either kind

    def __post_init__(self) -> None:
        if not -1000 <= self.elo0 < self.elo1 <= 1000:
            raise SettingError("elo0 must be below elo1, and both within 1000 of zero")
        if not 0 < self.error_rate < 0.5:
            raise SettingError("error_rate must be between 0 and 0.5")

    def log_likelihood_ratio(self, evidence: Evidence) -> float:
        low, high = score_of(self.elo0), score_of(self.elo1)
        surplus = evidence.total - evidence.count * (low + high) / 2
        return (high - low) * surplus / evidence.variance

    def verdict(self, evidence: Evidence) -> bool | None:
        """True for `elo1`, False for `elo0`, and None while more games are needed."""
        ratio = self.log_likelihood_ratio(evidence)
        is_decided = abs(ratio) >= math.log((1 - self.error_rate) / self.error_rate)
        return ratio > 0 if is_decided else None
