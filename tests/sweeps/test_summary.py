import pytest

from evo.arena.ratings import Evidence
from evo.sweeps.results import over_seeds, student_95

LONG_MATCH = Evidence(10_000, 5000, 5000)
SHORT_MATCH = Evidence(10, 5, 5)


@pytest.mark.parametrize(("freedom", "tabled"), [(1, 12.706), (2, 4.303), (9, 2.262), (99, 1.984)])
def test_quantiles_of_t(freedom, tabled):
    assert student_95(freedom) == pytest.approx(tabled, abs=0.001)


def test_seeds_that_differ_set_the_interval():
    mean, interval = over_seeds([0.4, 0.5, 0.6], [LONG_MATCH] * 3)
    assert (mean, *interval) == pytest.approx((0.5, 0.2516, 0.7484), abs=0.0001)
    assert over_seeds([0.1, 0.9], [LONG_MATCH] * 2)[1] == (0, 1)


@pytest.mark.parametrize("seeds", [1, 3])
def test_seeds_that_share_a_match_know_no_more_than_it_does(seeds):
    assert over_seeds([0.5] * seeds, [SHORT_MATCH])[1] == SHORT_MATCH.interval(0.5)
