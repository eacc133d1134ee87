import os
import signal
import socket
import threading

import pytest
from distributed import Client, LocalCluster

import evo
from tests.runs import TINY, write_recipe

LOOPBACK_ONLY = {
    "processes": True,
    "protocol": "tcp",
    "host": "127.0.0.1",
    "dashboard_address": "127.0.0.1:0",
    "worker_dashboard_address": "127.0.0.1:0",
    "scheduler_kwargs": {"dashboard": False},
}


@pytest.fixture(scope="module")
def client():
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **LOOPBACK_ONLY) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.mark.slow
def test_a_worker_killed_in_the_middle_of_a_game_changes_nothing(client, tmp_path):
    last_words = tmp_path / "killed"

    class Assassin(evo.Player):
        def move(self, board):
            if not last_words.exists():
                last_words.write_text(str(os.getpid()))
                os.kill(os.getpid(), signal.SIGKILL)
            return board.allowed_points()[0]

    before = client.run(os.getpid).values()
    settings = TINY | {"generations": 4, "opponents": [Assassin()]}
    remote = evo.train(tmp_path / "remote", scheduler=client.scheduler.address, **settings)
    assert int(last_words.read_text()) in before
    local = evo.train(tmp_path / "local", workers=1, **settings)
    assert (remote.digest, remote.games) == (local.digest, local.games)
    assert remote.promotions == local.promotions


@pytest.mark.slow
def test_a_network_reaches_each_worker_once_and_gives_the_same_digest(client, tmp_path):
    def count_fetches():
        from evo.workers import cluster

        fetch, cluster.fetched = cluster._fetch, []
        cluster._fetch = lambda name: cluster.fetched.append(name) or fetch(name)

    def fetches():
        from evo.workers import cluster

        return cluster.fetched

    client.run(count_fetches)
    settings = TINY | {"genome": "learner", "generations": 2, "population": 32, "networks": 2}
    remote = evo.train(tmp_path / "remote", scheduler=client.scheduler.address, **settings)
    assert remote.digest == evo.train(tmp_path / "local", workers=1, **settings).digest
    for names in client.run(fetches).values():
        assert 0 < len(names) == len(set(names))
    assert not client.list_datasets()


def test_a_scheduler_file_is_waited_for(client, cli, tmp_path, monkeypatch):
    path = tmp_path / "scheduler.json"
    threading.Timer(0.3, client.write_scheduler_file, [path]).start()
    assert cli.json("match", "tg3", "random", "--games", 102, "--scheduler-file", path)["wins"] > 90
    monkeypatch.setattr("evo.workers.cluster.FILE_SECONDS", 0)
    with pytest.raises(evo.EvoError, match="no Dask scheduler has written"):
        evo.match("tg3", "tg1", scheduler=str(tmp_path / "never.json"))


@pytest.mark.slow
def test_the_commands_take_a_scheduler(client, cli, tmp_path):
    on_dask = ("--scheduler", client.scheduler.address)
    for command, key in (
        (("match", "champion", "tg2", "--games", 20), "moves"),
        (("train", write_recipe(tmp_path / "r.toml", generations=2)), "digest"),
    ):
        places = [("--out", tmp_path / name) if key == "digest" else () for name in "ab"]
        remote = cli.json(*command, *places[0], *on_dask)
        assert remote[key] == cli.json(*command, *places[1], "--workers", 1)[key]


def test_tournaments_and_sweeps_give_the_same_results(client, tmp_path):
    places = [{"scheduler": client.scheduler.address}, {"workers": 1}]
    sweep = write_recipe(tmp_path / "sweep.toml")
    head = "training_games = 72\nstages = 1\nseeds = [1]\n[measure]\ngames = 6\n[settings]\n"
    sweep.write_text(head + sweep.read_text())
    for name, place in zip("ab", places, strict=True):
        evo.sweep(sweep, tmp_path / name, **place)
        evo.tournament("tg1", "champion", games=4, save=tmp_path / name / "games.sgf", **place)
    for file in ("results.csv", "games.sgf"):
        assert (tmp_path / "a" / file).read_text() == (tmp_path / "b" / file).read_text()


def test_a_worker_with_other_kernel_code_is_refused(client, caplog):
    def alter_code():
        from evo.workers import cluster

        cluster._code_digest = lambda: "other"

    client.wait_for_workers(2)
    odd_one, other = client.nthreads()
    client.run(alter_code, workers=[odd_one])
    match = evo.match("tg3", "tg1", 200, scheduler=client.scheduler.address)
    assert match.games == evo.match("tg3", "tg1", 200, workers=1).games
    assert f"worker {odd_one} is refused" in caplog.text

    client.run(alter_code, workers=[other])
    with pytest.raises(evo.EvoError, match="different kernel code, and there is no other"):
        evo.match("tg3", "tg1", 20, scheduler=client.scheduler.address)


def test_a_missing_scheduler_gets_one_line(cli, monkeypatch):
    monkeypatch.setattr("evo.workers.cluster.CONNECT_SECONDS", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        assert "no Dask scheduler answers" in cli.error(
            "match", "tg1", "tg2", "--scheduler", address
        )
