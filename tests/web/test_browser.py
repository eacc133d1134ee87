"""The pages in a real browser."""

import pytest
from playwright.sync_api import expect

from evo.api.training import train
from evo.board.points import point_names
from tests.web.hands import MARKUP, click, expect_stones, saved, tap
from tests.web.serving import TINY


@pytest.fixture
def two_people(open_page):
    def two_people(**options):
        page = open_page("/", **options)
        page.select_option("#white select", label="You")
        expect(page.locator("#status")).to_have_text("Black to move")
        return page

    return two_people


def test_a_game_has_hints_and_undo_and_outlasts_a_reload(open_page, tmp_path):
    page = open_page("/")
    page.select_option("#thinking", "2 moves ahead")
    page.select_option("#white select", label="tiny")
    page.fill("#white input", "1")
    click(page, "h8 a1")
    page.click("#hint")
    expect(page.locator("#detail")).to_contain_text("tiny@1 would play")
    assert page.locator(".heat").count() > 0
    page.reload()
    expect_stones(page, 4)
    page.click("#undo")
    expect_stones(page, 2)
    record = saved(page, tmp_path)
    assert (point_names(record.moves)[0], record.black, record.white) == ("h8", "human", "tiny@1")


def test_renju_refuses_a_forbidden_point_and_shows_the_five(two_people):
    page = two_people()
    page.select_option("#rule", "renju")
    click(page, "h8 a1 i8 b1 g9 c1 g10 d1 g8")
    expect(page.locator("#alert")).to_have_text(
        "g8 is forbidden to Black: it makes a double three."
    )
    expect(page.locator(".forbidden")).to_have_count(1)
    click(page, "o15 e1")
    expect(page.locator("#status")).to_have_text("White wins, a1 to e1")
    expect(page.locator(".five")).to_have_attribute("points", "0,0,1,0,2,0,3,0,4,0")


def test_keys_and_fingers_play_too(two_people, tmp_path):
    page = two_people(has_touch=True, viewport={"width": 375, "height": 700})
    for key in ("ArrowUp", "ArrowUp", "ArrowLeft", "Enter"):
        page.press(".board", key)
    expect_stones(page, 1)
    for name in ("c3", "d4", "d4"):  # on cells this small, the first tap only aims
        tap(page, name)
    expect_stones(page, 2)
    assert point_names(saved(page, tmp_path).moves) == ["g7", "d4"]
    page.press(".board", "u")
    expect_stones(page, 1)


@pytest.mark.slow
def test_two_players_are_watched_and_paused(open_page):
    page = open_page("/")
    page.select_option("#white select", label="TG bot, level 1")
    page.select_option("#black select", label="TG bot, level 3")
    page.click("text=Go on")
    page.locator(".board .stone").nth(1).wait_for()
    page.click("#pause")
    expect(page.locator("#status")).to_contain_text("to move")
    count = page.locator(".board .stone").count()
    page.click("#undo")
    expect_stones(page, count - 1)
    page.click("text=Go on")
    page.locator(".board .stone").nth(count).wait_for()


def test_a_record_is_stepped_through_and_played_on(open_page, tmp_path):
    path = tmp_path / "two.sgf"
    path.write_text(f"(;SZ[15];B[aa])(;SZ[9]PB[{MARKUP}]C[{MARKUP}];B[ee];W[ff];B[dd])")
    page = open_page("/records.html")
    page.set_input_files("#file", path)
    page.select_option("#game", "1")
    expect_stones(page, 3)
    expect(page.locator("#facts dd")).to_have_text([MARKUP, "freestyle", MARKUP])
    page.click("#first")
    page.keyboard.press("ArrowRight")
    page.click("#next")
    expect(page.locator("#count")).to_have_text("Move 2 of 3")
    page.click("#play")
    expect(page.locator("#size")).to_have_value("9")
    expect_stones(page, 2)


@pytest.mark.slow
def test_a_run_is_followed_as_it_trains(open_page, folder):
    run = (folder / "tiny").rename(folder / "<b>x#1")
    page = open_page("/runs.html")
    generation = page.locator("#figures dd").first
    expect(generation).to_have_text("2")
    train(run, generations=3, **TINY)
    expect(generation).to_have_text("3")
    assert page.get_attribute("[data-panel=diversity] .chart .curve", "d").count(",") == 4
    expect(page.locator("#shapes tr", has_text="Open three").locator(".spark")).to_have_count(4)
    page.click("#play")
    expect(page.locator("#white option:checked")).to_have_text(run.name)
