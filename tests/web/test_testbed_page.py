"""The test-bed's page in a real Chromium, in impatient hands and on a bad day."""

import pytest
from playwright.sync_api import expect

from evo.testbed.probes import run_sql
from evo.testbed.sessions import Sessions
from tests.subjects import lose_game
from tests.web.test_browser import click, expect_stones

BETWEEN_CLICKS_MS = 200
OWN_MOVES = "SELECT point, interrupted FROM session_moves WHERE number % 2"


def double_click(page, selector):
    """As a hand does it: slowly enough for the page to change in between."""
    page.locator(selector).hover()
    for count in 1, 2:
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        page.wait_for_timeout(BETWEEN_CLICKS_MS)


@pytest.fixture
def begin(open_page):
    def begin(label):
        page = open_page("/testbed.html")
        page.fill("#label", label)
        double_click(page, "#welcome button")
        return page

    return begin


def test_a_double_click_counts_once_and_the_next_subject_is_asked_for_a_label(begin, database):
    (sessions := Sessions(database)).start("S01")
    lose_game(sessions, "S01")
    page = begin("S01")
    expect(page.locator("#greeting")).to_contain_text("resumed at game 1")
    double_click(page, "#next")
    expect_stones(page, 1)
    page.locator("#noticed").click(trial=True)
    double_click(page, "#noticed")
    expect(page.locator("#marks li")).to_have_count(1)
    assert sessions.state("S01").marks == ((1, "noticed"),)
    page.click("#marks button")
    expect(page.locator("#marks li")).to_have_count(0)
    assert sessions.state("S01").marks == ()

    page.goto("/icon.svg")
    page.go_back()
    page.fill("#label", "s01")
    page.keyboard.press("Enter")
    expect(page.locator("#greeting")).to_contain_text("A new session")


def test_a_full_disk_a_hidden_tab_and_a_hung_server_leave_a_true_record(begin, database):
    resource = pytest.importorskip("resource")
    page = begin("S01")
    click(page, "a1")
    expect_stones(page, 2)

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))  # the server is in this process
    try:
        click(page, "a3")
        expect(page.locator("#alert")).to_contain_text("Recording has stopped")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    expect_stones(page, 2)
    click(page, "t1")
    expect_stones(page, 4)
    expect(page.locator("#alert")).to_be_empty()

    # A headless browser never hides a tab.
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    click(page, "a20")
    expect_stones(page, 6)

    held = []
    page.route("**/session/move", lambda route: held.append(route))
    page.clock.install()
    click(page, "t20")
    page.click("#decided")
    page.clock.fast_forward(5000)
    expect(page.locator("#alert")).to_contain_text("not answering")
    expect(page.locator("#status")).to_contain_text("Waiting")
    held[0].continue_()
    expect(page.locator("#alert")).to_contain_text("not marked")
    assert run_sql(database, OWN_MOVES).rows == [("a1", 0), ("t1", 1), ("a20", 1), ("t20", 0)]
    assert run_sql(database, "SELECT * FROM session_marks").rows == []
