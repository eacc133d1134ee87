import csv
import shutil
from html.parser import HTMLParser

import pytest

from evo.api.training import train
from evo.board.points import parse_point
from evo.genome.genome import Genome
from evo.genome.layout import unevolved
from evo.genome.storage import write_genome
from evo.runs.layout import CHAMPIONS, path_of
from evo.testbed import store
from evo.testbed.probes import run_sql
from evo.testbed.sessions import MarkKind, Sessions
from tests.runs import TINY
from tests.subjects import lose_game, win_game

GAME = "f8 a1 g8 a3 h8 a15 i8 o1 j8"
LABELS = ("<b>x</b>", "=1+1", r"$\x$")
QUICK = ("--workers", 1, "--nodes", 500)


@pytest.fixture
def db(tmp_path):
    return tmp_path / "study.db"


@pytest.fixture
def analyze(cli, db):
    def analyze(*arguments):
        return tuple(cli.json("testbed", "analyze", *QUICK, "--db", db, *arguments).values())

    return analyze


@pytest.fixture
def record(tmp_path):
    (file := tmp_path / "game.pos").write_text(GAME)
    return file


@pytest.fixture
def study(db, analyze, monkeypatch):
    sessions = Sessions(db)
    for label in LABELS:
        sessions.start(label)
        lose_game(sessions, label)
        sessions.mark(label, MarkKind.DECIDED)
        sessions.next_game(label)
        win_game(sessions, label, monkeypatch)
    assert analyze(db) == (6, 0, 0)
    return db


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_data(self, data):
        self.texts.append(data)


def tables(db):
    return [run_sql(db, f"SELECT * FROM {table}").rows for table in ("games", "moves", "keys")]


def test_a_record_fills_the_three_tables(analyze, db, record):
    assert analyze(record) == (1, 0, 0)
    assert run_sql(db, "SELECT origin, winner, moves FROM games").rows == [("record", "black", 9)]
    types = run_sql(db, "SELECT movetypach FROM moves WHERE colour = 'black'").rows
    assert types == [("",), ("",), ("open_three",), ("open_four",), ("five",)]
    assert run_sql(db, "SELECT move, kind, fate, point, stones, form FROM keys").rows == [
        (5, "open_three", "used", "i8", "f8 g8 h8", "xxx"),
        (7, "open_four", "used", "j8", "f8 g8 h8 i8", "xxxx"),
    ]


def test_importing_twice_adds_nothing_even_from_a_copy(analyze, db, record):
    analyze(record)
    before = tables(db)
    copy = shutil.copy(record, record.with_name("copy.txt"))
    assert analyze(record, copy, record.parent) == (0, 0, 3)
    assert tables(db) == before


def test_another_rule_replaces_the_analysis(analyze, db, record):
    analyze(record)
    assert analyze(record, "--rule", "renju") == (0, 1, 0)
    assert run_sql(db, "SELECT id, rule FROM games").rows == [(1, "renju")]
    assert list(map(len, tables(db))) == [1, 9, 2]


def test_a_session_game_is_brought_up_to_date_as_it_grows(analyze, db, tmp_path):
    sessions = Sessions(tmp_path / "sessions.db")
    sessions.start("s1")
    assert analyze(sessions.path) == (0, 0, 0)
    sessions.play("s1", parse_point("h8"), 750)
    assert analyze(sessions.path) == (1, 0, 0)
    sessions.mark("s1", MarkKind.NOTICED)
    sessions.play("s1", parse_point("a1"), 900)
    assert analyze(sessions.path) == (0, 1, 0)
    assert analyze(sessions.path) == (0, 0, 1)
    assert run_sql(db, "SELECT black, white, level FROM games").rows == [("s1", "tg1", 1)]
    latencies, noticed = zip(
        *run_sql(db, "SELECT latency_ms, noticed FROM moves").rows, strict=True
    )
    assert (latencies[::2], noticed) == ((750, 900), (0, 1, 0, 0))


def test_labels_stay_text_in_the_report(cli, study):
    cli("testbed", "report", "--db", study)
    page = Page(study.with_suffix(".html"))
    assert set(LABELS) <= set(page.texts)
    assert "b" not in page.tags
    assert page.tags.count("img") == 3


def test_labels_stay_text_in_csv(cli, study, tmp_path):
    cli("testbed", "export", "--db", study, "--out", tmp_path / "csv")
    inert = {"<b>x</b>", "'=1+1", r"$\x$"}
    for table, column in ("games", "black"), ("keys", "maker"), ("session_games", "subject"):
        with (tmp_path / "csv" / f"{table}.csv").open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.DictReader(file))
        assert {row[column] for row in rows} - {"tg1"} == inert
        assert [(len(rows),)] == run_sql(study, f"SELECT count(*) FROM {table}").rows
    printed = cli("testbed", "probe", "borrowing", "--db", study, "--csv")
    assert {row["player"] for row in csv.DictReader(printed.splitlines())} == inert


def test_namesakes_from_two_databases_stay_two_subjects(analyze, cli, db, tmp_path):
    files = [tmp_path / "monday.db", tmp_path / "tuesday.db"]
    for file in files:
        (sessions := Sessions(file)).start("P01")
        lose_game(sessions, "P01")
    assert analyze(*files) == (2, 0, 0)
    assert analyze(shutil.copy(files[1], tmp_path / "backup.db"), files[0]) == (0, 0, 2)
    subjects = cli.json("testbed", "probe", "subjects", "--db", db)["subjects"]
    assert [(row["player"], row["games"]) for row in subjects] == [("P01", 1), ("P01 (2)", 1)]

    with store.writing(db) as results:  # as version 1 left them: one name, and no raw sessions
        results.execute("UPDATE games SET black = 'P01', digest = '' WHERE id = 2")
        results.execute("DELETE FROM session_moves")
        results.execute("DELETE FROM session_games")
    assert analyze(*reversed(files)) == (0, 1, 1)
    assert cli.json("testbed", "probe", "subjects", "--db", db)["subjects"] == subjects


def test_separate_results_hold_the_raw_session_and_follow_its_marks(analyze, cli, db, tmp_path):
    (sessions := Sessions(tmp_path / "sessions.db")).start("s1")
    sessions.mark("s1", MarkKind.NOTICED)
    backup = shutil.copy(sessions.path, tmp_path / "backup.db")
    sessions.play("s1", parse_point("h8"), 750)
    sessions.mark("s1", MarkKind.DECIDED)
    analyze(sessions.path)
    analyze(backup)
    cli("testbed", "export", "--db", db, "--out", tmp_path / "csv")
    assert "1,1,h8,750,0" in (tmp_path / "csv" / "session_moves.csv").read_text("utf-8")
    marks = (tmp_path / "csv" / "session_marks.csv").read_text("utf-8").split()
    assert marks[1:] == ["1,0,noticed", "1,2,decided"]

    sessions.unmark("s1", MarkKind.DECIDED, (1, 2))
    assert analyze(sessions.path) == (0, 1, 0)
    (mark,) = cli.json("testbed", "probe", "marks", "--db", db)["marks"]
    assert (mark["move"], mark["kind"], mark["moves_left"]) == (0, "noticed", 2)


@pytest.mark.parametrize("source", ["study.db", "sessions.db"])
def test_the_report_warns_of_games_newer_than_the_analysis(analyze, cli, db, tmp_path, source):
    def report():
        cli("testbed", "report", "--db", db)
        return " ".join(Page(db.with_suffix(".html")).texts)

    (sessions := Sessions(tmp_path / source)).start("s1")
    sessions.mark("s1", MarkKind.NOTICED)
    analyze(sessions.path)
    fresh = report()
    assert "0 finished games and 1 unfinished" in fresh
    assert "Last analysed on" in fresh
    assert "before the first move" in fresh
    assert "out of date" not in fresh
    for label in "s1", "s2":
        sessions.start(label)
        sessions.play(label, parse_point("h8"), 750)
    assert f"out of date: {source} holds 2 games" in report()


def test_probe_prints_the_papers_two_or_a_query(cli, analyze, db, record):
    analyze(record)
    assert list(cli.json("testbed", "probe", "--db", db)) == ["borrowing", "turning"]
    query = "SELECT char(27) || '[2J' AS code, NULL AS nothing_, 1e999 AS much"
    assert cli("testbed", "probe", "--db", db, "--sql", query).split()[-3:] == ["[2J", "-", "inf"]
    assert cli.json("testbed", "probe", "--db", db, "--sql", query)["sql"][0]["much"] == "inf"


def test_a_runs_champions_are_tested_and_reported(cli, analyze, db, tmp_path):
    folder = tmp_path / "<i>run"
    run = train(folder, generations=2, workers=1, **TINY)
    options = "--games", 2, "--opponent", "tg3"
    games = 2 * len(run.promotions)
    assert analyze(f"{folder},depth=1", *options) == (games, 0, 0)
    assert analyze(f"{folder}@0,depth=1", *options) == (0, 0, 2)
    champions = run_sql(db, "SELECT DISTINCT player, generation FROM sides WHERE role = 'champion'")
    assert champions.rows == [("<i>run,depth=1", generation) for generation in run.promotions]
    unchosen = "SELECT 1 FROM moves JOIN games ON id = game WHERE moves.number <= opening"
    assert run_sql(db, unchosen).rows == []

    namesake = shutil.copytree(folder, tmp_path / "other" / folder.name)
    assert analyze(f"{namesake},depth=1", *options) == (games, 0, 0)
    cli("testbed", "report", "--db", db, "--out", tmp_path / "run.html")
    page = Page(tmp_path / "run.html")
    assert {"What <i>run,depth=1 learnt, and when", "first blocked"} <= set(page.texts)
    assert "i" not in page.tags
    assert "not to evolution" in "".join(page.texts)


@pytest.mark.parametrize("is_from_version_2", [False, True])
def test_a_run_that_is_trained_anew_is_kept_apart(analyze, db, tmp_path, is_from_version_2):
    def tested(*options):
        counts = analyze(f"{folder},depth=1", "--games", 2, "--opponent", "tg3", *options)
        return counts, run_sql(db, "SELECT name FROM runs ORDER BY rowid").rows

    def crown(generation, factor):
        write_genome(path_of(folder, CHAMPIONS, generation), Genome(unevolved() * factor))

    def forget_champions():
        with store.writing(db) as results:
            results.execute("DELETE FROM champions WHERE ?", (is_from_version_2,))

    folder = train(tmp_path / "a", generations=2, workers=1, **TINY).folder
    for generation in range(3):
        crown(generation, 1)
    first = [("a,depth=1",)]
    assert tested() == ((6, 0, 0), first)
    forget_champions()
    assert tested() == ((0, 0, 6), first)

    forget_champions()
    before = tables(db)
    crown(1, 1.2)  # which `--champions 2` does not even test
    both = [*first, ("a (2),depth=1",)]
    assert tested("--champions", 2) == ((4, 0, 0), both)
    assert [new[: len(old)] for old, new in zip(before, tables(db), strict=True)] == before
    assert tested() == ((2, 0, 4), both)


def test_the_report_credits_generation_0_to_what_the_run_began_from(cli, analyze, db, tmp_path):
    run = train(tmp_path / "a", generations=1, start="champion1", workers=1, **TINY)
    analyze(f"{run.folder}@0,depth=1", "--games", 1, "--opponent", "tg1")
    cli("testbed", "report", "--db", db)
    text = "".join(Page(db.with_suffix(".html")).texts)
    assert "The run began from champion1" in text
    assert "not to evolution" not in text


def test_a_bad_source_is_named_and_nothing_is_written(cli, db, record, tmp_path):
    (broken := tmp_path / "broken.pos").write_text("h8 h8")
    (picture := tmp_path / "board.png").write_text("no picture, and no database either")
    (empty := tmp_path / "empty").mkdir()
    for source in broken, picture, empty, tmp_path / "missing.sgf":
        assert source.name in cli.error("testbed", "analyze", record, source, "--db", db)
    assert not db.exists()


def test_other_mistakes_get_one_line(cli, db):
    for command in "probe", "report", "export":
        assert "no database" in cli.error("testbed", command, "--db", db)
    assert not list(db.parent.iterdir())
    Sessions(db)
    assert "no analysed game" in cli.error("testbed", "report", "--db", db)
    assert ".html" in cli.error("testbed", "report", "--db", db, "--out", db)
    assert "no probe" in cli.error("testbed", "probe", "luck", "--db", db)
    assert "one probe" in cli.error("testbed", "probe", "--csv", "--db", db)
    assert "no such column" in cli.error("testbed", "probe", "--sql", "SELECT luck", "--db", db)


@pytest.mark.slow
def test_tournament_games_are_analysed_in_worker_processes(analyze, db, corpus):
    assert analyze(corpus / "games" / "renju", "--rule", "renju", "--workers", 2) == (38, 0, 0)
    assert run_sql(db, "SELECT sum(moves) FROM games").rows == [(len(tables(db)[1]),)]
    # Engines do not let a proven win go, so a miss would be a fault of ours.
    fates = dict(run_sql(db, "SELECT fate, count(*) FROM keys GROUP BY fate").rows)
    assert "missed" not in fates
    assert min(fates["used"], fates["blocked"]) > 50


def test_a_report_or_an_export_replaces_only_its_own_kind(cli, db, analyze, record, tmp_path):
    analyze(record)
    for command, file in (("report", "study.html"), ("export", "study-csv/moves.csv")):
        for _ in range(2):
            cli("testbed", command, "--db", db)
        (tmp_path / file).write_text("mine")
        assert "--force" in cli.error("testbed", command, "--db", db)
        assert (tmp_path / file).read_text() == "mine"
        cli("testbed", command, "--db", db, "--force")
        assert (tmp_path / file).read_text("utf-8") != "mine"
