"""Reviewing a game in the browser."""

import json
import re
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.web.hands import LINK, MARKUP, click, expect_stones, saved, saved_text

pytestmark = pytest.mark.slow

# White ignores a three, Black fails to use it, and White, now ahead, ignores it again.
MOVES = ["h8", "h9", "i8", "i9", "j8", "h10", "a15", "o1", "k8", "l8", "g8"]


def link(**game):
    return quote(json.dumps({"moves": MOVES, "player": "champion1"} | game))


@pytest.fixture
def page(open_page):
    page = open_page(f"/review.html#{link(black=MARKUP)}")
    expect(page.locator("#summary")).to_contain_text("in a row. The game turned at move 8: o1")
    return page


def test_it_opens_at_the_turn_with_the_mistakes_marked(page, tmp_path):
    expect(page.locator("#status")).to_have_text("8. o1 is a blunder")
    expect(page.locator("#players")).to_have_text(f"{MARKUP} – White")
    expect_stones(page, 8)
    expect(page.locator(".board .verdict.missed_win")).to_have_attribute("cy", "14")
    expect(page.locator(".board .ring")).to_have_attribute("cy", "7")
    mistakes = page.locator("#mistakes button").count()
    expect(page.locator(".graph .mistake")).to_have_count(mistakes)
    record = saved(page, tmp_path)
    assert (len(record.moves), "turned at move 8" in record.comment) == (11, True)


def test_the_graph_the_list_and_the_keys_choose_a_move(page):
    box = page.locator(".graph").bounding_box()
    page.mouse.click(box["x"] + box["width"] * 3 / 11, box["y"] + box["height"] * 0.7)
    expect_stones(page, 3)
    page.click(".graph .missed_win")
    expect(page.locator("#status")).to_have_text("7. a15 is a missed win")
    page.keyboard.press("b")
    expect_stones(page, 6)
    expect(page.locator(".variation")).to_have_text(["1", "2", "3"])
    expect(page.locator("#comment")).to_have_text(re.compile(r"[gk]8 wins by force: \w+ \w+ \w+\."))
    page.click("#mistakes >> text=6. h10")
    expect(page.locator(".variation")).to_have_count(0)
    for key in ("End", "ArrowRight", "ArrowLeft"):
        page.keyboard.press(key)
    expect_stones(page, 10)

    reviews = []
    page.on("request", lambda request: "api/review" in request.url and reviews.append(request))
    page.reload()
    expect_stones(page, 10)
    page.check("#rows")
    expect(page.locator("#mistakes")).to_contain_text("6. h6 is a blunder")
    assert not reviews
    assert "turned at move 8: o15 left" in saved_text(page)
    assert len(reviews) == 1  # for the comments, whose points have other names now


def test_a_failure_is_named_and_the_review_can_be_asked_for_again(page, monkeypatch):
    page.evaluate(f"location.hash = '{link(moves=['h8', 'h8'])}'")
    expect(page.locator("#alert")).to_have_text("h8 is already taken")
    expect_stones(page, 8)

    monkeypatch.setattr("evo.web.searches.MOST_SEARCHES", 0)
    page.evaluate(f"location.hash = '{link(moves=MOVES[:2])}'")
    expect(page.locator("#alert")).to_contain_text("under way")
    monkeypatch.undo()
    page.evaluate(LINK)
    page.evaluate("link.isDown = true")
    page.click("#restart")
    expect(page.locator("#alert")).to_contain_text("does not answer")
    page.evaluate("link.isDown = false")
    page.click("#restart")
    expect(page.locator("#save")).to_be_visible()
    expect_stones(page, 2)


def test_a_lost_game_is_tried_again_against_the_same_opponent(open_page):
    game = {"moves": MOVES[:5], "black": {"player": "level9"}, "white": None}
    page = open_page(f"/#{quote(json.dumps(game))}")
    click(page, "a1 a2")
    expect(page.locator("#status")).to_contain_text("Black wins")
    page.click("#review")
    expect(page.locator("#players")).to_have_text("level9 – human")
    expect(page.locator("#save")).to_be_visible()
    page.click("#first")
    for _ in range(6):
        page.click("#next")
    page.click("#retry")
    expect(page.locator("#status")).to_have_text("Your move")
    expect_stones(page, 5)
    expect(page.locator("#black option:checked")).to_have_text("Level 9")
    page.click("nav >> text=Review")
    expect_stones(page, 6)


def test_a_record_is_reviewed_on_a_phone(open_page, tmp_path):
    (tmp_path / "a.sgf").write_text(
        "(;SZ[9]DT[2020]C[From the club]AB[hh]AW[aa:da]PL[W](;W[ii])(;W[ab]))"
    )
    page = open_page("/review.html", has_touch=True, viewport={"width": 340, "height": 640})
    page.click("text=open a record")
    page.set_input_files("#file", tmp_path / "a.sgf")
    page.click("#review")
    expect(page.locator("#status")).to_have_text("1. i9 is a missed win")
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    record = saved(page, tmp_path)
    assert record.comment.startswith("From the club\n\nReviewed by")
    assert all(part in record.sgf for part in ("DT[2020]", "(;W[ab])"))
    page.click("#retry")
    click(page, "e1")
    expect(page.locator("#status")).to_have_text("White wins, a1 to e1")
