import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time

import numpy as np
import pytest
from distributed import Client, LocalCluster, Status, get_worker

import evo
from evo.workers import start_workers
from evo.workers.base import OutOfTimeError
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


@pytest.fixture
def impatient(monkeypatch):
    for module in ("cluster", "scheduler"):
        monkeypatch.setattr(f"evo.workers.{module}.LOOK_SECONDS", 0.05)


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def ending_at(workers, caplog, words):
    """Let the deadline come as soon as the log has these words."""

    def watch():
        try:
            eventually(lambda: words in caplog.text)
        finally:
            workers.deadline = 0

    threading.Thread(target=watch, daemon=True).start()
    return pytest.raises(OutOfTimeError)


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
    eventually(lambda: not client.list_datasets())


@pytest.mark.slow
def test_a_model_trains_on_dask_as_it_does_here(client, tmp_path):
    def lead(genes, mine, theirs, board):
        return 100 * (genes[0] - 0.5) * (mine[3] - theirs[3])

    shared = TINY | {"model": evo.Model(lead, genes=1), "generations": 3, "aberrance": 0.5}
    there = evo.train(tmp_path / "there", scheduler=client.scheduler.address, **shared)
    assert there.digest == evo.train(tmp_path / "here", workers=1, **shared).digest


def test_a_scheduler_file_is_waited_for(client, cli, tmp_path, monkeypatch):
    path = tmp_path / "scheduler.json"
    monkeypatch.setattr("evo.workers.scheduler.FILE_SECONDS", 30)
    # The client's own writer fails on the metrics of workers that have just been busy.
    threading.Timer(
        0.3, path.write_text, [json.dumps({"address": client.scheduler.address})]
    ).start()
    assert cli.json("match", "tg3", "random", "--games", 102, "--scheduler-file", path)["wins"] > 90
    monkeypatch.setattr("evo.workers.scheduler.FILE_SECONDS", 0)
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


def test_a_paused_worker_is_named_and_its_tasks_go_to_the_others(client, impatient, caplog):
    def set_status(name, dask_worker):
        dask_worker.memory_manager.memory_pause_fraction = False  # or it would go on by itself
        dask_worker.status = Status[name]

    def pause_the_first(number):
        if (worker := get_worker()).address == first:
            worker.loop.add_callback(set_status, "paused", worker)
        return number

    client.wait_for_workers(2)
    first, _ = client.nthreads()
    try:
        with start_workers(scheduler=client.scheduler.address) as workers:
            workers.deadline = time.monotonic() + 60
            assert list(workers.map(pause_the_first, range(20))) == list(range(20))
            client.run(set_status, "paused")
            eventually(lambda: not client.sync(client.scheduler.ncores_running))
            with ending_at(workers, caplog, "paused 2 of 2"):
                list(workers.map(abs, [1]))
    finally:
        client.run(set_status, "running")
    assert "paused 2 of 2 workers for lack of memory" in caplog.text


def test_with_no_workers_it_says_so_and_keeps_its_deadline(impatient, caplog):
    with (
        LocalCluster(n_workers=0, **LOOPBACK_ONLY) as empty,
        start_workers(scheduler=empty.scheduler_address) as workers,
        ending_at(workers, caplog, "Waiting for workers"),
    ):
        list(workers.map(abs, [1]))
    assert "Waiting for workers" in caplog.text


def test_a_stalled_scheduler_holds_up_neither_the_deadline_nor_the_end(impatient, caplog):
    may_go_on = threading.Event()
    with LocalCluster(n_workers=0, **LOOPBACK_ONLY) as stalled:
        try:
            with start_workers(scheduler=stalled.scheduler_address) as workers:
                stalled.loop.add_callback(may_go_on.wait, 100)
                began = time.monotonic()
                with ending_at(workers, caplog, "to answer"):
                    list(workers.map(len, [np.zeros(50_000)]))
        finally:
            may_go_on.set()
    assert "to answer" in caplog.text
    assert time.monotonic() < began + 100


@pytest.mark.slow
def test_a_killed_trainers_parcels_leave_the_scheduler(client):
    script = (
        "import sys, numpy; from evo.workers import start_workers;"
        "workers = start_workers(scheduler=sys.argv[1]);"
        "print(*workers.map(len, [numpy.zeros(50_000)]), flush=True); input()"
    )
    client.publish_dataset(b"another's", name="kept")
    command = [sys.executable, "-c", script, client.scheduler.address]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as trainer:
        eventually(lambda: len(client.list_datasets()) == 2)
        trainer.kill()
    eventually(lambda: list(client.list_datasets()) == ["kept"])
    client.unpublish_dataset("kept")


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


@pytest.mark.parametrize("is_stalled", [False, True])
def test_a_missing_scheduler_gets_one_line(cli, monkeypatch, is_stalled):
    monkeypatch.setattr("evo.workers.scheduler.CONNECT_SECONDS", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        if is_stalled:
            unused.listen()
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        assert "no Dask scheduler answers" in cli.error(
            "match", "tg1", "tg2", "--scheduler", address
        )
