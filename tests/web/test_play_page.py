"""The Play and Records pages in impatient hands, on a slow link and on a phone."""

import json
import re
import shutil
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from evo.board.points import point_names
from evo.board.rules import Colour
from evo.players.swap2 import Answer
from tests.web.hands import (
    LINK,
    PHONE,
    SIDEWAYS,
    click,
    double_click,
    expect_stones,
    is_in_view,
    reload_with_the_link_down,
    saved,
    saved_text,
    scroll_to_the_end,
    tap,
)

pytestmark = pytest.mark.slow

TG1 = {"player": "tg1"}


@pytest.fixture
def play(open_page):
    def play(options=(), **game):
        game = {"thinking": "2 moves ahead"} | game
        page = open_page(f"/#{quote(json.dumps(game))}", **dict(options))
        expect(page.locator("#thinking")).to_have_value(game["thinking"])
        page.evaluate(LINK)
        return page

    return play


def press_while_the_link_is_held(page, name, key):
    page.evaluate("() => { link.gate = Promise.withResolvers() }")
    click(page, name)
    page.keyboard.press(key)
    page.evaluate("link.gate.resolve()")


def test_nothing_moves_until_the_seats_are_set_and_a_record_names_who_played(play, tmp_path):
    page = play(white=TG1)
    click(page, "h8")
    expect_stones(page, 2)
    for colour, generation in (("black", "1"), ("white", "2")):
        page.select_option(f"#{colour} select", label="tiny")
        page.locator(f"#{colour} input").press_sequentially(generation)
    expect(page.locator("#pause")).to_have_text("Go on")
    record = saved(page, tmp_path)
    assert (len(record.moves), record.black, record.white) == (2, "human", "tg1")

    page.reload()
    expect(page.locator("#white input")).to_have_value("2")
    expect(page.locator("#pause")).to_have_text("Go on")
    page.fill("#white input", "0")
    page.click("#pause")
    page.locator(".board .stone").nth(3).wait_for()
    page.keyboard.press("p")
    expect(page.locator("#pause")).to_have_text("Go on")
    record = saved(page, tmp_path)
    assert (record.black, record.white) == ("human and tiny@1", "tg1 and tiny@0")


def test_a_pause_outlasts_a_visit_to_runs_and_leaving_a_field(play):
    page = play(black={"run": "tiny"}, white=TG1, moves=["h8"], isPaused=True)
    page.click("nav >> text=Runs")
    page.click("nav >> text=Play")
    page.click("#black input")
    page.click("#status")
    page.click("#hint")
    expect(page.locator(".ring")).to_have_count(1)
    expect_stones(page, 1)
    page.focus("#black input")
    page.click("text=Go on")
    page.locator(".board .stone").nth(1).wait_for()


def test_a_game_that_was_replaced_comes_back(play, address):
    page = play(white=None, moves=["h8", "i9"])
    page.focus("#size")
    page.select_option("#rule", "renju")
    page.select_option("#size", "9")
    expect(page.locator(".targets rect")).to_have_count(81)
    page.press(".board", "u")
    expect_stones(page, 2)
    expect(page.locator("#rule")).to_have_value("freestyle")
    expect(page.locator("#white select")).to_have_value("null")

    page.evaluate("""location.hash = '{"moves": ["a1"], "white": null}'""")
    click(page, "b1 c1")
    page.click("#bring-back")
    expect_stones(page, 2)
    page.goto(f"{address}/runs.html")
    page.goto(f"{address}/#top")
    expect_stones(page, 2)
    expect(page.locator("#alert")).to_be_hidden()


@pytest.mark.parametrize("way_back", ["#bring-back", "#undo"])
def test_a_newly_seated_player_waits_in_a_game_that_comes_back(play, way_back):
    page = play(white=TG1, moves=["h8", "i9", "g7", "a1"])
    page.select_option("#black select", label="TG bot, level 1")
    page.select_option("#white select", label="You")
    page.click("#new")
    expect_stones(page, 1)
    page.click(way_back)
    expect(page.locator("#pause")).to_have_text("Go on")
    expect_stones(page, 4)


def test_a_watched_game_outlasts_any_number_of_settings(play):
    page = play(black=TG1, white=TG1, moves=["a1", "a2", "b1", "b2", "c1", "c2", "d1", "d2", "e1"])
    page.select_option("#rule", "renju")
    expect(page.locator("#pause")).to_have_text("Go on")
    page.select_option("#size", "9")
    page.click("#bring-back")
    expect(page.locator("#status")).to_have_text("Black wins, a1 to e1")


def test_a_chance_and_a_forced_result_name_their_colour(play):
    page = play(moves=["h8", "i9"])
    click(page, "a1")
    expect(page.locator("#detail")).to_contain_text("White's chance of winning is")
    page = play(white=None, moves=["h8", "a1", "i8", "a3", "j8", "a5", "k8"])
    page.click("#hint")
    expect(page.locator("#detail")).to_contain_text("It sees a forced win for Black.")


def test_a_run_brings_its_own_game_unless_another_was_chosen(play, folder):
    page = play(white=None, moves=["o15"])
    shutil.copytree(folder / "tiny", folder / "new")
    page.select_option("#black select", label="new")
    page.locator("#black input").press_sequentially("Latest")
    expect(page.locator("#training")).to_have_text("new was trained for freestyle on 9 × 9.")
    page.click("#new")
    expect(page.locator(".targets rect")).to_have_count(81)
    expect(page.locator("#status")).to_have_text("Your move")

    page = play()
    page.select_option("#white select", label="tiny")
    expect(page.locator("#size")).to_have_value("9")
    page.select_option("#size", "11")
    page.click("#new")
    page.select_option("#white select", label="new")
    expect(page.locator("#training")).to_contain_text("new was trained")
    expect(page.locator("#size")).to_have_value("11")
    expect(play(white={"run": "tiny"}).locator("#size")).to_have_value("9")


def test_swap2_hints_at_what_is_left_to_do_and_names_who_did_what(play, tmp_path):
    page = play(white=None, opening="swap2")
    click(page, "h8 a1 i8")
    page.click("#choose-add")
    page.click("#hint")
    expect(page.locator("#detail")).to_have_text(re.compile(r"would place \w+, \w+\."))
    click(page, "a15 o1")
    page.select_option("#black select", label="Champion")
    page.click("text=Go on")
    expect(page.locator("#detail")).to_contain_text("champion took Black")
    record = saved(page, tmp_path)
    assert record.comment == "Swap2: human opened; human added two stones; champion took black."
    assert record.opening == 5


def test_on_a_phone_on_its_side_the_choices_and_the_verdict_come_into_view(play):
    page = play(SIDEWAYS, white=None, opening="swap2", moves=["h8", "a1"])
    scroll_to_the_end(page)
    click(page, "i8")
    expect(page.locator("#choices")).to_be_visible()
    assert is_in_view(page, "#choices")
    page.click("#choose-white")
    scroll_to_the_end(page)
    click(page, "a3 j8 a5 k8 a7 l8")
    expect(page.locator("#status")).to_contain_text("Black wins")
    assert all(is_in_view(page, part) for part in ("#status", ".board"))


def test_a_seat_that_cannot_play_is_named_and_nothing_moves(play, folder):
    page = play(white={"run": "tiny"})
    page.fill("#white input", "999")
    click(page, "h8")
    expect(page.locator("#alert")).to_have_text("tiny has generations 0 to 2, not 999.")
    expect_stones(page, 0)
    page.fill("#white input", "")
    click(page, "h8")
    expect_stones(page, 2)

    (folder / "tiny").rename(folder / "other")
    page.reload()
    expect(page.locator("#alert")).to_contain_text("has no run 'tiny'")
    expect(page.locator("#white option:checked")).to_have_text("tiny (missing)")
    expect_stones(page, 2)


def test_actions_apply_in_order_and_a_failure_changes_nothing(play, tmp_path):
    page = play(white=TG1)
    press_while_the_link_is_held(page, "a1", "h")
    expect(page.locator(".ring")).to_have_count(1)
    expect_stones(page, 2)
    press_while_the_link_is_held(page, "a2", "u")
    assert point_names(saved(page, tmp_path).moves)[::2] == ["a1"]

    page.evaluate("link.isDown = true")
    press_while_the_link_is_held(page, "a2", "u")
    expect(page.locator("#alert")).to_contain_text("does not answer")
    page.select_option("#size", "9")
    expect(page.locator("#size")).to_have_value("15")
    page.evaluate("link.isDown = false")
    assert len(saved(page, tmp_path).moves) == 2


def test_a_reload_whose_request_fails_keeps_the_game(play):
    page = play(white=None, moves=["h8", "i9"])
    expect_stones(page, 2)
    reload_with_the_link_down(page)
    expect_stones(page, 2)


def test_a_focused_list_keeps_its_letters(play):
    page = play(white=TG1, moves=["h8", "i9"])
    page.press("#white select", "u")
    click(page, "a1")
    expect_stones(page, 4)
    expect(page.locator("#white option:checked")).to_have_text("Unevolved agent")


def test_on_a_phone_a_new_game_brings_the_board_back_without_its_aim(play):
    page = play(PHONE, white=None, moves=["h8"])
    tap(page, "h8")
    expect(page.locator(".aim")).to_have_count(1)
    double_click(page, "#new", lambda: expect_stones(page, 0))
    assert is_in_view(page, ".board")
    expect(page.locator(".aim")).to_have_count(0)


@pytest.mark.parametrize("agent", ["evolved", "champion2"])
def test_the_agent_at_the_board_hints_with_the_chance_and_the_line(play, agent):
    page = play(white={"player": agent}, moves=["h8", "i9"], thinking="4 moves ahead")
    page.click("#hint")
    hint = r" would play (\w+)\. Black's chance of winning is \d\d%.* It expects \1 \w+"
    expect(page.locator("#detail")).to_have_text(re.compile(agent + hint))


def test_a_hint_is_sought_once_and_gives_way_to_a_move(play):
    page = play(white=TG1, moves=["a1", "o15"], thinking="for 10 seconds")
    searches = []
    page.on("request", lambda request: request.url.endswith("/move") and searches.append(request))
    for _ in range(9):
        page.keyboard.press("h")
    click(page, "h8")
    expect(page.locator("#detail")).to_contain_text("tg1 played")
    assert len(searches) == 2


def test_a_phone_on_its_side_shows_the_whole_board_and_asks_for_a_second_tap(play):
    page = play({"has_touch": True, "viewport": {"width": 844, "height": 340}}, white=None)
    box = page.locator(".board").bounding_box()
    assert box["y"] + box["height"] <= 340
    page.check("#rows")
    tap(page, "c3")
    expect(page.locator(".tap-again")).to_have_text("Tap c13 again to play there")
    tap(page, "c3")
    expect_stones(page, 1)
    expect(page.locator(".tap-again")).to_be_hidden()


def test_swap2_can_be_undone_and_a_player_changes_seats(play, tmp_path, monkeypatch):
    monkeypatch.setattr("evo.players.agent.agents_answer", lambda *_: Answer(takes=Colour.BLACK))
    page = play(white=None, opening="swap2")
    click(page, "h8 a1 i8")
    downloads = []
    page.on("download", lambda download: downloads.append(download))
    double_click(page, "#choose-add", lambda: expect(page.locator("#choices")).to_be_hidden())
    expect(page.locator(".board")).to_be_focused()
    click(page, "a15 h9")
    expect(page.locator("#choices button:visible")).to_have_text(["Take Black", "Take White"])
    for _ in range(3):
        page.keyboard.press("u")
    expect(page.locator("#choose-add")).to_be_visible()
    double_click(page, "#choose-white", lambda: expect(page.locator("#choices")).to_be_hidden())
    click(page, "o15")
    expect_stones(page, 4)
    assert not downloads
    for _ in range(2):
        page.keyboard.press("u")
    expect(page.locator("#choose-add")).to_be_visible()

    page.select_option("#white select", label="Champion")
    page.click("text=Go on")
    expect(page.locator("#black option:checked")).to_have_text("Champion")
    click(page, "g8")
    expect_stones(page, 5)
    record = saved(page, tmp_path)
    assert (record.black, record.white) == ("champion", "human")
    assert record.comment == "Swap2: human opened; champion took black."


def test_a_level_resigns_and_undo_takes_that_back(play, tmp_path):
    page = play(moves=["h8", "a1", "i8", "a3", "j8", "a5"], authors=["human", "tg1"] * 3)
    page.select_option("#white select", label="Level 8")
    click(page, "k8")
    expect(page.locator("#detail")).to_have_text("level8 resigned.")
    page.reload()
    expect(page.locator("#status")).to_have_text("Black wins by resignation")
    expect(page.locator(".board.open")).to_have_count(0)
    record = saved(page, tmp_path)
    assert (len(record.moves), record.result, record.resigned) == (7, "black", True)
    assert record.white == "tg1 and level8"
    page.click("#undo")
    expect(page.locator("#status")).to_have_text("Your move")
    expect_stones(page, 6)


def test_a_refused_record_is_mended_and_kept_through_a_reload(open_page, tmp_path):
    path, page = tmp_path / "a.sgf", open_page("/records.html", **PHONE)
    for text, stones in (("(;B[aa])", 1), ("(;B[aa]", 0)):
        path.write_text(text)
        page.set_input_files("#file", path)
        expect_stones(page, stones)
    expect(page.locator("#warnings")).to_contain_text("no closing")
    assert all(is_in_view(page, part) for part in ("#warnings", "#encoding"))
    assert page.input_value("#file") == ""  # or a browser would not report the same file again

    path.write_bytes("(;)(;PB[黑方]RE[W+R];B[aa];W[bb];B[cc])(;)".encode("gbk"))
    page.set_input_files("#file", path)
    expect(page.locator("#warnings")).to_contain_text("choose another encoding")
    expect(page.locator("#count")).to_have_text("Move 0 of 0")
    assert is_in_view(page, "#warnings")
    page.select_option("#encoding", "gbk")
    page.select_option("#game", "1")
    expect(page.locator("#status")).to_have_text("White wins")
    page.press("#game", "ArrowLeft")
    expect(page.locator("#count")).to_have_text("Move 2 of 3")
    page.reload()
    expect(page.locator("#count")).to_have_text("Move 2 of 3")
    expect(page.locator("#facts dd").first).to_have_text("黑方")

    path.write_text("(;PB[Zoë];B[aa])", "utf-8")
    page.set_input_files("#file", path)
    expect(page.locator("#facts dd").first).to_have_text("Zoë")


def test_a_record_chosen_before_the_script_arrives_is_opened(open_page, tmp_path):
    (tmp_path / "a.sgf").write_text("(;B[aa];W[bb])")
    page, held = open_page("/review.html"), []
    page.route("**/records.js", lambda route: held.append(route))
    with page.expect_request("**/records.js"):
        page.click("text=open a record")
    page.set_input_files("#file", tmp_path / "a.sgf")
    while not held:
        page.wait_for_timeout(10)
    held.pop().continue_()
    expect_stones(page, 2)


def test_a_puzzle_is_shown_played_on_and_saved(open_page, tmp_path):
    (tmp_path / "a.sgf").write_text("(;AB[hh]AW[aa:da]PL[W])")
    page = open_page("/records.html")
    page.set_input_files("#file", tmp_path / "a.sgf")
    expect(page.locator(".stone.white")).to_have_count(4)
    page.check("#rows")
    expect(page.locator("#status")).to_have_text("White to move")
    page.click("#play")
    click(page, "e1")
    expect(page.locator("#status")).to_have_text("White wins, a15 to e15")
    assert "AB[hh]AW[aa][ba][ca][da]PL[W]\n;W[ea]" in saved_text(page)
