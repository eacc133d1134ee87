import json
import re
import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from evo.board.board import Board
from evo.board.points import point_name, point_names
from evo.board.rules import Outcome, Rule
from evo.genome.genome import Genome
from evo.genome.layout import Kind
from evo.genome.storage import write_genome
from evo.network.layout import NetworkShape
from evo.players.agent import Agent
from evo.players.tg import LEVELS, TgBot
from evo.report.exported.page import STRENGTHS, USUAL_STRENGTH, page_of
from evo.report.strength import champion_of
from evo.roster import genome_named
from evo.runs.run import Run
from evo.search.budget import Budget
from tests.learning.slow_network import random_network
from tests.web.exported import (
    CHOOSE,
    START,
    pages_answers,
    players_of_each_kind,
    pythons_answers,
    some_games,
)
from tests.web.hands import PHONE, click, expect_stones, saved, tap

pytestmark = pytest.mark.slow

STRONGEST = list(STRENGTHS)[-1]
# The worker's answers wait at a gate that the test opens.
GATE = """() => {
  const send = Worker.prototype.postMessage;
  window.gate = Promise.withResolvers();
  Worker.prototype.postMessage = function (...message) {
    gate.promise.then(() => send.apply(this, message));
  };
}"""


@pytest.fixture
def open_export(browser, tmp_path):
    """Opens pages from a file. They must raise no script error, and ask nothing of any server."""
    pages, faults, asked = [], [], []

    def open_export(player="champion1", size=15, rule=Rule.FREESTYLE, **options):
        path = tmp_path / f"{len(pages)}.html"
        path.write_text(page_of(str(player), size, rule), "utf-8")
        pages.append(page := browser.new_page(**options))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: asked.append(request.url))
        page.goto(path.as_uri())
        expect(page.locator("#status")).to_have_text("Your move")
        return page

    yield open_export
    for page in pages:
        page.close()
    assert not faults
    assert all(re.match(r"data:|blob:|file:.*/\d\.html$", url) for url in asked)


def play(page, board, name):
    """A move of the person's, and the reply that Python gives at the usual strength."""
    click(page, name)
    board.play(name)
    if board.outcome is None:
        board.play(
            Agent(genome_named("champion1", board.rule), STRENGTHS[USUAL_STRENGTH]).move(board)
        )
    expect_stones(page, len(board.moves))


@pytest.mark.parametrize(
    ("kind", "rule", "size"),
    [
        (Kind.LEARNER, Rule.RENJU, 15),
        (Kind.LAYERED, Rule.STANDARD, 26),
        (Kind.TABLE, Rule.FREESTYLE, 5),
    ],
)
def test_the_page_searches_and_judges_as_python_does(open_export, tmp_path, kind, rule, size):
    player, games = players_of_each_kind(tmp_path, rule)[kind], some_games(100, size, rule)
    page = open_export(player, size, rule)
    page.evaluate(START)
    for budget in Budget(depth=3), Budget(nodes=1500):
        expected = pythons_answers(player, games, budget, size, rule)
        assert pages_answers(page, games, budget) == expected
    assert kind is Kind.TABLE or expected != pythons_answers("champion1", games, budget, size, rule)
    boards = [Board(size, rule, moves) for moves in games]
    for level in LEVELS:
        moves = [{"move": point_name(TgBot(level).move(board))} for board in boards]
        assert page.evaluate(CHOOSE, [games, {"level": level}]) == moves
    forbidden = [point_names(board.forbidden_points()) for board in boards]
    assert any(forbidden) == (rule is Rule.RENJU)
    assert (
        page.evaluate("(all) => all.map((m) => machine.referee.judge(m).forbidden)", games)
        == forbidden
    )
    endless = replace(STRENGTHS[STRONGEST], nodes=None, ms=20)
    assert pages_answers(page, [["c3"]], endless)[0]["depth"] >= 1


def test_the_page_has_the_gated_lines_and_the_products(open_export, tmp_path):
    genome = Genome(genome_named("champion").genes, random_network(0, NetworkShape()))
    write_genome(path := tmp_path / "learner.json", genome)
    page, games = open_export(str(path)), some_games(30, 15, Rule.FREESTYLE)
    page.evaluate(START)
    expected = pythons_answers(str(path), games, Budget(nodes=1500), 15, Rule.FREESTYLE)
    assert pages_answers(page, games, Budget(nodes=1500)) == expected


def test_a_whole_game_with_a_hint_an_undo_and_its_record(open_export, tmp_path):
    page, board = open_export(), Board()
    play(page, board, "h8")
    page.keyboard.press("h")
    expect(page.locator(".board .ring")).to_have_count(1)
    page.keyboard.press("u")
    expect_stones(page, 0)
    board.reset()
    while board.outcome is None:
        play(page, board, point_name(board.empty_points()[::2][len(board.moves)]))
    expect(page.locator("#status")).to_have_text("The agent wins")
    assert len(page.locator(".board .five").get_attribute("points").split(",")) == 2 * 5
    record = saved(page, tmp_path)
    assert (list(record.moves), record.result) == (board.moves, Outcome.WHITE)
    assert (record.black, record.white, record.rule) == ("human", "champion1", Rule.FREESTYLE)


def test_it_answers_keys_and_fingers_while_the_agent_thinks(open_export):
    page = open_export(**PHONE)
    page.evaluate(GATE)
    for _ in "aim", "play":
        tap(page, "h8")
    expect(page.locator("#status")).to_have_text("The agent is thinking…")
    page.click("#undo")
    expect_stones(page, 0)
    page.locator(".board").focus()
    for key in "ArrowLeft", "ArrowLeft", "Enter":
        page.keyboard.press(key)
    page.evaluate("gate.resolve()")
    expect(page.locator("#status")).to_have_text("Your move")
    expect_stones(page, 2)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_agent_opens_as_black_and_can_be_watched_against_the_bot(open_export, tmp_path):
    page = open_export(size=9)
    page.select_option("#colour", "white")
    expect(page.locator("#detail")).to_contain_text("The agent played e5")
    page.select_option("#opponent", "tg3")
    expect(page.locator("#detail")).to_contain_text("tg3 played")
    page.click("#pause")
    expect(page.locator("#status")).to_have_text("Paused")
    record = saved(page, tmp_path)
    assert (record.black, record.white, record.result) == ("champion1", "tg3", None)
    expect_stones(page, len(record.moves))


def test_a_forbidden_point_is_marked_and_refused(open_export):
    page = open_export(rule=Rule.RENJU)
    page.evaluate("""(replies) => {
      Worker.prototype.postMessage = (_, [port]) => port.postMessage({ move: replies.pop() });
    }""", ["a1", "o1", "a15", "o15"])  # fmt: skip
    click(page, "f8 g8 h6 h7")
    expect(page.locator(".board .forbidden")).to_have_count(1)
    click(page, "h8")
    expect(page.locator("#detail")).to_have_text("h8 is forbidden to Black.")
    expect_stones(page, 8)


def test_a_runs_page_tells_its_own_story_and_its_name_stays_text(open_export, tiny_run, tmp_path):
    name = "<!--<script><img src=x onerror=alert(1)> $agent ]\\ é"
    folder = shutil.copytree(tiny_run, tmp_path / name)
    page = open_export(folder, 9)
    expect(page.locator("#name")).to_have_text(name)
    scores = list(map(str, champion_of(Run(folder)).scores))
    assert scores and page.locator("#scores li").all_text_contents() == scores
    expect(page.locator("#fitness .chart .curve")).to_have_count(3)
    click(page, "e5")
    assert saved(page, tmp_path).white == name
    assert str(tmp_path) not in page.content()


def test_a_page_is_for_its_runs_game_and_shows_no_other_players_scores(cli, tiny_run, tmp_path):
    def story(*arguments):
        cli("export", *arguments, "--out", tmp_path / "agent.html")
        text = (tmp_path / "agent.html").read_text("utf-8")
        agent = json.loads(re.search(r'id="agent">(.*?)</script>', text)[1])
        assert agent["size"] == 9
        return agent["story"]

    assert story(tiny_run)["scores"]
    assert not story(f"{tiny_run}:centre")["scores"]
    assert not story(tiny_run, "--rule", "renju")["scores"]
