import csv
import tracemalloc
from collections import defaultdict
from dataclasses import replace

import pytest

from evo.board.points import parse_points
from evo.board.rules import Outcome, Rule
from evo.errors import EvoError
from evo.records import formats, reading, rif, sgf_stones, sgf_syntax
from evo.records.formats import check_writable, read_records, write_records
from evo.records.record import Record
from tests.boards import parse_records

GAME = Record(tuple(parse_points("h8 i9 a1 o15 b12")))
SIX_THEN_MORE = "a1 a3 b1 b3 c1 c3 e1 e3 f1 f3 d1 h8"


def test_gomocup_games_replay_to_their_winners_with_the_right_names(corpus):
    with (corpus / "games/index.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 115
    names = defaultdict(set)
    for row in rows:
        path = corpus / "games" / row["file"]
        (record,) = read_records(path)
        assert (record.rule, record.size) == (row["rule"], int(row["size"]))
        assert len(record.moves) == int(row["moves"])
        assert (record.board().outcome or "") == row["winner_on_board"]
        assert record.result == row["winner_declared"]
        # A file is called ROUND_SEAT1_SEAT2_RESULT, with the players' numbers in their league.
        _, *numbers, _ = path.stem.split("_")
        winning_seat = int(path.read_text().split()[-1][0])
        if winning_seat:
            winner, loser = numbers[:: 1 if winning_seat == 1 else -1]
            names[record.rule, winner].add(getattr(record, record.result))
            names[record.rule, loser].add(
                record.white if record.result == "black" else record.black
            )
        assert [record.black, record.white] == path.read_text().split()[-4:-2]
    assert all(len(seen) == 1 for seen in names.values())


def test_files_saved_by_other_programs_load(corpus):
    (game,) = read_records(corpus / "games/saved_by_piskvork.psq")
    assert (game.size, len(game.moves), game.black) == (20, 16, "pisq7.exe")
    assert game.board().outcome is Outcome.WHITE

    games = read_records(corpus / "games/saved_by_c-gomoku-cli.sgf")
    assert len(games) == 56
    decided = [game for game in games if game.result is not Outcome.DRAW]
    assert len(decided) == 54
    assert all(game.board().outcome is game.result for game in decided)


@pytest.mark.parametrize("suffix", [".sgf", ".psq", ".pos", ".txt", ".SGF"])
def test_a_game_survives_each_format_however_the_file_is_saved(tmp_path, suffix):
    path = tmp_path / f"game{suffix}"
    write_records(path, [GAME])
    assert read_records(path) == [GAME]
    text = path.read_text()
    for variant in (
        f"\ufeff{text}",
        text.replace("\n", "\r"),
        text.replace("\n", " \r\n\r\n"),
        text.upper(),
        text.lower().rstrip(),
    ):
        assert parse_records(variant, path.name) == [GAME]


def test_pos_holds_a_game_a_line_and_takes_its_size_from_the_caller():
    text = "# two games\nh8i9\n\nT20, a1  # corners\n"
    games = parse_records(text, "a.pos", size=20)
    assert games == [Record(tuple(parse_points(moves)), 20) for moves in ("h8i9", "t20a1")]
    with pytest.raises(EvoError, match=r"a\.pos, line 4: t20 is off the 15×15 board"):
        parse_records(text.replace("h8i9", ""), "a.pos")


def test_play_after_six_in_a_row_can_only_be_standard():
    assert parse_records(SIX_THEN_MORE, "a.pos")[0].rule is Rule.STANDARD
    with pytest.raises(EvoError, match="h8 comes after the end of the game under the freestyle"):
        parse_records(SIX_THEN_MORE, "a.pos", Rule.FREESTYLE)


@pytest.mark.parametrize("name", [f"a{suffix}" for suffix in formats.SUFFIXES])
def test_an_empty_file_is_refused(name):
    with pytest.raises(EvoError, match=f"{name}: holds no games"):
        parse_records(" \n", name)


def test_blank_lines_and_comments_cost_no_memory_of_their_own():
    content = b"\n#\n" * 500_000 + b"h8 h8"
    tracemalloc.start()
    with pytest.raises(EvoError, match="line 1000001: h8 is already taken"):
        formats.Reader().parse(content, "a.pos")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 3 * len(content)


@pytest.mark.parametrize(
    ("name", "games", "cause"),
    [
        ("a.rif", 1, "must end in one of .sgf, .psq, .pos, .txt$"),
        ("a.psq", 2, "holds one game, not 2"),
        ("a.doc", 1, "must end in one of .sgf"),
        ("a.sgf", 100_001, "at most 100,000 games"),
    ],
)
def test_a_bad_place_to_save_is_refused_beforehand(tmp_path, name, games, cause):
    with pytest.raises(EvoError, match=cause):
        check_writable(tmp_path / name, games)


def test_a_refused_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "a.pos"
    write_records(path, [GAME])
    with pytest.raises(EvoError, match="without moves"):
        write_records(path, [GAME, replace(GAME, moves=())])
    assert read_records(path) == [GAME]


def test_a_file_past_the_size_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(formats, "MAX_RECORDS_BYTES", 10)
    (tmp_path / "a.pos").write_text("h8i9\n" * 3)
    with pytest.raises(EvoError, match="larger than the limit"):
        read_records(tmp_path / "a.pos")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.pos", "h8\n" * 3, "line 3: past the limit of 2 games"),
        ("a.sgf", "(;)\n" * 3, "line 3: past the limit of 2 games"),
        ("a.pos", "h8" * 5001, "line 1: longer than the limit of 10,000"),
        ("a.sgf", "(" + ";" * 50_001, "line 1: past the limit of 50,000 nodes"),
        ("a.sgf", "(;AB" + "[aa]" * 50_001, "line 1: past the limit of 50,000 nodes"),
        ("a.sgf", "(;C[" + "x" * 1_000_000 + "])", "line 1: a property is longer than the limit"),
        ("a.sgf", "(;" + "(;)" * 5 + ")", "line 1: past the limit of 3 variations"),
        ("a.sgf", "(;AE[aa:oo])" * 2, "line 1: past the limit of 400 points set up"),
        ("a.txt", '[Black "a"]\n' * 3, "line 3: past the limit of 2 games"),
        ("a.txt", "1. " + "-- " * 2000, "line 1: past the limit of 2,000 words"),
        ("a.rif", "<a>" * 33, "line 1: past the limit of 3,000,000 elements, 32 deep"),
        ("a.rif", "<a b='" + "x" * 2_000_000, "line 1: a tag is longer than the limit"),
        ("a.rif", "<game><info>" + "x" * 2_000_000, "line 1: a text is longer than the limit"),
        ("a.rif", "<a>" + "<game/>\n" * 3, "line 3: past the limit of 2 games"),
        ("a.sav", "\n" * 2001, "at most 2,000 lines"),
        ("a.psq", "\n" * 2001, "at most 2,000 lines"),
    ],
    ids=lambda value: value[:12],
)
def test_limits_within_a_file(monkeypatch, name, text, cause):
    monkeypatch.setattr(reading, "MAX_GAMES", 2)
    monkeypatch.setattr(rif, "MAX_ARCHIVE_GAMES", 2)
    monkeypatch.setattr(sgf_stones, "MAX_EDITS", 400)
    monkeypatch.setattr(sgf_syntax, "MAX_VARIATIONS", 3)
    with pytest.raises(EvoError, match=cause):
        parse_records(text, name)
