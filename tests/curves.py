"""Elo curves whose truth is known."""

import numpy as np

from evo.arena.ratings import score_of
from evo.runs.curve import Curve
from evo.runs.ratings import ANCHOR, Meeting, RatingDate


def curve_of(elos, pairs=100):
    """Simulated games of centres with these strengths; tg1 stands at -100."""
    rng, truth = np.random.default_rng(1), {ANCHOR: 0, "tg1": -100, **dict(enumerate(elos))}

    def meet(first, second):
        scores = rng.binomial(2, score_of(truth[first] - truth[second]), pairs) / 2
        sums = {"count": pairs, "total": scores.sum(), "squares": scores @ scores}
        return Meeting(first=first, second=second, games=2 * pairs, **sums)

    def date(n):
        opponents = [n - back for back in (1, 4, 16) if back <= n] + [ANCHOR, "tg1"] * (n < 4)
        meetings = [meet(n, opponent) for opponent in opponents]
        clock = {"games": 1000 * (n + 1), "seconds": n + 1}
        return RatingDate(generation=n, **clock, nodes=30, centre=n, meetings=meetings)

    return Curve([date(n) for n in range(len(elos))])
