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
from experiments.measurements import trends
from tests.curves import curve_of
from tests.runs import TINY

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
        ([0, 150, *[300] * 10], 4000, False),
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


def test_a_gain_that_the_curves_budget_hides_is_seen_at_that_of_training():
    run = trends.Simulation(trends.LONG, 320, trends.steady(160_000, 20), misfit=8)
    *_, curve = run.curves(2400)
    trend = curve.trend()
    assert run.lead_over_half_age(2400, curve.nodes) < 10
    assert trend.nodes >= trends.LONG.budget_at(2400).nodes
    assert trend.gain == pytest.approx(run.lead_over_half_age(2400, trends.PLAYERS_NODES), abs=25)
    assert trend.is_rising
    assert 0.099 < sum(date.rating_work for date in curve.dates) / run.works[-1] <= 0.1


@pytest.mark.parametrize(("gain", "least", "most"), [(40, 0, 0), (0, 6, 10)])
def test_only_a_run_that_gains_little_is_ever_level(gain, least, most):
    runs = (
        trends.Simulation(trends.DEFAULT, 192, trends.steady(38_400, gain), seed)
        for seed in range(10)
    )
    assert least <= sum(any(c.is_rising is False for c in run.curves(300)) for run in runs) <= most


def test_ratings_at_less_than_the_budget_of_training_never_say_level(monkeypatch):
    monkeypatch.setattr("evo.runs.curve.FEWEST_WHEN_LEVEL", 8)
    dates = curve_of([0, 150, *[300] * 10], pairs=400).dates
    assert [Curve(dates, nodes).is_rising for nodes in (30, 31)] == [False, None]


def test_a_run_whose_budget_grows_stores_deep_matches_apart_from_its_curve(tmp_path):
    settings = TINY | {"final_nodes": 60, "growth_generations": 4, "games": 20}
    curve = evo.train(tmp_path, generations=8, workers=1, **settings).curve
    deep = curve.dates[-1].deep
    assert (curve.nodes, deep.nodes, deep.meeting.first, deep.meeting.second) == (30, 60, 8, 4)
    assert (curve.trend().nodes, curve.trend().games) == (60, deep.meeting.games)


@pytest.mark.parametrize(("top", "is_played"), [(300, True), (800, False)])
def test_a_long_beaten_level_is_played_no_more(top, is_played):
    folder = FIXTURES / "run-v1"
    checkpoint = replace(evo.Run(folder).latest, generation=99, work=10**9)
    rater = Rater(Settings(), folder, curve_of(np.linspace(0, top, 12)))
    pairs = [bout.pair for bout in rater.bouts(checkpoint, checkpoint.centre_genome())]
    assert ((99, "tg1") in pairs) is is_played


def test_a_version_1_rating_opens_and_a_later_one_is_refused(tmp_path):
    (date,) = read_dates([FIXTURES / "rating-v1.json"])
    assert (date.generation, date.rating_games) == (4, 400)
    assert Curve([date]).elo(4) == pytest.approx(191, abs=1)  # a score of 0.75
    (tmp_path / "later.json").write_text('{"format": "evo-gomoku rating", "version": 2}')
    with pytest.raises(RunError, match="needs a newer evo-gomoku"):
        read_dates([tmp_path / "later.json"])
