import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from evo.report.testbed.page import write_report
from evo.testbed import store
from evo.testbed.probes import run_probe, run_sql
from evo.testbed.runner import analyze
from evo.testbed.sessions import Sessions

VERSION_1 = Path(__file__).parents[1] / "fixtures" / "testbed-1.sql"
ADD_GAME = "INSERT INTO session_games (subject, number, level, colour) VALUES ('s', ?, 1, 'black')"
COUNT = "SELECT count(*) FROM session_games"
WRITER = f"""
import pathlib, sys
from evo.testbed import store
for number in (1, 2):
    with store.writing(pathlib.Path(sys.argv[1])) as db:
        db.execute({ADD_GAME!r}, (number,))
        if number == 2:
            print("halfway", flush=True)
            input()
"""


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "a study?#%.db"
    store.create(path)
    return path


def run_script(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


def test_a_killed_writer_leaves_what_it_had_finished(path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", WRITER, path], **pipes) as writer:
        assert writer.stdout.readline().strip() == b"halfway"
        assert run_sql(path, COUNT).rows == [(1,)]
        writer.kill()
    with store.writing(path) as db:
        db.execute(ADD_GAME, (2,))
    assert run_sql(path, COUNT).rows == [(2,)]
    assert list(path.parent.iterdir()) == [path]


def test_a_reader_neither_holds_up_a_writer_nor_sees_it(path):
    with store.reading(path) as reader:
        with store.writing(path) as writer:
            writer.execute(ADD_GAME, (1,))
        assert reader.execute(COUNT).fetchone()[0] == 0


def test_files_that_hold_something_else_are_left_alone(tmp_path):
    notes, other = tmp_path / "notes.db", tmp_path / "other.db"
    notes.write_text("not a database, though it is named like one")
    run_script(other, "CREATE TABLE games (title)")
    for file in notes, other:
        before = file.read_bytes()
        with pytest.raises(store.StoreError, match=r"not a .*database"):
            store.create(file)
        assert file.read_bytes() == before


def test_a_newer_version_is_refused(path):
    run_script(path, f"PRAGMA user_version = {store.VERSION + 1}")
    with pytest.raises(store.StoreError, match="needs a newer"):
        run_sql(path, COUNT)


def contents(path, columns=None):
    """Every table's columns, and its rows in those or in the given ones."""
    with closing(sqlite3.connect(path)) as db:
        tables = db.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall()
        columns = columns or {
            name: ", ".join(row[1] for row in db.execute(f"PRAGMA table_info({name})"))
            for (name,) in tables
        }
        rows = {name: db.execute(f"SELECT {columns[name]} FROM {name}") for name in columns}
        return columns, {name: cursor.fetchall() for name, cursor in rows.items()}


@pytest.fixture
def old(tmp_path):
    run_script(path := tmp_path / "old.db", VERSION_1.read_text() + "PRAGMA journal_mode = WAL")
    return path


def test_version_1_still_resumes_and_answers(old):
    state = Sessions(old).start("s1")
    assert (state.game, len(state.moves)) == (2, 1)
    assert run_sql(old, "SELECT result FROM sides WHERE role = 'subject'").rows[0] == ("lost",)


def test_version_1_is_migrated_whole_and_leaves_its_write_ahead_log(old, path):
    columns, rows = contents(old)
    store.create(old)
    assert contents(old, columns)[1] == rows
    assert contents(old)[0] == contents(path)[0]
    assert contents(old)[1]["marks"] == [(1, 10, "decided")]
    with closing(sqlite3.connect(old)) as db:
        assert db.execute("PRAGMA journal_mode").fetchone() == ("delete",)
    assert analyze([old], old, workers=1) == (0, 0, 2)


def test_version_1_is_reported_without_being_changed(old):
    before = old.read_bytes()
    write_report(old, page := old.with_suffix(".html"))
    assert "after move 10 of 10" in page.read_text("utf-8")
    assert "out of date" not in page.read_text("utf-8")
    assert old.read_bytes() == before


def test_a_migration_that_fails_changes_nothing(old):
    run_script(old, "CREATE TABLE marks (of_my_own)")
    before = contents(old)
    with pytest.raises(store.StoreError, match="marks already exists"):
        store.create(old)
    assert contents(old) == before


def test_version_2_keeps_its_marks_and_interruptions(tmp_path):
    run_script(path := tmp_path / "two.db", VERSION_1.with_name("testbed-2.sql").read_text())
    (subject,) = run_probe(path, "subjects").records()
    assert (subject["latency_ms"], subject["interrupted"], subject["marks"]) == (800, 1, 1)
    assert len(Sessions(path).start("s1").moves) == 4


def test_version_2_is_migrated_whole_and_learns_of_its_repeats_and_runs(tmp_path, path):
    run_script(old := tmp_path / "two.db", VERSION_1.with_name("testbed-2-run.sql").read_text())
    columns, rows = contents(old)
    write_report(old, page := tmp_path / "two.html")
    assert "or to whatever the run began from" in page.read_text("utf-8")
    store.create(old)
    assert contents(old, columns)[1] == rows
    assert contents(old)[0] == contents(path)[0]
    repeats = run_sql(old, "SELECT number, repeats FROM games WHERE repeats")
    assert repeats.rows == [(3, 1)]
    assert contents(old)[1]["runs"] == [("tiny,depth=1", "tiny", None)]


def test_version_3_opens_whole_and_its_sessions_go_on(tmp_path, path):
    run_script(old := tmp_path / "three.db", VERSION_1.with_name("testbed-3.sql").read_text())
    columns, rows = contents(old)
    store.create(old)
    assert contents(old, columns)[1] == rows
    assert contents(old)[0] == contents(path)[0]
    assert analyze([old], old, nodes=200, workers=1) == (0, 0, 2)
    (subject,) = run_probe(old, "subjects").records()
    assert (subject["games"], subject["interrupted"], subject["marks"]) == (1, 1, 1)
    assert {row["run"] for row in run_probe(old, "learning").records()} == {"tiny,depth=1"}
    state = Sessions(old).start("s1")
    assert (state.game, len(state.moves)) == (2, 3)
