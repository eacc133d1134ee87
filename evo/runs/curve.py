"""A run's Elo curve, and whether it still rises."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from evo.arena.ratings import Z_95, Interval
from evo.runs.population import Numbers
from evo.runs.ratings import ANCHOR, Rated, RatingDate
from evo.runs.scale import Scale

OUTGROWN_ELO = 600  # a lead that scores 0.97
FEWEST_DATES = 4  # for a trend

# A trend is the gain over the last doubling of the generations.
Z_TREND = 1.645  # 95%, on one side
LEAST_RISE = 10  # Elo
MOST_WHEN_LEVEL = 40
FEWEST_WHEN_LEVEL = 64  # generations


@dataclass(frozen=True)
class Rating:
    """The centre of one generation, in Elo above `unevolved`, with its 95% interval."""

    generation: int
    games: int  # training games since the run began
    seconds: float
    elo: float
    elo_low: float
    elo_high: float


@dataclass(frozen=True)
class Trend:
    since: int  # the generation of the last date in the run's first half
    gain: float
    interval: Interval
    is_mature: bool  # after little training, a small gain says nothing of what more would give

    @property
    def is_rising(self) -> bool | None:
        """None while the games allow either answer."""
        if self.interval.low > 0 and self.gain >= LEAST_RISE:
            return True
        return False if self.is_mature and self.interval.high < MOST_WHEN_LEVEL else None


class Curve:
    def __init__(self, dates: Sequence[RatingDate]) -> None:
        self.dates = list(dates)
        self.scale = Scale(self.dates)

    @property
    def nodes(self) -> int | None:
        """The search budget at which the ratings hold."""
        return self.dates[-1].nodes if self.dates else None

    @property
    def is_rated(self) -> bool:
        """Whether any game has been played for it. Its first point is 0 by definition."""
        return any(date.meetings for date in self.dates)

    @cached_property
    def ratings(self) -> list[Rating]:
        return self.ratings_above(ANCHOR)

    def ratings_above(self, other: Rated) -> list[Rating]:
        """With intervals for the distance from `other`, which are narrow near it."""
        elos, errors = self.scale.leads([date.centre for date in self.dates], other)
        figures = np.column_stack([elos, elos - Z_95 * errors, elos + Z_95 * errors]).tolist()
        return [
            Rating(date.generation, date.games, date.seconds, *row)
            for date, row in zip(self.dates, figures, strict=True)
        ]

    @property
    def is_rising(self) -> bool | None:
        trend = self.trend()
        return trend.is_rising if trend else None

    def elo(self, player: Rated) -> float:
        return self.scale.elo(player)

    def trend(self, dates_ago: int = 0) -> Trend | None:
        """The centres of the run's last quarter, against those of its first half's last quarter."""
        dates = self.dates[: max(len(self.dates) - dates_ago, 0)]
        first_half = [date for date in dates if date.generation <= dates[-1].generation / 2]
        if len(dates) < FEWEST_DATES or not first_half:
            return None
        # The error that both ends share, in their distance from the anchor, cancels here.
        (late, late_shares), (early, early_shares) = map(_last_quarter, (dates, first_half))
        gain, error = self.scale.blend(late + early, np.append(late_shares, -early_shares))
        interval = Interval(gain - Z_TREND * error, gain + Z_TREND * error)
        source_games = dates[0].source.games if dates[0].source else 0
        is_mature = dates[-1].generation >= FEWEST_WHEN_LEVEL and dates[-1].games >= source_games
        return Trend(first_half[-1].generation, gain, interval, is_mature)

    def has_been_level_for(self, dates: int) -> bool:
        trends = (self.trend(dates_ago) for dates_ago in range(dates))
        return all(trend is not None and trend.is_rising is False for trend in trends)

    def has_outgrown(self, yardstick: str) -> bool:
        """Whether the last two centres both stand far above it."""
        if yardstick not in self.scale or len(self.dates) < 2:
            return False
        lower = min(self.elo(date.centre) for date in self.dates[-2:])
        return lower - self.elo(yardstick) > OUTGROWN_ELO

    def shared_dates(self, other: "Curve") -> int:
        """How many of the first dates two runs have in common, as a fork and its parent do."""
        pairs = enumerate(zip(self.dates, other.dates, strict=False))
        whole = min(len(self.dates), len(other.dates))
        return next((count for count, (one, another) in pairs if one != another), whole)


def _last_quarter(dates: Sequence[RatingDate]) -> tuple[list[Rated], Numbers]:
    """Its centres, and weights that average them. One that played few games counts for little."""
    late = [date for date in dates if date.generation >= dates[-1].generation * 3 / 4]
    games = np.array([date.rating_games + 1 for date in late])
    return [date.centre for date in late], games / games.sum()
