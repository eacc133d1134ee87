import shutil

import numpy as np

from evo.api.training import train
from evo.genome.features import FEATURE_NAMES
from evo.genome.genome import Genome
from evo.genome.layout import unevolved
from evo.genome.storage import write_genome
from evo.genome.weights import feature_weights
from evo.runs.history import HEADER, TG_COLUMNS, line_of
from evo.runs.run import Run, champion_path
from evo.web import runs
from evo.web.folder import ServedFolder
from tests.web.serving import TINY, refusal


def test_a_run_is_described_as_its_folder_has_it(client, folder):
    genes = unevolved() * np.linspace(0.8, 1.2, len(unevolved()))
    write_genome(champion_path(folder / "tiny", 2), Genome(genes))
    run, shown = Run(folder / "tiny"), client.get("/api/runs/tiny").json()
    assert (shown["generation"], shown["games"], shown["champion"]) == (2, run.games, 2)
    assert shown["fitness"]["best"] == run.history["best"].tolist()
    assert (shown["tg"]["generation"], shown["tg"]["tg3"]) == ([0], [run.history["tg3"][0]])
    assert run.tg_scores == {}  # this champion was never measured
    panels = {panel["name"]: panel["lines"] for panel in shown["panels"]}
    assert panels["diversity"][0]["y"] == run.history["diversity"].tolist()
    assert [line["label"] for line in panels["tg"]] == ["tg1", "tg2", "tg3"]
    four = feature_weights(genes, "waiter")[FEATURE_NAMES.index("four")]
    assert shown["weights"]["waiter"]["four"][-1] == four
    assert client.get("/api/runs/tiny?seen=2").json() == {"generation": 2}


def test_a_stamp_lasts_until_the_run_is_trained_anew(client, folder):
    stamp = client.get("/api/runs/tiny").json()["stamp"]
    assert client.get(f"/api/runs/tiny?stamp={stamp}").json() == {"generation": 2}
    shutil.rmtree(folder / "tiny")
    run = train(folder / "tiny", generations=2, games=2, **TINY)
    assert client.get(f"/api/runs/tiny?stamp={stamp}").json()["games"] == run.games


def test_a_score_that_was_not_measured_is_absent(client, folder):
    rows = [dict.fromkeys(TG_COLUMNS, 0.5), {}, dict.fromkeys(TG_COLUMNS[-3:], 0.9)]
    lines = (line_of(row | {"generation": number}) for number, row in enumerate(rows))
    (folder / "tiny" / "history.csv").write_text(HEADER + "".join(lines))
    tg = client.get("/api/runs/tiny").json()["tg"]
    assert (tg["generation"], tg["tg1"], tg["tg3"]) == ([0, 2], [0.5, None], [0.5, 0.9])


def test_a_long_history_is_thinned_but_keeps_its_ends(client, monkeypatch):
    monkeypatch.setattr(runs, "MOST_ROWS", 2)
    assert client.get("/api/runs/tiny").json()["fitness"]["generation"] == [0, 2]


def test_runs_are_found_in_subfolders_and_alone(client, folder):
    shutil.copytree(folder / "tiny", folder / "sweep" / "rate 0.1@2")
    assert client.get("/api/players").json()["runs"] == ["sweep/rate 0.1@2", "tiny"]
    assert client.get("/api/runs/sweep/rate 0.1@2").is_success
    assert list(ServedFolder(folder / "tiny").runs()) == ["tiny"]
    assert ServedFolder(folder / "missing").runs() == {}


def test_a_run_that_has_only_just_begun_says_so(client, folder):
    (folder / "new").mkdir()
    shutil.copy(folder / "tiny" / "run.json", folder / "new")
    assert "no generation has finished yet" in refusal(client.get("/api/runs/new"))
