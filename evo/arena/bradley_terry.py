"""Ratings from many matches at once: the Bradley-Terry model, with profile-likelihood intervals.

A strength is in natural units: a lead of `d` predicts a score of `1 / (1 + exp(-d))`.
"""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from evo.arena.matches import Match
from evo.arena.ratings import Z_95, Interval
from evo.board.rules import Colour
from evo.records.record import Opening

ELO_PER_UNIT = 400 / math.log(10)
TOLERANCE = 1e-6
MAX_STEPS = 200

Pair = tuple[int, int]  # two players by number, in the order of their match
Numbers = NDArray[np.float64]


def rate(
    matches: Mapping[Pair, Match], openings: Sequence[Opening]
) -> list[tuple[float, Interval]]:
    """Each player's Elo above player 0, and its 95% interval. Matches must link all the players."""
    pairs = np.array(list(matches))
    model = Model(pairs.max() + 1, pairs, np.tile([1.0, -1.0], (len(pairs), 1)), _points(matches))
    best = model.fit(np.zeros(model.players), pinned=[0])
    covariance = np.linalg.inv(model.information(best)[1:, 1:])
    # Matches share openings, so they can err together. An interval widens to allow for that.
    shifts = _surplus_by_opening(matches, openings, model.players)[:, 1:] @ covariance
    variances = np.diag(covariance)
    inflations = np.maximum((shifts**2).sum(axis=0) / variances, 1)

    ratings = [(0.0, Interval(0.0, 0.0))]
    for player, (variance, inflation) in enumerate(zip(variances, inflations, strict=True), 1):
        drop = inflation * Z_95**2 / 2
        low, high = (
            model.limit(best, player, side * math.sqrt(2 * drop * variance), drop)
            for side in (-1, 1)
        )
        interval = Interval(ELO_PER_UNIT * low, ELO_PER_UNIT * high)
        ratings.append((ELO_PER_UNIT * float(best[player]), interval))
    return ratings


def _points(matches: Mapping[Pair, Match]) -> Numbers:
    opponents = np.bincount(np.ravel(list(matches)))
    points = np.zeros((len(matches), 2))
    for row, (pair, match) in enumerate(matches.items()):
        # One imagined draw for each player, spread over its matches, keeps ratings finite.
        imagined = 0.5 / opponents[list(pair)].min()
        points[row] = imagined + match.evidence.worth * np.array([match.score, 1 - match.score])
    return points


class Model:
    def __init__(
        self, players: int, terms: NDArray[np.intp], factors: Numbers, points: Numbers
    ) -> None:
        """Each array has a row for each match. `points` are those of its two sides.

        The first side's lead is the sum of the strengths of the players `terms`, times `factors`.
        """
        self.players = players
        self._terms, self._factors = terms, factors
        self._won, self._lost = points.T
        self._cells = (terms[:, :, None] * players + terms[:, None, :]).ravel()

    def likelihood(self, strengths: Numbers) -> float:
        """Its logarithm."""
        leads = self._leads(strengths)
        return -float(self._won @ np.logaddexp(0, -leads) + self._lost @ np.logaddexp(0, leads))

    def gradient(self, strengths: Numbers) -> Numbers:
        """Each player's points, less those predicted."""
        surplus = self._won - (self._won + self._lost) * self._scores(strengths)
        parts = self._factors * surplus[:, None]
        return np.asarray(np.bincount(self._terms.ravel(), parts.ravel(), self.players), float)

    def information(self, strengths: Numbers) -> Numbers:
        links = (self._won + self._lost) * self._scores(strengths) * self._scores(-strengths)
        parts = self._factors[:, :, None] * (self._factors * links[:, None])[:, None, :]
        cells = np.asarray(np.bincount(self._cells, parts.ravel(), self.players**2), float)
        return cells.reshape(self.players, self.players)

    def fit(self, start: Numbers, pinned: list[int]) -> Numbers:
        """The likeliest strengths that leave `pinned` players as they are, by Newton's method."""
        free = np.delete(np.arange(self.players), pinned)
        strengths = start
        for _ in range(MAX_STEPS):
            curvature = self.information(strengths)[np.ix_(free, free)]
            step = np.zeros(self.players)
            step[free] = np.linalg.solve(curvature, self.gradient(strengths)[free])
            length = np.abs(self._leads(step)).max(initial=0)
            # Far from the top the likelihood is nearly flat, and a full step would overshoot.
            strengths = strengths + step / max(2 * length, 1)
            if length < TOLERANCE:
                break
        return strengths

    def limit(self, best: Numbers, player: int, first_step: float, drop: float) -> float:
        """The player's strength at which the likelihood, with others refitted, is `drop` lower."""
        floor = self.likelihood(best) - drop
        strengths, step = best.copy(), first_step
        for _ in range(MAX_STEPS):
            strengths[player] += np.clip(step, -1, 1)
            strengths = self.fit(strengths, pinned=[0, player])
            step = (floor - self.likelihood(strengths)) / self.gradient(strengths)[player]
            if abs(step) < TOLERANCE:
                break
        return float(strengths[player])

    def _leads(self, strengths: Numbers) -> Numbers:
        return np.asarray((strengths[self._terms] * self._factors).sum(axis=1))

    def _scores(self, strengths: Numbers) -> Numbers:
        return np.exp(-np.logaddexp(0, -self._leads(strengths)))


def _surplus_by_opening(
    matches: Mapping[Pair, Match], openings: Sequence[Opening], players: int
) -> Numbers:
    """For each opening, how much more each player took from it than from the average one."""
    rows: dict[Opening, Numbers] = {}
    for (first, second), match in matches.items():
        weight = match.evidence.worth / len(match.games)
        for number, game in enumerate(match.games):
            row = rows.setdefault(openings[number // 2 % len(openings)], np.zeros(players))
            surplus = weight * (game.outcome.score_for(Colour(number % 2)) - match.score)
            row[first] += surplus
            row[second] -= surplus
    return np.array(list(rows.values()))
