"""How often a player took its chances, and when that rate rose."""

import math
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from evo.arena.ratings import Evidence, Interval

SIGNIFICANCE = 0.01
GAME_SIGNIFICANCE = 0.05  # a short session has too few games for a stricter one
AS_LIKELY = math.log(20)  # a step that fits within this of the best one cannot be ruled out
HALF_WEIGHT = 10  # the chances at which a game weighs half as much as any game can


class Rate(NamedTuple):
    taken: int = 0
    chances: int = 0

    @property
    def share(self) -> float:
        return self.taken / self.chances if self.chances else math.nan

    @property
    def passed(self) -> int:
        return self.chances - self.taken

    @property
    def interval(self) -> Interval:
        """Wilson's, at 95%."""
        if not self.chances:
            return Interval(0.0, 1.0)
        return Evidence(self.chances, self.taken, self.taken).interval(self.share)


Sample = tuple[int, Rate]  # one game: when it was played, as a game's number or a generation


class Rise(NamedTuple):
    at: int  # the first time with the higher rate
    earliest: int  # the step fits nearly as well from here
    latest: int  # to here
    before: Rate
    after: Rate
    p: float  # Fisher's, allowing for every time that was tried


def pooled(rates: Iterable[Rate]) -> Rate:
    return Rate(*map(sum, zip(*rates, strict=True)))


def by_time(samples: Iterable[Sample]) -> dict[int, Rate]:
    rates: dict[int, Rate] = {}
    for time, rate in sorted(samples):
        rates[time] = pooled([rates.get(time, Rate()), rate])
    return rates


def first_taken(samples: Iterable[Sample]) -> int | None:
    return min((time for time, rate in samples if rate.taken), default=None)


def find_rise(samples: Iterable[Sample]) -> Rise | None:
    """The one step up that fits best, unless luck could explain it.

    It must show twice. Counted by chances, a handful of them proves nothing. Counted by games, one
    long and lucky game proves nothing.
    """
    games = [(time, rate) for time, rate in samples if rate.chances]
    rates = by_time(games)
    whole = pooled(rates.values())
    so_far = accumulate(rates.values(), lambda a, b: pooled([a, b]))
    steps = {
        time: (before, Rate(whole.taken - before.taken, whole.chances - before.chances))
        for time, before in zip(list(rates)[1:], so_far, strict=False)
    }
    fits = {
        time: _log_likelihood(before) + _log_likelihood(after)
        for time, (before, after) in steps.items()
        if after.share > before.share
    }
    if not fits:
        return None
    at = max(fits, key=fits.__getitem__)
    before, after = steps[at]
    p = len(steps) * fisher_p(before, after)
    if p > SIGNIFICANCE or len(steps) * _student_p(games, at) > GAME_SIGNIFICANCE:
        return None
    likely = [time for time, fit in fits.items() if fit > fits[at] - AS_LIKELY]
    return Rise(at, min(likely), max(likely), before, after, p)


def fisher_p(before: Rate, after: Rate) -> float:
    """Fisher's exact test: how often luck would put this many of the takings `after`, or more."""
    from scipy.stats import fisher_exact  # slow to import, and only reports need it

    table = [(rate.taken, rate.passed) for rate in (after, before)]
    return float(fisher_exact(table, alternative="greater").pvalue)


def student_tail(t: float, freedom: int) -> float:
    """The share of Student's distribution above `t`."""
    from scipy.special import stdtr

    return float(stdtr(freedom, -t))


def _student_p(games: Sequence[Sample], at: int) -> float:
    """A t-test of the games' own rates. A longer game weighs more, but only up to a point."""
    if (freedom := len(games) - 2) < 1:
        return 1.0
    times, taken, chances = np.array([(time, *rate) for time, rate in games]).T
    shares, weights = taken / chances, chances / (chances + HALF_WEIGHT)
    is_late = (times >= at).astype(int)
    totals = np.bincount(is_late, weights)
    means = np.bincount(is_late, weights * shares) / totals
    scatter = weights @ (shares - means[is_late]) ** 2
    error = math.sqrt(scatter / freedom * (1 / totals).sum())
    return student_tail((means[1] - means[0]) / error, freedom) if error else 0.0


def _log_likelihood(rate: Rate) -> float:
    return sum(part * math.log(part / rate.chances) for part in (rate.taken, rate.passed) if part)
