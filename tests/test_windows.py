"""The engine, training and a pipe under Wine.

EVO_WINDOWS_PYTHON names a program that runs a Windows Python, which has our dependencies.
"""

import json
import os
import subprocess
from pathlib import Path

import pytest

from evo.api.training import train

WINDOWS_PYTHON = os.environ.get("EVO_WINDOWS_PYTHON", "")
PATIENCE = 600  # seconds; the first run compiles
RECIPE = {"population": 4, "size": 9, "playoff_games": 4, "playoff_nodes": 50, "generations": 2}

pytestmark = pytest.mark.skipif(not WINDOWS_PYTHON, reason="EVO_WINDOWS_PYTHON is not set")


def windows(*arguments):
    """Wine gives Python its standard streams only if all three are pipes."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [WINDOWS_PYTHON, "-m", *map(str, arguments)]
    return subprocess.Popen(command, cwd=Path(__file__).parents[1], **pipes)


def output_of(*arguments):
    with windows("evo", *arguments) as process:
        printed, complaints = process.communicate(timeout=PATIENCE)
    assert process.returncode == 0, complaints
    return printed


def test_the_engine_loads_its_search_while_the_manager_is_silent():
    with windows("evo.cli.pbrain", "--player", "champion,depth=3") as engine:
        engine.stdin.write(f"START 15\r\nINFO timeout_turn {PATIENCE}000\r\nTURN 7,7\r\n".encode())
        engine.stdin.flush()
        lines = []
        while (line := engine.stdout.readline()) and not line[:1].isdigit():
            lines.append(line)
        engine.communicate(b"END\r\n", PATIENCE)
    assert lines[-1].startswith(b"MESSAGE depth 3")
    assert engine.returncode == 0


def test_training_in_two_workers_gives_the_digest_that_it_does_here(tmp_path):
    recipe = tmp_path / "recipe.toml"
    recipe.write_text("".join(f"{name} = {value}\n" for name, value in RECIPE.items()))
    printed = output_of("train", recipe, "--out", tmp_path / "my run", "--workers", 2, "--json")
    assert json.loads(printed)["digest"] == train(tmp_path / "here", workers=1, **RECIPE).digest


def test_a_name_outside_the_code_page_passes_through_a_pipe(tmp_path):
    (tmp_path / "a.sgf").write_bytes("(;PB[黑];B[hh])".encode())
    assert b"white to move" in output_of("replay", tmp_path / "a.sgf")
