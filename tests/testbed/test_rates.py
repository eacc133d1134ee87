import numpy as np
import pytest

from evo.report.testbed.runs import section
from evo.testbed.chances import Deed
from evo.testbed.lessons import Lesson
from evo.testbed.rates import Rate, find_rise, fisher_p, student_tail


def test_the_tests_and_the_interval_give_textbook_values():
    assert fisher_p(Rate(1, 4), Rate(3, 4)) == pytest.approx(17 / 70)  # the lady tasting tea
    for t, freedom, tail in (1, 1, 0.25), (4.303, 2, 0.025), (2.764, 10, 0.01), (3.098, 1000, 1e-3):
        assert student_tail(t, freedom) == pytest.approx(tail, rel=0.01)
    assert Rate(5, 10).interval == pytest.approx((0.2366, 0.7634), abs=1e-4)


def test_a_rise_is_dated_by_the_step_and_not_by_passing_one_half():
    counts = {0: (15, 37), 8: (35, 69), 16: (60, 69), 32: (39, 45)}
    games = [(at, Rate(n < taken, 1)) for at, (taken, all_) in counts.items() for n in range(all_)]
    rise = find_rise(games)
    assert (rise.at, rise.before, rise.after) == (16, (50, 106), (99, 114))


@pytest.mark.parametrize(
    "rates",
    [
        [(0, 1), (0, 1), (1, 1), (1, 1)],  # too few chances
        [(2, 20), (15, 20), (3, 20), (12, 20), (190, 200)],  # one long game among uneven ones
        [(20, 20)] * 4 + [(0, 20)] * 4,  # a fall
        [(0, 0)] * 3,
        [],
    ],
)
def test_these_are_no_rise(rates):
    assert find_rise(enumerate(Rate(*rate) for rate in rates)) is None


def test_moody_players_who_never_change_seldom_seem_to_rise():
    rng = np.random.default_rng(0)
    chances = rng.integers(3, 40, (1000, 16))
    taken = rng.binomial(chances, rng.beta(3, 3, chances.shape))
    sessions = np.stack([taken, chances], axis=-1).tolist()
    rises = [find_rise(enumerate(Rate(*game) for game in games)) for games in sessions]
    assert sum(map(bool, rises)) <= 0.05 * len(rises)


@pytest.mark.parametrize(
    ("first", "later", "verdict"),
    [((9, 10), (10, 10), "known"), ((0, 1), (9, 10), "unclear"), ((1, 2), (1, 2), "unclear")],
)
def test_a_key_is_known_only_if_the_first_champion_to_meet_it_knew_it(first, later, verdict):
    games = [(0, Rate()), (4, Rate(*first)), (8, Rate(*later))]
    lesson = Lesson.of("run", "open_three", Deed.USE, games)
    assert (lesson.verdict, lesson.first_chance) == (verdict, 4)


def test_the_report_gives_the_first_champion_its_own_rate():
    games = [(0, Rate(7, 11)), *((generation, Rate(19, 22)) for generation in (4, 8, 12))]
    text = "".join(section("run", None, [Lesson.of("run", "open_three", Deed.USE, games)], []))
    assert "in generation 0: 7 of 11 (64%); 64 of 77 (83%) over all champions" in text
