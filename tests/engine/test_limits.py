import pytest

from evo.engine.limits import Allowance, Limits


def limits_of(**values):
    limits = Limits()
    for key, value in values.items():
        limits.set(key, value)
    return limits


@pytest.mark.parametrize(("turn", "deadline"), [(0, 0), (-5, 0), (200, 180), (30_000, 29_750)])
@pytest.mark.parametrize("clock", [{}, {"timeout_match": 0, "time_left": 2147483647}])
def test_without_a_clock_nearly_the_whole_turn_is_used(turn, deadline, clock):
    allowance = limits_of(timeout_turn=turn, **clock).allowance(1000, 200)
    assert (allowance.deadline, allowance.soft_deadline) == (1000 + deadline, None)


def test_the_default_turn_applies_only_when_nothing_else_does():
    assert limits_of().allowance(0, 200).deadline == 4860
    assert limits_of(max_depth=9).allowance(0, 200).deadline > 3_600_000


@pytest.mark.parametrize("left", [-(2**63), -1, 0, 100])
def test_a_spent_clock_allows_no_thought(left):
    assert limits_of(timeout_turn=5000, time_left=left).allowance(0, 200).deadline == 0


@pytest.mark.parametrize("match", [1000, 10_000, 180_000])
@pytest.mark.parametrize("is_told", [True, False])
def test_the_clock_lasts_until_the_board_is_full(match, is_told):
    limits, left = limits_of(timeout_turn=30_000, timeout_match=match), match
    for empty_points in range(400, 0, -2):
        if is_told:
            limits.set("time_left", int(left))
        used = limits.allowance(0, empty_points).deadline + 2  # the worst case, and overhead
        limits.charge(used)
        left -= used
    assert 0 < left < 400


def test_a_new_game_has_a_new_clock():
    limits = limits_of(timeout_match=10_000)
    fresh = limits.allowance(0, 200)
    assert 0 < fresh.soft_deadline < fresh.deadline
    limits.set("time_left", 900)
    limits.charge(500)
    limits.new_game()
    assert limits.allowance(0, 200) == fresh


def test_many_searches_leave_room_for_what_each_overruns(monkeypatch):
    monkeypatch.setattr("evo.engine.limits.now", lambda: 1000)
    assert Allowance(1192).share(32).ms_left == 6
    assert Allowance(1192).share(32, overrun=2).ms_left == 4
    assert Allowance(1010).share(32, overrun=2).ms_left == 0
