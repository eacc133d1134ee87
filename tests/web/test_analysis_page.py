"""Setting up a position in the browser, and asking about it."""

import json
import re
import threading
from urllib.parse import unquote

import pytest
from playwright.sync_api import expect

from evo.web import analysis
from tests.web.hands import (
    HARD,
    PHONE,
    SIDEWAYS,
    click,
    expect_stones,
    is_in_view,
    reload_with_the_link_down,
)

pytestmark = pytest.mark.slow


def set_up(page, text):
    page.fill("#text", text)
    page.press("#text", "Enter")


def test_stones_are_set_up_solved_and_played_on(open_page):
    page = open_page("/analysis.html")
    page.select_option("#tool", "white")
    click(page, "b1 c1 d1 h8 h8")
    page.select_option("#tool", "black")
    click(page, "o15")
    page.keyboard.press("f")
    expect(page.locator("#detail")).to_contain_text("Black has no win by fours and threes")
    page.select_option("#mover", "white")
    expect(page.locator("#detail")).to_be_empty()
    page.click("#win")
    expect(page.locator("#detail")).to_contain_text("White wins by fours: ")
    expect(page.locator(".variation")).to_have_text(["1", "2", "3"])

    reload_with_the_link_down(page)
    expect(page.locator(".stone.white")).to_have_count(3)
    page.click("#clear")
    expect_stones(page, 0)
    page.keyboard.press("u")
    expect_stones(page, 4)
    page.click("#play")
    expect(page.locator("#status")).to_have_text("Your move")
    expect(page.locator("#black option:checked")).to_have_text("Champion")
    page.click("#analyse")
    expect(page.locator("#mover")).to_have_value("white")


def test_a_pasted_position_keeps_the_chosen_rule_and_a_bad_one_changes_nothing(open_page):
    page = open_page("/analysis.html")
    page.select_option("#rule", "renju")
    page.select_option("#size", "9")
    page.check("#rows")
    set_up(page, "A1, b1, a2 b2 a3 b3 a4 c9")
    page.click("#best")
    expect(page.locator("#detail")).to_contain_text("would play a5")
    expect(page.locator(".chance.best circle")).to_have_attribute("cy", "4")
    expect(page.locator("#rule")).to_have_value("renju")

    set_up(page, " ")
    expect(page.locator("#alert")).to_contain_text("type some moves first")
    set_up(page, "a1 a1")
    expect(page.locator("#alert")).to_contain_text("a1 is already taken")
    page.select_option("#size", "5")
    expect(page.locator("#size")).to_have_value("9")
    expect_stones(page, 8)
    set_up(page, "(;SZ[11]RU[1]AW[aa:ca]PL[W])")
    expect_stones(page, 3)
    expect(page.locator("#rule")).to_have_value("standard")


def test_a_game_as_people_write_it_down_is_read_whole_and_stepped_through(open_page):
    def expect_black_at(rows, text):
        set_up(page, text)
        expect(page.locator(".stone.black")).to_have_count(len(rows))
        href = unquote(page.get_attribute("#play", "href"))
        assert [
            int(point[1:]) for point in json.loads(href.partition("#")[2])["moves"][::2]
        ] == rows

    page = open_page("/analysis.html")
    expect_black_at([8, 10, 11], "1. h8 i9 2. j10 h10 3. g11")
    expect_black_at([8, 10], "1) H8 I9  # a comment\n\n2) j10 1-0\n")
    expect_black_at([8, 10, 11], "h8 i9\nj10 h10\ng11")
    expect(page.locator("#detail")).to_be_empty()
    expect(page.locator("#rule")).to_have_value("freestyle")
    expect_black_at([8], "h8 i9\nh8 j10 g11")
    expect(page.locator("#detail")).to_have_text("This is the first of 2 games.")
    expect_black_at([8, 6], '[Black "a"]\n1. h8 i9 2. j10')
    expect(page.locator("#detail")).to_have_text(re.compile("PlayOK.* The rule is now standard."))

    set_up(page, "a1 b1 a2 b2 a3 b3 a4 b4 a5")
    expect(page.locator("#status")).to_contain_text("Black wins")
    page.click("#back")
    page.keyboard.press("ArrowLeft")
    expect_stones(page, 7)
    expect(page.locator("#best")).to_be_enabled()
    click(page, "b4")
    page.keyboard.press(".")
    expect(page.locator("#status")).to_contain_text("Black wins")
    page.click("#undo")
    expect_stones(page, 7)


def test_lines_deepen_until_they_are_stopped_and_outlast_a_change_of_position(open_page):
    page = open_page("/analysis.html")
    set_up(page, "h8 h9 j10 g7")
    expect_stones(page, 4)
    page.select_option("#ms", "0")
    page.dblclick("#best")
    expect(page.locator("#lines small")).to_have_text([re.compile("depth ([6-9]|..)$")] * 3)
    expect(page.locator(".chance")).to_have_count(3)
    page.get_by_role("button", name="Stop").click()
    expect(page.locator("#best")).to_have_text("Best moves")
    page.locator("#lines button").nth(1).click()
    expect(page.locator(".variation").nth(1)).to_be_visible()

    page.keyboard.press("b")
    expect(page.locator("#best")).to_have_text("Stop")
    page.click("#back")
    expect(page.locator("#best")).to_have_text("Best moves")
    expect(page.locator("#lines button")).to_have_count(0)
    page.click("#next")
    expect(page.locator("#lines button")).to_have_count(3)


def test_the_deepest_analysis_is_kept_with_its_settings_and_can_be_copied(open_page):
    page = open_page("/analysis.html")
    set_up(page, "h8 h9 j10 g7")
    page.select_option("#ms", "0")
    page.select_option("#count", "1")
    button = page.locator("#best").bounding_box()
    page.click("#best")
    expect(page.locator("#lines small")).to_have_text(re.compile("1[4-9]|2."), timeout=120_000)
    assert page.locator("#best").bounding_box() == button
    page.click("#best")
    expect(page.locator("#best")).to_have_text("Best moves")
    best, effort = page.locator("#lines button").first, page.inner_text("#effort")
    line, row = best.inner_text(), best.bounding_box()
    assert effort.endswith("with 1 line and 1 thread.")
    best.click()
    assert best.bounding_box()["height"] == row["height"]

    page.click("nav >> text=Records")
    page.click("nav >> text=Analysis")
    expect(page.locator("#count")).to_have_value("1")
    page.select_option("#ms", "500")
    page.select_option("#count", "9")
    page.click("#best")
    expect(page.locator("#lines button")).to_have_count(9)
    page.click("#win")
    expect(page.locator("#detail")).to_contain_text(re.compile("Undecided|Black (wins|has no)"))
    page.reload()
    expect(page.locator("#effort")).to_have_text(effort)
    assert best.inner_text() == line

    page.click("#copy")
    page.press("#text", "ControlOrMeta+v")
    text = page.input_value("#text")
    assert text.startswith("h8 h9 j10 g7\n# Freestyle, 15 × 15, black to move\n")
    assert f"# {effort}\n# {line.split()[0]}  " in text


@pytest.mark.parametrize(("button", "work"), [("#best", "_analyse"), ("#win", "_solve")])
def test_a_search_without_end_is_stopped_by_its_button_and_by_leaving(
    open_page, monkeypatch, button, work
):
    begun, ended, search = threading.Semaphore(0), threading.Semaphore(0), getattr(analysis, work)

    def watched(*arguments):
        begun.release()
        try:
            return search(*arguments)
        finally:
            ended.release()

    monkeypatch.setattr(analysis, work, watched)
    page = open_page("/analysis.html")
    set_up(page, HARD)
    page.select_option("#ms", "0")
    page.evaluate("addEventListener('pagehide', (left) => (sessionStorage.kept = left.persisted))")
    for stop in (button, "nav >> text=Records"):
        page.click(button)
        expect(page.locator(button)).to_have_text("Stop")
        assert begun.acquire(timeout=30)
        page.click(stop)
        assert ended.acquire(timeout=30)
        expect(page.get_by_role("button", name="Stop")).to_have_count(0)
    if page.context.browser.browser_type.name == "chromium":
        assert page.evaluate("sessionStorage.kept") == "true"


def test_a_records_later_moves_come_along(open_page, tmp_path):
    (tmp_path / "a.txt").write_text("1. h8 i9\n2. g7 h6")
    page = open_page("/records.html")
    page.set_input_files("#file", tmp_path / "a.txt")
    page.click("#back")
    page.click("#analyse")
    expect(page.locator("#clear")).to_be_visible()
    expect_stones(page, 3)
    page.click("#next")
    expect_stones(page, 4)


@pytest.mark.parametrize("phone", [PHONE, SIDEWAYS])
def test_on_a_phone_what_is_set_up_or_found_comes_into_view(open_page, phone):
    page = open_page("/analysis.html", **phone)
    page.fill("#text", "h8 a1 i8 a3 j8 a5")
    page.click("#load")
    expect_stones(page, 6)
    assert all(is_in_view(page, part) for part in (".board", "#status"))
    page.click("#win")
    expect(page.locator("#detail")).to_contain_text("Black wins")
    assert is_in_view(page, "#detail")
