"""Kill a mirrored run at random moments, deleting its folder each time, and check how it ends.

python experiments/measurements/mirror_kills.py [KILLS] [WEED]

WEED is the path of SeaweedFS's program. With it, the mirror is an S3 server on loopback, and s3fs
must be installed. The trainers are forked, so this does not run on Windows.
"""

import json
import multiprocessing
import os
import random
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path

import evo
import evo.runs.mirror

SETTINGS = {
    **{"size": 9, "population": 8, "nodes": 30, "workers": 1},
    **{"playoff_every": 2, "playoff_games": 4, "playoff_nodes": 30},
}
KINDS = {
    "table": {},
    "learner": {"genome": "learner", "strategy": "averaging", "channels": 16, "units": 16},
}
FORKS = multiprocessing.get_context("fork")
KEY, SECRET = "measurement", "only-on-loopback"


def in_a_child(work, *arguments) -> multiprocessing.Process:
    child = FORKS.Process(target=work, args=arguments)
    child.start()
    return child


def train(folder: Path, place: str, kind: str, goal: int, has_trained=None) -> None:
    evo.runs.mirror.LONGEST_INTERVAL = 0  # so that many kills fall in the middle of a copy
    evo.runs.mirror.log.setLevel("ERROR")  # a copy is often still on its way
    tell = has_trained and (lambda _: has_trained.release())
    evo.train(folder, mirror=place, generations=goal, on_progress=tell, **SETTINGS | KINDS[kind])


def check(scratch: Path, place: str, kind: str, kills: int) -> evo.Run:
    folder, rng, reached = scratch / kind, random.Random(0), 0
    train(scratch / f"warm-{kind}", str(scratch), kind, 1)  # the children inherit its kernels
    for _ in range(kills):
        has_trained = FORKS.Semaphore(0)
        trainer = in_a_child(train, folder, place, kind, 10**6, has_trained)
        try:
            for _ in range(rng.choice([0, 1, 3, 5, 8])):  # with none, it may be restoring
                assert has_trained.acquire(timeout=120), "training has hung"
            time.sleep(rng.uniform(0, 0.2))
            assert trainer.is_alive(), "the trainer gave up"
        finally:
            trainer.kill()
            trainer.join()
        with suppress(evo.EvoError):
            reached = max(reached, evo.Run(folder).generation)
        shutil.rmtree(folder, ignore_errors=True)
    has_trained, goal = FORKS.Semaphore(0), reached + 2
    last = in_a_child(train, folder, place, kind, goal, has_trained)
    last.join(600)
    assert last.exitcode == 0
    assert has_trained.get_value() < goal, "the last trainer began again from nothing"
    killed = evo.Run(folder)
    calm = evo.train(scratch / f"calm-{kind}", generations=goal, **SETTINGS | KINDS[kind])
    assert (killed.digest, killed.promotions) == (calm.digest, calm.promotions)
    assert [each.elo for each in killed.curve.ratings] == [each.elo for each in calm.curve.ratings]
    rows = (folder / "history.csv").read_text().splitlines()[1:]
    assert [int(row.partition(",")[0]) for row in rows] == list(range(goal + 1))
    return killed


@contextmanager
def s3_server(weed: str, scratch: Path) -> Iterator[str]:
    """Gives the URL of a folder in a new bucket."""
    credentials = [{"accessKey": KEY, "secretKey": SECRET}]
    identity = {"name": KEY, "credentials": credentials, "actions": ["Admin", "Read", "Write"]}
    (config := scratch / "s3.json").write_text(json.dumps({"identities": [identity]}))
    parts = ("master", "volume", "filer", "s3")
    names = [f"{part}.port{grpc}" for part in parts for grpc in ("", ".grpc")]
    with ExitStack() as held:
        listeners = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in names]
        ports = {name: each.getsockname()[1] for name, each in zip(names, listeners, strict=True)}
    flags = {"ip": "127.0.0.1", "ip.bind": "127.0.0.1", "master.telemetry": "false", **ports}
    flags |= {"dir": scratch, "s3.config": config, "s3.port.iceberg": 0}
    flags |= {"master.volumeSizeLimitMB": 256, "volume.max": 100}
    os.environ.update(
        AWS_ACCESS_KEY_ID=KEY,
        AWS_SECRET_ACCESS_KEY=SECRET,
        AWS_EC2_METADATA_DISABLED="true",
        AWS_ENDPOINT_URL=f"http://127.0.0.1:{ports['s3.port']}",
        NO_PROXY="127.0.0.1",
        no_proxy="127.0.0.1",
    )
    command = [weed, "server", "-s3", *(f"-{name}={value}" for name, value in flags.items())]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=scratch, **quiet) as server:
        try:
            (maker := in_a_child(make_bucket, ports["s3.port"])).join()
            assert maker.exitcode == 0, "the server did not start"
            yield "s3://runs/mirrors"
        finally:
            server.kill()


def make_bucket(port: int) -> None:
    import s3fs

    for _ in range(120):
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            break
        time.sleep(0.5)
    s3fs.S3FileSystem().mkdir("runs")
    s3fs.S3FileSystem().pipe_file("runs/ready", bytes(4096))


if __name__ == "__main__":
    kills, weed = int(sys.argv[1]) if sys.argv[1:] else 20, sys.argv[2:]
    with tempfile.TemporaryDirectory() as name:
        scratch, tempfile.tempdir = Path(name), name  # the killed leave what they unpacked
        with s3_server(*weed, scratch) if weed else nullcontext(f"{scratch}/far") as place:
            for kind in KINDS:
                run = check(scratch, place, kind, kills)
                print(
                    f"A {kind}, killed {kills} times in {run.generation} generations: the same "
                    "digest, champions and curve, and each row once"
                )
