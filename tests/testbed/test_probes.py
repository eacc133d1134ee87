import pytest

from evo.board.points import parse_points
from evo.board.rules import Colour
from evo.records.record import Record
from evo.report.testbed.page import write_report
from evo.testbed import probes, store
from evo.testbed.analysis import import_games
from evo.testbed.probes import ProbeError, run_probe, run_sql
from evo.testbed.sources import Entry, Origin
from evo.testbed.subjects import read_subjects
from evo.workers import start_workers

# Black makes an open three, and then wins with it, is blocked, or lets it go.
ROW = "f8 a1 g8 a3 h8 a15 i8 o1 j8"
COLUMN = "h6 a1 h7 a3 h8 a15 h9 o1 h10"
DIAGONAL = "f6 a1 g7 a3 h8 a15 i9 o1 j10"
OTHER_COLUMN = COLUMN.replace("a3", "a5")
CROSSING = "i8 a1 j8 a3 h9 a15 h10 o1 h8 g8 h7 h6 h11"
BLOCKED = "f8 a1 g8 a3 h8 i8 o15"
MISSED = "f8 a1 g8 a3 h8 a15 o15"


def database(folder, games, origin=Origin.SESSION):
    """Each game is its moves, the learner's colour, and for a run the generation."""
    entries = []
    for number, (moves, colour, *generation) in enumerate(games, 1):
        learner = Colour[colour.upper()]
        names = ("learner", "other") if learner is Colour.BLACK else ("other", "learner")
        record = Record(tuple(parse_points(moves)), 15, None, *names)
        facts = {"learner": learner, "generation": next(iter(generation), None)}
        entries.append(Entry(str(number), origin, "test", number, record, **facts))
    store.create(path := folder / "probed.db")
    import_games(path, entries, 200, start_workers(1))
    return path


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    games = [(ROW, "white"), (COLUMN, "black"), (ROW, "black"), (OTHER_COLUMN, "black")]
    games += [(DIAGONAL, "black"), (DIAGONAL, "white")]
    return database(tmp_path_factory.mktemp("study"), games)


def test_a_key_is_borrowed_only_if_the_opponent_used_it_first(study):
    (row,) = run_probe(study, "borrowing").records()
    assert (row["player"], row["shown"], row["borrowed"], row["found_alone"]) == (
        "learner",
        1,
        1,
        1,
    )


def test_a_borrowed_key_is_turned_if_no_opponent_used_it_that_way(study):
    (row,) = run_probe(study, "turning").records()
    assert (row["borrowed_uses"], row["as_shown"], row["turned"]) == (3, 1, 2)


def test_attention_outcomes_and_progress_follow_the_learner(study):
    def own(probe):
        return [row for row in run_probe(study, probe).records() if row["player"] == "learner"]

    (attention,) = own("attention")
    assert attention["straight_share"] == pytest.approx(9 / attention["straight_offered"], abs=1e-4)
    assert attention["diagonal_share"] == pytest.approx(3 / attention["diagonal_offered"], abs=1e-4)
    outcomes = [(row["result"], row["games"], row["nfpmach"]) for row in own("outcomes")]
    assert outcomes == [("won", 4, 0.6), ("lost", 2, 0)]
    assert [row["nfpmach"] for row in own("progress")] == [0, 0.6, 0.6, 0.6, 0.6, 0]


def test_onsets_give_the_generation_in_which_a_key_is_first_used_and_blocked(tmp_path):
    games = [(ROW, "black", 30)] * 3 + [(BLOCKED, "white", 40)] * 3
    games += [(MISSED, "black", 0), (ROW, "white", 0), (ROW, "black", 10), (BLOCKED, "white", 20)]
    games += [(ROW, "black", 20), (MISSED, "black", 20)] * 3
    path = database(tmp_path, games, Origin.RUN)
    assert run_probe(path, "onsets").rows == [("learner", "open_three", 10, 30, 20, 40)]
    first, _, third, *_ = run_probe(path, "generations").rows
    assert first == ("learner", 0, "open_three", 2, 0, 1, 0, 1)
    assert third == ("learner", 20, "open_three", 7, 3, 3, 1, 0)


def test_a_subjects_row_agrees_with_the_borrowing_probes(study):
    (row,) = run_probe(study, "subjects").records()
    counts = [row[column] for column in ("games", "won", "used", "first_used", "let_through")]
    assert (counts, row["borrowed"]) == ([6, 4, 4, 2, 2], 1)
    with store.reading(study) as db:
        (key,) = read_subjects(db)[0].borrowings
    assert (key.form, key.shown_in, key.used_in, key.turned) == ("xxx", 1, [2, 3, 4], 2)


def test_a_runs_report_dates_a_rise_and_tells_no_chance_from_not_learnt(tmp_path):
    games = [(MISSED, "black", 0), (MISSED, "black", 8), (ROW, "black", 16)] * 9
    games += [(ROW, "black", 8), (ROW, "white", 16)] * 5
    games += [(MISSED, "black", 0)] * 3 + [(ROW, "black", 0), (ROW, "black", 16)] * 6
    path = database(tmp_path, games, Origin.RUN)
    lessons = {row[1:3]: row[3:] for row in run_probe(path, "learning").rows}
    assert lessons["open_three", "use"] == ("rose", 26, 47, 16, 11, 32)
    assert lessons["open_three", "block"][:3] == ("not_learnt", 0, 5)
    assert lessons["four_three", "block"][:3] == ("no_chance", 0, 0)
    write_report(path, page := tmp_path / "run.html")
    assert "rose at generation 16" in page.read_text("utf-8")
    assert "not learnt: 0 of 5" in page.read_text("utf-8")


def test_the_later_steps_of_a_win_count_as_uses_but_not_as_blocks_let_through(tmp_path):
    path = database(tmp_path, [(CROSSING, "black", 5), (CROSSING, "white", 5)], Origin.RUN)
    counts = {row["kind"]: row for row in run_probe(path, "generations").records()}
    assert (counts["crossed_threes"]["used"], counts["crossed_threes"]["let_through"]) == (1, 1)
    assert (counts["open_three"]["used"], counts["open_three"]["let_through"]) == (1, 0)


def test_a_stage_that_counts_as_a_use_can_be_borrowed(tmp_path):
    path = database(tmp_path, [(ROW, "white"), (CROSSING, "black")])
    (subject,), (borrowing,), (turning,) = (
        run_probe(path, probe).records() for probe in ("subjects", "borrowing", "turning")
    )
    assert (subject["used"], subject["borrowed"]) == (2, 1)
    assert (borrowing["borrowed"], borrowing["found_alone"], turning["turned"]) == (1, 1, 1)


@pytest.mark.parametrize(
    ("second", "colour", "repeats"),
    [
        (ROW, "black", 1),
        ("h6 a1 h7 c1 h8 o1 h9 a15 h10", "black", 1),  # mirrored in the diagonal
        ("f8 a1 g8 a3 h8 a15 i8 j8 e8", "black", 1),  # finished at the other end
        (ROW, "white", None),
        (ROW.replace("a15", "b15"), "black", None),  # another defence
        ("f8 a1 g8 a3 h8 a15 i8 o1", "black", None),  # left too soon to tell
        ("f8 a1 g8 a3 h8 a15 i8 o1 o2", "black", None),  # the five was missed
    ],
)
def test_a_game_repeats_one_that_went_the_same_way(tmp_path, second, colour, repeats):
    path = database(tmp_path, [(ROW, "black"), (second, colour)])
    assert run_sql(path, "SELECT repeats FROM games ORDER BY number").rows == [(None,), (repeats,)]


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM games",
        "DROP TABLE keys",
        "WITH one AS (SELECT 1) UPDATE games SET black = 'x'",
        "CREATE TEMP TABLE notes (note)",
        "PRAGMA query_only = OFF",
        "COMMIT",
        "SELECT 1; DELETE FROM games",
        "ATTACH '{folder}/more.db' AS more",
        "VACUUM INTO '{folder}/more.db'",
    ],
)
def test_a_probe_can_only_read(study, query):
    before = study.read_bytes()
    with pytest.raises(ProbeError):
        run_sql(study, query.format(folder=study.parent))
    assert study.read_bytes() == before
    assert list(study.parent.iterdir()) == [study]


def test_a_probe_that_never_ends_is_stopped(study, monkeypatch):
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT {} FROM n"
    monkeypatch.setattr(probes, "MAX_ROWS", 10)
    with pytest.raises(ProbeError, match="10 rows"):
        run_sql(study, endless.format("i"))
    monkeypatch.setattr(probes, "MAX_SECONDS", 0)
    with pytest.raises(ProbeError, match="0 seconds"):
        run_sql(study, endless.format("max(i)"))


def test_a_users_sql_file(study, tmp_path):
    file = tmp_path / "Mine.SQL"
    file.write_bytes("\ufeff-- How many?\r\nselect count(*) as n from games;\r\n\r\n".encode())
    assert run_probe(study, str(file)) == ("How many?", ("n",), [(6,)])


@pytest.mark.parametrize(
    ("body", "outcome"),
    [
        ("return db.execute('SELECT count(*) AS n FROM games')", [{"n": 6}]),
        ("yield {'n': len(db.execute('SELECT * FROM games').fetchall())}", [{"n": 6}]),
        ("db.execute('DELETE FROM games')", "may only read"),
        ("return 1 / 0", "line 2: ZeroDivisionError"),
    ],
)
def test_a_users_python_file(study, tmp_path, body, outcome):
    file = tmp_path / "mine.py"
    file.write_text(f"def probe(db):\n    {body}\n")
    if isinstance(outcome, list):
        assert run_probe(study, str(file)).records() == outcome
    else:
        with pytest.raises(ProbeError, match=outcome):
            run_probe(study, str(file))
