"""The manual's own commands, run as they stand there but on small runs."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import evo
from evo.records.record import Record
from evo.records.sgf import sgf_text
from tests.runs import write_recipe

ROOT = Path(__file__).parents[1]
STAND_INS = {
    "hostname": "echo 127.0.0.1",
    "srun": 'shift; exec "$@"',
    "dask": f'exec {shlex.quote(sys.executable)} -m dask "$@"',
    "evo-gomoku": f'exec {shlex.quote(sys.executable)} -m evo "$@" --generations 1',
}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("page", "last_run"), [("README.md", "long"), ("docs/tutorial.md", "bold")]
)
def test_the_commands_of_a_page_run(cli, tmp_path, monkeypatch, page, last_run):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("builtins.input", lambda *_: "quit")
    monkeypatch.setattr("uvicorn.Server.run", lambda *_, **__: None)
    Path("game.sgf").write_text(sgf_text([Record(tuple(evo.parse_points("h8 h9 i8")))]))
    small = "--generations 1 --population 4 --nodes 20 --set playoff_games=2 --workers 1"
    extras = {"train": small, "match": "--games 2", "serve": "--port 0"}
    text = (ROOT / page).read_text("utf-8")
    commands = [
        shlex.split(line) for line in re.findall("^uv run evo-gomoku ([^#\n]+)", text, re.M)
    ]
    assert len(commands) > 8
    for words in commands:
        cli(*words, *extras.get(words[0], "").split())
    assert evo.Run(f"populations/{last_run}").generation == 1


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="it needs bash")
def test_two_slurm_jobs_share_a_node(tmp_path):
    """With a stand-in for `srun`, which starts one task."""
    page = (ROOT / "docs/guides/cluster.md").read_text("utf-8")
    (script,) = re.findall(r"```sh\n(#!/bin/bash.*?)```", page, re.S)
    for name, body in STAND_INS.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / name).chmod(0o755)
    jobs = {}
    for number in "12":
        (folder := tmp_path / f"job{number}").mkdir()
        write_recipe(folder / "cluster")
        environment = os.environ | {
            "PATH": f"{tmp_path}:{os.environ['PATH']}",
            "SLURM_JOB_ID": number,
        }
        jobs[folder] = subprocess.Popen(
            ["bash", "-c", script], cwd=folder, env=environment, stderr=subprocess.PIPE, text=True
        )
    addresses = set()
    for folder, job in jobs.items():
        log = job.communicate(timeout=200)[1]
        assert job.returncode == 0, log
        assert evo.Run(folder / "populations/big").generation == 1
        addresses |= set(re.findall(r"Registered to:\s+(\S+)", log))
    assert len(addresses) == 2
