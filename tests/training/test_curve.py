from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import evo
from evo.errors import RunError
from evo.runs.curve import Curve
from evo.runs.ratings import read_dates
from evo.runs.settings import Settings
from evo.training.rating import Rater
from tests.curves import curve_of

FIXTURES = Path(__file__).parents[1] / "fixtures"


def test_the_fit_finds_the_strengths_of_500_centres():
    elos = 200 * np.log(np.arange(1, 501))
    curve = curve_of(elos)
    held = [
        each.elo_low <= elo <= each.elo_high for each, elo in zip(curve.ratings, elos, strict=True)
    ]
    assert np.mean(held) > 0.9
    assert curve.ratings[-1].elo_high - curve.ratings[-1].elo_low < 200
    assert curve.trend().gain == pytest.approx(200 * np.log(2), abs=15)


def test_knots_stand_in_for_the_middle_of_a_long_run(monkeypatch):
    exact = curve_of(200 * np.log(np.arange(1, 301)))
    monkeypatch.setattr("evo.runs.scale.END_KNOTS", 20)
    monkeypatch.setattr("evo.runs.scale.MIDDLE_KNOTS", 15)
    knotted = Curve(exact.dates)
    assert len(knotted.scale.knots) == 57
    for one, other in zip(exact.ratings, knotted.ratings, strict=True):
        margin = one.elo_high - one.elo
        assert other.elo == pytest.approx(one.elo, abs=margin)
        assert other.elo_high - other.elo == pytest.approx(margin, rel=0.15)


def test_late_ratings_are_surer_beside_the_newest_centre():
    curve = curve_of(range(0, 1200, 20))
    (*_, before, newest), far = curve.ratings_above(59), curve.ratings[-2]
    assert (newest.elo_low, newest.elo, newest.elo_high) == pytest.approx((0, 0, 0), abs=1e-3)
    assert before.elo_low < -20 < before.elo_high
    assert before.elo_high - before.elo_low < (far.elo_high - far.elo_low) * 0.7


@pytest.mark.parametrize(
    ("elos", "pairs", "is_rising"),
    [
        (range(0, 240, 20), 100, True),
        ([0, 150, *[300] * 10], 100, False),
        ([0, 150, *[300] * 10], 2, None),
        ([0, 100, 200], 100, None),
    ],
)
def test_rising_level_or_too_early_to_say(elos, pairs, is_rising, monkeypatch):
    assert curve_of(elos, pairs).is_rising is not False  # after so few generations
    monkeypatch.setattr("evo.runs.curve.FEWEST_WHEN_LEVEL", 8)
    curve = curve_of(elos, pairs)
    assert curve.is_rising is is_rising
    assert curve.has_been_level_for(2) is (is_rising is False)
    assert not curve.has_been_level_for(12)


@pytest.mark.parametrize(("top", "is_played"), [(300, True), (800, False)])
def test_a_long_beaten_level_is_played_no_more(top, is_played):
    folder = FIXTURES / "run-v1"
    checkpoint = replace(evo.Run(folder).latest, generation=99, work=10**9)
    rater = Rater(Settings(), folder, curve_of(np.linspace(0, top, 12)))
    assert ((99, "tg1") in rater.fixtures(checkpoint, checkpoint.centre_genome())) is is_played


def test_a_version_1_rating_opens_and_a_later_one_is_refused(tmp_path):
    (date,) = read_dates([FIXTURES / "rating-v1.json"])
    assert (date.generation, date.rating_games) == (4, 400)
    assert Curve([date]).elo(4) == pytest.approx(191, abs=1)  # a score of 0.75
    (tmp_path / "later.json").write_text('{"format": "evo-gomoku rating", "version": 2}')
    with pytest.raises(RunError, match="needs a newer evo-gomoku"):
        read_dates([tmp_path / "later.json"])
