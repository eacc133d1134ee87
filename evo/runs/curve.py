"""A run's Elo curve: one Bradley-Terry fit over the games of all its rating dates."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from threadpoolctl import threadpool_limits

from evo.arena.bradley_terry import ELO_PER_UNIT, Model
from evo.arena.ratings import Z_95, Evidence, Interval
from evo.runs.population import Numbers
from evo.runs.ratings import ANCHOR, Rated, RatingDate

IMAGINED_GAMES = 0.5  # drawn between neighbours, which keeps ratings finite and linked
OUTGROWN_ELO = 600  # a lead that scores 0.97
FEWEST_DATES = 4  # for a trend

# A trend is the gain over the last doubling of the generations.
Z_TREND = 1.645  # 95%, on one side
LEAST_RISE = 10  # Elo
MOST_WHEN_LEVEL = 40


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

    @property
    def is_rising(self) -> bool | None:
        """None while the games allow either answer."""
        if self.interval.low > 0 and self.gain >= LEAST_RISE:
            return True
        return False if self.interval.high < MOST_WHEN_LEVEL else None


class Curve:
    def __init__(self, dates: Sequence[RatingDate]) -> None:
        self.dates = list(dates)
        met = (player for d in dates for m in d.meetings for player in (m.first, m.second))
        self.players = list(dict.fromkeys([ANCHOR, *(date.centre for date in dates), *met]))
        self._rows = {player: row for row, player in enumerate(self.players)}
        model = Model(self._points())
        self._covariance = np.zeros((len(self.players), len(self.players)))
        # The fit chooses later matches, so its last bits must not depend on the cores.
        with threadpool_limits(1):
            self._strengths = model.fit(np.zeros(len(self.players)), pinned=[0])
            self._covariance[1:, 1:] = np.linalg.inv(model.information(self._strengths)[1:, 1:])

    @property
    def nodes(self) -> int | None:
        """The search budget at which the ratings hold."""
        return self.dates[-1].nodes if self.dates else None

    @property
    def is_rated(self) -> bool:
        """Whether any game has been played for it. Its first point is 0 by definition."""
        return any(date.meetings for date in self.dates)

    @property
    def ratings(self) -> list[Rating]:
        ratings = []
        for date in self.dates:
            row, elo = self._rows[date.centre], self.elo(date.centre)
            margin = Z_95 * ELO_PER_UNIT * math.sqrt(self._covariance[row, row])
            figures = (elo, elo - margin, elo + margin)
            ratings.append(Rating(date.generation, date.games, date.seconds, *figures))
        return ratings

    @property
    def is_rising(self) -> bool | None:
        trend = self.trend()
        return trend.is_rising if trend else None

    def elo(self, player: Rated) -> float:
        return ELO_PER_UNIT * float(self._strengths[self._rows[player]])

    def trend(self, dates_ago: int = 0) -> Trend | None:
        """The centres of the run's last quarter, against those of its first half's last quarter."""
        dates = self.dates[: max(len(self.dates) - dates_ago, 0)]
        first_half = [date for date in dates if date.generation <= dates[-1].generation / 2]
        if len(dates) < FEWEST_DATES or not first_half:
            return None
        # The error that both ends share, in their distance from the anchor, cancels here.
        contrast = self._last_quarter(dates) - self._last_quarter(first_half)
        gain = ELO_PER_UNIT * float(contrast @ self._strengths)
        margin = Z_TREND * ELO_PER_UNIT * math.sqrt(contrast @ self._covariance @ contrast)
        return Trend(first_half[-1].generation, gain, Interval(gain - margin, gain + margin))

    def has_been_level_for(self, dates: int) -> bool:
        trends = (self.trend(dates_ago) for dates_ago in range(dates))
        return all(trend is not None and trend.is_rising is False for trend in trends)

    def has_outgrown(self, yardstick: str) -> bool:
        """Whether the last two centres both stand far above it."""
        if yardstick not in self._rows or len(self.dates) < 2:
            return False
        lower = min(self.elo(date.centre) for date in self.dates[-2:])
        return lower - self.elo(yardstick) > OUTGROWN_ELO

    def weakest_link(self, players: Sequence[Rated], games: int) -> tuple[Rated, Rated]:
        """The two `players` whose match would most narrow the newest centre's interval."""
        rows = [self._rows[player] for player in players]
        covariance, strengths = self._covariance[np.ix_(rows, rows)], self._strengths[rows]
        shared = self._covariance[self._rows[self.dates[-1].centre], rows]
        variances = np.diag(covariance)
        doubt = variances + variances[:, None] - 2 * covariance  # about the gap within each pair
        noise = (2 + 2 * np.cosh(strengths - strengths[:, None])) / games
        narrowing = (shared - shared[:, None]) ** 2 / (doubt + noise) - np.eye(len(rows))
        first, second = divmod(int(narrowing.argmax()), len(rows))
        return players[first], players[second]

    def _last_quarter(self, dates: Sequence[RatingDate]) -> Numbers:
        """Weights that average its centres. One that played few games counts for little."""
        weights = np.zeros(len(self.players))
        for date in dates:
            if date.generation >= dates[-1].generation * 3 / 4:
                weights[self._rows[date.centre]] += date.rating_games + 1
        return np.asarray(weights / weights.sum())

    def _points(self) -> Numbers:
        pooled: dict[tuple[int, int], Evidence] = defaultdict(Evidence)
        for date in self.dates:
            for meeting in date.meetings:
                pooled[self._rows[meeting.first], self._rows[meeting.second]] += meeting.evidence
        points = np.zeros((len(self.players), len(self.players)))
        for (first, second), evidence in pooled.items():
            score = evidence.total / evidence.count
            points[first, second] += evidence.worth * score
            points[second, first] += evidence.worth * (1 - score)
        centres = sorted(player for player in self.players if isinstance(player, int))
        bots = sorted(bot for bot in self.players[1:] if isinstance(bot, str))
        for line in (centres, bots):
            for first, second in pairwise([0, *(self._rows[player] for player in line)]):
                points[[first, second], [second, first]] += IMAGINED_GAMES / 2
        return points
