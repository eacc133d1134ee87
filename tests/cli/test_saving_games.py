"""Games that were played are not lost."""

import json
import shutil
import signal
from pathlib import Path

import pytest

from evo.arena import matches, saving
from evo.cli.main import run
from evo.records.formats import read_records, write_records
from tests.signals import handlers_restored

SMALL = ["--size", "9", "--workers", "1", "--games", "4", "--json"]
COMMANDS = [["match", "tg1", "tg2"], ["tournament", "tg1", "tg2", "tg3", "random"]]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr(matches, "MAX_BATCH_PAIRS", 1)


def before_batch(monkeypatch, number, mishap):
    def play(batch):
        batches.append(batch)
        if len(batches) == number:
            mishap()
        return play_batch(batch)

    batches, play_batch = [], matches.play_batch
    monkeypatch.setattr(matches, "play_batch", play)


def interrupt():
    raise KeyboardInterrupt


def games_in(facts):
    return facts.get("games") or facts["wins"] + facts["draws"] + facts["losses"]


@pytest.mark.parametrize(("command", "batches"), [(COMMANDS[0], 1), (COMMANDS[1], 3)])
def test_ctrl_c_prints_and_saves_the_result_so_far(capsys, monkeypatch, command, batches):
    before_batch(monkeypatch, batches + 1, interrupt)
    assert run([*command, *SMALL, "--save", "games.sgf"]) == 130
    facts = json.loads(capsys.readouterr().out)
    assert games_in(facts) == len(read_records(Path("games.sgf"))) == 2 * batches
    if command[0] == "tournament":
        assert [player["name"] for player in facts["players"]] == ["tg1", "tg2", "tg3"]
        assert facts["plot"] is None


@pytest.mark.parametrize("command", COMMANDS)
def test_ctrl_c_before_any_game_leaves_an_older_file(monkeypatch, command):
    Path("games.sgf").write_text("mine")
    before_batch(monkeypatch, 1, interrupt)
    assert run([*command, *SMALL, "--save", "games.sgf", "--force"]) == 130
    assert Path("games.sgf").read_text() == "mine"


@pytest.mark.parametrize("command", COMMANDS)
def test_ctrl_c_during_the_save_does_not_break_it_off(capsys, monkeypatch, command):
    def write(*arguments):
        monkeypatch.setattr(saving, "write_records", write_records)
        interrupt()

    monkeypatch.setattr(saving, "write_records", write)
    assert run([*command, *SMALL, "--save", "games.sgf"]) == 130
    assert len(read_records(Path("games.sgf"))) == games_in(json.loads(capsys.readouterr().out))


def test_a_save_that_fails_after_ctrl_c_says_where_the_games_went(capsys, monkeypatch):
    Path("stick").mkdir()
    before_batch(monkeypatch, 2, lambda: (shutil.rmtree("stick"), signal.raise_signal(2)))
    with handlers_restored(), pytest.raises(SystemExit, match="130"):
        run([*COMMANDS[0], *SMALL, "--save", "stick/games.sgf"])
    assert "The games are saved in" in capsys.readouterr().err


@pytest.mark.parametrize("command", COMMANDS)
def test_a_save_that_fails_at_the_end_goes_elsewhere(capsys, monkeypatch, command):
    Path("stick").mkdir()
    before_batch(monkeypatch, 1, lambda: shutil.rmtree("stick"))
    assert run([*command, *SMALL, "--save", "stick/games.sgf"]) == 2
    printed = capsys.readouterr()
    refuge = printed.err.partition("saved in ")[2].removesuffix(" instead\n")
    assert len(read_records(Path(refuge))) == games_in(json.loads(printed.out))


@pytest.mark.parametrize("command", COMMANDS)
def test_the_openings_are_not_overwritten(cli, tmp_path, command):
    Path("book.txt").write_text("e5d4\n")
    both = "--openings", "book.txt", "--save", tmp_path / "book.txt"
    assert "being read" in cli.error(*command, *SMALL, *both, "--force")
    assert Path("book.txt").read_text() == "e5d4\n"
