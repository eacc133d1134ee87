"""Planted learning: scripted subjects change at a known game, or never."""

import random
import re
from contextlib import nullcontext

import pytest

from evo.report.testbed.page import write_report
from evo.testbed import store
from evo.testbed.probes import run_probe, run_sql
from evo.testbed.runner import analyze
from evo.testbed.sessions import Sessions
from evo.testbed.subjects import Subject, SubjectGame, cohort
from tests.subjects import FIRST_WIN, lose_game, play_scripted, replay_game

BAD, FAIR, GOOD = 0.0, 0.6, 0.9
SKILLS = {
    "s1": [BAD] * 2 + [GOOD] * 4,
    "s2": [BAD] * 4 + [GOOD] * 2,
    "s3": [BAD] * 6,
    "s4": [FAIR] * 6,
    "s10": [GOOD] * 6,
}
PLANTED = {"s1": 3, "s2": 5, "s3": None, "s4": None, "s10": None}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    sessions = Sessions(tmp_path_factory.mktemp("planted") / "study.db")
    # One transaction for all, since waiting for the disk at each move would be most of the time.
    with store.writing(sessions.path) as db, pytest.MonkeyPatch.context() as patch:
        patch.setattr(store, "writing", lambda _: nullcontext(db))
        for label, skills in SKILLS.items():
            play_scripted(sessions, label, skills, random.Random(label))
    analyze([sessions.path], sessions.path, nodes=20, workers=1)
    return sessions.path


def test_the_probe_finds_each_change_at_its_game_and_no_other(study):
    rows = run_probe(study, "subjects").records()
    assert [(row["player"], row["rose_at"]) for row in rows] == list(PLANTED.items())


def test_each_subjects_section_says_so(study):
    write_report(study, page := study.with_suffix(".html"))
    text = page.read_text("utf-8")
    assert "2 of 5 subjects showed a clear rise, at games 3 to 5" in text
    sections = dict(re.findall(r"<article.*?<h3>(\w+)(.*?)</article>", text, re.S))
    for label, game in PLANTED.items():
        assert re.findall(r"rose at game (\d+)", sections[label])[:1] == [str(game)] * bool(game)


def test_a_win_that_is_played_again_is_flagged_and_is_no_evidence(tmp_path):
    def findings():
        analyze([sessions.path], sessions.path, nodes=20, workers=1)
        (row,) = run_probe(sessions.path, "subjects").records()
        probes = "attention", "outcomes", "borrowing", "turning"
        return row, [run_probe(sessions.path, probe).rows for probe in probes]

    (sessions := Sessions(tmp_path / "study.db")).start("s1")
    replay_game(sessions, "s1", FIRST_WIN)
    sessions.next_game("s1")
    lose_game(sessions, "s1")
    row, answers = findings()
    sessions.next_game("s1")
    replay_game(sessions, "s1", FIRST_WIN)
    assert findings() == (row | {"games": 3, "won": 2, "repeated": 1}, answers)
    assert run_sql(sessions.path, "SELECT number, repeats FROM games").rows[-1] == (3, 1)
    write_report(sessions.path, page := tmp_path / "study.html")
    assert "won, repeats game 1" in page.read_text("utf-8")


def test_a_group_leaves_out_those_who_gave_up_early():
    def subject(length):
        return Subject("s", [SubjectGame(n, "black", 1, "lost", {}) for n in range(length)])

    assert list(map(len, cohort([subject(2), subject(5), subject(9)]))) == [5, 5]
