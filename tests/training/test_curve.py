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


@pytest.mark.parametrize(
    ("elos", "pairs", "is_rising"),
    [
        (range(0, 240, 20), 100, True),
        ([0, 150, *[300] * 10], 100, False),
        ([0, 150, *[300] * 10], 2, None),
        ([0, 100, 200], 100, None),
    ],
)
def test_rising_level_or_too_early_to_say(elos, pairs, is_rising):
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
