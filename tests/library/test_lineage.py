import shutil
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

import evo
from evo.records.formats import read_records
from tests.runs import TINY

SETTINGS = TINY | {"lineage": True, "save_games_every": 4, "keep": "all", "workers": 1}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    settings = SETTINGS | {"step": 0.3, "aberrance": 0.5, "playoff_games": 60}
    return evo.train(tmp_path_factory.mktemp("lineage") / "run", generations=12, **settings)


def test_every_individual_is_kept_and_the_run_is_the_same(run, tmp_path):
    for generation in range(13):
        checkpoint = run.checkpoint(generation)
        population = checkpoint.population
        facts = population.ids, population.parents, population.births, checkpoint.fitness
        assert [each[1:5] for each in run.lineage(generation)] == list(zip(*facts, strict=True))
    plain = evo.train(tmp_path, generations=2, workers=1, step=0.3, aberrance=0.5, **TINY)
    assert plain.digest == run.checkpoint(2).digest
    assert not {"lineage", "games"} & {path.name for path in tmp_path.iterdir()}
    with pytest.raises(evo.EvoError, match="the setting lineage"):
        plain.ancestry()


def test_an_ancestry_runs_from_a_founder_to_the_champions_nearest(run):
    line, crowned = run.ancestry(), run.promotions[-1]
    assert [each.generation for each in line] == list(range(crowned + 1))
    assert len({each.id for each in line}) > 1
    for elder, heir in pairwise(line):
        assert elder.id == (heir.parent if heir.born == heir.generation else heir.id)
    population = run.checkpoint(crowned).population
    distances = np.linalg.norm(np.log(population.genes) - np.log(run.champion().genes), axis=1)
    assert line[-1].id == population.ids[distances.argmin()]
    assert len(run.ancestry(0)) == 1


def test_an_ancestry_is_listed_and_plotted(run, cli, tmp_path):
    line = run.ancestry()
    table = cli("ancestry", run.folder, "--out", tmp_path / "line.svg").splitlines()[1:]
    assert {int(row.split()[0]): int(row.split()[2]) for row in table} == Counter(
        e.id for e in line
    )
    assert (tmp_path / "line.svg").exists()
    assert cli.json("ancestry", run.folder)["ancestry"] == [each._asdict() for each in line]
    descent = evo.plot_ancestry(run).axes[0].lines[1]
    assert descent.get_ydata().tolist() == [each.fitness for each in line]
    assert "generations 0 to 12" in cli.error("ancestry", run.folder, "--generation", 13)


def test_a_lost_file_shortens_the_line_and_a_damaged_one_is_named(run, tmp_path, caplog):
    copy = evo.Run(shutil.copytree(run.folder, tmp_path / "copy"))
    (copy.folder / "lineage/0000000.csv").unlink()
    assert copy.ancestry() == run.ancestry()[1:]
    assert "no lineage of generation 0" in caplog.text
    (copy.folder / "lineage/0000001.csv").write_text("generation,id\n1")
    with pytest.raises(evo.EvoError, match=r"0000001\.csv is damaged"):
        copy.ancestry()


def test_saved_games_are_those_that_were_scored(tmp_path, monkeypatch):
    monkeypatch.setattr("evo.training.pairings.LEAGUE", 4)
    wins = []

    def note(standings):
        wins.append(standings.wins.tolist())
        return standings.fitness

    run = evo.train(tmp_path, generations=4, opponents=["tg1"], fitness=note, **SETTINGS)
    assert sorted(path.stem for path in tmp_path.glob("games/*")) == ["0000000", "0000004"]
    records = read_records(tmp_path / "games/0000004.sgf")
    names = [f"#{each.id}" for each in run.lineage(4)]
    played = Counter(name for record in records for name in (record.black, record.white))
    won = Counter(getattr(record, record.board().outcome or "draw", None) for record in records)
    assert [played[name] for name in names] == [5] * 8
    assert [won[name] for name in names] == wins[-1]
    assert played.keys() - names == {"tg1", "hall of fame"}
