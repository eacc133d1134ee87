"""The test-bed's page in a real Chromium, in impatient hands and on a bad day."""

import pytest
from playwright.sync_api import expect

from evo.report.testbed.page import write_report
from evo.testbed.probes import run_sql
from evo.testbed.runner import analyze
from evo.testbed.sessions import MAX_LABEL, Sessions
from tests.subjects import FIRST_WIN, SECOND_WIN, lose_game
from tests.web.hands import LINK, MARKUP, PHONE, click, double_click, expect_stones, is_in_view

OWN_MOVES = "SELECT point, interrupted FROM session_moves WHERE number % 2"
MARKS = "SELECT move, kind FROM session_marks ORDER BY game, move"

pytestmark = pytest.mark.slow


@pytest.fixture
def begin(open_page):
    def begin(label, **options):
        page = open_page("/testbed.html", **options)
        page.fill("#label", label)
        double_click(
            page, "#welcome button", lambda: expect(page.locator(".board")).to_be_focused()
        )
        page.evaluate(LINK)
        return page

    return begin


def test_a_subject_wins_twice_through_a_reload_and_the_level_rises(begin, database):
    page = begin(MARKUP)
    opening, ending = FIRST_WIN.split(" m11 ")
    click(page, opening)
    expect_stones(page, 8)
    page.click("#noticed")
    expect(page.locator("#noticed")).to_have_class("marked")
    page.wait_for_timeout(300)
    page.reload()
    expect_stones(page, 8)
    expect(page.locator("#facts dd").first).to_have_text(MARKUP)
    click(page, f"m11 {ending}")
    expect(page.locator("#status")).to_have_text("You win")
    page.click("#next")
    expect_stones(page, 1)
    page.click("#decided")
    click(page, SECOND_WIN)
    expect(page.locator("#status")).to_have_text("You win")
    page.click("#next")
    expect_stones(page, 0)
    assert "level" not in page.inner_text("body").lower()

    games = run_sql(database, "SELECT level, colour, outcome FROM session_games ORDER BY number")
    moves = run_sql(database, "SELECT point, latency_ms FROM session_moves WHERE game = 1").rows
    assert games.rows == [(1, "black", "black"), (1, "white", "white"), (2, "black", None)]
    assert run_sql(database, MARKS).rows == [(8, "noticed"), (1, "decided")]
    assert [name for name, _ in moves[::2]] == FIRST_WIN.split()
    assert dict(moves)["m11"] >= 300  # the reload did not restart the clock

    page.click("#leave")
    expect(page.locator("#label")).to_be_visible()


def test_a_mark_goes_only_when_asked_twice_and_the_next_subject_is_asked_for_a_label(
    begin, database
):
    (sessions := Sessions(database)).start("S01")
    lose_game(sessions, "S01")
    page = begin("S01", **PHONE)
    expect(page.locator("#greeting")).to_contain_text("resumed at game 1")
    assert all(is_in_view(page, part) for part in (".board", "#next", "#decided", "#noticed"))
    double_click(page, "#next", lambda: expect_stones(page, 1))
    page.click("#noticed")
    expect(page.locator("#marks li")).to_have_count(1)
    for key in "Enter", "n", "d":
        page.keyboard.press(key)
    expect(page.locator("#marks li")).to_have_count(2)
    double_click(page, "#marks .quiet >> nth=0")
    expect(page.locator("#marks .quiet").first).to_have_text("Keep it")
    assert sessions.state("S01").marks == ((1, "decided"), (1, "noticed"))
    page.click("#marks .confirm >> nth=0")
    expect(page.locator("#greeting")).to_have_text("Withdrawn: Decided, after move 1.")
    assert sessions.state("S01").marks == ((1, "noticed"),)

    page.goto("/icon.svg")
    page.evaluate("history.back()")  # Playwright's own way waits for a load that never comes
    expect(page.locator("#label")).to_be_visible()
    page.fill("#label", "s01")
    page.keyboard.press("Enter")
    expect(page.locator("#greeting")).to_contain_text("A new session")


def test_a_mark_before_the_reply_is_kept_and_a_server_that_is_back_is_seen(begin, database):
    page = begin("S01")
    page.evaluate("() => { link.gate = Promise.withResolvers() }")
    click(page, "a1")
    page.keyboard.press("n")
    page.evaluate("link.gate.resolve()")
    expect(page.locator("#marks span")).to_have_text(["Noticed, after move 1"])
    click(page, "a3")
    expect_stones(page, 4)

    page.evaluate("link.isDown = true")
    click(page, "t1")
    expect(page.locator("#alert")).to_contain_text("does not answer")
    page.click("#decided")
    expect(page.locator("#trouble")).to_contain_text("is waiting for the server")
    page.evaluate("link.isDown = false")
    expect(page.locator("#greeting")).to_contain_text("The server is back")
    expect(page.locator("#alert")).to_be_empty()
    expect_stones(page, 4)
    assert run_sql(database, OWN_MOVES).rows == [("a1", 0), ("a3", 0)]
    assert run_sql(database, MARKS).rows == [(1, "noticed"), (4, "decided")]
    expect(page.locator("#trouble")).to_be_hidden()


@pytest.mark.parametrize("has_the_label", [False, True])
def test_another_database_is_not_taken_for_the_same(begin, database, tmp_path, has_the_label):
    other = Sessions(tmp_path / "other.db")
    if has_the_label:
        other.start("S01")
        lose_game(other, "S01")
        other.next_game("S01")
    page = begin("S01")
    click(page, "a1")
    expect_stones(page, 2)
    page.evaluate("link.isDown = true")
    page.click("#noticed")
    expect(page.locator("#trouble")).to_contain_text("waiting")
    other.path.replace(database)
    page.evaluate("link.isDown = false")
    expect(page.locator("#trouble")).to_contain_text("another database")
    expect(page.locator("#trouble")).to_contain_text("“Noticed, after move 2” was not recorded")
    expect(page.locator("#greeting")).to_be_hidden()
    assert not run_sql(database, MARKS).rows


def test_a_full_disk_a_hidden_tab_and_a_hung_server_leave_a_true_record(begin, database):
    resource = pytest.importorskip("resource")
    page = begin("S01", offline=False)  # a window of its own, whose clock may be set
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

    page.evaluate("() => { link.gate = Promise.withResolvers() }")
    page.clock.install()
    click(page, "t20")
    page.click("#decided")
    page.clock.fast_forward(5000)
    expect(page.locator("#alert")).to_contain_text("not answering")
    expect(page.locator("#status")).to_contain_text("Waiting")
    page.evaluate("link.gate.resolve()")
    expect(page.locator("#marks li")).to_have_count(1)
    expect(page.locator("#alert")).to_be_empty()
    assert run_sql(database, OWN_MOVES).rows == [("a1", 0), ("t1", 1), ("a20", 1), ("t20", 0)]
    assert run_sql(database, MARKS).rows == [(7, "decided")]


def test_a_long_label_pushes_no_rate_out_of_the_report(browser, database, tmp_path):
    (sessions := Sessions(database)).start(label := "W" * MAX_LABEL)
    lose_game(sessions, label)
    analyze([database], database, nodes=20, workers=1)
    write_report(database, report := tmp_path / "report.html")
    with browser.new_page() as page:
        page.set_content(report.read_text("utf-8"))
        overflows = page.locator("section").evaluate_all(
            "(tables) => tables.map((table) => table.scrollWidth - table.clientWidth)"
        )
    assert set(overflows) == {0}
