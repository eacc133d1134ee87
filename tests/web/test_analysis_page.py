"""Setting up a position in the browser, and asking about it."""

from playwright.sync_api import expect

from tests.web.hands import click, expect_stones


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

    page.reload()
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
    expect(page.locator(".ring")).to_have_attribute("cy", "4")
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
