"""The Runs page in a real Chromium."""

import shlex
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from evo.api.training import train
from evo.runs.lock import locked
from tests.web.serving import TINY


def figure(page, term):
    return page.locator("#figures .card", has=page.get_by_text(term, exact=True)).locator("dd")


@pytest.mark.slow
def test_runs_overlay_and_one_that_is_missing_or_damaged_says_so(open_page, folder):
    shutil.copytree(folder / "tiny", folder / "<b>twin")
    page = open_page("/runs.html?run=tiny")
    page.select_option("#compare", "<b>twin")
    page.reload()
    expect(page.locator("#curves .legend span")).to_contain_text(["tiny, m", "<b>twin, m"])
    expect(page.locator("#summary h2")).to_have_text(["tiny", "<b>twin"])
    expect(page.locator("#comparison")).to_contain_text("Nothing shows yet")
    expect(page.locator("#shapes")).to_contain_text("Open four")
    expect(page.locator("#shapes")).not_to_contain_text("Foul")

    shutil.rmtree(folder / "tiny")
    page.reload()
    expect(page.locator("#faults")).to_contain_text("no run 'tiny'")
    expect(page.locator("#report")).to_be_hidden()

    (folder / "<b>twin" / "run.json").write_text("{")
    page.select_option("#run", "<b>twin")
    expect(page.locator("#faults")).to_contain_text("run.json is damaged")
    expect(page.locator("#recipe")).to_be_empty()


@pytest.mark.slow
def test_a_folder_that_is_trained_anew_is_followed(open_page, folder):
    page = open_page("/runs.html")
    expect(figure(page, "State")).to_have_text("Finished")
    shutil.rmtree(folder / "tiny")
    run = train(folder / "tiny", generations=2, games=2, **TINY)
    with locked(run.folder, "trainer"):
        expect(figure(page, "State")).to_have_text("Training")
    expect(figure(page, "Games played")).to_have_text(str(run.games))


def test_a_new_run_waits_for_its_curves_and_a_lost_history_is_told(open_page, folder):
    (folder / "new").mkdir()
    shutil.copy(folder / "tiny" / "run.json", folder / "new")
    with locked(folder / "new", "trainer"):
        page = open_page("/runs.html?run=new")
        expect(page.locator("#waiting")).to_contain_text("is starting")
    expect(page.locator("#faults")).to_be_hidden()
    (folder / "tiny" / "history.csv").unlink()
    page.select_option("#run", "tiny")
    expect(page.locator("#faults")).to_contain_text("history.csv lacks")
    expect(page.locator("#report h2").first).to_have_text("Fitness")


def test_an_empty_folder_offers_a_command_that_trains_into_it(open_page, folder):
    shutil.rmtree(folder / "tiny")
    advice = open_page("/runs.html").locator("#first-command")
    expect(advice).to_contain_text("evo-gomoku train --out")
    assert Path(shlex.split(advice.inner_text())[-1]).parent == folder
