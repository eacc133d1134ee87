"""A run's Elo curve, and whether it still rises."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from evo.arena.ratings import Z_95, Interval
from evo.runs.population import Numbers
from evo.runs.ratings import ANCHOR, Rated, RatingDate
from evo.runs.scale import Scale

OUTGROWN_ELO = 600  # a lead that scores 0.97
FEWEST_DATES = 4  # for a trend

# A trend is what a doubling of the training has gained, for the centres of the run's last part.
LATE_SHARE = 1 / 3
MOST_LATE_DATES = 200
LEAST_RISE = 10  # Elo
MOST_WHEN_LEVEL = 40
Z_LEVEL = 4  # far beyond 95%, since every play-off looks again and a wrong answer ends a run
FEWEST_WHEN_LEVEL = 64  # generations
SLOWING = 0.75  # the share of one doubling's gain that the next one gives

Doubling = tuple[Rated, Rated, int]  # a centre, the one of about half its age, and their games


@dataclass(frozen=True)
class Rating:
    """A player of one generation, in Elo above `unevolved`, with its 95% interval."""

    generation: int
    games: int  # training games since the run began
    seconds: float
    elo: float
    elo_low: float
    elo_high: float

    def shifted(self, elo: float) -> "Rating":
        low, high = self.elo_low + elo, self.elo_high + elo
        return replace(self, elo=self.elo + elo, elo_low=low, elo_high=high)


@dataclass(frozen=True)
class Trend:
    gain: float  # Elo for each doubling of the training
    error: float  # the standard error
    nodes: int  # the least search budget of the games that show it
    games: int
    may_be_level: bool  # not after little training, nor at less than the budget of training

    @property
    def interval(self) -> Interval:
        return Interval(self.gain - Z_95 * self.error, self.gain + Z_95 * self.error)

    @property
    def next_gain(self) -> float:
        """What a further doubling is likely to give."""
        return max(self.gain, 0) * SLOWING

    @property
    def is_rising(self) -> bool | None:
        """None while the games allow either answer."""
        if self.gain >= LEAST_RISE:
            return True if self.interval.low > 0 else None
        is_small = self.gain + Z_LEVEL * self.error < MOST_WHEN_LEVEL
        return False if self.may_be_level and is_small else None

    @property
    def is_surely_level(self) -> bool:
        """With room to spare, so that later games are unlikely to take it back."""
        return self.is_rising is False and self.interval.high < LEAST_RISE


class Curve:
    def __init__(self, dates: Sequence[RatingDate], training_nodes: int | None = None) -> None:
        """`training_nodes` is the search budget that the run's own games have reached."""
        self.dates = list(dates)
        self.scale = Scale(self.dates)
        self.training_nodes = training_nodes or 0

    @property
    def nodes(self) -> int | None:
        """The search budget at which the ratings hold."""
        return self.dates[-1].nodes if self.dates else None

    @property
    def games(self) -> int:
        return sum(date.rating_games for date in self.dates)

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

    def rating_of_champion(self, generation: int, is_centre: bool) -> Rating | None:
        """That of the champion which `generation` crowned, if it has one of its own.

        An older date does not say whether that was its centre, so the caller has to.
        """
        row = next((n for n, date in enumerate(self.dates) if date.generation == generation), None)
        if row is None:
            return None
        centre, meeting = self.ratings[row], self.dates[row].champion
        if meeting is None:
            return centre if is_centre or self.dates[row].work else None
        lead, (low, high) = meeting.evidence.elo(meeting.total / meeting.count)
        elo, margin = centre.elo + lead, centre.elo_high - centre.elo
        low, high = elo - math.hypot(margin, lead - low), elo + math.hypot(margin, high - lead)
        return replace(centre, elo=elo, elo_low=low, elo_high=high)

    @property
    def is_rising(self) -> bool | None:
        trend = self.trend()
        return trend.is_rising if trend else None

    def elo(self, player: Rated) -> float:
        return self.scale.elo(player)

    @cached_property
    def ages(self) -> Numbers:
        """The work of training up to each date. Older dates tell only the time that it took."""
        known = next((date for date in self.dates if date.work), None)
        pace = known.work / known.seconds if known and known.work and known.seconds else 1
        return np.array([date.work or pace * date.seconds for date in self.dates], float).clip(1e-3)

    def nearest_date(self, age: float, among: Sequence[int]) -> int:
        """The place of the date whose age is nearest, by ratio."""
        return among[int(np.abs(np.log(self.ages[among] / age)).argmin())]

    def trend(self, dates_ago: int = 0) -> Trend | None:
        """Each late centre against the one of half its age, at the budget of training or more."""
        last = len(self.dates) - 1 - dates_ago
        if last + 1 < FEWEST_DATES:
            return None
        ages, first, newest = self.ages, self.dates[0], self.dates[last]
        late = [row for row in range(1, last + 1) if ages[row] >= ages[last] * (1 - LATE_SHARE)]
        deep = [each for row in late if (each := self.dates[row].deep)]
        deep = [each for each in deep if dates_ago or each.nodes >= self.training_nodes]
        if deep:
            nodes = min(each.nodes for each in deep)
            pairs = [(m.first, m.second, m.games) for m in (each.meeting for each in deep)]
            scale = Scale([newest.model_copy(update={"meetings": [d.meeting for d in deep]})])
        else:
            nodes, scale = newest.nodes, self.scale
            pairs = [self._doubling_up_to(row) for row in late[-MOST_LATE_DATES:]]
        if not (found := self._gain_per_doubling(scale, pairs)):
            return None
        is_mature = newest.generation >= FEWEST_WHEN_LEVEL and (
            first.source is None or newest.games >= first.source.games
        )
        games = sum(games for *_, games in pairs)
        return Trend(*found, nodes, games, is_mature and nodes >= self.training_nodes)

    def has_been_level_for(self, dates: int) -> bool:
        """And is now surely so, since a run that is stopped gets no second look."""
        newest, earlier = self.trend(), map(self.trend, range(1, dates))
        is_level = newest is not None and newest.is_surely_level
        return is_level and all(trend is not None and trend.is_rising is False for trend in earlier)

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

    def _doubling_up_to(self, row: int) -> Doubling:
        """The first match of a date is the one for the trend. Older dates had no such match."""
        date = self.dates[row]
        if date.work and date.meetings and not date.deep:
            return date.centre, date.meetings[0].second, date.rating_games
        half_age = self.nearest_date(self.ages[row] / 2, range(row))
        return date.centre, self.dates[half_age].centre, date.rating_games

    def _gain_per_doubling(
        self, scale: Scale, pairs: Sequence[Doubling]
    ) -> tuple[float, float] | None:
        """And its standard error. A pair that played few games counts for little."""
        age_of = dict(zip((date.centre for date in self.dates), self.ages, strict=True))
        pairs = [(late, early, games) for late, early, games in pairs if early in age_of]
        doublings = sum(g * math.log2(age_of[late] / age_of[early]) for late, early, g in pairs)
        if doublings <= 0:
            return None
        later, earlier, games = zip(*pairs, strict=True)
        shares = np.array(games) / doublings
        # The error that both ends share, in their distance from the anchor, cancels here.
        return scale.blend(later + earlier, np.append(shares, -shares))
