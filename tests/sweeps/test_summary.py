import numpy as np
import pytest

from evo.arena.ratings import Evidence
from evo.sweeps.results import Result
from evo.sweeps.summary import Observation, Sample, compare, holm

LONG_MATCH = Evidence(10**6, 500_000, 500_000)
SHORT_MATCH = Evidence(10, 5, 5)


def observations(scores, cell="a", stage=1, opponent="tg1", evidence=LONG_MATCH, shared=False):
    return [
        Observation(
            Result(cell, seed, stage, 0, 0, score, 0, 1, 0, "", opponent),
            "one" if shared else f"match {seed}",
            evidence,
        )
        for seed, score in enumerate(scores)
    ]


def test_seeds_that_differ_set_the_interval():
    sample = Sample(observations([0.4, 0.5, 0.6]))  # t is 4.303 for two degrees of freedom
    assert (sample.mean, *sample.interval) == pytest.approx((0.5, 0.2516, 0.7484), abs=0.0001)
    assert Sample(observations([0.1, 0.9])).interval == (0, 1)


@pytest.mark.parametrize("seeds", [1, 3])
def test_seeds_that_share_a_match_know_no_more_than_it_does(seeds):
    sample = Sample(observations([0.5] * seeds, evidence=SHORT_MATCH, shared=True))
    assert sample.interval == SHORT_MATCH.interval(0.5)


def test_a_lead_that_shows_alone_is_lost_among_many_comparisons():
    lead = 2.776 * 0.1 * (2 / 3) ** 0.5 + 1e-4  # just past t's 5% point for four degrees of freedom
    low = np.array([0.2, 0.3, 0.4])
    pair = observations(low, "low") + observations(low + lead, "high")
    (alone,) = compare(pair, [0, 100])
    assert (alone.higher, alone.lower, alone.differs) == ("high", "low", True)
    assert (alone.lead, alone.p) == pytest.approx((lead, 0.05), abs=0.0001)

    level = observations(low, "low", opponent="tg2") + observations(low, "high", opponent="tg2")
    among_two = compare(pair + level, [0, 100])
    assert [row.p for row in among_two] == pytest.approx([2 * alone.p, 1])
    assert not any(row.differs for row in among_two)


def test_seeds_that_agree_by_luck_prove_nothing():
    cells = [observations([score] * 2, str(score), evidence=SHORT_MATCH) for score in (0.5, 0.6)]
    (row,) = compare(cells[0] + cells[1], [0, 100])
    assert row.p > 0.5


def test_cells_are_compared_after_the_first_stage_and_the_last():
    rows = [row for n in range(4) for cell in "ab" for row in observations([0.4, 0.5], cell, n)]
    assert [(row.stage, row.games) for row in compare(rows, [0, 10, 20, 30])] == [(1, 10), (3, 30)]
    assert compare(observations([0.1], "a") + observations([0.9], "b"), [0, 10]) == []


def test_holm_steps_down_and_keeps_the_order():
    assert holm(np.array([0.04, 0.01, 0.6, 0.03])) == pytest.approx([0.09, 0.04, 0.6, 0.09])
    assert holm(np.array([0.7, 0.8])).tolist() == [1, 1]
