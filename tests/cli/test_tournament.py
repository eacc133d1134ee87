import shutil

import pytest

import evo
from evo.records.formats import read_records

SMALL = ("--size", 9, "--workers", 1, "--games", 6)


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run():
    """A run whose champion changed in generations 1, 2, 3 and 5."""
    tiny = {"size": 9, "population": 4, "nodes": 20, "playoff_games": 2, "playoff_nodes": 20}
    champions = evo.train("bred", generations=6, workers=1, **tiny).folder / "champions"
    for later in sorted(champions.iterdir())[1:]:
        later.unlink()
    for generation in (1, 2, 3, 5):
        shutil.copy(champions / "0000000.json", champions / f"{generation:07d}.json")
    return "bred"


def names(facts):
    return [player["name"] for player in facts["players"]]


def test_a_round_robin_is_the_matches_of_every_pair(cli, tmp_path):
    facts = cli.json("tournament", "tg1", "random", "tg3", *SMALL, "--save", "all.sgf")
    alone = cli.json("match", "tg1", "tg3", *SMALL)
    assert facts["cross_table"][0] == [None, 1, alone["score"]]
    assert facts["cross_table"][2] == [1 - alone["score"], 1, None]
    anchor, random, tg3 = facts["players"]
    assert (anchor["elo"], random["losses"], tg3["wins"]) == (0, 12, 6 + alone["losses"])
    assert random["elo_low"] < random["elo"] < random["elo_high"] < 0
    saved = read_records(tmp_path / "all.sgf")
    assert len(saved) == facts["games"] == 18
    assert (saved[-1].black, saved[-1].white) == ("tg3", "random")
    assert (tmp_path / facts["plot"]).read_bytes().startswith(b"\x89PNG")


def test_a_gauntlet_prints_a_ranked_table_with_gaps(cli):
    lines = cli("tournament", "random", "tg1", "tg2", "--gauntlet", *SMALL).splitlines()
    assert lines[1].split()[-3:] == ["-", "-", "1.00"]
    assert lines[3].split() == ["3", "random", "0", "0.000", "0.00", "0.00", "-"]


def test_a_short_file_of_openings_repeats_games(cli, tmp_path):
    (tmp_path / "one.txt").write_text("e5d4\n")
    printed = cli("tournament", "tg1", "tg2", "tg3", *SMALL, "--openings", "one.txt")
    assert "12 games repeated" in printed


def test_a_run_enters_the_generations_that_changed_its_champion(cli, run):
    facts = cli.json("tournament", f"{run}/,nodes=20", *SMALL)
    assert names(facts) == [f"bred@{generation},nodes=20" for generation in (0, 1, 2, 3, 5)]
    facts = cli.json("tournament", "tg1", f"{run},depth=1", "--champions", 3, "--gauntlet", *SMALL)
    assert names(facts) == ["tg1", "bred@0,depth=1", "bred@2,depth=1", "bred@5,depth=1"]


def test_the_function_takes_players_and_plots_only_when_asked(tmp_path):
    result = evo.tournament(evo.player("tg2"), "random", games=2, size=9, workers=1)
    assert isinstance(result, evo.Tournament)
    assert result.score("random", "tg2") == 0
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["tg1"], "takes 2 to 64 players, not 1"),
        (["tg1", "tg2", "TG1"], "tg1 is entered more than once"),
        (["tg1", "nobody"], "no player or run 'nobody'"),
        (["tg1", "tg2", "--games", 0], "games must be from 1"),
        (["tg1", "tg2", "tg3", "--games", 400_000], "from 1 to 333,333"),
        (["tg1", "tg2", "--champions", 3], "needs a run's folder"),
        (["tg1", "tg2", "--plot", "a.bmp"], "must end in"),
        (["tg1", "tg2", "--plot", "nowhere/a.png"], "there is no folder"),
        (["tg1", "tg2", "--save", "a.psq"], "holds one game"),
    ],
)
def test_mistakes_are_named_before_anything_is_written(cli, tmp_path, arguments, cause):
    assert cause in cli.error("tournament", *arguments)
    assert not list(tmp_path.iterdir())
