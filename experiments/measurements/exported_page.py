"""Exported pages in Chromium and Firefox: whether they search as Python does, and how quickly.

    python -m experiments.measurements.exported_page

Speeds are in processor time, the browser's being that of all its processes. The times to export and
to open are by the clock, and need a quiet machine.
"""

import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from evo.board.rules import DEFAULT_SIZE, Rule
from evo.report.exported.page import page_of
from evo.search.budget import Budget
from tests.web.exported import (
    START,
    pages_answers,
    players_of_each_kind,
    pythons_answers,
    some_games,
)
from tests.web.serving import chromium, firefox

POSITIONS, CHECKED_BUDGET = 200, Budget(nodes=3000)
TIMED_POSITIONS, TIMED_BUDGET, ROUNDS = 20, Budget(nodes=200_000), 3


def browsers_seconds():
    return sum(sum(each.cpu_times()[:2]) for each in psutil.Process().children(recursive=True))


def opened(browser, path):
    page, began = browser.new_page(), time.perf_counter()
    page.goto(path.as_uri())
    page.get_by_text("Your move").wait_for()
    seconds = time.perf_counter() - began
    page.evaluate(START)
    return page, seconds


def speed_over_pythons(page, player, rule):
    games, ratios = some_games(TIMED_POSITIONS, DEFAULT_SIZE, rule), []
    for _ in range(ROUNDS):
        start = time.process_time()
        pythons_answers(player, games, TIMED_BUDGET, DEFAULT_SIZE, rule)
        python = time.process_time() - start
        start = browsers_seconds()
        pages_answers(page, games, TIMED_BUDGET)
        ratios.append(python / (browsers_seconds() - start))
    return statistics.median(ratios)


def main(folder):
    cases = [
        (rule, kind, player, folder / f"{rule}-{kind}.html")
        for rule in Rule
        for kind, player in players_of_each_kind(folder, rule).items()
    ]
    for rule, _, player, path in cases:
        path.write_text(page_of(player, DEFAULT_SIZE, rule), "utf-8")
    began = time.perf_counter()
    command = [sys.executable, "-m", "evo", "export", "champion", "--out", folder / "timed.html"]
    subprocess.run(command, check=True)
    print(f"exporting the champion: {time.perf_counter() - began:.1f} s")
    for launch in chromium, firefox:
        with launch() as browser:
            for rule, kind, player, path in cases:
                page, seconds = opened(browser, path)
                games = some_games(POSITIONS, DEFAULT_SIZE, rule)
                expected = pythons_answers(player, games, CHECKED_BUDGET, DEFAULT_SIZE, rule)
                found = pages_answers(page, games, CHECKED_BUDGET)
                equal = sum(one == other for one, other in zip(found, expected, strict=True))
                is_timed = rule is Rule.FREESTYLE
                speed = f"speed {speed_over_pythons(page, player, rule):.2f}" if is_timed else ""
                print(
                    f"{launch.__name__:8} {rule:9} {kind:7} {path.stat().st_size / 1e6:.2f} MB, "
                    f"ready in {seconds:.2f} s, {equal} of {POSITIONS} equal  {speed}"
                )
                page.close()


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        main(Path(name))
