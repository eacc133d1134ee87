import csv
from collections import defaultdict
from dataclasses import replace

import pytest

from evo.board.points import parse_points
from evo.board.rules import Outcome, Rule
from evo.errors import EvoError
from evo.records import formats, reading
from evo.records.formats import check_writable, parse_records, read_records, write_records
from evo.records.record import Record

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
        # A file is called ROUND_BLACK_WHITE_RESULT, with the players' numbers in their league.
        _, black, white, _ = path.stem.split("_")
        names[record.rule, black].add(record.black)
        names[record.rule, white].add(record.white)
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
        parse_records(text, "a.pos")


def test_play_after_six_in_a_row_can_only_be_standard():
    assert parse_records(SIX_THEN_MORE, "a.pos")[0].rule is Rule.STANDARD
    with pytest.raises(EvoError, match="h8 comes after the end of the game under the freestyle"):
        parse_records(SIX_THEN_MORE, "a.pos", Rule.FREESTYLE)


@pytest.mark.parametrize("name", ["a.sgf", "a.psq", "a.pos"])
def test_an_empty_file_is_refused(name):
    with pytest.raises(EvoError, match=f"{name}: holds no games"):
        parse_records(" \n", name)


@pytest.mark.parametrize(
    ("name", "games", "cause"),
    [
        ("a.psq", 2, "holds one game, not 2"),
        ("a.doc", 1, "must end in one of .sgf"),
        ("missing/a.sgf", 1, "there is no folder"),
        ("folder.sgf", 1, "is a folder"),
        ("a.sgf", 100_001, "at most 100,000 games"),
    ],
)
def test_a_bad_place_to_save_is_refused_beforehand(tmp_path, name, games, cause):
    (tmp_path / "folder.sgf").mkdir()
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
        ("a.psq", "\n" * 2001, "at most 2,000 lines"),
    ],
    ids=lambda value: value[:12],
)
def test_limits_within_a_file(monkeypatch, name, text, cause):
    monkeypatch.setattr(reading, "MAX_GAMES", 2)
    with pytest.raises(EvoError, match=cause):
        parse_records(text, name)
