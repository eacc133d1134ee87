"""One Bradley-Terry fit over the games of all a run's rating dates.

Its cost grows with the cube of the unknowns. So in a very long run only some of the middle centres
are knots with a strength of their own, and the others lie on straight lines between those.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from evo.arena.bradley_terry import ELO_PER_UNIT, Model
from evo.arena.ratings import score_of
from evo.runs.population import Numbers
from evo.runs.ratings import ANCHOR, SOURCE, Rated, RatingDate
from evo.runs.sampling import evenly

IMAGINED_GAMES = 0.5  # drawn between neighbours, which keeps ratings finite and linked
END_KNOTS, MIDDLE_KNOTS = 100, 300

Link = tuple[Rated, Rated, float, float]  # two players, and the points of each


class Scale:
    """Ratings in Elo above the anchor, and their errors."""

    def __init__(self, dates: Sequence[RatingDate]) -> None:
        met = {player for date in dates for m in date.meetings for player in (m.first, m.second)}
        met |= {date.centre for date in dates}
        centres = sorted(player for player in met if isinstance(player, int))
        yardsticks = [ANCHOR, *sorted(each for each in met - {ANCHOR} if isinstance(each, str))]
        middle = evenly(centres[END_KNOTS:-END_KNOTS], MIDDLE_KNOTS)
        knots = sorted({*centres[:END_KNOTS], *middle, *centres[-END_KNOTS:]})
        self.knots: list[Rated] = [*yardsticks, *knots]
        self._rows = {player: row for row, player in enumerate([*yardsticks, *centres])}

        # Each player is a blend of two knots.
        knot_rows = [self._rows[knot] for knot in self.knots]
        places = np.interp(np.arange(len(self._rows)), knot_rows, np.arange(len(knot_rows)))
        self._terms = np.column_stack([np.floor(places), np.ceil(places)]).astype(np.intp)
        self._shares = np.column_stack([1 - places % 1, places % 1])

        model = self._model([*_played(dates), *_imagined(centres), *_imagined(yardsticks[1:])])
        self._covariance = np.zeros((len(self.knots), len(self.knots)))
        # The fit chooses later matches, so its last bits must not depend on the cores.
        with threadpool_limits(1):
            strengths = model.fit(np.zeros(len(self.knots)), pinned=[0])
            self._covariance[1:, 1:] = np.linalg.inv(model.information(strengths)[1:, 1:])
        self._covariance *= ELO_PER_UNIT**2
        self._elos = ELO_PER_UNIT * (strengths[self._terms] * self._shares).sum(axis=1)

    def __contains__(self, player: Rated) -> bool:
        return player in self._rows

    def elo(self, player: Rated) -> float:
        return float(self._elos[self._rows[player]])

    def leads(self, players: Sequence[Rated], other: Rated = ANCHOR) -> tuple[Numbers, Numbers]:
        """Each one's Elo above `other`, and its standard error."""
        rows = self._rows_of(players)
        terms, factors = self._differences(rows, np.full_like(rows, self._rows[other]))
        cells = self._covariance[terms[:, :, None], terms[:, None, :]]
        variances = np.einsum("pi,pij,pj->p", factors, cells, factors)
        return self._elos[rows] - self.elo(other), np.sqrt(variances.clip(0))

    def blend(self, players: Sequence[Rated], weights: Numbers) -> tuple[float, float]:
        """A weighted sum of ratings, and its standard error."""
        rows = self._rows_of(players)
        parts = self._shares[rows] * weights[:, None]
        by_knot = np.bincount(self._terms[rows].ravel(), parts.ravel(), len(self.knots))
        return float(weights @ self._elos[rows]), math.sqrt(by_knot @ self._covariance @ by_knot)

    def weakest_link(
        self, players: Sequence[Rated], games: int, newest: Rated
    ) -> tuple[Rated, Rated]:
        """The two `players` whose match would most narrow the interval of `newest`."""
        numbers = {knot: number for number, knot in enumerate(self.knots)}
        players = [player for player in players if player in numbers]
        knots, elos = [numbers[player] for player in players], self._elos[self._rows_of(players)]
        covariance = self._covariance[np.ix_(knots, knots)]
        shared, variances = self._covariance[numbers[newest], knots], np.diag(covariance)
        doubt = variances + variances[:, None] - 2 * covariance  # about the gap within each pair
        noise = ELO_PER_UNIT**2 * (2 + 2 * np.cosh((elos - elos[:, None]) / ELO_PER_UNIT)) / games
        narrowing = (shared - shared[:, None]) ** 2 / (doubt + noise) - np.eye(len(knots))
        first, second = divmod(int(narrowing.argmax()), len(knots))
        return players[first], players[second]

    def _rows_of(self, players: Sequence[Rated]) -> NDArray[np.intp]:
        return np.array([self._rows[player] for player in players], np.intp)

    def _differences(
        self, firsts: NDArray[np.intp], seconds: NDArray[np.intp]
    ) -> tuple[NDArray[np.intp], Numbers]:
        terms = np.hstack([self._terms[firsts], self._terms[seconds]])
        return terms, np.hstack([self._shares[firsts], -self._shares[seconds]])

    def _model(self, links: Sequence[Link]) -> Model:
        firsts = self._rows_of([link[0] for link in links])
        seconds = self._rows_of([link[1] for link in links])
        points = np.array([link[2:] for link in links], float).reshape(-1, 2)
        return Model(len(self.knots), *self._differences(firsts, seconds), points)


def _played(dates: Sequence[RatingDate]) -> Iterator[Link]:
    for date in dates:
        for meeting in date.meetings:
            worth, score = meeting.evidence.worth, meeting.total / meeting.count
            yield meeting.first, meeting.second, worth * score, worth * (1 - score)
        if date.source and date.source.error:
            # The games against the anchor that would say as much as the source's own curve did.
            score = score_of(date.source.elo)
            games = (ELO_PER_UNIT / date.source.error) ** 2 / (score * (1 - score))
            yield SOURCE, ANCHOR, games * score, games * (1 - score)


def _imagined(line: Sequence[Rated]) -> Iterator[Link]:
    for first, second in pairwise([ANCHOR, *line]):
        yield first, second, IMAGINED_GAMES / 2, IMAGINED_GAMES / 2
