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
    model = Model(_points(matches))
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
    points = np.zeros((len(opponents), len(opponents)))
    for (first, second), match in matches.items():
        # One imagined draw for each player, spread over its matches, keeps ratings finite.
        imagined = 0.5 / min(opponents[first], opponents[second])
        points[first, second] = imagined + match.evidence.worth * match.score
        points[second, first] = imagined + match.evidence.worth * (1 - match.score)
    return points


class Model:
    def __init__(self, points: Numbers) -> None:
        """`points` are those that each row took from each column."""
        self.players = len(points)
        self.points = points
        self.games = points + points.T
        self._met = np.nonzero(self.games)  # in a long chain of players, few pairs have

    def likelihood(self, strengths: Numbers) -> float:
        """Its logarithm."""
        return float((self.points[self._met] * self._log_scores(strengths)).sum())

    def slopes(self, strengths: Numbers) -> Numbers:
        """The likelihood's gradient: each player's points, less those predicted."""
        return np.asarray((self.points - self.games * self._scores(strengths)).sum(axis=1))

    def information(self, strengths: Numbers) -> Numbers:
        scores = self._scores(strengths)
        links = self.games * scores * scores.T
        return np.asarray(np.diag(links.sum(axis=1)) - links)

    def fit(self, start: Numbers, pinned: list[int]) -> Numbers:
        """The likeliest strengths that leave `pinned` players as they are, by Newton's method."""
        free = np.delete(np.arange(self.players), pinned)
        strengths = start
        for _ in range(MAX_STEPS):
            curvature = self.information(strengths)[np.ix_(free, free)]
            step = np.zeros(self.players)
            step[free] = np.linalg.solve(curvature, self.slopes(strengths)[free])
            length = np.abs(step[self._met[0]] - step[self._met[1]]).max(initial=0)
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
            step = (floor - self.likelihood(strengths)) / self.slopes(strengths)[player]
            if abs(step) < TOLERANCE:
                break
        return float(strengths[player])

    def _log_scores(self, strengths: Numbers) -> Numbers:
        """For each pair that met, the logarithm of the row's predicted score."""
        rows, columns = self._met
        return np.asarray(-np.logaddexp(0, strengths[columns] - strengths[rows]))

    def _scores(self, strengths: Numbers) -> Numbers:
        scores = np.zeros_like(self.points)
        scores[self._met] = np.exp(self._log_scores(strengths))
        return scores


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
