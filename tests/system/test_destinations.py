import shutil
from pathlib import Path

import pytest
from matplotlib.figure import Figure

import evo
from evo.errors import SettingError
from evo.system.destinations import GAMES, GENOME, PLOT, FileKind, destination
from tests.runs import TINY

GAME = "(;GM[4]SZ[9];B[ee];W[ff])"
SMALL = ["--size", 9, "--workers", 1, "--games", 2]
SAVERS = [
    ["match", "tg1", "tg2", *SMALL],
    ["tournament", "tg1", "tg2", *SMALL],
    ["replay", "game.sgf"],
    ["review", "game.sgf", "--player", "unevolved,nodes=20"],
]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("game.sgf").write_text(GAME)


@pytest.mark.parametrize("command", SAVERS, ids=lambda command: command[0])
def test_games_are_replaced_only_by_force(cli, command):
    Path("old.sgf").write_text("(;GM[4])")
    assert "--force" in cli.error(*command, "--save", "old.sgf")
    assert Path("old.sgf").read_text() == "(;GM[4])"
    cli(*command, "--save", "old.sgf", "--force")
    assert ";B[" in Path("old.sgf").read_text()


def test_the_refusal_comes_before_the_games():
    played = []
    with pytest.raises(evo.EvoError, match="exists"):
        evo.match("tg1", "tg2", 2, save="game.sgf", on_progress=played.append)
    assert not played


def test_a_file_that_appears_during_a_match_is_kept(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with pytest.raises(evo.EvoError, match="The games are saved in"):
        evo.match(
            "tg1", "tg2", 2, save="a.sgf", on_progress=lambda _: shutil.copy("game.sgf", "a.sgf")
        )
    assert Path("a.sgf").read_text() == GAME


@pytest.mark.parametrize(
    ("name", "another_kind"),
    [("a.png", b"\x89PNG\r\n\x1a\n a photo"), ("a.svg", b"<svg/>"), ("a.pdf", b"%PDF-1.4\n%paper")],
)
def test_a_plot_replaces_a_plot_and_no_other_picture(name, another_kind):
    Figure(figsize=(1, 1)).savefig(name)
    assert destination(name, PLOT) == Path(name)
    Path(name).write_bytes(another_kind)
    with pytest.raises(SettingError, match="is not a plot"):
        destination(name, PLOT)
    assert destination(name, PLOT, force=True) == Path(name)


def test_a_genome_replaces_a_genome_and_no_other_json():
    evo.player("unevolved").save("run.json")
    assert destination("run.json", GENOME) == Path("run.json")
    Path("notes.json").write_text('{"genes": []}')
    with pytest.raises(SettingError, match="is not a genome"):
        destination("notes.json", GENOME)


def test_an_empty_file_is_no_loss():
    Path("made.sgf").touch()
    assert destination("made.sgf", GAMES) == Path("made.sgf")


def test_not_even_force_replaces_what_is_being_read():
    Path("link.sgf").symlink_to("game.sgf")
    with pytest.raises(SettingError, match="being read"):
        destination("link.sgf", GAMES, force=True, sources=["game.sgf"])


def test_only_training_writes_a_runs_own_files():
    evo.train("r", generations=1, workers=1, lineage=True, save_games_every=1, **TINY)
    Path("link.json").symlink_to("r/run.json")
    own = [path for path in Path("r").rglob("[!.]*") if path.is_file()]
    for path in [*own, Path("link.json"), Path("r/champions/0000099.json")]:
        with pytest.raises(SettingError, match="belongs to a run"):
            destination(path, FileKind("a file", (path.suffix,)), force=True)
    assert destination("r/fitness.png", PLOT) and destination("r/games/mine.sgf", GAMES)
