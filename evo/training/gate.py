"""The gate: a sequential test of "the challenger is stronger than the champion".

A play-off alone is too short to tell a gain of 20 Elo from none. So a test that is still open when
its games run out goes on at the next play-off, with that day's challenger.
"""

import math
from dataclasses import dataclass

import numpy as np

from evo.arena.ratings import Evidence, Sprt

FALSE_CROWNINGS = 0.05  # at most this share of tests crowns a challenger that is no stronger
MISSED_GAINS = 0.1  # and at most this share dismisses one that is stronger by the least gain

# The likelihood is averaged over these gains in Elo, so that a large one needs few games.
GAINS = (20, 60, 180)
OWN_SHARE = 4  # a challenger is judged once it has played one in this many of the final's games


@dataclass(frozen=True)
class Gate:
    carried: Evidence  # from the earlier play-offs of this test
    games: int  # the most that this play-off may add

    def verdict(self, own: Evidence) -> bool | None:
        """True crowns the challenger, False ends the test, and None needs more games."""
        if 2 * own.count * OWN_SHARE < self.games:
            return None
        ratios = [Sprt(0, gain).log_likelihood_ratio(self.carried + own) for gain in GAINS]
        if np.logaddexp.reduce(ratios) >= math.log(len(GAINS) / FALSE_CROWNINGS):
            # Nobody is crowned on the merits of earlier challengers alone.
            return True if own.total > own.count / 2 else None
        return False if ratios[0] <= math.log(MISSED_GAINS) else None
