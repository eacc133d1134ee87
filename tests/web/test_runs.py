import shutil

from evo.api.training import train
from evo.genome.features import FEATURE_NAMES
from evo.genome.weights import feature_weights
from evo.runs.lock import locked
from evo.runs.run import Run
from evo.web.folder import ServedFolder
from tests.web.serving import TINY


def test_a_run_is_described_as_its_folder_has_it(client, folder):
    run, shown = Run(folder / "tiny"), client.get("/api/runs/tiny").json()
    assert (shown["generation"], shown["games"], shown["champion"]) == (
        2,
        run.games,
        run.promotions[-1],
    )
    panels = {panel["name"]: panel["lines"] for panel in shown["panels"]}
    assert panels["diversity"][0]["y"] == run.history["diversity"].tolist()
    assert [line["label"] for line in panels["tg"]] == ["tg1", "tg2", "tg3"]
    four = feature_weights(run.latest.centre, "waiter")[FEATURE_NAMES.index("four")]
    assert shown["centre_weights"]["waiter"]["four"][-1] == four


def test_a_stamp_lasts_until_the_run_is_trained_anew(client, folder):
    stamp = client.get("/api/runs/tiny").json()["stamp"]
    assert client.get(f"/api/runs/tiny?stamp={stamp}").json() == {"generation": 2}
    shutil.rmtree(folder / "tiny")
    run = train(folder / "tiny", generations=2, games=2, **TINY)
    assert client.get(f"/api/runs/tiny?stamp={stamp}").json()["games"] == run.games


def test_runs_are_found_in_subfolders_and_alone(client, folder):
    shutil.copytree(folder / "tiny", folder / "sweep" / "rate 0.1@2")
    assert client.get("/api/players").json()["runs"] == ["sweep/rate 0.1@2", "tiny"]
    assert client.get("/api/runs/sweep/rate 0.1@2").is_success
    assert list(ServedFolder(folder / "tiny").runs()) == ["tiny"]
    assert ServedFolder(folder / "missing").runs() == {}


def test_a_run_that_has_only_just_begun_is_no_error(client, folder):
    (folder / "new").mkdir()
    shutil.copy(folder / "tiny" / "run.json", folder / "new")
    with locked(folder / "new", "trainer"):
        shown = client.get("/api/runs/new").json()
    assert (shown["state"], shown["generation"]) == ("training", None)


def test_what_a_run_has_lost_reaches_the_page(client, folder):
    assert client.get("/api/runs/tiny").json()["warnings"] == []
    (folder / "tiny" / "history.csv").unlink()
    (folder / "tiny" / "ratings" / "0000000.json").write_text("{")
    warnings = " ".join(client.get("/api/runs/tiny?with=gone").json()["warnings"])
    for cause in ("history.csv lacks 3", "0000000.json is damaged", "no run 'gone'"):
        assert cause in warnings
